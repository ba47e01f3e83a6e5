// Explains a header or a macro that a project's files miss, once for all.

#ifndef CUDA_TIDY_REPORT_MISSING_H
#define CUDA_TIDY_REPORT_MISSING_H

#include "Session.h"

namespace cuda_tidy {

/// Gives the files that fail for want of one thing the same failure, which says
/// what supplies it, and leaves one of their compile errors.
void explainWhatIsMissing(llvm::MutableArrayRef<Outcome> Outcomes,
                          const Inputs &Found);

} // namespace cuda_tidy

#endif
