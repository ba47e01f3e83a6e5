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
void patchForNvcc(const clang::Diagnostic &Error, Patches &Wanted);

} // namespace cuda_tidy

#endif
