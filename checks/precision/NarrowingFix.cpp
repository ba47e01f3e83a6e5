#include "precision/NarrowingFix.h"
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

static void checkConstant(Unit &U, const Expr &E, Fix &F) {
  const std::optional<double> Value = constantValue(E, U.context());
  if (!Value || isExactFloat(*Value))
    return;
  if (!isInFloatRange(*Value))
    return F.decline("a constant is outside the range of float");
  // 1e10 is a magnitude, but whoever writes 16777217.0 means each digit.
  const bool EveryDigitCounts = isWhole(*Value) &&
                                std::fabs(*Value) < 1 / DBL_EPSILON &&
                                std::fmod(*Value, 10) != 0;
  const bool RoundsToWhole =
      !isWhole(*Value) && isWhole(static_cast<float>(*Value));
  if (EveryDigitCounts || RoundsToWhole)
    F.decline("float would round a constant to a different whole number");
}

static void checkComparison(Unit &U, const DoubleExpression &E, Fix &F) {
  bool IsDirect = true, AreConstantsExact = true, AreConstantsSmall = true;
  bool HasWideInteger = false;
  for (const Node &N : llvm::drop_begin(E.Nodes)) {
    if (N.IsFolded) {
      const std::optional<double> Value = constantValue(*N.E, U.context());
      AreConstantsExact &= Value && isExactFloat(*Value);
      AreConstantsSmall &= Value && std::fabs(*Value) < LargestExactInteger;
    } else if (N.What == Node::Widened) {
      HasWideInteger |= N.E->getType()->isIntegralOrEnumerationType() &&
                        U.context().getIntWidth(N.E->getType()) > FLT_MANT_DIG;
    } else if (N.What != Node::Transparent) {
      IsDirect = false;
    }
  }
  if (E.Result == Sink::Equality && !(IsDirect && AreConstantsExact))
    F.decline("the test for equality could give another answer in float");
  if (HasWideInteger && !(IsDirect && AreConstantsSmall))
    F.decline("float cannot hold every value of the integer that is compared");
}

static void checkMeaning(Unit &U, const DoubleExpression &E, Fix &F) {
  if (E.Result == Sink::Integer)
    F.decline("the result becomes an integer, which could differ in float");
  if (E.Result == Sink::Deduced)
    F.decline("the type that 'auto' deduces would change");
  for (const Node &N : E.Nodes) {
    if (N.IsFolded && N.What != Node::Widened)
      checkConstant(U, *N.E, F);
    if (N.What == Node::GenericCall)
      F.decline("the call would go to another function");
    // `ceil(n / 32.0)` counts, even if the count is then held in a float.
    const auto *Call = dyn_cast<CallExpr>(N.E);
    if (N.What == Node::MathCall && !N.IsFolded &&
        llvm::is_contained<std::initializer_list<StringRef>>(
            {"ceil", "floor", "trunc", "round", "rint", "nearbyint"},
            Call->getDirectCallee()->getName()))
      F.decline("the result is rounded to a whole number, which could differ "
                "in float");
  }
  if (E.Result == Sink::Equality || E.Result == Sink::Ordering)
    checkComparison(U, E, F);
}

namespace {

class Rewriter {
public:
  Rewriter(Unit &U, const DoubleExpression &E, StringRef Type, Fix &F)
      : U(U), Edits(U.edits()), Nodes(E.Nodes), Type(Type), F(F) {}

  void run() {
    SmallVector<unsigned> Pending{0};
    while (!Pending.empty() && !F.isDeclined()) {
      const Node &N = Nodes[Pending.pop_back_val()];
      if (N.What == Node::Constant || isNarrowedAsOne(N)) {
        narrow(*N.E);
        continue;
      }
      for (const unsigned At : N.Operands) {
        // An integer argument would keep the call in double.
        if (N.What == Node::MathCall && Nodes[At].What == Node::Widened &&
            !Nodes[At].E->getType()->isRealFloatingType())
          narrow(*Nodes[At].E);
        Pending.push_back(At);
      }
    }
  }

private:
  /// Holds for a macro, and for constants that cancel: `1.0 - 0.999` has few
  /// right digits when each side is rounded first.
  bool isNarrowedAsOne(const Node &N) const {
    if (!N.IsFolded || N.What == Node::Widened ||
        !Edits.isInFile(N.E->getSourceRange()))
      return false;
    const SourceManager &SM = U.sources();
    if (SM.getFileLoc(N.E->getBeginLoc()) == SM.getFileLoc(N.E->getEndLoc()))
      return true;
    const auto *Binary = dyn_cast<BinaryOperator>(N.E);
    if (!Binary)
      return false;
    if (!Edits.isSpelledInPlace(Binary->getOperatorLoc()))
      return true;
    const auto Whole = constantValue(*Binary, U.context());
    const auto Left = constantValue(*Binary->getLHS(), U.context());
    return Binary->isAdditiveOp() && Whole && Left &&
           std::fabs(*Whole) * 8 < std::fabs(*Left);
  }

  void narrow(const Expr &E) {
    const Expr *Bare = E.IgnoreImpCasts();
    const SourceRange Range = Bare->getSourceRange();
    const StringRef Text = Edits.text(Range);
    const bool IsLiteral = isa<FloatingLiteral, IntegerLiteral>(Bare) &&
                           Edits.isSpelledInPlace(Range.getBegin());
    const bool IsDecimalInteger = llvm::all_of(Text, llvm::isDigit) &&
                                  (Text.size() == 1 || Text[0] != '0');
    if (!IsLiteral)
      Edits.cast(F, *Bare, Type);
    else if (Type != "float")
      Edits.replace(F, Range, Type + "(" + Text + ")");
    else if (isa<FloatingLiteral>(Bare))
      Edits.replace(F, Range, Text.rtrim("lL") + "f");
    else if (IsDecimalInteger)
      Edits.replace(F, Range, Text + ".0f");
    else
      Edits.cast(F, *Bare, Type);
  }

  Unit &U;
  const SourceEdits &Edits;
  ArrayRef<Node> Nodes;
  StringRef Type;
  Fix &F;
};

} // namespace

/// A macro may use its argument twice, once among doubles.
static bool isSharedWithOtherCode(Unit &U, const Occurrence &Reported,
                                  ArrayRef<Occurrence> Site) {
  const SourceManager &SM = U.sources();
  llvm::DenseSet<SourceLocation> Spellings;
  for (const Node &N : Reported.Expression.Nodes)
    if (N.What == Node::Constant && N.E->getBeginLoc().isMacroID())
      Spellings.insert(SM.getFileLoc(N.E->getBeginLoc()));
  if (Spellings.empty())
    return false;
  llvm::DenseSet<const Stmt *> Covered;
  for (const Occurrence &O : Site)
    for (const Node &N : O.Expression.Nodes)
      Covered.insert(N.E);
  return llvm::any_of(Reported.In->statements(), [&](const Stmt *S) {
    return isa<FloatingLiteral, DeclRefExpr>(S) && !Covered.contains(S) &&
           cast<Expr>(S)->getType()->isSpecificBuiltinType(
               BuiltinType::Double) &&
           Spellings.contains(SM.getFileLoc(S->getBeginLoc()));
  });
}

Fix narrowingFix(Unit &U, const Occurrence &Reported,
                 ArrayRef<Occurrence> Site) {
  Fix F;
  for (const Occurrence &O : Site)
    if (!O.Expression.isOnPurpose())
      checkMeaning(U, O.Expression, F);
  const std::optional<std::string> Type = floatSpelling(U, Reported, Site);
  if (!Type)
    F.decline("another instantiation or expansion needs this constant in "
              "double");
  else
    Rewriter(U, Reported.Expression, *Type, F).run();
  if (isSharedWithOtherCode(U, Reported, Site))
    F.decline("a macro uses this constant in other expressions too");
  return F;
}

} // namespace cuda_tidy
