// Analyses one shard's files as the whole run would.

#ifndef CUDA_TIDY_SHARD_RUNSHARD_H
#define CUDA_TIDY_SHARD_RUNSHARD_H

#include "Session.h"

namespace cuda_tidy {

std::vector<Outcome> runShard(Shard Part, const Options &Given,
                              const Configuration &Config, const Inputs &All);

} // namespace cuda_tidy

#endif
