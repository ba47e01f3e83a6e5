// Fixes are applied whole or not at all, and never on top of each other.

#include "Trial.h"
#include "fix/FixPlan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

constexpr StringLiteral Original = "abcdefghijklmnopqrstuvwxyz\n";
constexpr const char *File = "a.cu";

/// Texts carry \p Number, except for the closing bracket and the helper, which
/// fixes have in common.
static Finding randomFinding(unsigned Number, Trial &T) {
  Finding F;
  F.IsTrusted = !T.oneIn(10);
  std::vector<Edit> &Edits = F.Main.Edits;
  if (T.oneIn(3))
    Edits.push_back({{File, 0, 0}, T.pick({"X\n\n", "Y\n\n"})});
  const unsigned Begin = T.below(18), End = Begin + 1 + T.below(4);
  if (T.oneIn(2)) {
    Edits.push_back({{File, Begin, 0}, utostr(Number) + "["});
    Edits.push_back({{File, End, 0}, "]"});
    return F;
  }
  Edits.push_back({{File, Begin, End - Begin}, "<" + utostr(Number) + ">"});
  if (T.oneIn(2))
    Edits.push_back({{File, End + 1 + T.below(3), 1}, ""});
  return F;
}

static bool isHelper(const Edit &E) { return StringRef(E.Text).contains('\n'); }

static bool isRepeat(const Edit &A, const Edit &B) {
  return std::tie(A.Where.Offset, A.Where.Length, A.Text) ==
         std::tie(B.Where.Offset, B.Where.Length, B.Text);
}

/// Whether they claim one place. Even places are gaps, and odd ones are bytes.
static bool collide(const Edit &A, const Edit &B) {
  const auto Places = [](const Span &S) {
    const unsigned Gap = 2 * S.Offset;
    return S.Length == 0 ? std::pair(Gap, Gap)
                         : std::pair(Gap + 1, Gap + (2 * S.Length) - 1);
  };
  const auto [X, Y] = std::pair(Places(A.Where), Places(B.Where));
  return X.first <= Y.second && Y.first <= X.second && !isRepeat(A, B) &&
         !isHelper(A) && !isHelper(B);
}

static std::string applyByHand(ArrayRef<Edit> Edits) {
  std::multimap<std::tuple<unsigned, bool, unsigned>, Edit> InOrder;
  for (const Edit &E : Edits)
    InOrder.emplace(std::tuple(E.Where.Offset, !isHelper(E), E.Where.Length),
                    E);
  std::string Text = Original.str();
  for (const auto &[Place, E] : reverse(InOrder))
    Text.replace(E.Where.Offset, E.Where.Length, E.Text);
  return Text;
}

/// Compares each edit with every earlier one.
static std::string expectedText(ArrayRef<Finding> Findings) {
  std::vector<Edit> Taken;
  const auto Meets = [&](const Edit &E, auto Relation) {
    return any_of(Taken, [&](const Edit &Old) { return Relation(E, Old); });
  };
  for (const Finding &F : Findings) {
    const ArrayRef<Edit> Fix = F.Main.Edits;
    if (!F.IsTrusted ||
        any_of(Fix, [&](const Edit &E) { return Meets(E, collide); }) ||
        all_of(Fix, [&](const Edit &E) { return Meets(E, isRepeat); }))
      continue;
    for (const Edit &E : Fix)
      if (E.Text == "]" || !Meets(E, isRepeat))
        Taken.push_back(E);
  }
  return applyByHand(Taken);
}

static std::string fixedText(ArrayRef<Finding> Findings, const ReadFile &Read) {
  const FixPlan Plan =
      planFixes(Findings, Read, {}, *llvm::vfs::getRealFileSystem(),
                [](StringRef) { return "none"; });
  return join(Plan.Refusals, "\n") +
         (Plan.Changes.empty() ? Original.str() : Plan.Changes[0].newText());
}

void tryFixes(Trial &T) {
  replaceFile(File, Original);
  const ReadFile Read{File, xxh3_64bits(Original)};

  std::vector<Finding> Findings;
  for (unsigned Left = 1 + T.below(10); Left > 0; --Left)
    Findings.push_back(!Findings.empty() && T.oneIn(6)
                           ? T.pick(Findings)
                           : randomFinding(Left, T));
  const std::string Expected = expectedText(Findings);

  dropUnusableFixes(Findings, Read, {});
  T.expectSame("each fix that overlaps no earlier one is applied, whole",
               Expected, fixedText(Findings, Read));

  const std::string Once = serialize({Findings, {}, ""});
  dropUnusableFixes(Findings, Read, {});
  T.expectSame("the fixes that are left fit together", Once,
               serialize({Findings, {}, ""}));

  std::vector<Edit> Exported;
  for (const Finding &F : withDistinctEdits(Findings, {}))
    append_range(Exported, F.Main.Edits);
  T.expectSame("exported edits give the same text", Expected,
               applyByHand(Exported));
}

} // namespace cuda_tidy
