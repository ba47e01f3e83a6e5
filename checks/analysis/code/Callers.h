// Who calls a function, and with what.

#ifndef CUDA_TIDY_ANALYSIS_CODE_CALLERS_H
#define CUDA_TIDY_ANALYSIS_CODE_CALLERS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether another translation unit may call \p F on the device.
bool isExported(Unit &U, const Function &F);

/// Whether another file may call \p F and see only its declaration.
bool isCalledByDeclaration(const Function &F);

/// Whether a table, a default argument or an initialiser of a member names \p
/// F. Those are not among its uses.
bool isNamedOutsideBodies(Unit &U, const Function &F);

/// The call that \p Place is the callee of, or null.
const clang::CallExpr *callAt(const Use &Place);

/// The call that takes the function of \p Place, or its address, or null.
const clang::CallExpr *callTaking(const Use &Place);

/// What each direct call of \p F passes for \p Parameter, if that is its own.
llvm::SmallVector<Use> argumentsFor(const Function &F,
                                    const clang::ParmVarDecl &Parameter);

/// The functions that \p Holds accepts, and those that name them, however
/// indirectly.
llvm::DenseSet<const Function *>
functionsReaching(Unit &U, llvm::function_ref<bool(const Function &)> Holds);

} // namespace cuda_tidy

#endif
