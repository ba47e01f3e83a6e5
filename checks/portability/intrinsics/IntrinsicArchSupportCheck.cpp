// cuda-intrinsic-arch-support: an intrinsic, attribute or PTX instruction that
// some target lacks.
//
//   v = __reduce_add_sync(mask, v); // needs compute capability 8.0

#include "CudaCheck.h"
#include "Protocol.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "fix/InsertionPoint.h"
#include "portability/intrinsics/WarpSyncFix.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Every instantiation of one use in the source.
struct FeatureSite {
  SmallVector<const FeatureUse *, 1> Uses;
  /// The one to report, if any target lacks it.
  const FeatureUse *Fault = nullptr;
  TargetList Lacking;
};

class IntrinsicArchSupportCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void reportRemoved(Unit &U, const Pass &P, const FeatureSite &S,
                     StringRef Message);
  void reportOwnShuffle(Unit &U, const FunctionDecl &Own);
};

} // namespace

static std::string describe(const Feature &What, const Pass &P,
                            ArrayRef<Target> Lacking) {
  const bool IsMistaken = What.Name == "__hadd" && What.Type == "__half";
  return What.displayName() + " " + What.requirement(P.toolkit()) +
         (IsMistaken ? ", so the integer function is called instead"
                     : ", so it will not compile") +
         onTargets(Lacking);
}

void IntrinsicArchSupportCheck::reportRemoved(Unit &U, const Pass &P,
                                              const FeatureSite &S,
                                              StringRef Message) {
  const FeatureUse &Call = *S.Fault;
  const Fix Whole = U.get<FullMaskFixes>().take(P, Call);
  report(Call.Loc, Message, Whole);
  if (Whole.reason() != PartialWarp || !U.edits().isSpelledInPlace(Call.Loc))
    return;
  suggest(Call.Loc,
          "call " + Call.What->Name +
              "_sync with the lanes that take part; '__activemask()' names "
              "those that happen to arrive together",
          warpSyncFix(U, P, Call, "__activemask()"));
}

/// Whether \p D defines an old shuffle for 64 bits, which toolkits once lacked.
static bool isOwnWideShuffle(Unit &U, const Decl *D) {
  const auto *Own = dyn_cast_or_null<FunctionDecl>(D);
  return Own && Own->getNumParams() == 3 &&
         Own->getParamDecl(2)->getType()->isIntegerType() &&
         Own->doesThisDeclarationHaveABody() &&
         llvm::is_contained(
             {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"},
             nameOf(Own)) &&
         Own->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Own->getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         U.toolkit().isUserCode(Own->getLocation()) &&
         Own->getParamDecl(0)->getType()->isBuiltinType() &&
         U.context().getTypeSize(Own->getParamDecl(0)->getType()) == 64 &&
         !U.isOnlyForClang(U.conditionals().touching(Own->getLocation()));
}

/// Whether \p Own splits its value, shuffles both halves and joins them, as the
/// toolkit's does. It then makes no choice and computes nothing.
static bool onlyShufflesHalves(Unit &U, const FunctionDecl &Own) {
  bool DoesMore = !Own.getBody();
  walk(Own.getBody(), [&](const Stmt &S) {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    const auto *Unary = dyn_cast<UnaryOperator>(&S);
    DoesMore |=
        isa<IfStmt, SwitchStmt, AbstractConditionalOperator>(S) || isLoop(&S) ||
        (Binary &&
         !llvm::is_contained({BO_Assign, BO_Shl, BO_Shr, BO_And, BO_Or},
                             Binary->getOpcode())) ||
        (Unary &&
         !llvm::is_contained({UO_AddrOf, UO_Deref}, Unary->getOpcode()));
    return !DoesMore;
  });
  // Its own name, and two calls.
  return !DoesMore &&
         U.edits().text(Own.getSourceRange()).count(nameOf(&Own)) == 3;
}

void IntrinsicArchSupportCheck::reportOwnShuffle(Unit &U,
                                                 const FunctionDecl &Own) {
  Fix F;
  if (onlyShufflesHalves(U, Own))
    fenceLines(U, F, Own.getSourceRange(), "CUDART_VERSION < 9000");
  report(Own.getLocation(),
         "this " + nameOf(&Own) + " for '" +
             Own.getParamDecl(0)->getType().getUnqualifiedType().getAsString() +
             "' collides with the toolkit's; drop it",
         F);
}

void IntrinsicArchSupportCheck::checkUnit(Unit &U, const Pass &P) {
  for (const Decl *D : U.code().topLevel())
    if (isOwnWideShuffle(U, D))
      reportOwnShuffle(U, *cast<FunctionDecl>(D));
  const SourceManager &SM = U.sources();
  const FeatureUses &Features = U.get<FeatureUses>();
  llvm::MapVector<std::pair<SourceLocation, const Feature *>, FeatureSite>
      Sites;
  for (const FeatureUse &Use : Features.uses()) {
    const Feature *What = Use.What;
    if (What->lackingAmong(P.allTargets(), P.toolkit()).empty() ||
        isOwnWideShuffle(U, Use.Caller))
      continue;
    // PTX for a later GPU shows that the guess of the target was too low.
    if (What->Kind == FeatureKind::Ptx &&
        U.preprocessor().isMacroDefined(GuessedTargetMacro) &&
        (What->Where.Lowest > P.allTargets().back().CC ||
         !What->Where.Only.empty()))
      continue;
    // One line often names wmma several times, so findings are merged by line.
    SourceLocation Key = SM.getFileLoc(Use.Loc);
    const bool IsWmma = What->Kind == FeatureKind::Fragment;
    if (IsWmma)
      Key = Key.getLocWithOffset(
          1 - static_cast<int>(SM.getSpellingColumnNumber(Key)));
    const bool IsTypedWmma = IsWmma && !What->Type.empty();
    FeatureSite &S = Sites[{Key, IsTypedWmma ? nullptr : What}];
    S.Uses.push_back(&Use);

    const std::optional<Varies> Reason = Features.variation(Use);
    if (!Reason)
      continue;
    TargetList Lacking =
        What->lackingAmong(P.targetsWhere(*Reason), P.toolkit());
    // A pass without wmma cannot see the type, and all passes must agree.
    if (IsTypedWmma)
      llvm::erase_if(Lacking, [&](Target T) {
        return !findFeature("wmma")->existsOn(T, P.toolkit());
      });
    if (!Lacking.empty() &&
        (!S.Fault || S.Fault->What->Where.Lowest < What->Where.Lowest))
      S.Fault = &Use;
    addTargets(S.Lacking, Lacking);
  }

  for (const FeatureSite &S : llvm::make_second_range(Sites)) {
    if (!S.Fault)
      continue;
    const Feature &What = *S.Fault->What;
    const std::string Message = describe(What, P, S.Lacking);
    if (What.Kind == FeatureKind::Function && What.Where.Removed)
      reportRemoved(U, P, S, Message);
    else
      report(S.Fault->Loc, Message);
    blame(S.Fault->Loc);
    if (S.Fault->Caller)
      noteInstantiation(*S.Fault->Caller);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createIntrinsicArchSupportCheck(StringRef Name,
                                tidy::ClangTidyContext *Context) {
  return std::make_unique<IntrinsicArchSupportCheck>(Name, Context);
}

} // namespace cuda_tidy
