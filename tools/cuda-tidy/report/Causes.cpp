#include "report/Causes.h"
#include "run/Merge.h"

using namespace llvm;

namespace cuda_tidy {

static void addUse(Finding &First, const Finding &Use) {
  const Span &Cause = First.Cause;
  if (none_of(First.Notes, [&](const Message &Note) {
        return Note.Where.Offset == Cause.Offset &&
               Note.Where.File == Cause.File;
      }))
    First.Notes.push_back({"the cause is in this macro", Cause, {}, {}});
  // A fix that only the user can judge stays a suggestion.
  const auto Suggestion =
      find_if(Use.Notes, [](const Message &M) { return !M.Edits.empty(); });
  First.Notes.push_back({"this has the same cause",
                         Use.Main.Where,
                         {},
                         Suggestion == Use.Notes.end() ? std::vector<Edit>()
                                                       : Suggestion->Edits});
  First.Level = std::max(First.Level, Use.Level);
  First.NamesTargets &= Use.NamesTargets;
  addTargets(First.Targets, Use.Targets);
}

void joinByCause(std::vector<Finding> &Findings,
                 std::vector<Fingerprint> &Prints) {
  struct Group {
    size_t Index;
    DistinctEdits Edits;
  };
  std::map<
      std::tuple<std::string, std::string, unsigned, Category, std::string>,
      Group>
      Groups;
  std::vector<Finding> Kept;
  std::vector<Fingerprint> KeptPrints;
  for (const auto &[Index, F] : enumerate(Findings)) {
    if (!F.Cause.File.empty()) {
      // A message names the fault, and after "so" what follows at this use.
      const std::string Fault =
          StringRef(F.Main.Text).split(", so ").first.str();
      const auto [Entry, IsNew] =
          Groups.try_emplace({F.Check, identityOf(F.Cause.File), F.Cause.Offset,
                              categoryOf(F), Fault},
                             Group{Kept.size(), DistinctEdits(F.Main.Edits)});
      if (!IsNew) {
        Finding &First = Kept[Entry->second.Index];
        addUse(First, F);
        copy_if(F.Main.Edits, std::back_inserter(First.Main.Edits),
                [&Seen = Entry->second.Edits](const Edit &E) {
                  return Seen.add(E);
                });
        continue;
      }
    }
    Kept.push_back(std::move(F));
    if (!Prints.empty())
      KeptPrints.push_back(Prints[Index]);
  }
  Findings = std::move(Kept);
  Prints = std::move(KeptPrints);
}

} // namespace cuda_tidy
