// Groups the host and the targets that see the same code.

#ifndef CUDA_TIDY_RUN_PASSPLAN_H
#define CUDA_TIDY_RUN_PASSPLAN_H

#include "analysis/preprocessor/Pass.h"
#include "run/Scan.h"

namespace cuda_tidy {

/// One parse serves each group. With \p EveryPass, nothing is grouped.
std::vector<Coverage> planPasses(const Job &J, Scanner &Scans, bool EveryPass);

} // namespace cuda_tidy

#endif
