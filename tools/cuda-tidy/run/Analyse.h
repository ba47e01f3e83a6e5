// Analyses one job, for the host and every target.

#ifndef CUDA_TIDY_RUN_ANALYSE_H
#define CUDA_TIDY_RUN_ANALYSE_H

#include "cache/Snapshot.h"
#include "run/TidyPass.h"

namespace cuda_tidy {

/// Libraries are precompiled into \p Cache, if there is one. Up to \p Cores
/// passes run at once.
JobResult analyse(const Job &J, const TidySettings &Settings,
                  const llvm::IntrusiveRefCntPtr<Snapshot> &Files,
                  const Store *Cache, unsigned Cores);

} // namespace cuda_tidy

#endif
