#include "analysis/value/Values.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Gaps.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/FieldSettings.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

Values::Values(Unit &U)
    : U(U), Failing([this](const Function &F, const Guard &G) {
        const std::optional<int64_t> Value = integer(F, {G.Condition, {}});
        return Value && (*Value != 0) != G.MustBe;
      }) {}

const LocalWrites &Values::writesIn(const Function &F) {
  if (const auto Found = Writes.find(&F); Found != Writes.end())
    return *Found->second;
  auto Own = std::make_unique<LocalWrites>(
      F, [&](const LambdaExpr &Lambda, const VarDecl &Variable) {
        const Function *Body = U.code().find(Lambda.getCallOperator());
        // `[&alias = n]` names it anew.
        return !Body || Body->hasErrors() ||
               llvm::any_of(Lambda.captures(),
                            [&](const LambdaCapture &C) {
                              return Lambda.isInitCapture(&C);
                            }) ||
               !writesIn(*Body).changesOf(Variable).empty();
      });
  return *(Writes[&F] = std::move(Own));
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

/// Also for a variable that a lambda captures, as the body of a dispatch macro
/// does, and for the names in that variable's value.
const LocalWrites::Write *Values::reaching(const Function &F,
                                           const DeclRefExpr &Use,
                                           const FieldPath &Path) {
  const Function *Outer = F.enclosing();
  if (Outer && !F.position(&Use))
    return reaching(*Outer, Use, Path);
  if (!Outer || !Use.refersToEnclosingVariableOrCapture())
    return writesIn(F).reaching(Use, Path);
  const auto &Variable = *cast<VarDecl>(Use.getDecl());
  for (const auto [In, At] : F.uses()) {
    const auto *Lambda = dyn_cast<LambdaExpr>(At);
    // The lambda may run at any later time, and more than once.
    if (!Lambda || In != Outer || !writesIn(F).changesOf(Variable).empty() ||
        llvm::any_of(
            writesIn(*Outer).changesOf(Variable), [&](const Stmt *Change) {
              return Outer->position(Change) >= Outer->position(Lambda);
            }))
      continue;
    for (const Expr *Captured : Lambda->capture_inits())
      if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(
              Captured ? unwrap(Captured, false) : nullptr);
          Name && Name->getDecl() == &Variable)
        return reaching(*Outer, *Name, Path);
  }
  return nullptr;
}

static bool namesLocal(const Expr *E) {
  bool IsFound = false;
  walk(E, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    IsFound |= Variable && Variable->hasLocalStorage() && !Name->isNonOdrUse();
    return !IsFound;
  });
  return IsFound;
}

std::optional<Operand> Values::throughVariable(const Function &F,
                                               const DeclRefExpr &Use,
                                               const FieldPath &Path,
                                               bool &IsZero) {
  const auto *Variable = dyn_cast<VarDecl>(Use.getDecl());
  if (!Variable || Variable->getType()->isReferenceType() ||
      Variable->getType().isVolatileQualified())
    return std::nullopt;
  // A static local keeps what the first call's arguments gave it.
  if (keepsItsInitialValue(*Variable) &&
      !(Variable->isStaticLocal() && namesLocal(Variable->getInit())))
    return Operand{Variable->getAnyInitializer(), Path};

  const LocalWrites::Write *W =
      Variable->hasLocalStorage() ? reaching(F, Use, Path) : nullptr;
  if (!W || W->What == LocalWrites::Write::Changes)
    return std::nullopt;
  IsZero = W->What == LocalWrites::Write::Zeroes;
  return Operand{W->Value, FieldPath(llvm::drop_begin(Path, W->Path.size()))};
}

/// The initialiser of a `const` field, if no constructor can give it another.
static const Expr *fixedValueOf(Unit &U, const MemberExpr &Member) {
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field || !Field->getType().isConstQualified() ||
      !Field->getInClassInitializer() ||
      !U.toolkit().isUserCode(Field->getLocation()))
    return nullptr;
  const auto &Class = *cast<CXXRecordDecl>(Field->getParent());
  const auto MaySet = [&](const CXXConstructorDecl *Declared) {
    const auto *Defined =
        cast_or_null<CXXConstructorDecl>(Declared->getDefinition());
    return Declared->isUserProvided() &&
           (!Defined || llvm::any_of(Defined->inits(),
                                     [&](const CXXCtorInitializer *Given) {
                                       return Given->getMember() == Field &&
                                              Given->isWritten();
                                     }));
  };
  // It may name other fields, which need not keep their values.
  bool NamesObject = false;
  walk(Field->getInClassInitializer(), [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    NamesObject |= isa<CXXThisExpr, CallExpr>(S) ||
                   (Variable && !keepsItsInitialValue(*Variable));
    return true;
  });
  // Braces may give an aggregate any value.
  return NamesObject || Class.isAggregate() ||
                 llvm::any_of(Class.ctors(), MaySet) ||
                 llvm::any_of(Class.decls(),
                              [](const Decl *D) {
                                return isa<FunctionTemplateDecl>(D) &&
                                       isa<CXXConstructorDecl>(
                                           D->getAsFunction());
                              })
             ? nullptr
             : Field->getInClassInitializer();
}

Values::Origin Values::trace(const Function &F, Operand Of, bool ThroughCasts) {
  bool IsZero = false;
  for (unsigned Step = 0; Of.E && !Of.E->containsErrors(); ++Step) {
    if (Step == budget::ValueDepth) {
      U.get<Gaps>().add({{&F, GapCause::ValueDepth}});
      break;
    }
    const Expr *E = unwrap(Of.E, ThroughCasts && Of.Path.empty());
    const auto *Member = dyn_cast<MemberExpr>(E);
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (isa<ImplicitValueInitExpr>(E))
      return {nullptr, true};
    if (const Expr *Fixed = Member ? fixedValueOf(U, *Member) : nullptr) {
      Of.E = Fixed;
    } else if (const Expr *Given =
                   Member && Member->isArrow() && F.runsOnHost() &&
                           isa<CXXMethodDecl>(F.decl())
                       ? U.get<FieldSettings>().valueAt(F, *Member)
                       : nullptr) {
      Of.E = Given;
    } else if (Member && !Member->isArrow() &&
               isa<FieldDecl>(Member->getMemberDecl())) {
      Of.E = Member->getBase();
      Of.Path.insert(Of.Path.begin(), Member->getMemberDecl()->getName());
    } else if (const auto Stored =
                   Name ? throughVariable(F, *Name, Of.Path, IsZero)
                        : std::nullopt) {
      Of = *Stored;
    } else if (Of.Path.empty()) {
      return {E};
    } else if (const auto *Call = dyn_cast<CallExpr>(E);
               Call && U.code().find(Call->getDirectCallee())) {
      return {nullptr, false, {Call, Of.Path}};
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

const Function *Values::ownerOf(const VarDecl &Variable) {
  return Variable.hasLocalStorage()
             ? U.code().find(dyn_cast_or_null<FunctionDecl>(
                   Variable.getParentFunctionOrMethod()))
             : nullptr;
}

std::optional<int64_t> Values::integer(const Function &F, const Operand &Of) {
  const Term &Value = term(F, Of);
  U.get<Gaps>().add({{&F, Value.Lost}});
  const bool IsTooLarge = !Value.Type.IsSigned && Value.Value < 0;
  return IsTooLarge || Value.RestsOn != Assumption::None ? std::nullopt
                                                         : Value.constant();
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
