#include "precision/NarrowingFix.h"
#include "analysis/MathCalls.h"
#include "llvm/ADT/TinyPtrVector.h"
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

/// What the constants make of a node, with 1 for each unknown value.
struct Estimate {
  double InDouble = 1;
  /// The same, with every step rounded to float.
  double InFloat = 1;
  /// Whether nothing in it is unknown.
  bool IsKnown = false;
};

/// Kept between findings, which would each read the same code again.
struct Memory {
  explicit Memory(Unit &) {}

  using ByLocation =
      llvm::DenseMap<SourceLocation, llvm::TinyPtrVector<const Stmt *>>;
  llvm::DenseMap<const Function *, ByLocation> Beginnings;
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
static std::vector<Estimate> estimate(Unit &U, const DoubleExpression &E) {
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

static void checkMeaning(Unit &U, const Occurrence &O,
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

/// Holds for a macro, and for constants that need their digits: `1.0 - 0.999`
/// has few right ones when each side is rounded first.
static bool isNarrowedAsOne(Unit &U, const Node &N, const Estimate &Value) {
  if (!N.IsFolded || N.What == Node::Widened ||
      !U.edits().isInFile(N.E->getSourceRange()))
    return false;
  const SourceManager &SM = U.sources();
  const auto *Binary = dyn_cast<BinaryOperator>(N.E);
  return SM.getFileLoc(N.E->getBeginLoc()) == SM.getFileLoc(N.E->getEndLoc()) ||
         (Binary && !U.edits().isSpelledInPlace(Binary->getOperatorLoc())) ||
         std::fabs(Value.InDouble - Value.InFloat) >
             std::fabs(Value.InDouble) * 4 * FLT_EPSILON;
}

/// The name in a call of a function that has no float overload, or null.
static const Expr *doubleOnlyName(Unit &U, const Node &N) {
  const auto *Call = dyn_cast<CallExpr>(N.E);
  return N.What == Node::MathCall &&
                 asMathCall(*Call, U.toolkit())->IsDoubleOnly
             ? Call->getCallee()->IgnoreImpCasts()
             : nullptr;
}

/// In `-2` the literal is enough.
static const Expr *withoutSign(const Expr *E) {
  const auto *Sign = dyn_cast<UnaryOperator>(E);
  return Sign && Sign->getOpcode() == UO_Minus &&
                 E->getType()->isSignedIntegerType() &&
                 Sign->getOperatorLoc().isFileID() &&
                 isa<IntegerLiteral>(Sign->getSubExpr())
             ? Sign->getSubExpr()
             : E;
}

/// Adds the parts of \p E that have to become float.
static void addParts(Unit &U, const DoubleExpression &E,
                     ArrayRef<Estimate> Values,
                     SmallVectorImpl<const Expr *> &Parts) {
  SmallVector<unsigned> Pending{0};
  while (!Pending.empty()) {
    const unsigned At = Pending.pop_back_val();
    const Node &N = E.Nodes[At];
    if (N.What == Node::Constant || isNarrowedAsOne(U, N, Values[At])) {
      Parts.push_back(N.E->IgnoreImpCasts());
      continue;
    }
    const Expr *Name = doubleOnlyName(U, N);
    if (Name)
      Parts.push_back(Name);
    for (const unsigned Index : N.Operands) {
      // An integer argument would keep the call in double.
      const Node &Operand = E.Nodes[Index];
      if (N.What == Node::MathCall && !Name && Operand.What == Node::Widened &&
          !Operand.E->getType()->isRealFloatingType())
        Parts.push_back(withoutSign(Operand.E->IgnoreImpCasts()));
      Pending.push_back(Index);
    }
  }
}

/// Leaves one part for each stretch of text, however often it is compiled.
static void keepOutermost(const SourceManager &SM,
                          SmallVectorImpl<const Expr *> &Parts) {
  const auto Begin = [&](const Expr *E) {
    return SM.getFileLoc(E->getBeginLoc());
  };
  const auto End = [&](const Expr *E) { return SM.getFileLoc(E->getEndLoc()); };
  llvm::sort(Parts, [&](const Expr *A, const Expr *B) {
    return std::pair(Begin(A), End(B)) < std::pair(Begin(B), End(A));
  });
  size_t Kept = 0;
  for (const Expr *Part : Parts)
    if (Kept == 0 || End(Parts[Kept - 1]) < End(Part))
      Parts[Kept++] = Part;
  Parts.truncate(Kept);
}

static void rename(const SourceEdits &Edits, const DeclRefExpr &Name,
                   StringRef Type, Fix &F) {
  const StringRef Old = Name.getDecl()->getName();
  if (Type != "float")
    F.decline("'" + Old + "f' would not follow '" + Type + "' to double");
  Edits.replaceInToken(F, Name.getLocation(), Old, (Old + "f").str());
}

static void narrow(const SourceEdits &Edits, const Expr &E, StringRef Type,
                   Fix &F) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E);
      Name && isa<FunctionDecl>(Name->getDecl()))
    return rename(Edits, *Name, Type, F);
  const SourceRange Range = E.getSourceRange();
  const StringRef Text = Edits.text(Range);
  const bool IsLiteral = isa<FloatingLiteral, IntegerLiteral>(E) &&
                         Edits.isSpelledInPlace(Range.getBegin());
  if (IsLiteral && Type != "float")
    Edits.replace(F, Range, Type + "(" + Text + ")");
  else if (IsLiteral && isa<FloatingLiteral>(E))
    Edits.replace(F, Range, Text.rtrim("lL") + "f");
  else if (IsLiteral && llvm::all_of(Text, llvm::isDigit) &&
           (Text == "0" || !Text.starts_with("0")))
    Edits.replace(F, Range, Text + ".0f");
  else
    Edits.cast(F, E, Type);
}

static const Memory::ByLocation &statementsByBegin(Unit &U, const Function &F) {
  const auto [Entry, IsNew] = U.get<Memory>().Beginnings.try_emplace(&F);
  if (IsNew)
    for (const Stmt *S : F.statements())
      // The start of an operator is found by a walk down its left side.
      if (!isa<BinaryOperator>(S) || !cast<Expr>(S)->getExprLoc().isFileID())
        Entry->second[U.sources().getFileLoc(S->getBeginLoc())].push_back(S);
  return Entry->second;
}

/// Whether the text of a part is also compiled outside the expressions of \p
/// Site: a macro may use its argument twice, and another instantiation may
/// group the operands differently.
static bool isSharedWithOtherCode(Unit &U, ArrayRef<const Expr *> Parts,
                                  ArrayRef<Occurrence> Site) {
  const SourceManager &SM = U.sources();
  llvm::DenseMap<SourceLocation, const Expr *> ByBegin;
  for (const Expr *Part : Parts)
    if (Part->getBeginLoc().isMacroID() || Site[0].In->isInstantiated())
      ByBegin[SM.getFileLoc(Part->getBeginLoc())] = Part;
  if (ByBegin.empty())
    return false;
  llvm::DenseSet<std::pair<const Function *, const Stmt *>> Covered;
  for (const Occurrence &O : Site)
    for (const Node &N : O.Expression.Nodes) {
      const Expr *E = N.E->IgnoreImpCasts();
      for (const Expr *Part : {E, withoutSign(E), doubleOnlyName(U, N)})
        Covered.insert({O.In, Part});
    }

  const SourceLocation Here = SM.getExpansionLoc(Parts[0]->getBeginLoc());
  for (const Function *F : U.code().around(Here)) {
    const Memory::ByLocation &Statements = statementsByBegin(U, *F);
    for (const auto &[Begin, Part] : ByBegin)
      for (const Stmt *S : Statements.lookup(Begin))
        if (Part->getStmtClass() == S->getStmtClass() &&
            !Covered.contains({F, S}) &&
            U.edits().text(S->getSourceRange()) ==
                U.edits().text(Part->getSourceRange()))
          return true;
  }
  return false;
}

Fix narrowingFix(Unit &U, const Occurrence &Reported,
                 ArrayRef<Occurrence> Site) {
  Fix F;
  SmallVector<const Expr *> Parts;
  for (const Occurrence &O : Site) {
    if (O.Expression.isOnPurpose())
      continue;
    const std::vector<Estimate> Values = estimate(U, O.Expression);
    checkMeaning(U, O, Values, F);
    addParts(U, O.Expression, Values, Parts);
  }
  const std::optional<std::string> Type = floatSpelling(U, Reported, Site);
  if (!Type)
    F.decline(Twine("another instantiation or expansion needs this ") +
              (Reported.Expression.startsAtCall() ? "call" : "constant") +
              " in double");
  // Before parts are merged, since those in a macro's body share one place.
  for (const Expr *Part : Parts)
    if (!U.edits().isInFile(Part->getSourceRange()))
      F.decline("the edit would fall inside the body of a macro");
  if (F.isDeclined())
    return F;
  keepOutermost(U.sources(), Parts);
  for (const Expr *Part : Parts)
    narrow(U.edits(), *Part, *Type, F);
  if (isSharedWithOtherCode(U, Parts, Site))
    F.decline("another instantiation or expansion uses this text in a "
              "different expression");
  return F;
}

} // namespace cuda_tidy
