// Whether one mention of a variable or a field can change it.

#ifndef CUDA_TIDY_ANALYSIS_CODE_READS_H
#define CUDA_TIDY_ANALYSIS_CODE_READS_H

#include "analysis/code/UserCode.h"

namespace cuda_tidy {

/// Whether \p Place, or the field or element of it that the code goes on to
/// name, is only loaded or is taken as const.
bool isOnlyRead(const Function &F, const clang::Expr &Place);

/// The call `v.size()` for the mention \p Object of `v`; null for another use.
const clang::CXXMemberCallExpr *methodCallOn(const Function &F,
                                             const clang::Stmt &Object);

} // namespace cuda_tidy

#endif
