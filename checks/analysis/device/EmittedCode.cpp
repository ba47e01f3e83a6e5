#include "analysis/device/EmittedCode.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Values.h"
#include "clang/AST/Attr.h"
#include "clang/Analysis/Analyses/Dominators.h"
#include "clang/Analysis/CFG.h"

using namespace clang;

namespace cuda_tidy {

bool isExported(Unit &U, const Function &F) {
  const GVALinkage Linkage = U.context().GetGVALinkageForFunction(&F.decl());
  return (Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR) &&
         (U.context().getLangOpts().GPURelocatableDeviceCode ||
          U.preprocessor().isMacroDefined("__CUDACC_RDC__"));
}

const CallExpr *callAt(const Use &Place) {
  const Stmt *S = Place.In->parent(Place.At);
  while (isa_and_nonnull<ImplicitCastExpr, ParenExpr>(S))
    S = Place.In->parent(S);
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && Call->getCallee()->IgnoreParenImpCasts() == Place.At ? Call
                                                                      : nullptr;
}

SmallVector<Use> argumentsFor(const Function &F, const ParmVarDecl &Parameter) {
  SmallVector<Use> Given;
  const unsigned Index = Parameter.getFunctionScopeIndex();
  if (Parameter.getDeclContext() != &F.decl())
    return Given;
  for (const Use &Place : F.uses()) {
    ArrayRef<const Expr *> Arguments;
    if (const auto *New = dyn_cast<CXXConstructExpr>(Place.At))
      Arguments = {New->getArgs(), New->getNumArgs()};
    else if (const CallExpr *Call = callAt(Place))
      Arguments = explicitArguments(*Call);
    if (Index < Arguments.size())
      Given.push_back({Place.In, Arguments[Index]});
  }
  return Given;
}

std::vector<const Stmt *>
statementsOfEveryInstantiation(const FunctionDecl &Pattern) {
  std::vector<const Stmt *> Statements;
  walk(Pattern.getBody(), [&](const Stmt &S) {
    if (isa<LambdaExpr>(S) || (isa<IfStmt>(S) && cast<IfStmt>(S).isConstexpr()))
      return false;
    Statements.push_back(&S);
    return true;
  });
  return Statements;
}

namespace {

/// What a condition certainly can be. With nothing set, the optimiser may know
/// a value that is not known here.
struct Outcomes {
  bool True = false, False = false, IsRunTime = false;
};
constexpr Outcomes RunTime{true, true, true};

class Folder {
public:
  explicit Folder(Unit &U) : U(U) {}

  Outcomes of(const Function &F, const Expr &E);

  /// What the values that were followed depend on.
  Varies Reason = Varies::Never;

private:
  Outcomes ofVariable(const Function &F, const VarDecl &Variable);
  Outcomes ofCall(const Function &F, const CallExpr &Call);
  Outcomes ofOperands(const Function &F, const Stmt &S);

  Unit &U;
  unsigned Steps = 0;
};

} // namespace

Outcomes Folder::ofVariable(const Function &F, const VarDecl &Variable) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
  if (!Variable.hasLocalStorage() ||
      !U.get<Values>().writesIn(F).usesBeyondReading(Variable).empty())
    return RunTime;
  if (!Parameter)
    return Variable.getInit() ? of(F, *Variable.getInit()) : RunTime;
  if (Variable.getDeclContext() != &F.decl())
    return F.enclosing() ? ofVariable(*F.enclosing(), Variable) : Outcomes();
  if (F.decl().hasAttr<CUDAGlobalAttr>() || isExported(U, F))
    return RunTime;
  Outcomes Result;
  for (const auto [Caller, Argument] : argumentsFor(F, *Parameter)) {
    const Outcomes Given = of(*Caller, *Argument);
    Result = {Result.True || Given.True, Result.False || Given.False,
              Given.IsRunTime};
    if (Result.IsRunTime)
      break;
  }
  return Result;
}

Outcomes Folder::ofCall(const Function &F, const CallExpr &Call) {
  const Function *Callee = U.code().find(Call.getDirectCallee());
  if (!Callee)
    return Call.getNumArgs() == 0 ? RunTime : ofOperands(F, Call);
  Reason |= U.conditionals().touching(Callee->decl().getSourceRange());
  SmallVector<const Expr *> Values;
  for (const Stmt *S : Callee->statementsOf<ReturnStmt>())
    Values.push_back(cast<ReturnStmt>(S)->getRetValue());
  return Values.size() == 1 && Values[0] ? of(*Callee, *Values[0])
                                         : ofOperands(F, Call);
}

Outcomes Folder::ofOperands(const Function &F, const Stmt &S) {
  return llvm::any_of(S.children(),
                      [&](const Stmt *Child) {
                        return isa_and_nonnull<Expr>(Child) &&
                               of(F, *cast<Expr>(Child)).IsRunTime;
                      })
             ? RunTime
             : Outcomes();
}

Outcomes Folder::of(const Function &F, const Expr &Whole) {
  constexpr unsigned MostSteps = 500;
  const Expr *E = Whole.IgnoreParenImpCasts();
  if (++Steps > MostSteps || E->isValueDependent())
    return {};
  if (bool Value = false;
      Whole.EvaluateAsBooleanCondition(Value, U.context())) {
    Reason |= U.dependence().ofNamesIn(Whole);
    return {Value, !Value, false};
  }
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot) {
    const Outcomes Inner = of(F, *Not->getSubExpr());
    return {Inner.False, Inner.True, Inner.IsRunTime};
  }
  if (const auto *Both = dyn_cast<BinaryOperator>(E);
      Both && Both->isLogicalOp()) {
    const Outcomes A = of(F, *Both->getLHS()), B = of(F, *Both->getRHS());
    const bool IsAnd = Both->getOpcode() == BO_LAnd;
    const bool True = IsAnd ? A.True && B.True : A.True || B.True;
    const bool False = IsAnd ? A.False || B.False : A.False && B.False;
    return {True, False, True && False && (A.IsRunTime || B.IsRunTime)};
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && !Variable->isConstexpr() ? ofVariable(F, *Variable)
                                                : Outcomes();
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return ofCall(F, *Call);
  // The second is clang's threadIdx.x.
  return isa<CXXThisExpr, PseudoObjectExpr>(E) ? RunTime : ofOperands(F, *E);
}

/// `for (int i = 0; i < N; ++i)` where N is 0.
static bool isEmptyLoop(const Stmt *S, const ASTContext &Context) {
  const auto *Loop = dyn_cast_or_null<ForStmt>(S);
  const auto *Less =
      Loop ? dyn_cast_or_null<BinaryOperator>(Loop->getCond()) : nullptr;
  if (!Less || Less->getOpcode() != BO_LT || Less->isValueDependent())
    return false;
  const auto *Counter = dyn_cast_or_null<VarDecl>(
      Less->getLHS()->IgnoreImpCasts()->getReferencedDeclOfCallee());
  Expr::EvalResult First, End;
  return Counter && Counter->getInit() &&
         !Counter->getInit()->isValueDependent() &&
         Counter->getInit()->EvaluateAsInt(First, Context) &&
         Less->getRHS()->EvaluateAsInt(End, Context) &&
         llvm::APSInt::compareValues(First.Val.getInt(), End.Val.getInt()) >= 0;
}

static bool isTrap(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return nameOf(Callee) == "__trap";
}

const EmittedCode::Body &EmittedCode::bodyOf(const Function &F) {
  const auto [Entry, IsNew] = Bodies.try_emplace(&F);
  Body &Result = Entry->second;
  if (!IsNew)
    return Result;
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd().AddInitializers = true;
  const std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&F.decl(), F.decl().getBody(), &U.context(), Options);
  if (!Graph)
    return Result;

  CFGPostDomTree Joins(Graph.get());
  llvm::SmallPtrSet<const CFGBlock *, 32> Seen;
  SmallVector<const CFGBlock *> Pending{&Graph->getEntry()};
  while (!Pending.empty()) {
    const CFGBlock *Block = Pending.pop_back_val();
    if (!Block || !Seen.insert(Block).second)
      continue;
    if (llvm::any_of(*Block, [&](const CFGElement &Element) {
          const auto S = Element.getAs<CFGStmt>();
          return S && Result.Live.insert(S->getStmt()).second &&
                 isTrap(S->getStmt());
        }))
      continue;
    Outcomes Ways = RunTime;
    const Stmt *Branch = Block->getTerminatorStmt();
    const Expr *Condition = Block->getLastCondition();
    if (Condition) {
      Folder Values(U);
      Ways = Values.of(F, *Condition);
      Result.Conditions |= Values.Reason;
    }
    // Whichever way the optimiser takes, it keeps the place where they meet.
    if (const auto *Node = Joins.getBase().getNode(Block);
        !Ways.True && !Ways.False && Node && Node->getIDom())
      Pending.push_back(Node->getIDom()->getBlock());
    if (isa_and_nonnull<SwitchStmt>(Branch)) {
      // The graph has only the case of a constant.
      if (Ways.IsRunTime || (Condition && !Condition->isValueDependent() &&
                             Condition->isEvaluatable(U.context())))
        llvm::append_range(Pending, Block->succs());
    } else if (Block->succ_size() != 2) {
      llvm::append_range(Pending, Block->succs());
    } else {
      if (Ways.True && !isEmptyLoop(Branch, U.context()))
        Pending.push_back(Block->succ_begin()[0]);
      if (Ways.False)
        Pending.push_back(Block->succ_begin()[1]);
    }
  }
  return Result;
}

std::optional<Varies> EmittedCode::ofFunction(const Function &F) {
  if (!F.runsOnDevice())
    return std::nullopt;
  if (F.decl().hasAttr<CUDAGlobalAttr>() || isExported(U, F))
    return Varies::Never;
  // The first value answers recursive uses, which add no way in.
  if (const auto [Entry, IsNew] = Known.try_emplace(&F); !IsNew)
    return Entry->second;
  std::optional<Varies> Result;
  for (const Use &Place : F.uses()) {
    if (Result == Varies::Never)
      break;
    if (isa<LambdaExpr>(Place.At))
      continue;
    if (const std::optional<Varies> Way = of(*Place.In, *Place.At))
      Result = Result.value_or(*Way) & *Way;
  }
  return Known[&F] = Result;
}

std::optional<Varies> EmittedCode::of(const Function &F, const Stmt &S) {
  const std::optional<Varies> Reached = ofFunction(F);
  if (!Reached || !bodyOf(F).Live.contains(&S))
    return std::nullopt;
  // Skipped text before the statement may return.
  const SourceRange Before(F.decl().getBody()->getBeginLoc(), S.getBeginLoc());
  return *Reached | bodyOf(F).Conditions | U.conditionals().touching(Before) |
         U.dependence().of(F, S);
}

} // namespace cuda_tidy
