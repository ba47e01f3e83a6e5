// The top of a file and the headers that it includes, which an editor
// precompiles.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_PREAMBLE_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_PREAMBLE_H

#include "clang/Basic/SourceManager.h"

namespace cuda_tidy {

/// Names the user's precompiled headers to the parse that this thread runs
/// next.
void setPreambleFiles(std::vector<clang::FileID> Files);

/// Empty outside cuda-clangd.
llvm::ArrayRef<clang::FileID> preambleFiles();

/// The preamble has its own copy of the top of the main file. This maps \p Loc
/// from there to the main file, and leaves any other as it is.
clang::SourceLocation outOfPreamble(clang::SourceLocation Loc,
                                    const clang::SourceManager &SM);

} // namespace cuda_tidy

#endif
