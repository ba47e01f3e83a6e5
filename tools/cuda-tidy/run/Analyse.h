// Analyses one job, for the host and every target.

#ifndef CUDA_TIDY_RUN_ANALYSE_H
#define CUDA_TIDY_RUN_ANALYSE_H

#include "run/TidyPass.h"

namespace cuda_tidy {

JobResult analyse(const Job &J, const TidySettings &Settings,
                  const FileSystem &Files);

} // namespace cuda_tidy

#endif
