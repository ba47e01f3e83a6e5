// Runs one pass, by the quickest way that gives the same result.

#ifndef CUDA_TIDY_RUN_PASSRUNNER_H
#define CUDA_TIDY_RUN_PASSRUNNER_H

#include "run/Libraries.h"
#include "run/TidyPass.h"

namespace cuda_tidy {

class PassRunner {
public:
  PassRunner(const Job &J, const TidySettings &Settings,
             const FileSystem &Files, Libraries &Read, const Store *Cache)
      : Clang(J, Files), Settings(Settings), Read(Read), Cache(Cache) {}

  /// With \p SharesLibraries, the first target's layers are tried first.
  JobResult run(Side S, const Coverage &Covered, bool SharesLibraries);

private:
  std::optional<JobResult> runFrom(const Start &From, Side S,
                                   const Coverage &Covered);
  JobResult runPlain(Side S, const Coverage &Covered);
  std::optional<JobResult>
  runPatched(Side S, const Coverage &Covered, const Start &From,
             llvm::ArrayRef<const RemovedApi *> StandIns = {});

  Frontend Clang;
  const TidySettings &Settings;
  Libraries &Read;
  const Store *Cache;
};

} // namespace cuda_tidy

#endif
