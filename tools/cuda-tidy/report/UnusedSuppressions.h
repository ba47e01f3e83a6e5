// Findings about NOLINT comments and baseline entries that silence nothing.

#ifndef CUDA_TIDY_REPORT_UNUSEDSUPPRESSIONS_H
#define CUDA_TIDY_REPORT_UNUSEDSUPPRESSIONS_H

#include "baseline/Baseline.h"
#include "formats/SourceLines.h"
#include "link/LinkStep.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_tidy {

/// Only what the run has judged: a comment is left alone if its check is off,
/// if its code was not analysed, or if a file outside the run may need it.
std::vector<Finding> unusedNoLints(llvm::ArrayRef<Outcome> Outcomes,
                                   const Linked &Whole, SourceLines &Sources);

/// \p IsUsed has a bit for each entry of \p Known, which was read from \p Path.
std::vector<Finding> unusedEntries(const Baseline &Known, llvm::StringRef Path,
                                   const llvm::BitVector &IsUsed,
                                   llvm::ArrayRef<Outcome> Outcomes,
                                   const Configuration &Config);

} // namespace cuda_tidy

#endif
