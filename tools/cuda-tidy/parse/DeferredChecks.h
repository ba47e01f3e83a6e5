// Keeps a precompiled header cheap to load.

#ifndef CUDA_TIDY_PARSE_DEFERREDCHECKS_H
#define CUDA_TIDY_PARSE_DEFERREDCHECKS_H

#include "clang/Sema/Sema.h"

namespace cuda_tidy {

/// Whether \p F is compiled for its own sake, and not only where it is called.
inline bool isEmitted(clang::Sema &State, const clang::FunctionDecl &F) {
  return State.getEmissionStatus(&F, /*Final=*/true) ==
         clang::Sema::FunctionEmissionStatus::Emitted;
}

/// Call before the header is written. Otherwise every parse would load each
/// inline function, to find that it is not emitted for its own sake.
inline void dropChecksOfUnemittedFunctions(clang::Sema &State) {
  State.DeclsToCheckForDeferredDiags.remove_if([&](const clang::Decl *D) {
    const auto *F = llvm::dyn_cast<clang::FunctionDecl>(D);
    return F && !isEmitted(State, *F);
  });
}

} // namespace cuda_tidy

#endif
