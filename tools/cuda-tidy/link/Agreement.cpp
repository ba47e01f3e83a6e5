#include "link/Agreement.h"
#include "analysis/builds/TypedUses.h"
#include "link/Hazards.h"
#include "project/Sources.h"
#include "run/Merge.h"
#include "run/TextUses.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

class Users {
public:
  Users(ArrayRef<Outcome> Outcomes, std::string Project, bool KnowsFlags);

  void decide(Finding &F);

private:
  Includers &onDisk() { return OnDisk ? *OnDisk : OnDisk.emplace(Project); }
  /// Whether a file that may compile the text of \p E was not analysed.
  bool hidesUsersOf(const Edit &E, const FixCondition &Needs);

  std::string Project;
  /// Whether the run has the project's true commands.
  bool KnowsFlags;
  std::optional<Includers> OnDisk;
  Hazards Harms;
  UseIndex Uses;
  /// What each source file has read, and what all have, where they compile.
  StringMap<StringSet<>> ReadBy;
  StringSet<> Read, ReadByBroken;
  StringMap<StringRef> Objections;
};

} // namespace

Users::Users(ArrayRef<Outcome> Outcomes, std::string Project, bool KnowsFlags)
    : Project(std::move(Project)), KnowsFlags(KnowsFlags) {
  for (const Outcome &O : Outcomes) {
    for (const auto &[Check, Why] : O.Result.Objections)
      Objections.try_emplace(Check, Why);
    const StringSet<> Own = filesReadBy(O);
    if (!O.Result.Failure.empty()) {
      ReadByBroken.insert_range(Own.keys());
      continue;
    }
    Uses.add(O.Result.Uses, O.File);
    Read.insert_range(Own.keys());
    ReadBy[identityOf(O.File)].insert_range(Own.keys());
  }
}

bool Users::hidesUsersOf(const Edit &E, const FixCondition &Needs) {
  const std::string &Header = identityOf(E.Where.File);
  // The true build may use a header with types that other flags do not show. A
  // joined fix reads each branch of its users, so it needs only their text.
  if (Project.empty() || (!KnowsFlags && Needs.JoinedBy.empty()) ||
      ReadByBroken.contains(Header) ||
      !StringRef(Header).starts_with(identityOf(Project)))
    return true;
  const auto IsSpelledUnseen = [&](StringRef Name) {
    return any_of(onDisk().spelling(Name), [&](const std::string &File) {
      return !Read.contains(File);
    });
  };
  return !onDisk().isComplete() || any_of(Needs.SharedNames, IsSpelledUnseen) ||
         any_of(onDisk().of(Header), [&](const std::string &File) {
           // A source that did not read it has the `#include` in an inactive
           // branch.
           const auto Source = ReadBy.find(File);
           return Source == ReadBy.end() ? !Read.contains(File)
                                         : !Source->second.contains(Header);
         });
}

/// Whether the fix of \p F is right for \p Use, or changes nothing there.
static bool suits(const Finding &F, const TextUse &Use) {
  const std::string &Name = F.Condition.Precision;
  return (!Name.empty() && is_contained(Use.NamesOfDouble, Name)) ||
         (is_contained(F.JudgedTypes, Use.Types) &&
          !is_contained(Use.NamesOfOthers, Name));
}

void Users::decide(Finding &F) {
  const FixCondition &Needs = F.Condition;
  std::string Doubt = Objections.lookup(F.Check).str();
  for (const std::string &Topic : Needs.Topics)
    if (Doubt.empty())
      Doubt = Objections.lookup(Topic);
  if (Doubt.empty() && !Project.empty() &&
      !(Needs.Hazards.empty() && Needs.Kernels.empty()))
    Doubt = Harms.of(F, onDisk(), Read);
  for (const Edit &E : allEdits(F)) {
    if (insertsLines(E))
      continue;
    if (!Needs.UnseenUses.empty() && hidesUsersOf(E, Needs))
      Doubt = Needs.UnseenUses;
    if (!Needs.RestsOnTypes)
      continue;
    for (const UseIndex::Entry *Each : Uses.around(E)) {
      const StringRef User = sys::path::filename(Each->User);
      if (Each->Use.Types != TypedUse::UnknownTypes && !suits(F, Each->Use))
        return declineFix(F, "a build of '" + User + "' has other types here");
      if (Each->Use.Types == TypedUse::UnknownTypes &&
          !Needs.UnseenUses.empty())
        Doubt = ("another build of '" + User +
                 "' may use this template with other types")
                    .str();
    }
  }
  if (!Doubt.empty())
    moveFixToNote(F, Doubt);
}

static void fixHabitsWhole(std::vector<Finding> &Findings) {
  StringMap<const Finding *> Left;
  for (const Finding &F : Findings)
    if (F.Usual.IsFixedWhole && F.Main.Edits.empty())
      Left.try_emplace(F.Usual.Text, &F);
  for (Finding &F : Findings)
    if (const Finding *Other = Left.lookup(F.Usual.Text))
      moveFixToNote(F, F.Usual.Text + ", and a place in '" +
                           sys::path::filename(Other->Main.Where.File) +
                           "' must change by hand with this one");
}

void requireAgreement(std::vector<Finding> &Findings,
                      ArrayRef<Outcome> Outcomes, const Inputs &Given,
                      bool IsShard) {
  if (all_of(Findings, [](const Finding &F) { return allEdits(F).empty(); }))
    return;
  Users All(Outcomes,
            IsShard                 ? ""
            : Given.Project.empty() ? projectAround(absolutePath("."))
                                    : Given.Project,
            !Given.Project.empty() && !Given.AreFlagsInferred);
  for (Finding &F : Findings)
    All.decide(F);
  fixHabitsWhole(Findings);
}

} // namespace cuda_tidy
