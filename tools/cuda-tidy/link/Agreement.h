// Lets every analysed use of a text decide whether a fix may change it.

#ifndef CUDA_TIDY_LINK_AGREEMENT_H
#define CUDA_TIDY_LINK_AGREEMENT_H

#include "Session.h"

namespace cuda_tidy {

/// Declines the fixes that some use contradicts, and moves to a note those that
/// a use out of sight might. A shard sees too little to rule those out.
void requireAgreement(std::vector<Finding> &Findings,
                      llvm::ArrayRef<Outcome> Outcomes, const Inputs &Given,
                      bool IsShard);

} // namespace cuda_tidy

#endif
