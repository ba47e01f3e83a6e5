// Makes a call of a missing atomic compile on every target.

#ifndef CUDA_TIDY_PORTABILITY_ATOMICS_ATOMICFIX_H
#define CUDA_TIDY_PORTABILITY_ATOMICS_ATOMICFIX_H

#include "analysis/preprocessor/Pass.h"
#include "portability/atomics/AtomicCalls.h"

namespace cuda_tidy {

/// \p Site holds every instantiation of one call in the source, and \p Faults
/// those among them that some target lacks.
Fix atomicFix(Unit &U, const Pass &P, llvm::ArrayRef<const AtomicCall *> Site,
              llvm::ArrayRef<const AtomicCall *> Faults);

/// Keeps the user's fallback to the targets that \p Test accepts. The others
/// get the toolkit's function, so it must be the usual loop of atomicCAS.
Fix guardFallback(Unit &U, const clang::FunctionDecl &Definition,
                  llvm::StringRef Test);

} // namespace cuda_tidy

#endif
