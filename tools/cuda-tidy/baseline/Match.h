// Relates a run's findings to the entries of a baseline.

#ifndef CUDA_TIDY_BASELINE_MATCH_H
#define CUDA_TIDY_BASELINE_MATCH_H

#include "baseline/Baseline.h"
#include "formats/SourceLines.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_tidy {

/// Compile errors and bad configuration are not findings: they are neither
/// counted nor baselined.
bool isAboutCode(const Finding &F);

/// An entry for each place in \p Findings, for a baseline in \p Folder.
std::vector<Baseline::Entry> entriesFor(llvm::ArrayRef<Finding> Findings,
                                        const std::string &Folder,
                                        SourceLines &Sources);

struct BaselineMatch {
  /// A bit for each finding, and one for each entry.
  llvm::BitVector IsOld, IsUsed;
};

/// Which of \p Findings are in \p Known. An entry covers one place.
BaselineMatch findBaselined(llvm::ArrayRef<Finding> Findings,
                            const Baseline &Known, SourceLines &Sources);

} // namespace cuda_tidy

#endif
