// What follows the analysis: the baseline, the report, fixes and the summary.

#ifndef CUDA_TIDY_CONCLUDE_H
#define CUDA_TIDY_CONCLUDE_H

#include "Session.h"
#include "baseline/Baseline.h"
#include "link/LinkStep.h"

namespace cuda_tidy {

/// Returns the exit status. \p Known holds the entries of --baseline.
int conclude(const Options &Given, const Configuration &Config,
             const Baseline &Known, llvm::ArrayRef<Outcome> Outcomes,
             Linked Whole);

} // namespace cuda_tidy

#endif
