// --write-baseline: replaces the entries that a run has judged, and keeps the
// rest.

#ifndef CUDA_TIDY_BASELINE_UPDATE_H
#define CUDA_TIDY_BASELINE_UPDATE_H

#include "Session.h"
#include "formats/SourceLines.h"

namespace cuda_tidy {

struct BaselineUpdate {
  size_t Total = 0, Added = 0, Removed = 0;
  /// Entries about files or checks that the run did not cover.
  size_t Kept = 0;
};

/// \p Findings are those of \p Outcomes, merged. Every file was analysed.
llvm::Expected<BaselineUpdate> updateBaseline(llvm::StringRef Path,
                                              llvm::ArrayRef<Finding> Findings,
                                              llvm::ArrayRef<Outcome> Outcomes,
                                              const Configuration &Config,
                                              SourceLines &Sources);

} // namespace cuda_tidy

#endif
