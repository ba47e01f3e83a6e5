// Analyses one job, for the host and every target.

#ifndef CUDA_TIDY_RUN_ANALYSE_H
#define CUDA_TIDY_RUN_ANALYSE_H

#include "run/TidyPass.h"

namespace cuda_tidy {

/// Libraries are precompiled into \p Cache, if there is one.
JobResult analyse(const Job &J, const TidySettings &Settings,
                  const FileSystem &Files, const Store *Cache);

} // namespace cuda_tidy

#endif
