// The commands of CMake that set variables.

#ifndef CUDA_TIDY_PROJECT_STATED_CMAKEVARIABLES_H
#define CUDA_TIDY_PROJECT_STATED_CMAKEVARIABLES_H

#include "project/stated/CMakeText.h"

namespace cuda_tidy {

using CMakeWords = llvm::ArrayRef<std::string>;

CMakeWords wordsAfter(CMakeWords Words, llvm::StringRef Keyword);
CMakeWords wordsBefore(CMakeWords Words, llvm::StringRef Keyword);

/// Runs `string`, `list`, `file(GLOB)` or `cmake_parse_arguments` in the folder
/// \p Source. Of any other command, makes unknown what it may set. \p Words are
/// not empty.
void computeVariables(llvm::StringRef Command, CMakeWords Words,
                      llvm::StringRef Source, BuildVariables &Variables);

} // namespace cuda_tidy

#endif
