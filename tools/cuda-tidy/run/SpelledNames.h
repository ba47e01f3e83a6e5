// The names in a file that is not parsed.

#ifndef CUDA_TIDY_RUN_SPELLEDNAMES_H
#define CUDA_TIDY_RUN_SPELLEDNAMES_H

#include "parse/Frontend.h"

namespace cuda_tidy {

/// Adds how often \p File spells each name, in any branch.
void countNames(const FileSystem &Files, llvm::StringRef File,
                llvm::StringMap<unsigned> &Counts);

} // namespace cuda_tidy

#endif
