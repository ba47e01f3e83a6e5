#include "precision/FloatSafety.h"
#include "analysis/value/MathCalls.h"
#include "precision/ErrorAnalysis.h"
#include "precision/FloatSinks.h"
#include <cfloat>
#include <cmath>

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;
using Sink = DoubleExpression::Sink;

/// Float holds every integer up to this.
constexpr double LargestExactInteger = 1 << FLT_MANT_DIG;

static bool isInFloatRange(double Value) {
  return Value == 0 ||
         (std::fabs(Value) >= FLT_MIN && std::fabs(Value) <= FLT_MAX);
}

static bool isExactFloat(double Value) {
  return isInFloatRange(Value) && static_cast<float>(Value) == Value;
}

static bool isWhole(double Value) { return std::trunc(Value) == Value; }

static std::optional<double> apply(const Node &N, ArrayRef<double> Operands) {
  if (N.What == Node::MathCall)
    return evaluateMath(*cast<CallExpr>(N.E), Operands);
  const double Left = Operands.front(), Right = Operands.back();
  if (const auto *Sign = dyn_cast<UnaryOperator>(N.E))
    return Sign->getOpcode() == UO_Minus ? -Left : Left;
  if (N.What == Node::Transparent)
    return Left;
  const auto *Binary = dyn_cast<BinaryOperator>(N.E);
  if (Binary && Binary->isMultiplicativeOp())
    return Binary->getOpcode() == BO_Mul ? Left * Right : Left / Right;
  if (Binary && Binary->isAdditiveOp())
    return Binary->getOpcode() == BO_Add ? Left + Right : Left - Right;
  return std::nullopt;
}

/// One estimate for each node of \p E.
std::vector<Estimate> estimate(Unit &U, const DoubleExpression &E) {
  const auto Round = [](double V) -> double { return static_cast<float>(V); };
  std::vector<Estimate> All(E.Nodes.size());
  for (size_t At = All.size(); At-- > 0;) {
    const Node &N = E.Nodes[At];
    if (N.Operands.empty()) {
      if (const auto V =
              N.IsFolded ? constantValue(*N.E, U.context()) : std::nullopt)
        All[At] = {*V, Round(*V), true};
      continue;
    }
    SmallVector<double, 3> Doubles, Floats;
    bool IsKnown = true;
    for (const unsigned Operand : N.Operands) {
      Doubles.push_back(All[Operand].InDouble);
      Floats.push_back(All[Operand].InFloat);
      IsKnown &= All[Operand].IsKnown;
    }
    const auto *Binary = dyn_cast<BinaryOperator>(N.E);
    if (!IsKnown && N.What != Node::Transparent &&
        !(Binary && Binary->isMultiplicativeOp()))
      continue;
    if (const std::optional<double> V = apply(N, Doubles))
      All[At] = {*V, Round(*apply(N, Floats)), IsKnown};
  }
  return All;
}

static void checkValue(const Estimate &V, Fix &F) {
  const double Value = V.InDouble;
  if (!isInFloatRange(Value))
    return F.decline(
        "a constant or a product of them is outside the range of float");
  if (!V.IsKnown || isExactFloat(Value))
    return;
  // 1e10 may be rounded, but 16777217.0 is written to be exact.
  const bool EveryDigitCounts = isWhole(Value) &&
                                std::fabs(Value) < 1 / DBL_EPSILON &&
                                std::fmod(Value, 10) != 0;
  const bool RoundsToWhole =
      !isWhole(Value) && isWhole(static_cast<float>(Value));
  if (EveryDigitCounts || RoundsToWhole)
    F.decline("float would round a constant to a different whole number");
}

/// Whether \p N is an integer of which float could lose digits.
static bool isWideInteger(Unit &U, const Node &N) {
  return N.What == Node::Widened &&
         N.E->getType()->isIntegralOrEnumerationType() &&
         U.context().getIntWidth(N.E->getType()) > FLT_MANT_DIG;
}

static void checkComparison(Unit &U, const DoubleExpression &E,
                            ArrayRef<Estimate> Values, Sink Result, Fix &F) {
  // `0.5 + 1e-9` is 0.5 in float.
  for (const auto [N, Value] : llvm::zip(E.Nodes, Values))
    if (N.What == Node::Arithmetic && Value.IsKnown &&
        llvm::any_of(N.Operands, [&, &Sum = Value](unsigned At) {
          return Values[At].InFloat == Sum.InFloat &&
                 Values[At].InDouble != Sum.InDouble;
        }))
      F.decline(LostTolerance);
  bool IsDirect = Result == E.Result, AreConstantsExact = true,
       AreConstantsSmall = true;
  bool HasWideInteger = false;
  for (const Node &N : llvm::drop_begin(E.Nodes)) {
    if (N.IsFolded) {
      const std::optional<double> Value = constantValue(*N.E, U.context());
      AreConstantsExact &= Value && isExactFloat(*Value);
      AreConstantsSmall &= Value && std::fabs(*Value) < LargestExactInteger;
    } else if (N.What == Node::Widened) {
      HasWideInteger |= isWideInteger(U, N);
    } else if (N.What != Node::Transparent) {
      IsDirect = false;
    }
  }
  if (Result == Sink::Equality && !(IsDirect && AreConstantsExact))
    F.decline("the test for equality could give another answer in float");
  if (HasWideInteger && !(IsDirect && AreConstantsSmall))
    F.decline("float cannot hold every value of the integer that is compared");
}

bool usesFastMath(Unit &U) {
  const LangOptions &Language = U.context().getLangOpts();
  return Language.FastMath || Language.GPUDeviceApproxTranscendentals;
}

static bool mayUseFastMath(Unit &U) {
  return usesFastMath(U) || U.preprocessor().isMacroDefined(MaybeFastMathMacro);
}

static void checkPower(Unit &U, const Node &Base, const Estimate &BaseValue,
                       const Node &Exponent, const Estimate &ExponentValue,
                       Fix &F) {
  const bool IsNegative = BaseValue.IsKnown && BaseValue.InDouble < 0;
  if (IsNegative && !Exponent.IsFolded && isWideInteger(U, Exponent))
    F.decline("the sign needs the last digit of the exponent, which float "
              "could lose");
  const bool MayBeNegative =
      IsNegative ||
      (!BaseValue.IsKnown && !Base.E->getType()->isUnsignedIntegerType());
  if (mayUseFastMath(U) && MayBeNegative && isWhole(ExponentValue.InDouble))
    F.decline("under fast math the float 'pow' of a negative base is NaN; "
              "multiply instead");
}

static void checkMathCall(Unit &U, const DoubleExpression &E, const Node &N,
                          ArrayRef<Estimate> Values, Fix &F) {
  const auto &Call = *cast<CallExpr>(N.E);
  const StringRef Name = libraryName(Call, U.toolkit());
  // `ceil(n / 32.0)` is a count, even if it is then held in a float.
  if (isRounding(Call, U.toolkit()))
    F.decline("the result is rounded to a whole number, which could differ in "
              "float");
  if (Name == "nextafter")
    F.decline("'nextafter' takes a larger step in float");
  const bool IsPeriodic = llvm::is_contained<StringRef>(
      {"fmod", "remainder", "sin", "cos", "tan", "sinpi", "cospi"}, Name);
  for (const unsigned At : N.Operands) {
    if (!isWideInteger(U, E.Nodes[At]))
      continue;
    if (Values[At].IsKnown)
      checkValue(Values[At], F);
    else if ((IsPeriodic && At == N.Operands[0]) || Name == "fdim")
      F.decline("'" + Name + "' needs every digit of its integer argument");
  }
  // Under fast math these bound only their absolute error, not the relative.
  if (mayUseFastMath(U) &&
      llvm::is_contained<StringRef>(
          {"sin", "cos", "tan", "log", "log2", "log10"}, Name))
    F.decline("under fast math the float '" + Name +
              "' has few right digits "
              "near its zeros");
  const unsigned First = N.Operands.front(), Last = N.Operands.back();
  if (Name == "pow")
    checkPower(U, E.Nodes[First], Values[First], E.Nodes[Last], Values[Last],
               F);
}

/// Holds for `1.0 * a` with a float `a`, if more arithmetic follows.
static bool widensOnPurpose(Unit &U, const DoubleExpression &E, const Node &N) {
  const auto *Product = dyn_cast<BinaryOperator>(N.E);
  if (N.What != Node::Arithmetic || N.IsFolded || &N == &E.Nodes[0] ||
      !Product || Product->getOpcode() != BO_Mul)
    return false;
  const auto Widens = [&](const Expr *One, const Expr *Other) {
    return isa<FloatingLiteral>(One->IgnoreParens()) &&
           constantValue(*One, U.context()) == 1.0 &&
           Other->IgnoreParenImpCasts()->getType()->isRealFloatingType();
  };
  return Widens(Product->getLHS(), Product->getRHS()) ||
         Widens(Product->getRHS(), Product->getLHS());
}

void declineIfUnsafeInFloat(Unit &U, const Occurrence &O,
                            ArrayRef<Estimate> Values, Fix &F) {
  const DoubleExpression &E = O.Expression;
  const Expr &Root = *E.Nodes[0].E;
  const Sink Result =
      E.Result == Sink::Float && Root.getType()->isRealFloatingType()
          ? U.get<FloatSinks>().inStatement(*O.In, Root)
          : E.Result;
  if (Result == Sink::Integer)
    F.decline("the result becomes an integer, which could differ in float");
  if (Result == Sink::Deduced)
    F.decline("the type that 'auto' deduces would change");
  for (const auto [N, Value] : llvm::zip(E.Nodes, Values)) {
    if (N.What != Node::Widened)
      checkValue(Value, F);
    if (widensOnPurpose(U, E, N))
      F.decline("a product with 1.0 only serves to compute in double");
    if (N.What == Node::GenericCall)
      F.decline("the call would go to another function");
    if (N.What == Node::MathCall && !N.IsFolded)
      checkMathCall(U, E, N, Values, F);
  }
  if (Result == Sink::Equality || Result == Sink::Ordering)
    checkComparison(U, E, Values, Result, F);
  if (F.isDeclined())
    return;
  const Bound InFloat = boundInFloat(U, O, Values);
  if (!InFloat.Fault.empty())
    F.decline(InFloat.Fault);
  // One rounding gives the same float as before.
  if (InFloat.Error > 1 && Result == Sink::Float)
    if (const StringRef What = U.get<FloatSinks>().decidedBy(*O.In, Root);
        !What.empty())
      F.decline("the last digit of the result decides " + What);
}

} // namespace cuda_tidy
