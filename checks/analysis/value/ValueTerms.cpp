#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/Values.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

/// \p Result as the one term of its form, with what its operands rest on. They
/// may have been folded away.
const Term *Values::combine(const Term *Result,
                            ArrayRef<const Term *> Operands) {
  // Depth is to blame only if all the rest is known.
  const auto *Lost = llvm::find_if(
      Operands, [](const Term *T) { return T->Lost != GapCause::None; });
  if (!Result->constant() && Lost != Operands.end() &&
      llvm::all_of(Operands, [](const Term *T) {
        return T->constant() || T->Lost != GapCause::None;
      })) {
    Term *Unknown = Pool.make(Op::Unknown, Result->Type);
    Unknown->Lost = (*Lost)->Lost;
    return Unknown;
  }
  for (const Term *Operand : Operands)
    Result = Pool.restingOn(Result, *Operand);
  if (Result->Kind == Op::Unknown)
    return Result;
  return Shared
      .try_emplace({Result->Kind, Result->Type.Bits * 2 + Result->Type.IsSigned,
                    Result->Value, Result->Variable, Result->RestsOn,
                    Result->Variation, Result->Operands},
                   Result)
      .first->second;
}

/// An unknown, whose operands tell only whether the compiler may know it.
const Term *Values::opaque(const Function &F, const Expr &E) {
  const Term *Inputs = nullptr;
  for (const Stmt *Child : E.children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      Inputs = Pool.make(Op::Part, {}, {Inputs, &term(F, {Operand, {}})});
  Term *Value =
      Pool.make(Op::Unknown, widthOf(E.getType(), U.context()), {Inputs});
  Value->Origin = &E;
  Value->Lost = GapCause::None;
  return Value;
}

/// The name of a function that the user's code does not define.
static StringRef libraryName(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && !isa<CXXMethodDecl>(Callee) && !U.code().find(Callee)
             ? nameOf(Callee)
             : "";
}

std::optional<Values::Ratio> Values::ratioOf(const Function &F,
                                             const Expr &Real) {
  const Expr *E = trace(F, {&Real, {}}, /*ThroughCasts=*/false).E;
  if (Real.getType()->isIntegerType())
    return Ratio{convert(&term(F, {&Real, {}}), PointerWidth), number(1)};
  if (!E || E->isValueDependent() || Depth == budget::ValueDepth)
    return std::nullopt;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (const auto *Literal = dyn_cast<FloatingLiteral>(E)) {
    // 256.0, or its inverse.
    const double Value = Literal->getValueAsApproximateDouble();
    const double Whole = Value < 1 && Value > 0 ? 1 / Value : Value;
    if (Whole > 0x1p53 || Whole != std::floor(Whole))
      return std::nullopt;
    const Term *Part = number(static_cast<int64_t>(Whole));
    return Whole == Value ? Ratio{Part, number(1)} : Ratio{number(1), Part};
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return ratioOf(F, *Cast->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    const StringRef Name = libraryName(U, *Call);
    const bool RoundsUp = Name == "ceil" || Name == "ceilf";
    const auto Exact = RoundsUp || Name == "floor" || Name == "floorf"
                           ? ratioOf(F, *Call->getArg(0))
                           : std::nullopt;
    if (!Exact)
      return std::nullopt;
    const Term *Padding =
        RoundsUp ? apply(Op::Subtract, Exact->Divisor, number(1)) : number(0);
    return Ratio{apply(Op::Divide, apply(Op::Add, Exact->Dividend, Padding),
                       Exact->Divisor),
                 number(1)};
  }
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary || !(Binary->isAdditiveOp() || Binary->isMultiplicativeOp()))
    return std::nullopt;
  // One side only, so that a chain of doubled variables takes linear time.
  const auto A = ratioOf(F, *Binary->getLHS());
  const llvm::SaveAndRestore Shallow(Depth,
                                     std::max(Depth, budget::ValueDepth - 8));
  std::optional<Ratio> B = A ? ratioOf(F, *Binary->getRHS()) : std::nullopt;
  if (!B)
    return std::nullopt;
  if (Binary->getOpcode() == BO_Div)
    std::swap(B->Dividend, B->Divisor);
  const auto Times = [&](const Term *Left, const Term *Right) {
    return Left->constant() == 1 ? Right : apply(Op::Multiply, Left, Right);
  };
  return Ratio{
      Binary->isMultiplicativeOp()
          ? Times(A->Dividend, B->Dividend)
          : apply(Binary->getOpcode() == BO_Add ? Op::Add : Op::Subtract,
                  Times(A->Dividend, B->Divisor),
                  Times(B->Dividend, A->Divisor)),
      Times(A->Divisor, B->Divisor)};
}

const Term *Values::ofCast(const Function &F, const CastExpr &E) {
  const Width To = widthOf(E.getType(), U.context());
  if (E.getCastKind() == CK_FloatingToIntegral)
    if (const std::optional<Ratio> Real = ratioOf(F, *E.getSubExpr())) {
      Fact Rounding;
      Rounding.RestsOn = Assumption::ExactReals;
      const Term *Whole =
          Real->Divisor->constant() == 1
              ? Real->Dividend
              : apply(Op::Divide, Real->Dividend, Real->Divisor);
      return combine(Pool.restingOn(convert(Whole, To), Rounding), {});
    }
  return E.isPRValue() && E.getSubExpr()->getType()->isScalarType() &&
                 E.getCastKind() != CK_LValueToRValueBitCast
             ? convert(&term(F, {E.getSubExpr(), {}}), To)
             : opaque(F, E);
}

/// `b` after `int b = n / 256; if (n % 256) ++b;`, or null. The variable has no
/// other change.
const Term *Values::afterCondition(const Function &F, const DeclRefExpr &Name) {
  const auto &Variable = *cast<VarDecl>(Name.getDecl());
  const ArrayRef<const Stmt *> Changes = changesOf(Variable);
  if (Changes.size() != 1 || !Changes[0] || isa<ParmVarDecl>(Variable) ||
      !Variable.getInit() || !Variable.getType()->isIntegerType() ||
      Variable.getType().isVolatileQualified() ||
      !F.statementsOf<LabelStmt>().empty())
    return nullptr;
  const Stmt *Change = Changes[0], *Then = Change;
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(F.parent(Then));
      Block && Block->size() == 1)
    Then = Block;
  const auto *If = dyn_cast_or_null<IfStmt>(F.parent(Then));
  const Stmt *Scope = If ? F.parent(If) : nullptr;
  if (!isa_and_nonnull<CompoundStmt>(Scope) || If->getThen() != Then ||
      !If->getCond() || If->getElse() || F.encloses(If, &Name) ||
      F.position(&Name) < F.position(If) ||
      Scope != F.parent(F.statementAround(Variable.getInit())))
    return nullptr;
  const Width Type = widthOf(Variable.getType(), U.context());
  const auto Of = [&](const Expr *E) { return &term(F, {E, {}}); };
  const Term *Before = convert(Of(Variable.getInit()), Type), *After = nullptr;
  const auto *Step = dyn_cast<UnaryOperator>(Change);
  const auto *Set = dyn_cast<BinaryOperator>(Change);
  if (Set && Set->getOpcode() == BO_Assign)
    After = Of(Set->getRHS());
  else if (Step && Step->isIncrementOp())
    After = apply(Op::Add, Before, convert(number(1), Type));
  else if (Set && Set->getOpcode() == BO_AddAssign &&
           Set->getRHS()->getType()->isIntegerType())
    After = apply(Op::Add, Before, convert(Of(Set->getRHS()), Type));
  // `if (argc > 1) n = atoi(argv[1]);` leaves a count that may be anything.
  if (!After || !(Set && Set->getOpcode() == BO_Assign
                      ? mentions(If->getCond(), Variable) && !Before->constant()
                      : Before->uncast().Kind == Op::Divide))
    return nullptr;
  const Term *Test = convert(Of(If->getCond()), BoolWidth);
  return combine(Pool.select(Test, convert(After, Type), Before), Test);
}

const Term *Values::ofName(const Function &F, const DeclRefExpr &Name) {
  const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
  const Width Type = widthOf(Name.getType(), U.context());
  if (!Variable)
    return opaque(F, Name);
  const Function *Owner = ownerOf(*Variable);
  // A lambda may change its copy.
  if (Owner && Owner != &F && !writesIn(F).changesOf(*Variable).empty())
    return Pool.unknown(Type);
  if (const Term *Chosen = Owner == &F ? afterCondition(F, Name) : nullptr)
    return Chosen;
  const bool Stays = Owner && changesOf(*Variable).empty() &&
                     !Variable->getType()->isReferenceType();
  Term *Value =
      Pool.make(Op::Variable, Type, {}, Stays ? 0 : Pool.all().size());
  Value->Variable = Variable;
  Value->Origin = Owner && !Stays ? &Name : nullptr;
  // `n *= 4`, of which the old value is not followed.
  const LocalWrites::Write *Last =
      Owner && !Stays ? writesIn(F).reaching(Name, {}) : nullptr;
  const auto *Update =
      Last ? dyn_cast<CompoundAssignOperator>(Last->At) : nullptr;
  if (!Update || !Update->getComputationResultType()->isIntegerType())
    return combine(Value, {});
  const Term *Right = convert(&term(F, {Update->getRHS(), {}}), Type);
  return combine(Pool.binary(BinaryOperator::getOpForCompoundAssignment(
                                 Update->getOpcode()),
                             Pool.unknown(Type), Right),
                 {});
}

/// `typeid(T) == typeid(float)`, the older way to write `if constexpr`.
static std::optional<bool> compareTypes(const CallExpr &Call,
                                        ASTContext &Context) {
  const auto *Test = dyn_cast<CXXOperatorCallExpr>(&Call);
  if (!Test || (Test->getOperator() != OO_EqualEqual &&
                Test->getOperator() != OO_ExclaimEqual))
    return std::nullopt;
  const auto *A =
      dyn_cast<CXXTypeidExpr>(Call.getArg(0)->IgnoreParenImpCasts());
  const auto *B =
      dyn_cast<CXXTypeidExpr>(Call.getArg(1)->IgnoreParenImpCasts());
  if (!A || !B || !A->isTypeOperand() || !B->isTypeOperand())
    return std::nullopt;
  return Context.hasSameType(A->getTypeOperand(Context),
                             B->getTypeOperand(Context)) ==
         (Test->getOperator() == OO_EqualEqual);
}

/// The `t` of `t.size(0)` and its like, if each such call gives the same.
static const VarDecl *sizedTensorOf(Unit &U, const CallExpr &Call) {
  const Framework Does = frameworkCalledBy(&Call);
  const VarDecl *Tensor =
      (Framework::Count <= Does && Does <= Framework::Rank) ||
              Does == Framework::Stride
          ? variableIn(*objectOf(Call))
          : nullptr;
  return Tensor && U.get<Tensors>().keepsItsShape(*Tensor) ? Tensor : nullptr;
}

const Term *Values::ofCall(const Function &F, const CallExpr &Call) {
  if (const std::optional<bool> AreSame = compareTypes(Call, U.context()))
    return combine(Pool.constant(*AreSame, BoolWidth), {});
  const Width Type = widthOf(Call.getType(), U.context());
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  const auto Argument = [&](const Expr *E) { return &term(F, {E, {}}); };
  if (const StringRef Name = libraryName(U, Call);
      (Name == "min" || Name == "max") && Arguments.size() == 2 &&
      Type.Bits > 0)
    return apply(Name == "min" ? Op::Minimum : Op::Maximum,
                 convert(Argument(Arguments[0]), Type),
                 convert(Argument(Arguments[1]), Type));
  if (Call.getBuiltinCallee() == Builtin::BI__builtin_expect)
    return Argument(Arguments[0]);
  const FunctionDecl *Callee = Call.getDirectCallee();
  const Term *List = nullptr;
  for (const Expr *E : Arguments)
    List = combine(Pool.make(Op::Part, {}, {List, Argument(E)}), {});
  // Equal arguments give equal results, unless it reads an object or a state.
  const bool IsPure = List && Callee && !isa<CXXMethodDecl>(Callee);
  Term *Value = Pool.make(Op::Call, Type, {List},
                          IsPure ? reinterpret_cast<intptr_t>(Callee)
                                 : static_cast<intptr_t>(Pool.all().size()));
  Value->Origin = &Call;
  if (const VarDecl *Tensor = sizedTensorOf(U, Call)) {
    Value->Value = reinterpret_cast<intptr_t>(Callee);
    Value->Variable = Tensor;
  }
  return combine(Value, {});
}

/// `threadIdx.x`, as the driver declares it or as clang's own header does.
static std::optional<std::pair<Op, int>> launchIndexIn(Unit &U, const Expr *E) {
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E))
    E = Property->getSyntacticForm();
  const Expr *Base = nullptr;
  StringRef Axis;
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    Base = Member->getBase();
    Axis = nameOf(Member->getMemberDecl());
  } else if (const auto *Property = dyn_cast<MSPropertyRefExpr>(E)) {
    Base = Property->getBaseExpr();
    Axis = nameOf(Property->getPropertyDecl());
  }
  if (const auto *Held = dyn_cast_or_null<OpaqueValueExpr>(Base))
    Base = Held->getSourceExpr();
  const auto *Name =
      Base ? dyn_cast<DeclRefExpr>(Base->IgnoreParenImpCasts()) : nullptr;
  const std::optional<Op> Kind =
      Name ? launchIndexNamed(nameOf(Name->getDecl())) : std::nullopt;
  if (!Kind || !llvm::is_contained({"x", "y", "z"}, Axis) ||
      U.toolkit().isUserCode(Name->getDecl()->getLocation()))
    return std::nullopt;
  return std::pair(*Kind, Axis.front() - 'x');
}

const Term *Values::build(const Function &F, const Expr &E) {
  const Width Type = widthOf(E.getType(), U.context());
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const auto Of = [&](const Expr *Part) { return &term(F, {Part, {}}); };
  // Each link of a chain of && is asked for, and clang would walk all before
  // it.
  if (Expr::EvalResult Folded; !(Binary && Binary->isLogicalOp()) &&
                               Type.Bits > 0 &&
                               E.EvaluateAsInt(Folded, U.context())) {
    Fact Names;
    Names.Variation = U.dependence().ofNamesIn(E);
    const int64_t Value = Folded.Val.getInt().extOrTrunc(64).getSExtValue();
    return combine(Pool.restingOn(Pool.constant(Value, Type), Names), {});
  }
  if (isa<FloatingLiteral>(E))
    return Pool.make(Op::Derived, {}, {}, Pool.all().size());
  if (Binary && !Binary->isAssignmentOp() && !Binary->isCommaOp() &&
      !Binary->isPtrMemOp() && !E.getType()->isPointerType() &&
      !(Binary->isAdditiveOp() &&
        Binary->getLHS()->getType()->isPointerType())) {
    const Term *Left = Of(Binary->getLHS()), *Right = Of(Binary->getRHS());
    if (Binary->isLogicalOp()) {
      Left = convert(Left, BoolWidth);
      Right = convert(Right, BoolWidth);
    }
    return convert(
        combine(Pool.binary(Binary->getOpcode(), Left, Right), {Left, Right}),
        Type);
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->isArithmeticOp()) {
    const Term *Operand = Of(Unary->getSubExpr());
    return convert(combine(Pool.unary(Unary->getOpcode(), Operand), Operand),
                   Type);
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    const Term *Test = convert(Of(Choice->getCond()), BoolWidth);
    const Term *Yes = Of(Choice->getTrueExpr()),
               *No = Of(Choice->getFalseExpr());
    return combine(Pool.select(Test, Yes, No), Test);
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return ofCast(F, *Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return ofName(F, *Name);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return ofCall(F, *Call);
  if (const auto Index = launchIndexIn(U, &E))
    return combine(Pool.make(Index->first, IndexWidth, {}, Index->second), {});
  return opaque(F, E);
}

const Term &Values::term(const Function &F, const Operand &Of) {
  auto [E, IsZero, Returned] = trace(F, Of, /*ThroughCasts=*/false);
  if (const Term *Field = Returned.E ? ofReturnedField(F, Returned) : nullptr)
    return *Field;
  const Width Written = Of.E && Of.Path.empty()
                            ? widthOf(Of.E->getType(), U.context())
                            : PointerWidth;
  if (IsZero)
    return *combine(Pool.constant(0, Written.Bits ? Written : PointerWidth),
                    {});
  // What cannot be traced to an expression is still a variable or a field.
  if (!E && Of.E && Of.Path.empty())
    E = Of.E->IgnoreParenLValueCasts();
  if (!E || E->containsErrors() || E->isValueDependent() ||
      E->getType().isNull())
    return *Pool.unknown(Written);
  if (Depth == budget::ValueDepth) {
    Term *Unknown = Pool.make(Op::Unknown, Written);
    Unknown->Lost = GapCause::ValueDepth;
    return *Unknown;
  }
  // `const int n = n;` meets its own entry.
  if (const auto [Entry, IsNew] = Known.try_emplace({&F, E}); !IsNew)
    return Entry->second ? *Entry->second : *Pool.unknown(Written);
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Term *Value = build(F, *E);
  return *(Known[{&F, E}] = Value);
}

} // namespace cuda_tidy
