// Deals files to shards, in the same way on every machine.

#ifndef CUDA_TIDY_SHARD_SPLIT_H
#define CUDA_TIDY_SHARD_SPLIT_H

#include "Options.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// The identities of the files that fall to \p Part.
llvm::StringSet<> filesOf(Shard Part, const Inputs &All);

} // namespace cuda_tidy

#endif
