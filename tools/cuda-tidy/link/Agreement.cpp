#include "link/Agreement.h"
#include "analysis/builds/TypedUses.h"
#include "link/Includers.h"
#include "run/Merge.h"
#include "run/TextUses.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

class Users {
public:
  Users(ArrayRef<Outcome> Outcomes, StringRef Project);

  void decide(Finding &F);

private:
  /// Whether a file that may compile the text of \p E was not analysed.
  bool hidesUsersOf(const Edit &E);

  StringRef Project;
  std::optional<Includers> OnDisk;
  UseIndex Uses;
  /// What each source file has read, and what all have, where they compile.
  StringMap<StringSet<>> ReadBy;
  StringSet<> Read, ReadByBroken;
  StringMap<StringRef> Objections;
};

} // namespace

Users::Users(ArrayRef<Outcome> Outcomes, StringRef Project) : Project(Project) {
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

bool Users::hidesUsersOf(const Edit &E) {
  const std::string &Header = identityOf(E.Where.File);
  if (Project.empty() || ReadByBroken.contains(Header) ||
      !StringRef(Header).starts_with(identityOf(Project.str())))
    return true;
  if (!OnDisk)
    OnDisk.emplace(Project);
  return !OnDisk->isComplete() ||
         any_of(OnDisk->of(Header), [&](const std::string &File) {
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
  for (const Edit &E : allEdits(F)) {
    if (insertsLines(E))
      continue;
    if (!Needs.UnseenUses.empty() && hidesUsersOf(E))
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

void requireAgreement(std::vector<Finding> &Findings,
                      ArrayRef<Outcome> Outcomes, StringRef Project) {
  if (all_of(Findings, [](const Finding &F) { return allEdits(F).empty(); }))
    return;
  Users All(Outcomes, Project);
  for (Finding &F : Findings)
    All.decide(F);
}

} // namespace cuda_tidy
