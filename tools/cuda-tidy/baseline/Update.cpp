#include "baseline/Update.h"
#include "Files.h"
#include "baseline/Match.h"
#include "baseline/RunScope.h"
#include "llvm/Support/LockFileManager.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

static Expected<BaselineUpdate>
rewrite(StringRef Path, ArrayRef<Finding> Findings, ArrayRef<Outcome> Outcomes,
        const Configuration &Config, SourceLines &Sources) {
  Baseline Old;
  Old.Folder = sys::path::parent_path(absolutePath(Path));
  if (sys::fs::exists(Path))
    if (Error Failure = readBaseline(Path).moveInto(Old))
      return Failure;
  RunScope Scope(Old, Outcomes, Config);
  Baseline New{Old.Folder, entriesFor(Findings, Old.Folder, Sources),
               Scope.Includers};

  std::set<std::pair<std::string, unsigned>> Found;
  for (const Baseline::Entry &E : New.Entries)
    Found.emplace(E.Hash, E.Copy);
  BaselineUpdate Counts;
  for (const Baseline::Entry &E : Old.Entries) {
    if (Found.erase({E.Hash, E.Copy}) > 0)
      continue;
    if (Scope.covers(E)) {
      ++Counts.Removed;
    } else {
      ++Counts.Kept;
      New.Entries.push_back(E);
    }
  }
  // Any of them may be what a kept entry comes from.
  if (Counts.Kept > 0)
    for (const std::string &Source : Old.Includers)
      if (Scope.exists(Source))
        New.Includers.insert(Source);
  Counts.Added = Found.size();
  Counts.Total = New.Entries.size();
  if (Error Failure = writeWholeFile(Path, baselineText(std::move(New))))
    return Failure;
  return Counts;
}

Expected<BaselineUpdate> updateBaseline(StringRef Path,
                                        ArrayRef<Finding> Findings,
                                        ArrayRef<Outcome> Outcomes,
                                        const Configuration &Config,
                                        SourceLines &Sources) {
  // The lock's own error would not name the cause.
  if (const std::error_code Failure =
          sys::fs::access(sys::path::parent_path(absolutePath(Path)),
                          sys::fs::AccessMode::Write))
    return errorCodeToError(Failure);
  // Shards may finish at the same time.
  constexpr std::chrono::seconds Patience(60);
  for (;;) {
    LockFileManager Lock(Path);
    Expected<bool> IsOurs = Lock.tryLock();
    if (!IsOurs)
      return IsOurs.takeError();
    if (*IsOurs)
      return rewrite(Path, Findings, Outcomes, Config, Sources);
    if (Lock.waitForUnlockFor(Patience) == WaitForUnlockResult::Timeout)
      return createStringError("another run holds '" + Path + ".lock'");
  }
}

} // namespace cuda_tidy
