// Finds what files include, without parsing them.

#ifndef CUDA_TIDY_SHARD_INCLUDES_H
#define CUDA_TIDY_SHARD_INCLUDES_H

#include "parse/Frontend.h"
#include "run/Workers.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// The identities of the user's files that any pass of any job includes.
llvm::StringSet<> filesIncludedBy(llvm::ArrayRef<Job> Jobs,
                                  const FileSystem &Files, WorkerLimits Limits);

} // namespace cuda_tidy

#endif
