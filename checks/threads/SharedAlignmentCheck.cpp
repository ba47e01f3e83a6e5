// cuda-shared-alignment: a shared byte array that is cast to a type which needs
// more alignment than the array has.
//
//   __shared__ char raw[32 * sizeof(double)];
//   double *s = reinterpret_cast<double *>(raw);

#include "CudaCheck.h"
#include "analysis/device/SharedMemory.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class SharedAlignmentCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
};

struct WideUse {
  const Function *In;
  const CastExpr *Cast;
  const VarDecl *Array;
  int64_t Needed;
};

} // namespace

/// The variable that \p Pointer points into, behind offsets, casts and copies.
static const VarDecl *arrayOf(Unit &U, const Function &F, const Expr *Pointer) {
  for (unsigned Steps = 0; Pointer && Steps < 32; ++Steps) {
    Pointer = U.get<Values>().source(F, {Pointer, {}});
    const Expr *Bare = Pointer ? Pointer->IgnoreParenCasts() : nullptr;
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Bare))
      return dyn_cast<VarDecl>(Name->getDecl());
    const auto *Sum = dyn_cast_or_null<BinaryOperator>(Bare);
    const auto *PointerWidth = dyn_cast_or_null<UnaryOperator>(Bare);
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Bare);
    Pointer = Sum && Sum->isAdditiveOp() && Sum->getType()->isPointerType()
                  ? Sum->getLHS()
              : PointerWidth && PointerWidth->getOpcode() == UO_AddrOf
                  ? PointerWidth->getSubExpr()
              : Element ? Element->getBase()
                        : nullptr;
  }
  return nullptr;
}

static std::optional<WideUse> wideUse(Unit &U, const Function &F,
                                      const CastExpr &Cast) {
  const ASTContext &Context = U.context();
  const bool IsReference = Cast.getCastKind() == CK_LValueBitCast;
  if (!IsReference && Cast.getCastKind() != CK_BitCast)
    return std::nullopt;
  const QualType Wide =
      IsReference ? Cast.getType() : Cast.getType()->getPointeeType();
  if (Wide.isNull() || Wide->isIncompleteType() || !Wide->isObjectType())
    return std::nullopt;
  const VarDecl *Array = arrayOf(U, F, Cast.getSubExpr());
  if (!Array || !isShared(*Array) || !Array->getType()->isArrayType() ||
      !Context.getBaseElementType(Array->getType())->isScalarType() ||
      Context.getTypeSize(Context.getBaseElementType(Array->getType())) != 8)
    return std::nullopt;
  // Without static shared memory, `extern __shared__` memory starts at a
  // multiple of 1024. After static memory, nvcc aligns it to 16 bytes.
  if (Array->hasExternalStorage() && U.get<SharedMemory>().of(F).Static.empty())
    return std::nullopt;
  constexpr int64_t DynamicAlignment = 16;
  const int64_t Given =
      std::max(Context.getDeclAlign(Array, /*ForAlignof=*/true).getQuantity(),
               Array->hasExternalStorage() ? DynamicAlignment : 1);
  const int64_t Needed = Context.getTypeAlignInChars(Wide).getQuantity();
  return Needed > Given ? std::optional(WideUse{&F, &Cast, Array, Needed})
                        : std::nullopt;
}

static Fix alignmentFix(Unit &U, const VarDecl &Array, int64_t Bytes) {
  Fix F;
  if (Array.hasAttr<AlignedAttr>())
    F.decline("it is declared with another alignment");
  if (Array.hasExternalStorage())
    F.decline("all declarations of an extern array must agree");
  U.edits().replaceInToken(F, Array.getTypeSpecStartLoc(), "",
                           "__align__(" + std::to_string(Bytes) + ") ");
  return F;
}

void SharedAlignmentCheck::checkUnit(Unit &U, const Pass &P) {
  // By the text of the type, as one fix must serve every instantiation, and
  // both arrays of `char a[8], b[8]`.
  llvm::MapVector<SourceLocation, SmallVector<WideUse>> Uses;
  for (const Function &F : U.code().functions())
    if (F.runsOnDevice())
      for (const Stmt *S : F.statementsOf<ExplicitCastExpr>())
        if (const std::optional<WideUse> Use =
                wideUse(U, F, *cast<CastExpr>(S));
            Use && !P.targetsAt(F, *S).empty())
          Uses[Use->Array->getTypeSpecStartLoc()].push_back(*Use);

  for (const auto &OfArray : llvm::make_second_range(Uses)) {
    int64_t Widest = 0;
    for (const WideUse &Use : OfArray)
      Widest = std::max(Widest, Use.Needed);
    for (const WideUse &Use : OfArray) {
      report(Use.Cast->getBeginLoc(),
             "shared byte array '" + Use.Array->getName() +
                 "' is used as a wider type, without its alignment",
             // Stock clang-tidy would insert it once for each cast.
             Use.Cast->getBeginLoc() == OfArray.front().Cast->getBeginLoc()
                 ? alignmentFix(U, *Use.Array, Widest)
                 : Fix());
      blameSpelling(U.sources().getFileLoc(Use.Array->getLocation()));
      note(Use.Array->getLocation(),
           "it needs an alignment of " + Twine(Widest));
      noteInstantiation(Use.In->decl());
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createSharedAlignmentCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SharedAlignmentCheck>(Name, Context);
}

} // namespace cuda_tidy
