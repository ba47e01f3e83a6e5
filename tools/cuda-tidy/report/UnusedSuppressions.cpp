#include "report/UnusedSuppressions.h"
#include "baseline/RunScope.h"
#include "clang-tidy/GlobList.h"
#include "manual/CheckPages.h"
#include "run/Merge.h"

using namespace llvm;
using clang::tidy::GlobList;

namespace cuda_tidy {

static Finding unused(const Twine &Text, Span Where,
                      const TidySettings &Settings) {
  Finding F;
  F.Check = UnusedSuppressionName;
  F.Main = {Text.str(), std::move(Where), {}, {}};
  if (GlobList(Settings.Options.WarningsAsErrors.value_or(""))
          .contains(F.Check))
    F.Level = Finding::Severity::WarningAsError;
  return F;
}

/// The files that some check has not seen all of.
static StringSet<> partlyJudged(ArrayRef<Outcome> Outcomes) {
  StringSet<> Files;
  for (const Outcome &O : Outcomes)
    if (!O.Result.Failure.empty() || any_of(O.Result.Findings, [](auto &F) {
          return F.Check == NotAnalysedCheckName;
        }))
      Files.insert_range(filesReadBy(O).keys());
  return Files;
}

std::vector<Finding> unusedNoLints(ArrayRef<Outcome> Outcomes,
                                   const Linked &Whole, SourceLines &Sources) {
  StringMap<std::multimap<unsigned, StringRef>> SilencedIn;
  for (const Finding &F : Whole.Silenced)
    SilencedIn[identityOf(F.Main.Where.File)].emplace(
        Sources.positionOf(F.Main.Where.File, F.Main.Where.Offset).Line,
        F.Check);
  const StringSet<> Unfinished = partlyJudged(Outcomes);
  std::vector<Finding> Found;
  for (const Outcome &O : Outcomes)
    for (const NoLint &Comment : O.Result.NoLints) {
      const std::string &File = identityOf(Comment.Where.File);
      if (Unfinished.contains(File) ||
          (!Whole.IsOfProject && File != identityOf(O.File)))
        continue;
      const GlobList Named(Comment.Glob),
          Enabled(O.Of->Settings.Options.Checks.value_or(""));
      const auto Checks = make_filter_range(
          checkPages(), [&](auto &Page) { return Named.contains(Page.Check); });
      const auto &Silenced = SilencedIn[File];
      if (any_of(Checks,
                 [&](auto &Page) { return !Enabled.contains(Page.Check); }) ||
          std::any_of(Silenced.lower_bound(Comment.FirstLine),
                      Silenced.upper_bound(Comment.LastLine), [&](auto &Entry) {
                        return Named.contains(Entry.second);
                      }))
        continue;
      Found.push_back(
          unused("this NOLINT for '" + Comment.Glob + "' " +
                     (Checks.empty() ? "names no check" : "silences nothing"),
                 Comment.Where, O.Of->Settings));
    }
  return mergeFindings(std::move(Found));
}

std::vector<Finding> unusedEntries(const Baseline &Known, StringRef Path,
                                   const BitVector &IsUsed,
                                   ArrayRef<Outcome> Outcomes,
                                   const Configuration &Config) {
  const std::string File = absolutePath(Path);
  const auto Text = MemoryBuffer::getFile(File);
  const TidySettings Settings =
      expectedToOptional(Config.settingsFor(File)).value_or(TidySettings());
  const StringSet<> Unfinished = partlyJudged(Outcomes);
  RunScope Scope(Known, Outcomes, Config);
  std::vector<Finding> Found;
  size_t From = 0;
  for (const auto &[Index, E] : enumerate(Known.Entries)) {
    // The entries are in the order of the text.
    const size_t At =
        Text ? (*Text)->getBuffer().find(E.Hash, From) : StringRef::npos;
    From = At == StringRef::npos ? From : At + 1;
    if (!IsUsed[Index] && Scope.covers(E) &&
        !Unfinished.contains(identityOf(absolutePath(E.File, Known.Folder))))
      Found.push_back(unused("this baseline entry for " + E.Check + " in '" +
                                 E.File + "' silences nothing",
                             {File, At == StringRef::npos ? 0 : unsigned(At)},
                             Settings));
  }
  return Found;
}

} // namespace cuda_tidy
