// Analyses one shard's files as the whole run would.

#ifndef CUDA_TIDY_SHARD_RUNSHARD_H
#define CUDA_TIDY_SHARD_RUNSHARD_H

#include "Session.h"

namespace cuda_tidy {

struct ShardOutcomes {
  std::vector<Outcome> Own;
  /// Files of other shards, for the link step alone.
  std::vector<Outcome> Informants;
};

ShardOutcomes runShard(Shard Part, Session &Run, const Options &Given,
                       const Configuration &Config, const Inputs &All);

} // namespace cuda_tidy

#endif
