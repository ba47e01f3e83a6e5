// Code that nvcc accepts and clang rejects.

#ifndef CUDA_TIDY_PARSE_NVCCERRORS_H
#define CUDA_TIDY_PARSE_NVCCERRORS_H

#include "parse/Patches.h"
#include "clang/Basic/Diagnostic.h"

namespace cuda_tidy {

/// Whether nvcc at most warns of \p Error, and clang's AST is whole despite it.
bool isHarmlessForNvcc(const clang::Diagnostic &Error);

/// Adds the patches that say the same as the rejected code in clang's terms.
/// An error that nvcc shares outlives them, and is then reported.
/// False if \p Error is none of those that have a patch.
bool patchForNvcc(const clang::Diagnostic &Error, Patches &Wanted);

/// The diagnostic's first argument of this kind, which stands for a pointer.
template <class T>
T *pointerArgument(const clang::Diagnostic &Error,
                   clang::DiagnosticsEngine::ArgumentKind Kind) {
  for (unsigned I = 0; I < Error.getNumArgs(); ++I)
    if (Error.getArgKind(I) == Kind)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<T *>(Error.getRawArg(I));
  return nullptr;
}

} // namespace cuda_tidy

#endif
