#include "fix/Verify.h"
#include "fix/EditedFiles.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

/// Indices of findings, in their order.
using Selection = std::vector<size_t>;

/// Why a fix cannot stay; empty if it can.
struct Breakage {
  std::string Text;
  /// A crash or a time-out proves nothing, and is too slow to narrow down.
  bool IsUndecided = false;
};

struct Verifier {
  void run();

  /// For each of \p Jobs, the error that the fixes \p Chosen bring, if any.
  std::vector<Breakage> tryOn(ArrayRef<const Outcome *> Jobs,
                              const Selection &Chosen);

  /// Adds to \p Sound all of \p Suspects that \p Job can take with them.
  void bisect(const Outcome &Job, Selection &Sound, ArrayRef<size_t> Suspects);

  Selection fixesReadBy(ArrayRef<const Outcome *> Jobs) const;

  std::vector<Finding> &Findings;
  ArrayRef<Outcome> Outcomes;
  FixPolicy Policy;
  Planner Plan;
  Session &Parser;
  const FileSystem &Disk;
  Selection Declined = {};
};

} // namespace

/// Errors are told apart by file and text, as the fixes move them.
static Breakage newError(const JobResult &Before, const JobResult &After) {
  std::map<std::pair<StringRef, StringRef>, int> Allowed;
  const auto KeyOf = [](const Finding &F) {
    return std::pair<StringRef, StringRef>(F.Main.Where.File, F.Main.Text);
  };
  for (const Finding &F : make_filter_range(Before.Findings, isCompileError))
    ++Allowed[KeyOf(F)];
  for (const Finding &F : make_filter_range(After.Findings, isCompileError))
    if (--Allowed[KeyOf(F)] < 0)
      return {"would not compile: " + F.Main.Text};
  if (After.Failure.empty() || any_of(After.Findings, isCompileError))
    return {};
  return {"could not be parsed again: " + After.Failure, true};
}

std::vector<Breakage> Verifier::tryOn(ArrayRef<const Outcome *> Jobs,
                                      const Selection &Chosen) {
  std::vector<Finding> Tried;
  for (const size_t Index : Chosen)
    Tried.push_back(Findings[Index]);
  const std::vector<Outcome> After =
      Parser.parseAgain(Jobs, withChanges(Disk, Plan(std::move(Tried))));
  std::vector<Breakage> Errors;
  for (const auto [Old, New] : zip(Jobs, After))
    Errors.push_back(newError(Old->Result, New.Result));
  return Errors;
}

void Verifier::bisect(const Outcome &Job, Selection &Sound,
                      ArrayRef<size_t> Suspects) {
  if (Suspects.empty())
    return;
  Selection Chosen = Sound;
  append_range(Chosen, Suspects);
  const Breakage Error = tryOn(&Job, Chosen).front();
  if (Error.Text.empty()) {
    Sound = std::move(Chosen);
  } else if (Suspects.size() == 1 || Error.IsUndecided) {
    for (const size_t Index : Suspects)
      declineFix(Findings[Index],
                 "'" + sys::path::filename(Job.File) + "' " + Error.Text);
    append_range(Declined, Suspects);
  } else {
    bisect(Job, Sound, Suspects.take_front(Suspects.size() / 2));
    bisect(Job, Sound, Suspects.drop_front(Suspects.size() / 2));
  }
}

Selection Verifier::fixesReadBy(ArrayRef<const Outcome *> Jobs) const {
  StringSet<> Read;
  for (const Outcome *Job : Jobs)
    Read.insert_range(filesReadBy(*Job).keys());
  Selection Found;
  for (const auto [Index, F] : enumerate(Findings))
    if (any_of(editsOf(F, Policy), [&](const Edit &E) {
          return Read.contains(identityOf(E.Where.File));
        }))
      Found.push_back(Index);
  return Found;
}

void Verifier::run() {
  // Files are changed by all fixes at first, then by those that were declined.
  const auto FilesOf = [&](const Finding &F, StringSet<> &Into) {
    for (const Edit &E : editsOf(F, Policy))
      Into.insert(identityOf(E.Where.File));
  };
  StringSet<> Changed;
  for (const Finding &F : Findings)
    FilesOf(F, Changed);
  while (!Changed.empty()) {
    SmallVector<const Outcome *> Jobs;
    for (const Outcome &O : Outcomes)
      if (any_of(O.Result.Read, [&](const ReadFile &R) {
            return Changed.contains(identityOf(R.File));
          }))
        Jobs.push_back(&O);
    Changed.clear();
    const std::vector<Breakage> Errors = tryOn(Jobs, fixesReadBy(Jobs));
    for (const auto [Job, Error] : zip(Jobs, Errors)) {
      if (Error.Text.empty())
        continue;
      const Selection Suspects = fixesReadBy(Job);
      StringSet<> Touched;
      for (const size_t Index : Suspects)
        FilesOf(Findings[Index], Touched);
      Selection Sound;
      bisect(*Job, Sound, Suspects);
      if (Sound.size() < Suspects.size())
        Changed.insert_range(Touched.keys());
    }
  }
}

std::vector<size_t> declineBreakingFixes(std::vector<Finding> &Findings,
                                         ArrayRef<Outcome> Outcomes,
                                         FixPolicy Policy, Planner Plan,
                                         Session &Parser,
                                         const FileSystem &Disk) {
  Verifier Check{Findings, Outcomes, Policy, Plan, Parser, Disk};
  Check.run();
  sort(Check.Declined);
  return std::move(Check.Declined);
}

} // namespace cuda_tidy
