#include "precision/Bound.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <cfloat>

using namespace llvm;

namespace cuda_tidy {

/// Added to 1, anything smaller keeps fewer than five digits in float.
constexpr double SmallShare = 0x1p-10;

Bound Bound::constant(double Value, double Error) {
  Bound Result;
  Result.Min = Result.Max = Value;
  Result.Tiny = Value == 0 ? Unbounded : std::fabs(Value);
  Result.Error = Error;
  Result.IsNegated = Value < 0;
  return Result;
}

void Bound::fail(const Twine &Why, StringRef StableForm) {
  if (Fault.empty())
    Fault =
        Why.str() +
        (StableForm.empty() ? "" : "; the stable form is " + StableForm.str());
}

void Bound::failOnRange(StringRef StableForm) {
  fail("an intermediate result could leave the range of float", StableForm);
}

void Bound::inherit(const Bound &Part) {
  Operands |= Part.Operands;
  HidesSign |= Part.HidesSign;
  fail(Part.Fault);
}

Bound &&Bound::round(double Roundings) {
  Min = std::clamp(Min, -Unbounded, Unbounded);
  Max = std::clamp(Max, -Unbounded, Unbounded);
  Tiny = std::clamp(std::max(Tiny, least()), 1 / Unbounded, Unbounded);
  if (largest() > FLT_MAX)
    DespiteOverflow = std::min<double>(DespiteOverflow, FLT_MAX);
  if (Tiny < FLT_MIN)
    DespiteUnderflow = std::max<double>(DespiteUnderflow, FLT_MIN);
  DespiteUnderflow = std::min(DespiteUnderflow, Unbounded);
  if (Min >= 0 || Max <= 0) {
    IsNegated = Min < 0;
    IsDifference = false;
  }
  Error += Roundings;
  return std::move(*this);
}

Bound negated(Bound Value) {
  std::tie(Value.Min, Value.Max) = std::pair(-Value.Max, -Value.Min);
  Value.IsNegated = !Value.IsNegated;
  return Value;
}

Bound either(const Bound &One, const Bound &Other) {
  Bound Result;
  Result.inherit(One);
  Result.inherit(Other);
  Result.Min = std::min(One.Min, Other.Min);
  Result.Max = std::max(One.Max, Other.Max);
  Result.Tiny = std::min(One.Tiny, Other.Tiny);
  Result.Error = std::max(One.Error, Other.Error);
  Result.DespiteOverflow = std::min(One.DespiteOverflow, Other.DespiteOverflow);
  Result.DespiteUnderflow =
      std::max(One.DespiteUnderflow, Other.DespiteUnderflow);
  Result.IsNegated = One.IsNegated || Other.IsNegated;
  Result.IsDifference = One.IsDifference || Other.IsDifference;
  Result.MayCancel = One.MayCancel || Other.MayCancel;
  return Result.round(0);
}

static bool isOne(const Bound &Value) {
  return Value.isConstant() && Value.largest() == 1;
}

static StringRef stableSum(const Bound &Left, const Bound &Right) {
  const StringRef Function = isOne(Left)    ? Right.MadeBy
                             : isOne(Right) ? Left.MadeBy
                                            : "";
  return Function == "exp" || Function == "pow" ? "'expm1f'"
         : Function == "erf"                    ? "'erfcf'"
         : Function == "cos"
             ? "twice a squared sine or cosine of half the angle"
             : "";
}

/// Whether the terms are written to cancel. `0.3 * a + 0.7 * b` is not: it does
/// so only for chance values of `a` and `b`.
static bool isDifference(const Bound &Left, const Bound &Right) {
  constexpr double SmallRange = 1 << 16;
  return Left.IsNegated != Right.IsNegated || Left.IsDifference ||
         Right.IsDifference ||
         // `1.0 + tanh(0.3 * x)`
         std::max(Left.largest(), Right.largest()) <= SmallRange ||
         // `x + sqrt(x * x + 1.0)`
         ((Left.Operands & Right.Operands) &&
          (Left.HidesSign || Right.HidesSign));
}

Bound sum(const Bound &Left, const Bound &Right) {
  Bound Result = either(Left, Right);
  Result.Min = Left.Min + Right.Min;
  Result.Max = Left.Max + Right.Max;
  Result.IsNegated = Left.IsNegated && Right.IsNegated;
  // `1.0 - t` is a weight, as in `(1.0 - t) * a + t * b`.
  const bool IsComplement = isOne(Left) && Left.Min > 0;
  if (Left.IsNegated != Right.IsNegated && !IsComplement)
    Result.IsDifference = Result.HidesSign = true;
  if (isOne(Left) || isOne(Right))
    Result.MadeBy = "1+";
  // A nonzero `x + c` is at least one rounding step of the constant `c`.
  for (const Bound *Term : {&Left, &Right})
    if (Term->isConstant() && Term->Min != 0) {
      Result.Tiny = Term->Tiny * FLT_EPSILON / 2;
      Result.Offset = Term->Tiny;
    }
  if (Result.DespiteUnderflow <=
      Negligible * std::max(Left.least(), Right.least()))
    Result.DespiteUnderflow = 0;

  // Where `n - 0.5` is small, float holds `n` exactly.
  const auto IsExactBeside = [](const Bound &Term, const Bound &Other) {
    return Term.Error == 0 ||
           (Term.IsWholeNumber && Other.largest() < 1 / FLT_EPSILON);
  };
  if ((Left.Min >= 0 && Right.Min >= 0) || (Left.Max <= 0 && Right.Max <= 0))
    return Result.round(1);
  // In `1.0 - cos(x)` the digits are lost already, and a suffix would hide
  // that.
  const bool HasStableForm =
      Left.IsNegated != Right.IsNegated && !stableSum(Left, Right).empty();
  if (!HasStableForm && IsExactBeside(Left, Right) &&
      IsExactBeside(Right, Left))
    return Result.round(1 + Result.Error);
  if (const double Least = Result.least(); Least > 0) {
    const auto Share = [&](const Bound &Term, const Bound &Other) {
      return Term.Error *
             std::min(Term.largest() / Least, 1 + (Other.largest() / Least));
    };
    Result.Error = Share(Left, Right) + Share(Right, Left);
  } else if (isDifference(Left, Right)) {
    Result.fail("terms of like size could cancel, and float has too few digits",
                stableSum(Left, Right));
  } else {
    Result.MayCancel |= Result.Offset == 0 || Result.HidesSign;
  }
  return Result.round(1);
}

static bool isPowerOfTwo(const Bound &Value) {
  int Exponent = 0;
  return Value.isConstant() && Value.Error == 0 &&
         std::frexp(Value.largest(), &Exponent) == 0.5;
}

Bound product(const Bound &Left, const Bound &Right) {
  Bound Result = either(Left, Right);
  std::tie(Result.Min, Result.Max) =
      std::minmax({Left.Min * Right.Min, Left.Min * Right.Max,
                   Left.Max * Right.Min, Left.Max * Right.Max});
  Result.Tiny = Left.Tiny * Right.Tiny;
  Result.Error = Left.Error + Right.Error;
  Result.IsNegated = Left.IsNegated != Right.IsNegated;
  // Infinity times 0 is NaN, so an overflow needs a factor that is never 0.
  const auto Overflow = [](const Bound &Part, const Bound &Factor) {
    return Part.DespiteOverflow < Unbounded
               ? std::min(Part.DespiteOverflow * Factor.least(), Unbounded / 2)
               : Unbounded;
  };
  Result.DespiteOverflow =
      std::min(Overflow(Left, Right), Overflow(Right, Left));
  Result.DespiteUnderflow = std::max(Left.DespiteUnderflow * Right.largest(),
                                     Right.DespiteUnderflow * Left.largest());
  for (const Bound *Factor : {&Left, &Right})
    if (Factor->isConstant() && Factor->Error > 0 &&
        std::fabs(Factor->Min - 1) < SmallShare)
      Result.fail("float keeps few digits of the factor's distance from 1");
  return Result.round(isPowerOfTwo(Left) || isPowerOfTwo(Right) ? 0 : 1);
}

Bound quotient(const Bound &Left, const Bound &Right) {
  // The inverse is never stored, so it is not rounded.
  Bound Inverse = Right;
  const double Largest = 1 / Right.Tiny, Least = 1 / Right.largest();
  Inverse.Min = Right.Min >= 0 ? Least : -Largest;
  Inverse.Max = Right.Max <= 0 ? -Least : Largest;
  Inverse.Tiny = Least;
  Inverse.DespiteOverflow =
      Right.DespiteUnderflow > 0 ? 1 / Right.DespiteUnderflow : Unbounded;
  Inverse.DespiteUnderflow =
      Right.DespiteOverflow < Unbounded
          ? std::min(1 / Right.DespiteOverflow, Unbounded)
          : 0;
  if (Right.largest() == 0)
    return either(Left, Bound());
  Bound Result = product(Left, Inverse);
  // A divisor of either sign is still no larger than its bound.
  if (Left.DespiteOverflow < Unbounded && Right.DespiteUnderflow == 0)
    Result.DespiteOverflow =
        std::min<double>(Left.DespiteOverflow * Least, FLT_MAX);
  // `1.0 / 3.0` is rounded although 1 is a power of two.
  return Result.round(isPowerOfTwo(Left) && !isPowerOfTwo(Right) ? 1 : 0);
}

Bound comparison(const Bound &Left, const Bound &Right) {
  Bound Result = either(Left, Right);
  const auto IsLost = [](const Bound &Side, const Bound &Other) {
    return Side.DespiteOverflow < Other.largest() ||
           (Side.DespiteUnderflow > 0 &&
            (Other.largest() == 0 || Other.DespiteUnderflow > 0 ||
             Side.DespiteUnderflow > Other.Tiny));
  };
  if (IsLost(Left, Right) || IsLost(Right, Left))
    Result.failOnRange();
  // `a < b + 1e-9` exists to decide near ties, and float loses the tolerance.
  const auto HasTolerance = [](const Bound &Side, const Bound &Other) {
    return Side.Offset > 0 &&
           (Side.Offset < SmallShare ||
            (Other.isConstant() && Other.largest() == Side.Offset));
  };
  if (HasTolerance(Left, Right) || HasTolerance(Right, Left))
    Result.fail(LostTolerance);
  Result.DespiteOverflow = Unbounded;
  Result.DespiteUnderflow = 0;
  return Result;
}

} // namespace cuda_tidy
