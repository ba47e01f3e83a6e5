#include "precision/ErrorAnalysis.h"
#include "analysis/value/MathCalls.h"
#include "analysis/value/Values.h"
#include "llvm/Support/xxhash.h"
#include <cfloat>

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;

namespace {

class Analysis {
public:
  Analysis(Unit &U, const Occurrence &O) : U(U), F(*O.In), E(O.Expression) {}

  Bound run(ArrayRef<Estimate> Values);

private:
  Bound ofNode(const Node &N, ArrayRef<Bound> Parts) const;
  Bound ofOperator(const BinaryOperator &Operator, const Bound &Left,
                   const Bound &Right) const;
  Bound ofProduct(const BinaryOperator &Product, const Bound &Left,
                  const Bound &Right) const;

  /// What is known of a float or an integer that enters the expression.
  Bound ofOperand(const Expr &Operand, unsigned Depth = 0) const;
  std::optional<Bound> ofFloatArithmetic(const Expr &Value,
                                         unsigned Depth) const;
  bool isSameOperand(const Expr &A, const Expr &B) const;

  Unit &U;
  const Function &F;
  const DoubleExpression &E;
};

} // namespace

static Bound ofConstant(const Estimate &Value) {
  // The fix casts a constant expression as a whole if it would lose more
  // roundings than this.
  constexpr double Most = 9;
  const double Lost = std::fabs(Value.InDouble - Value.InFloat);
  return Bound::constant(
      Value.InDouble,
      Lost == 0 ? 0
                : std::min(Most, std::ceil(Lost / std::fabs(Value.InDouble) /
                                           (FLT_EPSILON / 2))));
}

static Bound ofInteger(QualType Type, const ASTContext &Context) {
  const bool IsSigned = Type->isSignedIntegerOrEnumerationType();
  const int Digits = static_cast<int>(Context.getIntWidth(Type)) - IsSigned;
  Bound Result;
  Result.Max = std::ldexp(1, Digits) - 1;
  Result.Min = IsSigned ? -Result.Max - 1 : 0;
  Result.Tiny = 1;
  Result.Error = Digits > FLT_MANT_DIG;
  Result.IsWholeNumber = true;
  return Result;
}

bool Analysis::isSameOperand(const Expr &A, const Expr &B) const {
  const auto Text = [&](const Expr &Of) {
    return U.edits().text(Of.IgnoreParenImpCasts()->getSourceRange());
  };
  return !isa<BinaryOperator>(A.IgnoreParenImpCasts()) && !Text(A).empty() &&
         Text(A) == Text(B) && !A.HasSideEffects(U.context());
}

Bound Analysis::ofProduct(const BinaryOperator &Product, const Bound &Left,
                          const Bound &Right) const {
  const Expr &Factor = *Product.getRHS();
  const auto *Inner =
      dyn_cast<BinaryOperator>(Product.getLHS()->IgnoreParenImpCasts());
  Bound Result = product(Left, Right);
  if (isSameOperand(*Product.getLHS(), Factor)) {
    Result.Min = Left.least() * Left.least();
    Result.MadeBy = "squares";
  } else if (Inner && Inner->getOpcode() == BO_Mul &&
             isSameOperand(*Inner->getRHS(), Factor) &&
             Left.DespiteOverflow >= FLT_MAX &&
             Left.DespiteUnderflow <= FLT_MIN &&
             Left.largest() / Right.largest() <= FLT_MAX &&
             Left.Tiny / Right.Tiny >= FLT_MIN) {
    // In `0.5 * m * v * v`, a `v` that takes the product out of range takes it
    // further out the second time.
    Result.DespiteOverflow = Unbounded;
    Result.DespiteUnderflow = 0;
    if (const auto First = constantValue(*Inner->getLHS(), U.context()))
      (*First < 0 ? Result.Max : Result.Min) = 0;
  }
  for (const Bound *Each : {&Left, &Right})
    if (Each->MadeBy == "pi*" ||
        (Each->isConstant() && std::fabs(std::remainder(Each->Min, M_PI)) <
                                   Each->largest() * FLT_EPSILON))
      Result.MadeBy = "pi*";
  return Result.round(0);
}

Bound Analysis::ofOperator(const BinaryOperator &Operator, const Bound &Left,
                           const Bound &Right) const {
  switch (Operator.isCompoundAssignmentOp()
              ? BinaryOperator::getOpForCompoundAssignment(Operator.getOpcode())
              : Operator.getOpcode()) {
  case BO_Add: {
    Bound Result = sum(Left, Right);
    if (Left.MadeBy == "squares" && Right.MadeBy == "squares")
      Result.MadeBy = "squares";
    return Result;
  }
  case BO_Sub:
    return sum(Left, negated(Right));
  case BO_Mul:
    return ofProduct(Operator, Left, Right);
  case BO_Div: {
    Bound Result = quotient(Left, Right);
    if (Left.MadeBy == "pi*")
      Result.MadeBy = Left.MadeBy;
    return Result;
  }
  default:
    return comparison(Left, Right);
  }
}

std::optional<Bound> Analysis::ofFloatArithmetic(const Expr &Value,
                                                 unsigned Depth) const {
  if (const auto *Sign = dyn_cast<UnaryOperator>(&Value);
      Sign && Sign->getOpcode() == UO_Minus)
    return negated(ofOperand(*Sign->getSubExpr(), Depth));
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Value);
      Binary && (Binary->isAdditiveOp() || Binary->isMultiplicativeOp()))
    return ofOperator(*Binary, ofOperand(*Binary->getLHS(), Depth),
                      ofOperand(*Binary->getRHS(), Depth));
  const auto *Call = dyn_cast<CallExpr>(&Value);
  if (!Call || Call->getNumArgs() == 0 || !isPureMath(*Call, U.toolkit()))
    return std::nullopt;
  StringRef Name = libraryName(*Call, U.toolkit()).ltrim('_');
  if (!Name.ends_with("erf") && !Name.ends_with("cdf"))
    Name.consume_back("f");
  if (llvm::is_contained({"ldexp", "scalbn", "scalbln", "frexp", "jn", "yn"},
                         Name))
    return std::nullopt;
  SmallVector<Bound, 2> Arguments;
  for (const Expr *Argument : Call->arguments())
    Arguments.push_back(ofOperand(*Argument, Depth));
  return mathFunction(Name, Arguments);
}

Bound Analysis::ofOperand(const Expr &Operand, unsigned Depth) const {
  constexpr unsigned MostDepth = 4;
  const Expr *Value = Operand.IgnoreParenImpCasts();
  const QualType Type = Value->getType();
  const bool IsInteger = Type->isIntegralOrEnumerationType();
  Bound Result = IsInteger ? ofInteger(Type, U.context()) : Bound();
  if (isa<FloatingLiteral, IntegerLiteral>(Value))
    return Bound::constant(*constantValue(*Value, U.context()), 0);
  const uint64_t Own = uint64_t(1) << llvm::xxh3_64bits(U.edits().text(
                                          Value->getSourceRange())) %
                                          64;
  if (const auto *Sign = dyn_cast<UnaryOperator>(Value); Sign && IsInteger)
    Result.IsNegated = Sign->getOpcode() == UO_Minus;
  if (Type->isRealFloatingType() && Depth < MostDepth) {
    const Expr *Source = U.get<Values>().source(F, {Value, {}});
    if (isa_and_nonnull<FloatingLiteral, IntegerLiteral>(Source))
      return Bound::constant(
          static_cast<float>(*constantValue(*Source, U.context())), 0);
    if (const std::optional<Bound> Known =
            Source && Source->getType()->isRealFloatingType()
                ? ofFloatArithmetic(*Source, Depth + 1)
                : std::nullopt) {
      // It is a float before and after the fix, so only its value counts.
      Result.Min = std::clamp(Known->Min, -WidestMagnitude, WidestMagnitude);
      Result.Max = std::clamp(Known->Max, -WidestMagnitude, WidestMagnitude);
      Result.Tiny = std::max(Result.Tiny, Result.least());
      Result.IsNegated = Known->IsNegated;
      Result.HidesSign = Known->HidesSign;
      Result.Operands = Known->Operands;
      Result.MadeBy = Known->MadeBy;
    }
  }
  Result.Operands |= Own;
  return Result;
}

Bound Analysis::ofNode(const Node &N, ArrayRef<Bound> Parts) const {
  if (const auto *Sign = dyn_cast<UnaryOperator>(N.E);
      Sign && Sign->getOpcode() == UO_Minus)
    return negated(Parts[0]);
  if (N.What == Node::Arithmetic)
    return ofOperator(*cast<BinaryOperator>(N.E), Parts[0], Parts[1]);
  if (N.What == Node::Select)
    return either(Parts[0], Parts[1]);
  if (N.What != Node::MathCall)
    return Parts[0];
  const StringRef Name = libraryName(*cast<CallExpr>(N.E), U.toolkit());
  Bound Result = mathFunction(Name, Parts);
  if (Name == "pow" && Parts[1].isConstant() && Parts[1].Min == 2)
    Result.MadeBy = "squares";
  return Result;
}

Bound Analysis::run(ArrayRef<Estimate> Values) {
  std::vector<Bound> All(E.Nodes.size());
  for (size_t At = All.size(); At-- > 0;) {
    const Node &N = E.Nodes[At];
    SmallVector<Bound, 2> Parts;
    for (const unsigned Operand : N.Operands)
      Parts.push_back(std::move(All[Operand]));
    if (Values[At].IsKnown) {
      All[At] = ofConstant(Values[At]);
    } else if (!Parts.empty()) {
      All[At] = ofNode(N, Parts);
    } else {
      All[At] = ofOperand(*N.E);
      All[At].Error += isDouble(N.E->getType());
    }
  }
  Bound &Whole = All.front();
  if (!E.ResultType.isNull() && E.ResultType->isBooleanType())
    Whole = comparison(Whole, Bound::constant(0, 0));
  if (Whole.DespiteOverflow < WidestMagnitude ||
      Whole.DespiteUnderflow > 1 / WidestMagnitude)
    Whole.failOnRange();
  if (!(Whole.Error <= MostRoundings))
    Whole.fail("its rounding errors could add up to more than the last digits");
  return std::move(Whole);
}

Bound boundInFloat(Unit &U, const Occurrence &O, ArrayRef<Estimate> Values) {
  return Analysis(U, O).run(Values);
}

} // namespace cuda_tidy
