// cuda-arch-macro-misuse: `__CUDA_ARCH__` that selects host code, that makes
// the host and the device disagree on a layout or a kernel's signature, or that
// is compared on the wrong scale.
//
//   #if __CUDA_ARCH__ >= 80 // 8.0 is 800, so every GPU passes

#include "CudaCheck.h"
#include "analysis/preprocessor/Condition.h"
#include "portability/arch-macro/ArchChoices.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class ArchMacroMisuseCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkScale(Unit &U, const Pass &P, SourceLocation Loc,
                  const Comparison &C);
};

} // namespace

/// The compute capability that \p Number stands for, if it is on another scale
/// than the macro's.
static std::optional<Capability> misscaled(int64_t Number) {
  // 100, 110 and 120 are right for 1.x, and old code tests them.
  if ((Number > 10 && Number < 100) ||
      (Number > 100 && Number < 200 && Number % 10 && findGpu(Number)))
    return Number;
  if (Number > 1 && Number < 10 && findGpu(Number * 10))
    return Number * 10;
  if (Number >= 3000 && Number <= 9000 && Number % 100 == 0 &&
      findGpu(Number / 100))
    return Number / 100;
  return std::nullopt;
}

/// The branch whose condition first sets builds apart.
static SourceLocation placeOf(const Chain &C) {
  return llvm::find_if(C.Branches,
                       [](const Chain::Branch &B) { return B.Chosen.any(); })
      ->Loc;
}

static std::string nameOf(const NamedDecl &D) {
  const auto *Tag = dyn_cast<TagDecl>(&D);
  const NamedDecl *Alias = Tag ? Tag->getTypedefNameForAnonDecl() : nullptr;
  return "'" + (Alias ? *Alias : D).getNameAsString() + "'";
}

/// The targets for which \p C gives another answer with \p New for \p Old.
static TargetList turnedBy(const Comparison &C, int64_t Old, int64_t New,
                           ArrayRef<Target> Targets) {
  const auto Answer = [&](Target T, int64_t Number) {
    const std::string Arch = std::to_string(T.archMacro());
    const std::string Other = std::to_string(Number);
    std::array<TextToken, 3> Text{C.Number, C.Operator, C.Number};
    const bool IsNumberFirst = C.Number.Loc < C.Operator.Loc;
    Text[0].Text = IsNumberFirst ? Other : Arch;
    Text[2].Text = IsNumberFirst ? Arch : Other;
    return evaluateCondition(Text, {})->Number;
  };
  TargetList Turned;
  for (const Target T : Targets)
    if (Answer(T, Old) != Answer(T, New))
      Turned.push_back(T);
  return Turned;
}

void ArchMacroMisuseCheck::checkScale(Unit &U, const Pass &P,
                                      SourceLocation Loc, const Comparison &C) {
  const int64_t Number = *integerOf(C.Number);
  const std::optional<Capability> Meant = misscaled(Number);
  if (!Meant)
    return;
  const std::string Right = std::to_string(Target{*Meant}.archMacro());
  const bool IsInPlace =
      C.Number.Use == C.Number.Loc && C.Operator.Use == C.Operator.Loc;
  Fix F;
  if (IsInPlace)
    U.edits().replace(F, C.Number.Loc, Right);
  else
    F.decline("the number goes through a macro, which may have other uses");
  // `> 7` may mean 8.0 as well as 7.2, and `>= 9000` may mean never.
  const bool IsSure = Number == *Meant;
  const TargetList Turned =
      turnedBy(C, Number, Target{*Meant}.archMacro(), P.possibleTargets());
  const bool IsOnNote = !F.isDeclined() && (!IsSure || !Turned.empty());
  report(Loc,
         "__CUDA_ARCH__ is compared with " + Twine(Number) +
             ", but its value for compute capability " +
             capabilityName(*Meant) + " is " + Right,
         IsOnNote ? Fix() : F);
  if (IsOnNote)
    suggest(C.Number.Loc,
            "write " + Right + " if that is meant" +
                (Turned.empty() ? ""
                                : "; " + targetNames(Turned) +
                                      " would then run other code than today"),
            F);
}

void ArchMacroMisuseCheck::checkUnit(Unit &U, const Pass &P) {
  const ArchChoices Choices(U, P.allTargets());
  for (const auto &[Loc, Each] : Choices.comparisons())
    checkScale(U, P, Loc, Each);

  llvm::DenseSet<const Chain *> Reported;
  for (const ArchChoices::Mismatch &M : Choices.mismatches()) {
    if (!Reported.insert(M.Cause).second)
      continue;
    report(placeOf(*M.Cause),
           Twine("__CUDA_ARCH__ changes the ") +
               (isa<FunctionDecl>(M.Subject) ? "signature of kernel "
                                             : "layout of ") +
               nameOf(*M.Subject) +
               ", so the host and the device disagree about it");
    if (M.Crossing != M.Subject)
      note(M.Crossing->getLocation(),
           "it crosses to the device through " + nameOf(*M.Crossing));
  }
  for (const Chain *C : Choices.hostBranches())
    if (Reported.insert(C).second)
      report(placeOf(*C), "this condition depends on __CUDA_ARCH__, which is "
                          "never defined for host code, so the GPU has no say "
                          "in it; ask the device at run time");
  for (const ArchChoices::HostValue &V : Choices.hostValues()) {
    if (!Reported.insert(V.Cause).second)
      continue;
    report(placeOf(*V.Cause),
           "__CUDA_ARCH__ chooses a value that host code uses, and the host "
           "gets the same one whatever the GPU");
    note(V.Use, "host code uses '" + V.Name + "' here");
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createArchMacroMisuseCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<ArchMacroMisuseCheck>(Name, Context);
}

} // namespace cuda_tidy
