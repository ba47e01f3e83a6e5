// The names in a file that is not parsed.

#ifndef CUDA_TIDY_RUN_SPELLEDNAMES_H
#define CUDA_TIDY_RUN_SPELLEDNAMES_H

#include "parse/Frontend.h"

namespace cuda_tidy {

/// Visits each name with its line, in any branch but `#if 0`. A mangled name in
/// a string counts too. \p Text must end in a null character.
void forEachName(llvm::StringRef Text,
                 llvm::function_ref<void(llvm::StringRef, unsigned)> Visit);

/// Adds how often \p File spells each name, in any branch.
void countNames(const FileSystem &Files, llvm::StringRef File,
                llvm::StringMap<unsigned> &Counts);

} // namespace cuda_tidy

#endif
