// Lets every analysed use of a text decide whether a fix may change it.

#ifndef CUDA_TIDY_LINK_AGREEMENT_H
#define CUDA_TIDY_LINK_AGREEMENT_H

#include "Session.h"

namespace cuda_tidy {

/// Declines the fixes that some use contradicts, and moves to a note those that
/// a use out of sight might. \p Project is where to look for such uses; with
/// none, any may exist.
void requireAgreement(std::vector<Finding> &Findings,
                      llvm::ArrayRef<Outcome> Outcomes,
                      llvm::StringRef Project);

} // namespace cuda_tidy

#endif
