// The range of each math function, and how it magnifies an argument's error.

#include "models/Builtins.h"
#include "precision/Bound.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace cuda_tidy {

/// The float functions that are admitted here are within 4 units of the last
/// place, by the tables of the CUDA Programming Guide.
constexpr double OwnRoundings = 8;

/// The natural logarithm of the largest float.
constexpr double LargestExponent = 89;

static bool isAmong(StringRef Name, std::initializer_list<StringRef> Names) {
  return is_contained(Names, Name);
}

static Bound between(double Min, double Max, const Bound &From) {
  Bound Result;
  Result.inherit(From);
  Result.Min = Min;
  Result.Max = Max;
  Result.Error = From.Error;
  Result.IsNegated = From.IsNegated;
  Result.IsDifference = From.IsDifference;
  return Result;
}

static void failOnCondition(Bound &Result, StringRef Name,
                            StringRef StableForm = "") {
  Result.fail("'" + Name + "' could magnify the rounding of its argument",
              StableForm);
}

static Bound absolute(const Bound &Value) {
  Bound Result = Value;
  Result.Min = Value.least();
  Result.Max = Value.largest();
  Result.HidesSign = true;
  return Result.round(0);
}

static Bound power(StringRef Name, const Bound &Base, const Bound &Exponent) {
  const double E = Exponent.Min;
  Bound Result = between(Base.Min < 0 ? -Unbounded : 0, Unbounded, Base);
  Result.inherit(Exponent);
  Result.Tiny = 0;
  Result.Error =
      (Base.Error * Exponent.largest()) + (Exponent.Error * LargestExponent);
  const bool IsWhole = Exponent.isConstant() && std::trunc(E) == E;
  // A root of a sum that rounds to just below 0 is NaN.
  if (Result.Error > MostRoundings ||
      (Base.MayCancel && !IsWhole && Name != "cbrt"))
    failOnCondition(Result, Name,
                    Name == "pow" && Base.MadeBy == "1+"
                        ? "'expf' of a multiple of 'log1pf'"
                        : "");
  if (!Exponent.isConstant() || E == 0) {
    if (Base.mayLeaveRange() || Exponent.mayLeaveRange())
      Result.failOnRange();
    return Result.round(OwnRoundings);
  }

  const auto [Low, High] =
      std::minmax({std::pow(Base.Tiny, E), std::pow(Base.largest(), E)});
  const bool KeepsSign =
      IsWhole ? std::fmod(E, 2) != 0 : Name.ends_with("cbrt");
  Result.Max = High;
  Result.Min = KeepsSign && Base.Min < 0   ? -High
               : E < 0 || Base.least() > 0 ? Low
                                           : 0;
  Result.Tiny = Low;
  Result.HidesSign |= !IsWhole;
  if (Base.DespiteOverflow < Unbounded)
    (E > 0 ? Result.DespiteOverflow : Result.DespiteUnderflow) =
        std::min(std::pow(Base.DespiteOverflow, E), Unbounded / 2);
  if (Base.DespiteUnderflow > 0)
    (E > 0 ? Result.DespiteUnderflow : Result.DespiteOverflow) = std::clamp(
        std::pow(Base.DespiteUnderflow, E), 1 / Unbounded, Unbounded / 2);
  if (Name == "sqrt" && Base.mayLeaveRange() && Base.MadeBy == "squares")
    Result.failOnRange("'hypotf' or 'norm3df'");
  return Result.round(Name == "sqrt" ? 1 : OwnRoundings);
}

/// \p Rate is the logarithm of the function's base.
static Bound exponential(StringRef Name, const Bound &X, double Rate) {
  Bound Result = between(std::exp(X.Min * Rate), std::exp(X.Max * Rate), X);
  Result.Tiny = 0;
  Result.Error *= 1 + std::min(X.largest() * Rate, LargestExponent);
  // Far out it is 0 or infinite in double too, and near 0 it is 1.
  if (X.DespiteOverflow < 1 / Negligible || X.DespiteUnderflow > Negligible)
    Result.failOnRange();
  if (Name == "cosh") {
    Result.Min = 1;
    Result.Max = std::exp(X.largest());
  } else if (Name == "sinh" || Name == "expm1") {
    Result.Max = X.Max > 0 ? Result.Max : 0;
    Result.Min = X.Min >= 0 ? 0 : Name == "sinh" ? -std::exp(-X.Min) : -1;
    Result.Tiny = std::min(X.Tiny, 1.0) / 2;
    Result.DespiteUnderflow = X.DespiteUnderflow;
  }
  return Result.round(OwnRoundings);
}

static Bound logarithm(StringRef Name, const Bound &X) {
  // Of the largest double, in base 2.
  constexpr double Largest = 1024;
  const double Zero = Name == "log1p" ? 0 : 1;
  Bound Result =
      between(X.Min >= Zero ? 0 : -Largest, X.Max <= Zero ? 0 : Largest, X);
  Result.IsNegated = false;
  Result.HidesSign = true;
  const StringRef StableForm = X.MadeBy == "1+" ? "'log1pf'" : "";
  if (X.DespiteOverflow < Unbounded ||
      (Name != "log1p" && X.DespiteUnderflow > 0))
    Result.failOnRange(StableForm);
  if (Name == "log1p") {
    Result.Tiny = std::min(X.Tiny, 1.0) / 2;
    Result.DespiteUnderflow = X.DespiteUnderflow;
  } else {
    Result.Tiny = Negligible * Negligible;
  }
  const bool IsAwayFromTrouble =
      Name == "log1p" ? X.Min >= -0.5 : X.Min >= 1.5 || X.largest() <= 0.5;
  if (X.Error > 0 && !X.IsWholeNumber && !IsAwayFromTrouble)
    failOnCondition(Result, Name, StableForm);
  Result.Error *= 3;
  return Result.round(OwnRoundings);
}

/// Odd, near \p X around 0, and never above \p Limit.
static Bound saturating(const Bound &X, double Limit) {
  Bound Result = between(X.Min < 0 ? -Limit : 0, X.Max > 0 ? Limit : 0, X);
  Result.Tiny = std::min(X.Tiny, 1.0) / 2;
  Result.DespiteUnderflow = X.DespiteUnderflow;
  Result.HidesSign = true;
  if (X.DespiteOverflow < 1 / Negligible)
    Result.failOnRange();
  return Result.round(OwnRoundings);
}

/// A function with zeros or poles, near which it needs an exact argument. It
/// has none while the argument is at most \p Calm.
static Bound sensitive(StringRef Name, const Bound &X, double Calm, double Min,
                       double Max, StringRef StableForm = "") {
  Bound Result = between(Min, Max, X);
  Result.Tiny = std::min(X.Tiny, Negligible * Negligible);
  Result.DespiteUnderflow = X.DespiteUnderflow;
  Result.HidesSign = true;
  Result.IsNegated = false;
  if (X.Error > 0 && X.largest() > Calm)
    failOnCondition(Result, Name, StableForm);
  if (X.DespiteOverflow < Unbounded)
    Result.failOnRange();
  Result.Error *= 3;
  return Result.round(OwnRoundings);
}

static Bound ofOneArgument(StringRef Name, const Bound &X) {
  for (const auto &[Root, Exponent] :
       {std::pair("sqrt", 0.5), std::pair("rsqrt", -0.5),
        std::pair("cbrt", 1.0 / 3), std::pair("rcbrt", -1.0 / 3)})
    if (Name == Root)
      return power(Name, X, Bound::constant(Exponent, 0));
  if (isAmong(Name, {"fabs", "abs"}))
    return absolute(X);
  if (isShuffle(builtinNamed(Name)))
    return either(X, X);
  if (isAmong(Name, {"exp", "expm1", "sinh", "cosh"}))
    return exponential(Name, X, 1);
  if (isAmong(Name, {"exp2", "exp10"}))
    return exponential(Name, X, std::log(Name == "exp2" ? 2 : 10));
  if (isAmong(Name, {"log", "log2", "log10", "log1p"}))
    return logarithm(Name, X);
  if (isAmong(Name, {"tanh", "erf", "atan"}))
    return saturating(X, Name == "atan" ? M_PI_2 : 1);
  if (isAmong(Name, {"sin", "cos"}))
    return sensitive(Name, X, 1, -1, 1,
                     X.MadeBy != "pi*" ? ""
                     : Name == "sin"   ? "'sinpif'"
                                       : "'cospif'");
  if (isAmong(Name, {"sinpi", "cospi"}))
    return sensitive(Name, X, 0.25, -1, 1);
  if (isAmong(Name, {"asin", "acos"}))
    return sensitive(Name, X, 0.75, Name == "asin" ? -M_PI_2 : 0, M_PI);
  if (isAmong(Name, {"tan", "atanh", "erfinv", "asinh", "acosh"}))
    return sensitive(Name, X, 0.75, -1 / (Negligible * Negligible),
                     1 / (Negligible * Negligible));
  Bound Result = between(-Unbounded, Unbounded, X);
  if (isAmong(Name, {"ldexp", "scalbn", "scalbln"})) {
    Result.Tiny = 0;
    if (X.mayLeaveRange())
      Result.failOnRange();
    return Result.round(0);
  }
  Result.fail("the float '" + Name +
              "' can be wrong in more than its last digits");
  return Result;
}

static Bound ofSeveralArguments(StringRef Name, ArrayRef<Bound> Arguments) {
  const Bound &X = Arguments[0], &Y = Arguments[1];
  if (Name == "pow")
    return power(Name, X, Y);
  if (Name == "fma")
    return sum(product(X, Y), Arguments.back());
  if (Name == "fdim")
    return absolute(sum(X, negated(Y)));
  Bound All = X;
  for (const Bound &Other : Arguments.drop_front())
    All = either(All, Other);
  if (isAmong(Name, {"fmax", "max"}))
    All.Min = std::max(X.Min, Y.Min);
  if (isAmong(Name, {"fmin", "min"}))
    All.Max = std::min(X.Max, Y.Max);
  if (isAmong(Name, {"fmax", "max", "fmin", "min", "clamp"}))
    return All.round(0);
  if (Name == "copysign")
    return either(All, negated(All));
  if (isAmong(Name,
              {"hypot", "norm3d", "norm4d", "rhypot", "rnorm3d", "rnorm4d"})) {
    Bound Length = absolute(All);
    Length.Max *= 2;
    return Name.starts_with("r")
               ? quotient(Bound::constant(1, 0), Length).round(OwnRoundings)
               : Length.round(OwnRoundings);
  }
  if (All.mayLeaveRange())
    All.failOnRange();
  if (Name == "atan2") {
    Bound Angle = between(-M_PI, M_PI, All);
    Angle.Tiny = 0;
    Angle.Error *= 2;
    return Angle.round(OwnRoundings);
  }
  // A remainder is exact, but has the absolute error of its large dividend.
  return sensitive(Name, All, 0, -All.largest(), All.largest());
}

Bound mathFunction(StringRef Name, ArrayRef<Bound> Arguments) {
  Bound Result = Arguments.size() == 1 ? ofOneArgument(Name, Arguments[0])
                                       : ofSeveralArguments(Name, Arguments);
  Result.MadeBy = Name;
  Result.IsWholeNumber = false;
  return Result;
}

} // namespace cuda_tidy
