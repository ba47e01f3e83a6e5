// Names the files that were not analysed.

#ifndef CUDA_TIDY_REPORT_FAILURES_H
#define CUDA_TIDY_REPORT_FAILURES_H

#include "Session.h"

namespace cuda_tidy {

/// The first failed outcome of each file.
std::vector<const Outcome *> failuresOf(llvm::ArrayRef<Outcome> Outcomes);

/// Gives each cause once, with its files, and returns how many files failed.
size_t reportFailures(llvm::ArrayRef<Outcome> Outcomes,
                      llvm::StringRef Fate = "not analysed");

} // namespace cuda_tidy

#endif
