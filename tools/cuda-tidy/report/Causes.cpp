#include "report/Causes.h"
#include "Protocol.h"
#include "run/Merge.h"

using namespace llvm;

namespace cuda_tidy {

static Habit habitOf(const Finding &F, bool IsOfProject) {
  if (!F.MayBeJoined)
    return {};
  // Code that is not built takes one decision, whatever is wrong with it.
  if (F.IsUnbuilt)
    return {"no build file names these files", /*MostApart=*/1};
  if (IsOfProject && categoryOf(F) == Category::Pedantic)
    return {"these findings are all pedantic", MostMinorApart};
  return {F.Usual.Text,
          IsOfProject ? F.Usual.MostApartInProject : F.Usual.MostApart};
}

static void noteHabit(Finding &First, const Habit &Usual, size_t Count) {
  First.Notes.push_back({Usual.Text + ", so this finding stands for " +
                             std::to_string(Count) +
                             " places; set ReportEach to report each one",
                         First.Main.Where,
                         {},
                         {}});
}

static void noteMacro(Finding &First) {
  const Span &Cause = First.Cause;
  if (none_of(First.Notes, [&](const Message &Note) {
        return Note.Where.Offset == Cause.Offset &&
               Note.Where.File == Cause.File;
      }))
    First.Notes.push_back({"the cause is in this macro", Cause, {}, {}});
}

static void addUse(Finding &First, const Finding &Use) {
  // A fix that only the user can judge stays a suggestion.
  const auto Suggestion =
      find_if(Use.Notes, [](const Message &M) { return !M.Edits.empty(); });
  First.Notes.push_back({SameCauseNote.str(),
                         Use.Main.Where,
                         {},
                         Suggestion == Use.Notes.end() ? std::vector<Edit>()
                                                       : Suggestion->Edits});
  First.Level = std::max(First.Level, Use.Level);
  First.NamesTargets &= Use.NamesTargets;
  addTargets(First.Targets, Use.Targets);
}

void shortenUses(Finding &F) {
  constexpr size_t MostShown = 5;
  const auto IsUse = [](const Message &M) { return M.Text == SameCauseNote; };
  const size_t Count = count_if(F.Notes, IsUse);
  if (Count <= MostShown)
    return;
  size_t Seen = 0;
  erase_if(F.Notes,
           [&](const Message &M) { return IsUse(M) && ++Seen > MostShown; });
  find_if(reverse(F.Notes), IsUse)->Text +=
      ", as do " + std::to_string(Count - MostShown) +
      " more; --output-format=json lists all";
}

void joinByCause(std::vector<Finding> &Findings,
                 std::vector<Fingerprint> &Prints, bool IsOfProject) {
  std::map<std::tuple<std::string, std::string, Category>, size_t> Habits;
  for (const Finding &F : Findings)
    if (const Habit Usual = habitOf(F, IsOfProject); !Usual.Text.empty())
      ++Habits[{F.Check, Usual.Text, categoryOf(F)}];
  struct Group {
    size_t Index;
    DistinctEdits Edits;
    bool IsExplained = false;
  };
  std::map<
      std::tuple<std::string, std::string, unsigned, Category, std::string>,
      Group>
      Groups;
  std::vector<Finding> Kept;
  std::vector<Fingerprint> KeptPrints;
  for (const auto &[Index, F] : enumerate(Findings)) {
    const Habit Usual = habitOf(F, IsOfProject);
    const size_t Alike = Habits[{F.Check, Usual.Text, categoryOf(F)}];
    const bool IsHabit = Alike > Usual.MostApart;
    if (IsHabit || !F.Cause.File.empty()) {
      const Span Cause = IsHabit ? Span() : F.Cause;
      // A message names the fault, and after "so" what follows at this use.
      const std::string Fault =
          IsHabit ? Usual.Text
                  : StringRef(F.Main.Text).split(", so ").first.str();
      const auto [Entry, IsNew] =
          Groups.try_emplace({F.Check, IsHabit ? "" : identityOf(Cause.File),
                              Cause.Offset, categoryOf(F), Fault},
                             Group{Kept.size(), DistinctEdits(F.Main.Edits)});
      if (!IsNew) {
        Finding &First = Kept[Entry->second.Index];
        if (!std::exchange(Entry->second.IsExplained, true))
          IsHabit ? noteHabit(First, Usual, Alike) : noteMacro(First);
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
