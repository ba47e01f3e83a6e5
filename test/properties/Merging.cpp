// Merging copies of findings gives one result, in any order and any grouping.

#include "Protocol.h"
#include "Trial.h"
#include "run/Merge.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

/// From so few choices that copies often meet.
static Finding randomCopy(Trial &T) {
  Finding F;
  F.Check = T.pick({"one", "two"});
  F.Main.Where = {"/a.cu", 10 + (10 * T.below(2)), 1};
  F.Level = T.oneIn(4) ? Finding::Severity::WarningAsError
                       : Finding::Severity::Warning;
  F.Targets = {{70 + (10 * T.below(3))}};
  F.NamesTargets = T.oneIn(4);
  F.IsTrusted = !T.oneIn(4);
  if (T.oneIn(10)) {
    F.Notes.push_back({(NoFixPrefix + "a macro").str(), F.Main.Where, {}, {}});
  } else if (!T.oneIn(5)) {
    F.Main.Edits.push_back({F.Main.Where, T.oneIn(6) ? "other" : "usual"});
    if (T.oneIn(6))
      F.Main.Edits.push_back({{"/a.cu", 30, 0}, ")"});
    if (T.oneIn(2))
      F.Main.Edits.push_back({{"/a.cu", 0, 0}, T.pick({"x\n", "y\n"})});
  }
  return F;
}

static bool isDeclined(const Finding &F) {
  return any_of(F.Notes, [](const Message &Note) {
    return StringRef(Note.Text).starts_with(NoFixPrefix);
  });
}

static std::string describeEdits(ArrayRef<Edit> Edits) {
  std::vector<std::string> Parts;
  for (const Edit &E : Edits)
    Parts.push_back(utostr(E.Where.Offset) + ":" +
                    StringRef(E.Text).trim().str());
  sort(Parts);
  return join(Parts, " ");
}

static std::string describe(ArrayRef<Finding> Findings) {
  std::string Text;
  for (const Finding &F : Findings)
    Text += join_items('|', utostr(F.Main.Where.Offset), F.Check,
                       utostr(static_cast<unsigned>(F.Level)),
                       targetNames(F.Targets), utostr(F.NamesTargets),
                       utostr(F.IsTrusted), utostr(isDeclined(F)),
                       describeEdits(F.Main.Edits), "\n");
  return Text;
}

static std::string changesToCode(const Finding &F) {
  std::vector<Edit> Edits = F.Main.Edits;
  erase_if(Edits, insertsLines);
  return describeEdits(Edits);
}

static void checkAgainstCopies(const Finding &Merged, ArrayRef<Finding> Copies,
                               const Trial &T) {
  TargetList Targets;
  std::set<std::string> Fixes;
  bool AnyDeclines = false;
  for (const Finding &Copy : Copies) {
    if (Copy.Check != Merged.Check ||
        Copy.Main.Where.Offset != Merged.Main.Where.Offset)
      continue;
    addTargets(Targets, Copy.Targets);
    if (Merged.IsTrusted && !Copy.IsTrusted)
      continue;
    AnyDeclines |= isDeclined(Copy);
    if (!Copy.Main.Edits.empty())
      Fixes.insert(changesToCode(Copy));
  }
  T.expectSame("a finding has the targets of its copies", targetNames(Targets),
               targetNames(Merged.Targets));
  T.expectSame("a fix is kept whole, and only if its copies agree",
               Fixes.size() == 1 && !AnyDeclines ? *Fixes.begin() : "",
               changesToCode(Merged));
}

void tryMerging(Trial &T) {
  std::vector<Finding> Copies(1 + T.below(16));
  for (Finding &Copy : Copies)
    Copy = randomCopy(T);
  const std::vector<Finding> Merged = mergeFindings(Copies);
  for (const Finding &F : Merged)
    checkAgainstCopies(F, Copies, T);

  const std::string Expected = describe(Merged);
  T.expectSame("order does not matter", Expected,
               describe(mergeFindings(T.shuffled(Copies))));

  // Each file merges its passes before the files are merged.
  const auto Cut = Copies.begin() + T.below(Copies.size());
  std::vector<Finding> InSteps = mergeFindings({Copies.begin(), Cut});
  append_range(InSteps, mergeFindings({Cut, Copies.end()}));
  T.expectSame("grouping does not matter", Expected,
               describe(mergeFindings(InSteps)));

  append_range(Copies, Merged);
  T.expectSame("merging again changes nothing", Expected,
               describe(mergeFindings(Copies)));
}

} // namespace cuda_tidy
