// Shows the user's code the macros of nvcc, and the toolkit those of clang.

#ifndef CUDA_TIDY_PARSE_NVCCMACROS_H
#define CUDA_TIDY_PARSE_NVCCMACROS_H

#include "parse/Job.h"

namespace clang {
class HeaderSearchOptions;
class PPCallbacks;
class Preprocessor;
} // namespace clang

namespace cuda_tidy {

/// One set of macros cannot serve both: with __NVCC__, CCCL uses builtins that
/// clang lacks, and without it the user's code takes the wrong branches.
/// The listener's EndOfMainFile makes the macros fit to be precompiled.
clang::PPCallbacks &installNvccMacros(const Job &J, clang::Preprocessor &PP);

/// The folder of the GCC whose C++ library clang chose, or an empty string.
std::string gccFolder(const clang::HeaderSearchOptions &Search);

} // namespace cuda_tidy

#endif
