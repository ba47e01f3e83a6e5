#include "analysis/value/Values.h"
#include "analysis/code/Gaps.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::APSInt;

namespace cuda_tidy {
/// A chain of variables may be as long as the file, which the stack is not. And
/// `const int n = n;` never ends.
constexpr unsigned MostDepth = 256;

Values::Values(Unit &U)
    : U(U), Failing([this](const Function &F, const Guard &G) {
        const std::optional<int64_t> Value = integer(F, {G.Condition, {}});
        return Value && (*Value != 0) != G.MustBe;
      }) {}

const LocalWrites &Values::writesIn(const Function &F) {
  std::unique_ptr<LocalWrites> &InFunction = Writes[&F];
  if (!InFunction)
    InFunction = std::make_unique<LocalWrites>(F);
  return *InFunction;
}

/// Drops what changes neither a value nor its type.
static const Expr *unwrap(const Expr *E, bool ThroughCasts) {
  while (true) {
    E = E->IgnoreParens();
    const auto *Cast = dyn_cast<CastExpr>(E);
    const auto *Copy = dyn_cast<CXXConstructExpr>(E);
    const auto *Chained = dyn_cast<BinaryOperator>(E);
    if (Cast && (ThroughCasts || llvm::is_contained({CK_LValueToRValue, CK_NoOp,
                                                     CK_ConstructorConversion},
                                                    Cast->getCastKind())))
      E = Cast->getSubExpr();
    else if (Copy && Copy->getNumArgs() == 1 &&
             Copy->getConstructor()->isCopyOrMoveConstructor() &&
             Copy->getConstructor()->isTrivial())
      E = Copy->getArg(0);
    else if (Chained && Chained->getOpcode() == BO_Assign)
      E = Chained->getRHS();
    else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
      E = Member->getExpr();
    else if (isa<FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(E))
      E = cast<Expr>(*E->child_begin());
    else
      return E;
  }
}

/// The expression from which \p E, a new struct, takes the field \p Name.
static const Expr *initialiserOf(const Expr &E, StringRef Name,
                                 const ToolkitHeaders &Toolkit) {
  const RecordDecl *Record = E.getType()->getAsRecordDecl();
  if (!Record || Record->isUnion())
    return nullptr;
  const auto Field = llvm::find_if(Record->fields(), [&](const FieldDecl *D) {
    return D->getName() == Name;
  });
  if (Field == Record->field_end())
    return nullptr;
  const size_t Index = Field->getFieldIndex();
  const size_t Count = llvm::range_size(Record->fields());

  // The toolkit's constructors and make_ functions take the fields in order.
  ArrayRef<const Expr *> Parts;
  const auto *Call = dyn_cast<CallExpr>(&E);
  const FunctionDecl *Maker = Call ? Call->getDirectCallee() : nullptr;
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    Parts = List->inits();
  else if (const auto *Built = dyn_cast<CXXConstructExpr>(&E);
           Built && Toolkit.contains(Record->getLocation()))
    Parts = {Built->getArgs(), Built->getNumArgs()};
  else if (nameOf(Maker).starts_with("make_") &&
           Toolkit.contains(Maker->getLocation()))
    Parts = {Call->getArgs(), Call->getNumArgs()};
  return Parts.size() == Count ? Parts[Index] : nullptr;
}

std::optional<Operand> Values::throughVariable(const Function &F,
                                               const DeclRefExpr &Use,
                                               const FieldPath &Path,
                                               bool &IsZero) {
  const auto *Variable = dyn_cast<VarDecl>(Use.getDecl());
  if (!Variable || Variable->getType()->isReferenceType() ||
      Variable->getType().isVolatileQualified())
    return std::nullopt;
  if (keepsItsInitialValue(*Variable))
    return Operand{Variable->getAnyInitializer(), Path};

  const LocalWrites::Write *W =
      Variable->hasLocalStorage() ? writesIn(F).reaching(Use, Path) : nullptr;
  if (!W || W->What == LocalWrites::Write::Changes)
    return std::nullopt;
  IsZero = W->What == LocalWrites::Write::Zeroes;
  return Operand{W->Value, FieldPath(llvm::drop_begin(Path, W->Path.size()))};
}

Values::Origin Values::trace(const Function &F, Operand Of, bool ThroughCasts) {
  bool IsZero = false;
  for (unsigned Step = 0; Of.E && !Of.E->containsErrors(); ++Step) {
    if (Step == MostDepth) {
      U.get<Gaps>().add({{&F, GapCause::ValueDepth}});
      break;
    }
    const Expr *E = unwrap(Of.E, ThroughCasts && Of.Path.empty());
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (isa<ImplicitValueInitExpr>(E))
      return {nullptr, true};
    if (Member && !Member->isArrow() &&
        isa<FieldDecl>(Member->getMemberDecl())) {
      Of.E = Member->getBase();
      Of.Path.insert(Of.Path.begin(), Member->getMemberDecl()->getName());
    } else if (const auto Stored =
                   Name ? throughVariable(F, *Name, Of.Path, IsZero)
                        : std::nullopt) {
      Of = *Stored;
    } else if (Of.Path.empty()) {
      return {E};
    } else {
      Of.E = initialiserOf(*E, Of.Path.front(), U.toolkit());
      Of.Path.erase(Of.Path.begin());
    }
  }
  return {nullptr, IsZero};
}

const Expr *Values::source(const Function &F, const Operand &Of) {
  return trace(F, Of, /*ThroughCasts=*/true).E;
}

const ValueDecl *Values::variable(const Function &F, const Operand &Of) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(source(F, Of));
  return Name ? Name->getDecl() : nullptr;
}

/// None where C++ leaves the result undefined.
static std::optional<APSInt> apply(BinaryOperatorKind Op, const APSInt &A,
                                   const APSInt &B) {
  const auto Truth = [](bool Value) { return APSInt::getUnsigned(Value); };
  const int Sign = APSInt::compareValues(A, B);
  if (Op == BO_Shl || Op == BO_Shr) {
    if (B.isNegative() || B >= A.getBitWidth())
      return std::nullopt;
    return Op == BO_Shl ? A << B.getZExtValue() : A >> B.getZExtValue();
  }
  if (A.getBitWidth() != B.getBitWidth() || A.isSigned() != B.isSigned())
    return std::nullopt;
  switch (Op) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A - B;
  case BO_Mul:
    return A * B;
  case BO_Div:
    return B.isZero() ? std::nullopt : std::optional(A / B);
  case BO_Rem:
    return B.isZero() ? std::nullopt : std::optional(A % B);
  case BO_And:
    return A & B;
  case BO_Or:
    return A | B;
  case BO_LT:
    return Truth(Sign < 0);
  case BO_LE:
    return Truth(Sign <= 0);
  case BO_GT:
    return Truth(Sign > 0);
  case BO_GE:
    return Truth(Sign >= 0);
  case BO_EQ:
    return Truth(Sign == 0);
  case BO_NE:
    return Truth(Sign != 0);
  default:
    return std::nullopt;
  }
}

std::optional<APSInt> Values::computeBinary(const Function &F,
                                            const BinaryOperator &E) {
  const std::optional<APSInt> A = evaluate(F, {E.getLHS(), {}});
  const bool IsLeftTooDeep = IsTooDeep;
  const std::optional<APSInt> B = evaluate(F, {E.getRHS(), {}});
  // Depth is not to blame if the other side is unknown anyway.
  IsTooDeep =
      (IsLeftTooDeep || IsTooDeep) && (A || IsLeftTooDeep) && (B || IsTooDeep);
  if (!E.isLogicalOp())
    return A && B ? apply(E.getOpcode(), *A, *B) : std::nullopt;
  // One side can decide.
  const bool Deciding = E.getOpcode() == BO_LOr;
  if ((A && A->getBoolValue() == Deciding) ||
      (B && B->getBoolValue() == Deciding))
    return APSInt::getUnsigned(Deciding);
  return A && B ? std::optional(APSInt::getUnsigned(!Deciding)) : std::nullopt;
}

/// `typeid(T) == typeid(float)`, the older way to write `if constexpr`.
static std::optional<APSInt> compareTypes(const CXXOperatorCallExpr &Test,
                                          ASTContext &Context) {
  const OverloadedOperatorKind Op = Test.getOperator();
  if (Op != OO_EqualEqual && Op != OO_ExclaimEqual)
    return std::nullopt;
  const auto *A =
      dyn_cast<CXXTypeidExpr>(Test.getArg(0)->IgnoreParenImpCasts());
  const auto *B =
      dyn_cast<CXXTypeidExpr>(Test.getArg(1)->IgnoreParenImpCasts());
  if (!A || !B || !A->isTypeOperand() || !B->isTypeOperand())
    return std::nullopt;
  return APSInt::getUnsigned(Context.hasSameType(A->getTypeOperand(Context),
                                                 B->getTypeOperand(Context)) ==
                             (Op == OO_EqualEqual));
}

std::optional<APSInt> Values::compute(const Function &F, const Expr &E) {
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  // Each link of a chain of && is asked for, and clang would walk all before
  // it.
  if (Expr::EvalResult Folded; !(Binary && Binary->isLogicalOp()) &&
                               E.EvaluateAsInt(Folded, U.context()))
    return Folded.Val.getInt();
  if (Binary)
    return computeBinary(F, *Binary);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E))
    return compareTypes(*Operator, U.context());
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return evaluate(F, {Cast->getSubExpr(), {}});
  if (const auto *Not = dyn_cast<UnaryOperator>(&E);
      Not && Not->getOpcode() == UO_LNot)
    if (const std::optional<APSInt> Value =
            evaluate(F, {Not->getSubExpr(), {}}))
      return APSInt::getUnsigned(Value->isZero());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    if (const std::optional<APSInt> Which =
            evaluate(F, {Choice->getCond(), {}}))
      return evaluate(
          F, {Which->isZero() ? Choice->getFalseExpr() : Choice->getTrueExpr(),
              {}});
  return std::nullopt;
}

std::optional<APSInt> Values::evaluate(const Function &F, const Operand &Of) {
  IsTooDeep = false;
  const auto [E, IsZero] = trace(F, Of, /*ThroughCasts=*/false);
  const Expr *Typed = E ? E : Of.E;
  if (IsZero &&
      (!Of.Path.empty() || !Typed->getType()->isIntegralOrEnumerationType()))
    return APSInt::get(0);
  if (IsZero)
    return U.context().MakeIntValue(0, Typed->getType());
  if (!E || E->isValueDependent() ||
      !E->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  IsTooDeep = Depth == MostDepth;
  if (IsTooDeep)
    return std::nullopt;
  if (const auto [Entry, IsNew] = Known.try_emplace({&F, E}); !IsNew) {
    IsTooDeep = Entry->second.IsTooDeep;
    return Entry->second.Value;
  }

  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  std::optional<APSInt> Value = compute(F, *E);
  if (Value && E->getType()->isBooleanType())
    Value = APSInt::getUnsigned(Value->getBoolValue());
  if (Value) {
    Value = Value->extOrTrunc(U.context().getIntWidth(E->getType()));
    Value->setIsSigned(E->getType()->isSignedIntegerOrEnumerationType());
  }
  IsTooDeep &= !Value;
  Known[{&F, E}] = {Value, IsTooDeep};
  return Value;
}

std::optional<int64_t> Values::integer(const Function &F, const Operand &Of) {
  const std::optional<APSInt> Value = evaluate(F, Of);
  if (IsTooDeep)
    U.get<Gaps>().add({{&F, GapCause::ValueDepth}});
  return Value ? Value->tryExtValue() : std::nullopt;
}

/// The label that \p Switch jumps to for \p Value; null if it runs none.
static const SwitchCase *chosenCase(Values &Known, const Function &F,
                                    const SwitchStmt &Switch, int64_t Value) {
  const SwitchCase *Default = nullptr;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    const Expr *Last = Case->getRHS() ? Case->getRHS() : Case->getLHS();
    if (Known.integer(F, {Case->getLHS(), {}}) <= Value &&
        Known.integer(F, {Last, {}}) >= Value)
      return Label;
  }
  return Default;
}

/// Whether \p S is in a case of a switch that a known value does not choose.
static bool isInOtherCase(Values &Known, const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer; (Outer = F.statementAround(Inner));
       Inner = Outer) {
    const auto *Switch = dyn_cast_or_null<SwitchStmt>(F.parent(Outer));
    if (!Switch || !isa<CompoundStmt>(Outer))
      continue;
    const std::optional<int64_t> Chosen =
        Known.integer(F, {Switch->getCond(), {}});
    if (!Chosen)
      continue;
    const SwitchCase *Entry = chosenCase(Known, F, *Switch, *Chosen);
    bool IsEntered = false;
    for (const Stmt *Step : Outer->children()) {
      const Stmt *Labelled = Step;
      for (; isa<SwitchCase>(Labelled);
           Labelled = cast<SwitchCase>(Labelled)->getSubStmt())
        IsEntered |= Labelled == Entry;
      if (F.encloses(Step, Inner))
        break;
      IsEntered &= !alwaysLeaves(Labelled);
    }
    if (!IsEntered)
      return true;
  }
  return false;
}

bool Values::isDead(const Function &F, const Stmt &S) {
  return isInOtherCase(*this, F, S) || Failing.finds(F, S);
}

} // namespace cuda_tidy
