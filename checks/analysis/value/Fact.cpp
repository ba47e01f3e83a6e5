#include "analysis/value/Fact.h"
#include "llvm/ADT/APInt.h"
#include <numeric>

namespace cuda_tidy {

int64_t Width::wrap(uint64_t Value) const {
  if (Bits == 0 || Bits >= 64)
    return static_cast<int64_t>(Value);
  return IsSigned ? llvm::SignExtend64(Value, Bits)
                  : static_cast<int64_t>(
                        Value & llvm::maskTrailingOnes<uint64_t>(Bits));
}

std::optional<int64_t> fold(Op Kind, int64_t Left, int64_t Right, Width Of) {
  const auto A = static_cast<uint64_t>(Left), B = static_cast<uint64_t>(Right);
  const bool IsLess = Of.IsSigned ? Left < Right : A < B;
  switch (Kind) {
  case Op::Add:
    return Of.wrap(A + B);
  case Op::Subtract:
    return Of.wrap(A - B);
  case Op::Multiply:
    return Of.wrap(A * B);
  case Op::Divide:
  case Op::Remainder:
    if (Right == 0 || (Left == INT64_MIN && Right == -1))
      return std::nullopt;
    if (Kind == Op::Divide)
      return Of.wrap(Of.IsSigned ? Left / Right : A / B);
    return Of.wrap(Of.IsSigned ? Left % Right : A % B);
  case Op::ShiftLeft:
  case Op::ShiftRight:
    if (B >= Of.Bits)
      return std::nullopt;
    if (Kind == Op::ShiftLeft)
      return Of.wrap(A << B);
    return Of.wrap(Of.IsSigned ? Left >> B : A >> B);
  case Op::And:
    return Left & Right;
  case Op::Or:
    return Left | Right;
  case Op::Xor:
    return Left ^ Right;
  case Op::Minimum:
    return IsLess ? Left : Right;
  case Op::Maximum:
    return IsLess ? Right : Left;
  case Op::Less:
    return IsLess;
  case Op::Equal:
    return Left == Right;
  default:
    return std::nullopt;
  }
}

Interval rangeOf(Width Type) {
  if (Type.Bits == 0 || Type.Bits >= 64)
    return {INT64_MIN, INT64_MAX};
  if (Type.IsSigned)
    return {llvm::minIntN(Type.Bits), llvm::maxIntN(Type.Bits)};
  return {0, static_cast<int64_t>(llvm::maxUIntN(Type.Bits))};
}

Fact Fact::of(int64_t Value) {
  return {{Value, Value},
          Value == INT64_MIN ? 1 : std::abs(Value),
          Uniformity::Block,
          Folding::Known};
}

Fact Fact::any(Width Type) { return {rangeOf(Type)}; }

/// For an operator that rises or falls with each operand.
template <class Operator>
static Interval atCorners(Interval Left, Interval Right, Operator Apply) {
  Interval Result{INT64_MAX, INT64_MIN};
  for (const int64_t A : {Left.Lowest, Left.Highest})
    for (const int64_t B : {Right.Lowest, Right.Highest}) {
      const int64_t Corner = Apply(A, B);
      Result = {std::min(Result.Lowest, Corner),
                std::max(Result.Highest, Corner)};
    }
  return Result;
}

static Interval rangeOf(Op Kind, Interval Left, Interval Right, Width Of) {
  const auto Saturated = [&](auto Apply, Interval By) {
    return atCorners(Left, By, [&](int64_t A, int64_t B) {
      return (llvm::APInt(64, A, true).*Apply)(llvm::APInt(64, B, true))
          .getSExtValue();
    });
  };
  const auto Folded = [&](Interval By) {
    return atCorners(
        Left, By, [&](int64_t A, int64_t B) { return *fold(Kind, A, B, Of); });
  };
  if (Of.isBool() && Kind >= Op::And)
    return Folded(Right);
  const bool HasNegative = Left.Lowest < 0 || Right.Lowest < 0;
  // For an unsigned type, those are the largest values.
  const bool IsOrdered = Of.IsSigned || !HasNegative;
  const bool IsShift =
      Right.Lowest >= 0 && Right.Highest < std::min<int>(Of.Bits, 63);
  switch (Kind) {
  case Op::Add:
    return Saturated(&llvm::APInt::sadd_sat, Right);
  case Op::Subtract:
    return Saturated(&llvm::APInt::ssub_sat, Right);
  case Op::Multiply:
    return Saturated(&llvm::APInt::smul_sat, Right);
  case Op::ShiftLeft:
    if (IsShift)
      return Saturated(&llvm::APInt::smul_sat, {int64_t(1) << Right.Lowest,
                                                int64_t(1) << Right.Highest});
    break;
  case Op::ShiftRight:
    if (IsShift && IsOrdered)
      return Folded(Right);
    break;
  case Op::Divide:
    if (IsOrdered && Right.Lowest >= 0 && Right.Highest > 0)
      return Folded({std::max<int64_t>(Right.Lowest, 1), Right.Highest});
    break;
  case Op::Remainder:
    if (Right.Lowest >= 0 && Right.Highest > 0)
      return {Of.IsSigned && Left.Lowest < 0 ? 1 - Right.Highest : 0,
              std::clamp<int64_t>(IsOrdered ? Left.Highest : INT64_MAX, 0,
                                  Right.Highest - 1)};
    break;
  case Op::And:
    if (Left.Lowest >= 0 || Right.Lowest >= 0)
      return {0, std::min(Left.Lowest < 0 ? INT64_MAX : Left.Highest,
                          Right.Lowest < 0 ? INT64_MAX : Right.Highest)};
    break;
  case Op::Minimum:
  case Op::Maximum:
    if (IsOrdered)
      return Folded(Right);
    break;
  case Op::Less:
    return IsOrdered ? Folded(Right) : Interval{0, 1};
  case Op::Equal:
    return {0, Left.Lowest <= Right.Highest && Right.Lowest <= Left.Highest};
  default:
    break;
  }
  return rangeOf(PointerWidth);
}

static int64_t lowestBitOf(int64_t Stride) { return Stride & -Stride; }

static int64_t strideOf(Op Kind, const Fact &Left, const Fact &Right) {
  const auto Times = [&](int64_t Factor) {
    return llvm::isUInt<31>(Left.Stride | Factor)
               ? Left.Stride * Factor
               : std::max(Left.Stride, Factor);
  };
  switch (Kind) {
  case Op::Add:
  case Op::Subtract:
  case Op::Minimum:
  case Op::Maximum:
    return std::gcd(Left.Stride, Right.Stride);
  case Op::Multiply:
    return Times(Right.Stride);
  case Op::ShiftLeft:
    return Times(int64_t(1) << std::clamp<int64_t>(Right.Range.Lowest, 0, 30));
  case Op::And:
    // `(n + 31) & ~31`
    return std::max(lowestBitOf(Left.Stride), lowestBitOf(Right.Stride));
  default:
    return 1;
  }
}

static Folding foldingOf(Op Kind, const Fact &Left, const Fact &Right,
                         Width Of) {
  const Folding Later = std::max(Left.Folds, Right.Folds);
  // One side of `&&` may decide it.
  if (Of.isBool() &&
      llvm::is_contained({Left.Folds, Right.Folds}, Folding::Perhaps))
    return Folding::Perhaps;
  // A test against a constant comes out both ways at the ends of a range.
  const bool IsByConstant = Left.exact() || Right.exact();
  const bool KeepsEnds = Kind == Op::Equal
                             ? Left.Range.Lowest == Right.Range.Lowest ||
                                   Left.Range.Highest == Right.Range.Highest
                             : Kind == Op::Less || Of.isBool();
  return IsByConstant && KeepsEnds ? Later : std::max(Later, Folding::Perhaps);
}

Fact transfer(Op Kind, const Fact &Left, const Fact &Right, Width Of) {
  Fact Result{rangeOf(Kind, Left.Range, Right.Range, Of),
              strideOf(Kind, Left, Right),
              std::max(Left.UniformIn, Right.UniformIn),
              foldingOf(Kind, Left, Right, Of)};
  // Sums and products stay unwrapped, for those who ask whether they fit.
  if (Left.exact() && Right.exact() && Kind > Op::Multiply &&
      Kind != Op::ShiftLeft)
    if (const auto Value = fold(Kind, *Left.exact(), *Right.exact(), Of)) {
      Result.Range = {*Value, *Value};
      Result.Stride = Fact::of(*Value).Stride;
    }
  Result.inherit(Left);
  Result.inherit(Right);
  return Result;
}

Fact wrapped(Fact Wide, Width Type) {
  const Interval All = rangeOf(Type);
  const bool MayBeSaturated =
      Wide.Range.Lowest == INT64_MIN || Wide.Range.Highest == INT64_MAX;
  if (All.contains(Wide.Range) && !MayBeSaturated)
    return Wide;
  Wide.Range = All;
  Wide.Stride = lowestBitOf(Wide.Stride);
  Wide.Folds = std::max(Wide.Folds, Folding::Perhaps);
  return Wide;
}

Fact asSize(Fact Wide, Width Type) {
  const Interval Sizes{0, rangeOf(Type).Highest};
  if (Sizes.contains(Wide.Range))
    return Wide;
  if (Wide.Range.Highest < 0 || Wide.Range.Lowest > Sizes.Highest)
    return wrapped(Wide, Type);
  Wide.Range = {std::max<int64_t>(Wide.Range.Lowest, 0),
                std::min(Wide.Range.Highest, Sizes.Highest)};
  Wide.RestsOn |= Assumption::SizesFit;
  return Wide;
}

Fact joinFacts(const Fact &A, const Fact &B) {
  Fact Either{{std::min(A.Range.Lowest, B.Range.Lowest),
               std::max(A.Range.Highest, B.Range.Highest)},
              std::gcd(A.Stride, B.Stride),
              std::max(A.UniformIn, B.UniformIn),
              std::max(A.Folds, B.Folds)};
  Either.inherit(A);
  Either.inherit(B);
  return Either;
}

} // namespace cuda_tidy
