#include "baseline/Update.h"
#include "CheckGlobs.h"
#include "Files.h"
#include "baseline/Match.h"
#include "clang-tidy/GlobList.h"
#include "formats/Text.h"
#include "llvm/Support/LockFileManager.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

namespace {

/// Which old entries a run would have found again, were they still true.
class RunScope {
public:
  RunScope(const Baseline &Old, ArrayRef<Outcome> Outcomes,
           const Configuration &Config)
      : Folder(Old.Folder), Config(Config) {
    for (const Outcome &O : Outcomes) {
      const std::string Source = relativePath(O.File, Folder);
      Analysed.insert(Source);
      ReadBy.try_emplace(identityOf(O.File), O.File);
      for (const ReadFile &R : O.Result.Read)
        ReadBy.try_emplace(identityOf(R.File), O.File);
      if (any_of(O.Result.Findings, [&](const Finding &F) {
            return isAboutCode(F) &&
                   identityOf(F.Main.Where.File) != identityOf(O.File);
          }))
        Includers.insert(Source);
    }
    LacksIncluders = any_of(Old.Includers, [&](StringRef Source) {
      return !Analysed.contains(Source) && exists(Source);
    });
  }

  bool covers(const Baseline::Entry &E) {
    if (E.File.empty())
      return !LacksIncluders;
    if (!exists(E.File))
      return true;
    const auto Reader = ReadBy.find(identityOf(absolutePath(E.File, Folder)));
    // A header's finding may show only with another source's types or macros.
    return Reader != ReadBy.end() &&
           (Analysed.contains(E.File) || !LacksIncluders) &&
           isEnabled(E.Check, Reader->second);
  }

  bool exists(StringRef File) const {
    return sys::fs::exists(absolutePath(File, Folder));
  }

  /// Those of this run.
  std::set<std::string> Includers;

private:
  bool isEnabled(StringRef Check, StringRef Source) {
    std::unique_ptr<clang::tidy::CachedGlobList> &Globs = Enabled[Source];
    if (!Globs) {
      const auto Settings = expectedToOptional(Config.settingsFor(Source));
      Globs = std::make_unique<clang::tidy::CachedGlobList>(withGapsReported(
          Settings ? Settings->Options.Checks.value_or("") : ""));
    }
    return Globs->contains(Check);
  }

  const std::string &Folder;
  const Configuration &Config;
  StringSet<> Analysed;
  /// For each file that was read, a source that read it.
  StringMap<std::string> ReadBy;
  StringMap<std::unique_ptr<clang::tidy::CachedGlobList>> Enabled;
  bool LacksIncluders = false;
};

} // namespace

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
