#include "threads/SmallProducts.h"
#include "analysis/code/Names.h"
#include "analysis/value/Values.h"
#include "threads/NarrowProducts.h"

using namespace clang;

namespace cuda_tidy {

bool countsBlocks(const Term &T, unsigned Depth) {
  if (T.Kind == Op::BlockIndex || T.Kind == Op::GridSize)
    return true;
  // A quotient, a remainder or a loaded value has a range that we do not know.
  return Depth < 12 &&
         llvm::is_contained({Op::Cast, Op::Add, Op::Subtract, Op::Multiply},
                            T.Kind) &&
         llvm::any_of(
             T.Operands,
             [&](const Term *Operand) {
               return Operand && countsBlocks(*Operand, Depth + 1);
             });
}

/// Holds for the column `blockIdx.x * blockDim.x` in a kernel that also has a
/// row. It wraps only if that one side has billions of elements.
static bool isOneSideOfGrid(const Program &Code,
                            const BinaryOperator &Product) {
  const Term &Value = *Code.Values.lookup(&Product);
  const Term *Index = &Value.Operands[0]->uncast(),
             *Size = &Value.Operands[1]->uncast();
  if (Index->Kind != Op::BlockIndex)
    std::swap(Index, Size);
  if (Index->Kind != Op::BlockIndex ||
      (Size->Kind != Op::BlockSize && !Size->constant()))
    return false;
  return llvm::any_of(Code.Pool.all(), [&](const Term &T) {
    return T.Kind == Op::BlockIndex && T.Origin && T.Value != Index->Value;
  });
}

/// Holds for `(size_t)(z * height + y) * pitch`, where the author has widened a
/// count of rows before the product that can be large.
static bool isRowBeforePitch(Unit &U, const Function &F, const CastExpr &Cast) {
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(&Cast);
  if (Implicit && !Implicit->isPartOfExplicitCast())
    return false;
  const Stmt *Row = &Cast;
  while (isa_and_nonnull<ParenExpr, CastExpr>(F.parent(Row)))
    Row = F.parent(Row);
  const auto *Product = dyn_cast_or_null<BinaryOperator>(F.parent(Row));
  return Product && Product->getOpcode() == BO_Mul &&
         !(Product->getLHS() == Row ? Product->getRHS() : Product->getLHS())
              ->isEvaluatable(U.context());
}

/// The term of a sum for whose sake \p Cast is made; or null.
static const Expr *otherTermOf(const Function &F, const CastExpr &Cast) {
  const auto *Sum = dyn_cast_or_null<BinaryOperator>(F.parent(&Cast));
  if (!isa<ImplicitCastExpr>(Cast) || !Sum || !Sum->isAdditiveOp())
    return nullptr;
  return Sum->getLHS() == &Cast ? Sum->getRHS() : Sum->getLHS();
}

/// Holds for `(uint64_t)p + i * 4096`, which is `p + i * 4096` by another
/// spelling: the 64 bits are the address's, and say nothing of the offset.
static bool isAddedToAddress(const Function &F, const CastExpr &Cast) {
  const Expr *Base = otherTermOf(F, Cast);
  if (!Base)
    return false;
  // In `(uint64_t)p + a + b`, the address is the first of the terms.
  for (const BinaryOperator *Inner;
       (Inner = dyn_cast<BinaryOperator>(Base->IgnoreParenImpCasts())) &&
       Inner->isAdditiveOp();)
    Base = Inner->getLHS();
  return Base->IgnoreParenCasts()->getType()->canDecayToPointerType() ||
         Base->IgnoreParenCasts()->getType()->isPointerType();
}

/// Holds for `row * width + i` in `for (size_t i = 0; i < width; ++i)` with an
/// `int width`. The counter is wide by habit, as its bound is not.
static bool isAddedToSmallCounter(Unit &U, const Function &F,
                                  const CastExpr &Cast) {
  const Expr *Other = otherTermOf(F, Cast);
  const VarDecl *Counter = Other ? variableIn(*Other) : nullptr;
  for (const Stmt *S = &Cast; Counter && S; S = F.statementAround(S)) {
    const auto *Loop = dyn_cast<ForStmt>(S);
    const auto *Test =
        Loop ? dyn_cast_or_null<BinaryOperator>(Loop->getCond()) : nullptr;
    if (Test && Test->getOpcode() == BO_LT &&
        variableIn(*Test->getLHS()) == Counter) {
      const QualType Bound = Test->getRHS()->IgnoreParenImpCasts()->getType();
      // A literal has 32 bits whatever is meant.
      return !Test->getRHS()->isEvaluatable(U.context()) &&
             Bound->isIntegerType() && U.context().getIntWidth(Bound) <= 32;
    }
  }
  return false;
}

/// Holds for `y * w` in `(size_t)z * (h * w) + (y * w + x)`, where the author
/// has widened the count of slices, and left the place within one.
static bool isWithinSlice(const Program &Code, const Function &F,
                          const CastExpr &Cast, const BinaryOperator &Product) {
  const Stmt *Sum = &Cast;
  for (const Stmt *Outer = F.parent(Sum);
       isa_and_nonnull<ParenExpr, CastExpr>(Outer) ||
       (isa_and_nonnull<BinaryOperator>(Outer) &&
        cast<BinaryOperator>(Outer)->getOpcode() == BO_Add);
       Outer = F.parent(Outer))
    Sum = isa<BinaryOperator>(Outer) ? Outer : Sum;
  const Term *Whole = Code.Values.lookup(cast<Expr>(Sum));
  auto Pitch = operandsOf(Op::Multiply, *Code.Values.lookup(&Product));
  llvm::erase_if(Pitch, [](const Term *T) { return countsBlocks(*T); });
  const auto CountsSlices = [&](const Term *Part) {
    if (Part->Kind != Op::Multiply || Part->Type.Bits != 64)
      return false;
    const auto Factors = operandsOf(Op::Multiply, *Part);
    return Factors.size() > Pitch.size() + 1 &&
           llvm::all_of(Pitch, [&](const Term *Side) {
             return llvm::any_of(Factors, [&](const Term *Factor) {
               return areAlike(*Side, *Factor, /*ThroughLoads=*/true);
             });
           });
  };
  return Whole && !Pitch.empty() &&
         llvm::any_of(operandsOf(Op::Add, *Whole), CountsSlices);
}

/// Holds for `skip(2 * i)` and `3 * i < n` with an `int i`. The width is that
/// of another value, and `i` itself wraps not much later.
static bool isMultipleOfNarrowIndex(Unit &U, const Function &F,
                                    const CastExpr &Cast) {
  constexpr int64_t MostComponents = 4;
  const auto *Product =
      dyn_cast<BinaryOperator>(Cast.getSubExpr()->IgnoreParens());
  const auto *Test = dyn_cast_or_null<BinaryOperator>(F.parent(&Cast));
  const auto Scales = [&](const Expr *Factor, const Expr *Index) {
    return U.get<Values>().integer(F, {Factor, {}}).value_or(INT64_MAX) <=
               MostComponents &&
           variableIn(*Index);
  };
  return Product && isa<ImplicitCastExpr>(Cast) &&
         (Test ? Test->isComparisonOp()
               : isa_and_nonnull<CallExpr>(F.parent(&Cast))) &&
         Product->getOpcode() == BO_Mul &&
         (Scales(Product->getLHS(), Product->getRHS()) ||
          Scales(Product->getRHS(), Product->getLHS()));
}

const char *whyProductsAreSmall(Unit &U, const Function &F,
                                const CastExpr &Cast,
                                ArrayRef<const BinaryOperator *> Products) {
  const Program &Code = *U.get<Programs>().of(F);
  if (llvm::any_of(Products, [&](const BinaryOperator *Product) {
        return wrapsInLaunch(U, Code, *Code.Values.lookup(Product));
      }))
    return nullptr;
  if (isAddedToAddress(F, Cast) || isAddedToSmallCounter(U, F, Cast) ||
      isMultipleOfNarrowIndex(U, F, Cast))
    return NotMeantLarge;
  const auto CountsRows = [&](const BinaryOperator *Product) {
    return isOneSideOfGrid(Code, *Product) ||
           isWithinSlice(Code, F, Cast, *Product);
  };
  return isRowBeforePitch(U, F, Cast) || llvm::all_of(Products, CountsRows)
             ? "it wraps only if one side or slice of an array has billions "
               "of elements"
             : nullptr;
}

} // namespace cuda_tidy
