// Remembers a job's result, with everything that went into it.

#ifndef CUDA_TIDY_CACHE_RESULTCACHE_H
#define CUDA_TIDY_CACHE_RESULTCACHE_H

#include "cache/Snapshot.h"
#include "cache/Store.h"
#include "run/TidyPass.h"

namespace cuda_tidy {

/// All that decides how \p S is parsed, apart from the files.
std::string commandKey(const Job &J, Side S);

class ResultCache {
public:
  ResultCache(const Store &Entries, llvm::vfs::FileSystem &Disk)
      : Entries(Entries), Disk(Disk), Files(Disk) {}

  /// None unless each file, and each missing file, is as it was.
  std::optional<JobResult> find(const Job &J, const TidySettings &Settings);

  void add(const Job &J, const TidySettings &Settings, const Snapshot &Seen,
           const JobResult &Result) const;

private:
  const Store &Entries;
  llvm::vfs::FileSystem &Disk;
  DiskObserver Files;
};

} // namespace cuda_tidy

#endif
