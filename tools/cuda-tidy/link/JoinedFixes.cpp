#include "link/JoinedFixes.h"
#include "run/Merge.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cuda_tidy {

/// The note that says why \p F has no automatic fix, or null.
static const Message *refusalOf(const Finding &F) {
  const auto Note = find_if(F.Notes, [](const Message &M) {
    return StringRef(M.Text).starts_with(NoFixPrefix);
  });
  return Note == F.Notes.end() ? nullptr : &*Note;
}

static void join(ArrayRef<Finding *> Members) {
  std::vector<Edit> Whole;
  std::string Refusal, Doubt;
  // If no file compiles, --fix-errors decides, as it does for any fix.
  const bool IsAnyTrusted =
      any_of(Members, [](const Finding *F) { return F->IsTrusted; });
  for (const Finding *F : Members) {
    const Message *Note = refusalOf(*F);
    if (Note)
      (Note->Edits.empty() ? Refusal : Doubt) =
          Note->Text.substr(NoFixPrefix.size());
    else if (!F->IsTrusted && IsAnyTrusted)
      Doubt = "a file that needs it too does not compile";
    if (!addParts(Whole, Note ? Note->Edits : F->Main.Edits))
      Refusal = "files need different fixes here";
  }
  if (Whole.empty() && Refusal.empty())
    Refusal = "no analysed file shows how this is used";
  for (Finding *F : Members) {
    const Message *Own = refusalOf(*F);
    if (Own && Own->Edits.empty())
      continue;
    if (Own)
      F->Notes.erase(F->Notes.begin() + (Own - F->Notes.data()));
    F->Main.Edits = Whole;
    if (!Refusal.empty())
      declineFix(*F, Refusal);
    else if (!Doubt.empty())
      moveFixToNote(*F, Doubt);
  }
}

void joinFixesAcrossFiles(std::vector<Finding> &Findings) {
  EquivalenceClasses<Finding *> Together;
  StringMap<Finding *> First;
  for (Finding &F : Findings)
    for (const std::string &Key : F.Condition.JoinedBy)
      Together.unionSets(First.try_emplace(Key, &F).first->second, &F);
  MapVector<Finding *, SmallVector<Finding *>> Groups;
  for (Finding &F : Findings)
    if (!F.Condition.JoinedBy.empty())
      Groups[Together.getLeaderValue(&F)].push_back(&F);
  for (const auto &Members : make_second_range(Groups))
    if (Members.size() > 1 || allEdits(*Members[0]).empty())
      join(Members);
}

} // namespace cuda_tidy
