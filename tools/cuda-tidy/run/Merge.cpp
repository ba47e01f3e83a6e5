#include "run/Merge.h"
#include "precision/Fp64Cost.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

bool insertsLines(const Edit &E) {
  return E.Where.Length == 0 && StringRef(E.Text).ends_with("\n");
}

static bool isInSameFile(const Edit &A, const Edit &B) {
  return identityOf(A.Where.File) == identityOf(B.Where.File);
}

bool isSameEdit(const Edit &A, const Edit &B) {
  return A.Where.Offset == B.Where.Offset && A.Where.Length == B.Where.Length &&
         A.Text == B.Text && isInSameFile(A, B);
}

DistinctEdits::DistinctEdits(ArrayRef<Edit> Edits) {
  for (const Edit &E : Edits)
    add(E);
}

bool DistinctEdits::add(const Edit &E) {
  const auto &[File, Offset, Length] = E.Where;
  return Keys.emplace(Offset, Length, identityOf(File), E.Text).second;
}

bool areInConflict(const Edit &A, const Edit &B) {
  const Span &X = A.Where, &Y = B.Where;
  const bool Collide =
      X.Length == 0 && Y.Length == 0
          ? X.Offset == Y.Offset && !insertsLines(A) && !insertsLines(B)
          : X.Offset < Y.Offset + Y.Length && Y.Offset < X.Offset + X.Length;
  return Collide && isInSameFile(A, B) && !isSameEdit(A, B);
}

static auto keyOf(const Finding &F) {
  return std::tie(identityOf(F.Main.Where.File), F.Main.Where.Offset, F.Check,
                  F.Main.Text);
}

static bool hasFixOnNote(const Finding &F) {
  return F.Main.Edits.empty() && any_of(F.Notes, [](const Message &Note) {
           return !Note.Edits.empty();
         });
}

static bool isDeclined(const Finding &F) {
  return !hasFixOnNote(F) && any_of(F.Notes, [](const Message &Note) {
    return StringRef(Note.Text).starts_with(NoFixPrefix);
  });
}

/// Copies may need different helpers, but must agree on the code they change.
static bool joinEdits(std::vector<Edit> &Into, ArrayRef<Edit> More) {
  const auto Covers = [](ArrayRef<Edit> Whole, ArrayRef<Edit> Part) {
    DistinctEdits Known(Whole);
    return none_of(Part,
                   [&](auto &E) { return !insertsLines(E) && Known.add(E); });
  };
  if (!Into.empty() && !More.empty() &&
      !(Covers(Into, More) && Covers(More, Into)))
    return false;
  DistinctEdits Known(Into);
  for (const Edit &E : More)
    if (Known.add(E))
      Into.push_back(E);
  return true;
}

bool addParts(std::vector<Edit> &Whole, ArrayRef<Edit> Parts) {
  DistinctEdits Known(Whole);
  const size_t Before = Whole.size();
  for (const Edit &E : Parts) {
    if (!Known.add(E))
      continue;
    if (any_of(ArrayRef(Whole).take_front(Before),
               [&](const Edit &Other) { return areInConflict(E, Other); }))
      return false;
    Whole.push_back(E);
  }
  return true;
}

static void joinConditions(Finding &Into, const Finding &Copy) {
  FixCondition &Own = Into.Condition;
  if (!Own.RestsOnTypes)
    Own.Precision = Copy.Condition.Precision;
  Own.RestsOnTypes |= Copy.Condition.RestsOnTypes;
  if (Own.UnseenUses.empty())
    Own.UnseenUses = Copy.Condition.UnseenUses;
  for (const auto List : {&FixCondition::JoinedBy, &FixCondition::SharedNames,
                          &FixCondition::Kernels, &FixCondition::Topics})
    for (const std::string &Key : Copy.Condition.*List)
      if (!is_contained(Own.*List, Key))
        (Own.*List).push_back(Key);
  append_range(Own.Hazards, Copy.Condition.Hazards);
  append_range(Into.JudgedTypes, Copy.JudgedTypes);
  sort(Into.JudgedTypes);
  Into.JudgedTypes.erase(unique(Into.JudgedTypes), Into.JudgedTypes.end());
}

/// The most cautious copy decides.
static void joinFixes(Finding &Into, const Finding &Copy) {
  const bool IsDeclined = isDeclined(Into) || isDeclined(Copy);
  const bool IsOnNote = hasFixOnNote(Into) || hasFixOnNote(Copy);
  bool Agree = (Copy.Condition.JoinedBy.empty() ? joinEdits : addParts)(
      Into.Main.Edits, Copy.Main.Edits);
  for (const Message &Note : Copy.Notes) {
    const auto Same = find_if(Into.Notes, [&](auto &N) {
      return N.Text == Note.Text && (Note.Text != SameCauseNote ||
                                     (N.Where.Offset == Note.Where.Offset &&
                                      N.Where.File == Note.Where.File));
    });
    if (Same == Into.Notes.end())
      Into.Notes.push_back(Note);
    else if (Same->Where.Offset == Note.Where.Offset)
      Agree &= joinEdits(Same->Edits, Note.Edits);
  }
  joinConditions(Into, Copy);
  if (IsDeclined)
    removeEdits(Into);
  else if (!Agree)
    declineFix(Into, "targets or files need different fixes here");
  else if (IsOnNote)
    Into.Main.Edits.clear();
}

void joinReach(Reach &Into, const Reach &More) {
  Into.IsLive |= More.IsLive;
  Into.IsInHeader |= More.IsInHeader;
  for (const std::string &Kernel : More.Kernels)
    if (!is_contained(Into.Kernels, Kernel))
      Into.Kernels.push_back(Kernel);
}

/// Each pass names the worst of its own targets. One note names the worst of
/// all.
static void joinCosts(Finding &F) {
  const auto IsCost = [&](const Message &Note) {
    return any_of(F.Targets,
                  [&](Target T) { return Note.Text == fp64CostOn(T); });
  };
  if (count_if(F.Notes, IsCost) < 2)
    return;
  const auto First = find_if(F.Notes, IsCost);
  First->Text = fp64CostOn(F.Targets);
  F.Notes.erase(std::remove_if(First + 1, F.Notes.end(), IsCost),
                F.Notes.end());
}

static void absorb(Finding &Into, Finding &Copy) {
  // It matters if it does in any build.
  if (categoryOf(Into) != categoryOf(Copy))
    for (Finding *Each : {&Into, &Copy})
      erase_if(Each->Notes, isPedanticNote);
  Into.IsUnbuilt &= Copy.IsUnbuilt;
  joinReach(Into.RunsIn, Copy.RunsIn);
  addTargets(Into.Targets, Copy.Targets);
  Into.NamesTargets |= Copy.NamesTargets;
  if (Into.Unless.empty() || Copy.Unless.empty())
    Into.Unless.clear();
  else
    append_range(Into.Unless, Copy.Unless);
  Into.Level = std::max(Into.Level, Copy.Level);
  if (isCompileError(Into))
    return;
  if (Copy.IsTrusted == Into.IsTrusted)
    return joinFixes(Into, Copy);
  // What a broken file suggests must not stand in a sound file's way.
  if (Copy.IsTrusted) {
    Into.Main.Edits = Copy.Main.Edits;
    Into.Notes = Copy.Notes;
    Into.Condition = Copy.Condition;
    Into.JudgedTypes = Copy.JudgedTypes;
  }
  Into.IsTrusted = true;
}

std::vector<Finding> mergeFindings(std::vector<Finding> Copies) {
  std::map<decltype(keyOf(Copies.front())), Finding *> ByKey;
  for (Finding &Copy : Copies)
    if (const auto [First, IsNew] = ByKey.emplace(keyOf(Copy), &Copy); !IsNew)
      absorb(*First->second, Copy);
  std::vector<Finding> Merged;
  Merged.reserve(ByKey.size());
  for (const auto &Entry : ByKey)
    joinCosts(Merged.emplace_back(std::move(*Entry.second)));
  return Merged;
}

} // namespace cuda_tidy
