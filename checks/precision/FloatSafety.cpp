#include "precision/FloatSafety.h"
#include "analysis/MathCalls.h"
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

namespace {

/// Kept between findings, which would each read the same code again.
struct Memory {
  explicit Memory(Unit &) {}

  llvm::DenseMap<std::pair<const Function *, const Expr *>, Sink> FinalSinks;
};

} // namespace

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
  // 1e10 is a magnitude, but whoever writes 16777217.0 means each digit.
  const bool EveryDigitCounts = isWhole(Value) &&
                                std::fabs(Value) < 1 / DBL_EPSILON &&
                                std::fmod(Value, 10) != 0;
  const bool RoundsToWhole =
      !isWhole(Value) && isWhole(static_cast<float>(Value));
  if (EveryDigitCounts || RoundsToWhole)
    F.decline("float would round a constant to a different whole number");
}

/// `(y + 1e8) - 1e8` and `(end - 0.5) - start` live on the digits of a double.
static void checkSums(Unit &U, const DoubleExpression &E,
                      ArrayRef<Estimate> Values, Fix &F) {
  constexpr double LargeOffset = 1 << 16;
  SmallVector<bool> IsLarge(E.Nodes.size());
  for (size_t At = E.Nodes.size(); At-- > 0;) {
    const Node &N = E.Nodes[At];
    const auto *Binary = dyn_cast<BinaryOperator>(N.E);
    const auto Large =
        llvm::count_if(N.Operands, [&](unsigned I) { return IsLarge[I]; });
    if (Values[At].IsKnown)
      IsLarge[At] = std::fabs(Values[At].InDouble) >= LargeOffset;
    else if (N.What == Node::Widened)
      IsLarge[At] = N.E->getType()->isIntegerType() &&
                    U.context().getIntWidth(N.E->getType()) > 32;
    else if (N.What == Node::Transparent || (Binary && Binary->isAdditiveOp()))
      IsLarge[At] = Large > 0;
    if (Large == 2 && IsLarge[At] && !Values[At].IsKnown)
      F.decline("large terms could cancel, and float has too few digits");
  }
}

/// Whether \p N is an integer of which float could lose digits.
static bool isWideInteger(Unit &U, const Node &N) {
  return N.What == Node::Widened &&
         N.E->getType()->isIntegralOrEnumerationType() &&
         U.context().getIntWidth(N.E->getType()) > FLT_MANT_DIG;
}

static void checkComparison(Unit &U, const DoubleExpression &E, Sink Result,
                            Fix &F) {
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

/// What \p User does with a float operand; none if it hands a float on.
static std::optional<Sink> sinkIn(Unit &U, const Expr &User) {
  const auto *Call = dyn_cast<CallExpr>(&User);
  const auto *Binary = dyn_cast<BinaryOperator>(&User);
  const QualType Type = User.getType();
  if (Call && isRounding(*Call, U.toolkit()))
    return Sink::Integer;
  if (Call && !isPureMath(*Call, U.toolkit()))
    return Sink::Float;
  if (Binary && Binary->isEqualityOp())
    return Sink::Equality;
  if (isa<CastExpr, CompoundAssignOperator>(User) && Type->isIntegerType() &&
      !Type->isBooleanType())
    return Sink::Integer;
  return Type->isRealFloatingType() ? std::nullopt : std::optional(Sink::Float);
}

/// Follows a float result to where its last digit decides something, as in
/// `ceilf(n * 0.1)`.
static Sink finalSink(Unit &U, const Occurrence &O) {
  const Expr *E = O.Expression.Nodes[0].E;
  if (O.Expression.Result != Sink::Float || !E->getType()->isRealFloatingType())
    return O.Expression.Result;
  auto &Known = U.get<Memory>().FinalSinks;
  SmallVector<const Expr *> Path;
  std::optional<Sink> Result;
  while (!Result && (E = dyn_cast_or_null<Expr>(O.In->parent(E)))) {
    const auto Earlier = Known.find({O.In, E});
    Result = Earlier == Known.end() ? sinkIn(U, *E) : Earlier->second;
    Path.push_back(E);
  }
  for (const Expr *User : Path)
    Known[{O.In, User}] = Result.value_or(Sink::Float);
  return Result.value_or(Sink::Float);
}

static bool usesFastMath(Unit &U) {
  const LangOptions &Language = U.context().getLangOpts();
  return Language.FastMath || Language.GPUDeviceApproxTranscendentals;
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
  if (usesFastMath(U) && MayBeNegative && isWhole(ExponentValue.InDouble))
    F.decline("under fast math the float 'pow' of a negative base is NaN; "
              "multiply instead");
}

static void checkMathCall(Unit &U, const DoubleExpression &E, const Node &N,
                          ArrayRef<Estimate> Values, Fix &F) {
  const auto &Call = *cast<CallExpr>(N.E);
  const StringRef Name = libraryName(Call, U.toolkit());
  // `ceil(n / 32.0)` counts, even if the count is then held in a float.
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
  const unsigned First = N.Operands.front(), Last = N.Operands.back();
  if (Name == "pow")
    checkPower(U, E.Nodes[First], Values[First], E.Nodes[Last], Values[Last],
               F);
}

/// `pow(x, k) / tgamma(k + 1)` is small, but its parts soon pass FLT_MAX.
static void checkGrowth(Unit &U, const DoubleExpression &E, Fix &F) {
  SmallVector<bool> Grows(E.Nodes.size());
  for (size_t At = E.Nodes.size(); At-- > 0;) {
    const Node &N = E.Nodes[At];
    const auto Growing =
        llvm::count_if(N.Operands, [&](unsigned I) { return Grows[I]; });
    const auto *Binary = dyn_cast<BinaryOperator>(N.E);
    if (Growing > 0 &&
        (N.What == Node::MathCall ||
         (Growing > 1 && Binary && Binary->isMultiplicativeOp())))
      F.decline("an intermediate result could leave the range of float");
    Grows[At] = Growing > 0;
    if (N.What != Node::MathCall)
      continue;
    const Node &Last = E.Nodes[N.Operands.back()];
    Grows[At] =
        !Last.IsFolded && Last.E->getType()->isIntegerType() &&
        llvm::is_contained<StringRef>(
            {"pow", "exp", "exp2", "exp10", "expm1", "sinh", "cosh", "tgamma"},
            libraryName(*cast<CallExpr>(N.E), U.toolkit()));
  }
}

void declineIfUnsafeInFloat(Unit &U, const Occurrence &O,
                            ArrayRef<Estimate> Values, Fix &F) {
  const DoubleExpression &E = O.Expression;
  const Sink Result = finalSink(U, O);
  if (Result == Sink::Integer)
    F.decline("the result becomes an integer, which could differ in float");
  if (Result == Sink::Deduced)
    F.decline("the type that 'auto' deduces would change");
  for (const auto [N, Value] : llvm::zip(E.Nodes, Values)) {
    if (N.What != Node::Widened)
      checkValue(Value, F);
    if (N.What == Node::GenericCall)
      F.decline("the call would go to another function");
    if (N.What == Node::MathCall && !N.IsFolded)
      checkMathCall(U, E, N, Values, F);
  }
  checkGrowth(U, E, F);
  checkSums(U, E, Values, F);
  if (Result == Sink::Equality || Result == Sink::Ordering)
    checkComparison(U, E, Result, F);
}

} // namespace cuda_tidy
