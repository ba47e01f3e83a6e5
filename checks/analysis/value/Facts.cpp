#include "analysis/value/Facts.h"
#include "analysis/code/Assertions.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/code/Nests.h"
#include "analysis/value/Launches.h"
#include "models/Api.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

using namespace clang;

namespace cuda_tidy {
namespace {

/// What the callers give host functions, for each way of reading. A dispatch
/// by recursive templates hands its arguments down a chain of many hundreds.
struct HostParameters {
  explicit HostParameters(Unit &) {}

  llvm::DenseMap<const ParmVarDecl *, Fact> Given[2];
};

} // namespace

SmallVector<const Term *> argumentsOf(const Term &Call) {
  SmallVector<const Term *> Arguments;
  for (const Term *List = Call.Operands[0]; List && List->Kind == Op::Part;
       List = List->Operands[0])
    Arguments.insert(Arguments.begin(), List->Operands[1]);
  return Arguments;
}

const Function *helperOf(Unit &U, const Term &Call) {
  const FunctionDecl *Callee = cast<CallExpr>(Call.Origin)->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->isVirtual() ? nullptr : U.code().find(Callee);
}

const void *Facts::keyOf(const Term &T) {
  const Term &Plain = T.uncast();
  return Plain.Kind == Op::Variable ? static_cast<const void *>(Plain.Variable)
                                    : &Plain;
}

static Fact nothingOf(Width Type, Folding Folds = Folding::Never) {
  Fact Value = Fact::any(Type);
  Value.UniformIn = Uniformity::Unknown;
  Value.Folds = Folds;
  return Value;
}

/// \p Value, if it is what the runtime reports under \p Name.
static Fact asReported(Fact Value, StringRef Name) {
  if (const std::optional<int64_t> Most = mostReportedAs(Name)) {
    Value.Range = {0, *Most};
    Value.RestsOn |= Assumption::Hardware;
  }
  return Value;
}

Fact Facts::ofUnknown(const Term &T) {
  Fact Value = nothingOf(T.Type);
  const Term *Inputs = T.Operands[0];
  if (Mode == AsSize) {
    const auto *Field = dyn_cast_or_null<MemberExpr>(T.Origin);
    return asReported(Value, Field ? nameOf(Field->getMemberDecl()) : "");
  }
  if (Inputs) {
    const Fact Given = of(*Inputs);
    Value.Folds = std::max(Given.Folds, Folding::Perhaps);
    Value.inherit(Given);
  } else if (T.Origin && !isa<CXXThisExpr, CallExpr>(T.Origin)) {
    Value.Folds = Folding::Perhaps;
  }
  return Value;
}

Fact Facts::ofQuotient(const Term &T) {
  const auto [Dividend, Divisor, None] = T.Operands;
  const Fact By = of(*Divisor);
  if (Mode != AsSize || By.exact())
    return transfer(Op::Divide, of(*Dividend), By, T.Type);
  // `(n + d - 1) / d` is largest where d is smallest.
  const llvm::SaveAndRestore Outer(Bound);
  const Fact Least = Fact::of(std::max<int64_t>(By.Range.Lowest, 1));
  bind(*Divisor, Least);
  Fact Quotient = transfer(Op::Divide, of(*Dividend), Least, T.Type);
  Quotient.Range.Lowest = 0;
  Quotient.Stride = 1;
  Quotient.RestsOn |= Assumption::SizesFit;
  Quotient.inherit(By);
  return Quotient;
}

Fact Facts::ofCall(const Term &T) {
  const Function *Helper = helperOf(U, T);
  if (!Helper || Helper->statementsOf<ReturnStmt>().empty())
    return ofUnknown(T);
  auto Inside = Bound;
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper->decl().parameters(), argumentsOf(T)))
    if (Known.changesOf(*Parameter).empty())
      Inside[Parameter] = of(*Argument);
  const llvm::SaveAndRestore Outer(Bound, std::move(Inside));
  std::optional<Fact> Result;
  for (const Stmt *S : Helper->statementsOf<ReturnStmt>()) {
    const Fact Returned = of(*Helper, {cast<ReturnStmt>(S)->getRetValue(), {}});
    const bool IsOnly =
        !Result && Helper->parent(S) == Helper->decl().getBody();
    Result = joinFacts(Result.value_or(Returned), Returned);
    // The conditions that lead to a `return` are not followed.
    if (!IsOnly) {
      Result->UniformIn = Uniformity::Unknown;
      Result->Folds = Mode == AsSize ? Folding::Perhaps : ofUnknown(T).Folds;
    }
  }
  Result->Variation |=
      U.conditionals().touching(Helper->decl().getSourceRange());
  return *Result;
}

Fact Facts::ofArguments(const Function &F, const ParmVarDecl &Parameter) {
  const Width Type =
      widthOf(Parameter.getType().getNonReferenceType(), U.context());
  if (F.decl().hasAttr<CUDAGlobalAttr>())
    return Fact::any(Type);
  if (Mode == AsCompiled && isExported(U, F))
    return nothingOf(Type);
  std::optional<Fact> Given;
  for (const auto [Caller, Argument] : argumentsFor(F, Parameter)) {
    const Fact Value = of(*Caller, {Argument, {}});
    Given = joinFacts(Given.value_or(Value), Value);
  }
  if (!Given)
    return nothingOf(Type, Folding::Perhaps);
  Given->RestsOn |= Assumption::CallersInSight;
  return *Given;
}

/// The parameter that the only caller of \p F hands on as \p Parameter, or
/// null.
static const ParmVarDecl *forwardedAs(const Function &F,
                                      const ParmVarDecl &Parameter) {
  const SmallVector<Use> Arguments = argumentsFor(F, Parameter);
  const auto *Name =
      Arguments.size() == 1
          ? dyn_cast<DeclRefExpr>(Arguments[0].At->IgnoreParenImpCasts())
          : nullptr;
  return Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
}

Fact Facts::ofParameter(const Function &F, const ParmVarDecl &Parameter) {
  // In device code, the answer depends on the launch.
  if (F.runsOnDevice())
    return ofArguments(F, Parameter);
  auto &Given = U.get<HostParameters>().Given[Mode];
  // A chain is worked off from its outer end, which needs no recursion.
  llvm::SmallSetVector<const ParmVarDecl *, 4> Chain;
  for (const ParmVarDecl *Next = &Parameter; Next && !Given.contains(Next) &&
                                             Known.ownerOf(*Next) &&
                                             Chain.insert(Next);)
    Next = forwardedAs(*Known.ownerOf(*Next), *Next);
  for (const ParmVarDecl *Each : llvm::reverse(Chain)) {
    // Recursion may lead back here.
    Given[Each] =
        nothingOf(widthOf(Each->getType().getNonReferenceType(), U.context()));
    Facts Own(U, Mode);
    Own.Depth = Depth;
    const Fact Value = Own.ofArguments(*Known.ownerOf(*Each), *Each);
    Given[Each] = Value;
  }
  return Given.lookup(&Parameter);
}

/// Whether \p Change is the step of a `for` that declares \p Counter.
static bool isStepOf(const Function &F, const Stmt *Change,
                     const VarDecl &Counter) {
  const auto *Loop =
      Change ? dyn_cast_or_null<ForStmt>(F.parent(Change)) : nullptr;
  const auto *Declared =
      Loop ? dyn_cast_or_null<DeclStmt>(Loop->getInit()) : nullptr;
  return Declared && Loop->getInc() == Change &&
         llvm::is_contained(Declared->decls(), &Counter);
}

/// The variable \p T may still be \p Before, or be what \p Change makes of it.
Fact Facts::afterChange(const Function &F, const Term &T, const Stmt *Change,
                        Fact Before) {
  const auto *Operator = dyn_cast_or_null<BinaryOperator>(Change);
  Fact After = nothingOf(T.Type);
  if (isStepOf(F, Change, *T.Variable))
    After.UniformIn = Operator ? of(F, {Operator->getRHS(), {}}).UniformIn
                               : Uniformity::Block;
  if (Mode == AsCompiled || !Change)
    return joinFacts(Before, After);

  // `cudaDeviceGetAttribute(&n, cudaDevAttrMultiProcessorCount, 0)`
  if (const auto *Call = dyn_cast_or_null<CallExpr>(F.parent(Change));
      Call && isa<UnaryOperator>(Change)) {
    const StringRef Api = apiName(*Call, U.toolkit());
    After = asReported(
        After, Api == "cudaDeviceGetAttribute" || Api == "cuDeviceGetAttribute"
                   ? nameOf(Known.variable(F, {Call->getArg(1), {}}))
                   : Api);
  }
  if (!Operator || Operator->getOpcode() != BO_Assign)
    return joinFacts(Before, After);
  const Fact Assigned = of(F, {Operator->getRHS(), {}});
  After.Range = Assigned.Range;
  After.inherit(Assigned);
  // `if (n > limit) n = limit;`
  const Stmt *Around = F.statementAround(Change);
  const auto *If = dyn_cast_or_null<IfStmt>(
      isa_and_nonnull<CompoundStmt>(Around) ? F.parent(Around) : Around);
  const auto *Test = If && !If->getElse()
                         ? dyn_cast_or_null<BinaryOperator>(If->getCond())
                         : nullptr;
  if (Test && (Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE) &&
      Test->getLHS()->IgnoreParenImpCasts()->getReferencedDeclOfCallee() ==
          T.Variable) {
    const Fact Limit = of(F, {Test->getRHS(), {}});
    Before.Range = {std::min(Before.Range.Lowest, Limit.Range.Lowest),
                    std::min(Before.Range.Highest, Limit.Range.Highest)};
    Before.inherit(Limit);
  }
  return joinFacts(Before, After);
}

/// Whether \p F computes `n * n`, as in `sizeof(float) * n * n`.
bool Facts::isSquared(const Function &F, const Term &T) {
  return llvm::any_of(F.statementsOf<BinaryOperator>(), [&](const Stmt *S) {
    const auto *Product = cast<BinaryOperator>(S);
    return Product->getOpcode() == BO_Mul &&
           Product->getRHS()->IgnoreParenCasts()->getReferencedDeclOfCallee() ==
               T.Variable &&
           llvm::count(operandsOf(Op::Multiply, Known.term(F, {Product, {}})),
                       &T) > 1;
  });
}

Fact Facts::ofVariable(const Term &T) {
  const VarDecl &Variable = *T.Variable;
  const Function *F = Known.ownerOf(Variable);
  if (!F) {
    Fact Global = nothingOf(T.Type, Variable.isConstexpr() ? Folding::Perhaps
                                                           : Folding::Never);
    if (nameOf(&Variable) == "warpSize" &&
        !U.toolkit().isUserCode(Variable.getLocation()))
      Global.UniformIn = Uniformity::Block;
    return Global;
  }
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable);
  const ArrayRef<const Stmt *> Changes = Known.changesOf(Variable);
  const llvm::SaveAndRestore Outer(Bound);
  // Recursion may lead back here.
  bind(T, nothingOf(T.Type));
  Fact Value = nothingOf(T.Type);
  if (Parameter)
    Value = ofParameter(*F, *Parameter);
  else if (Variable.getInit())
    Value = of(*F, {Variable.getInit(), {}});
  else if (Mode == AsSize && !Changes.empty())
    Value = Fact::of(0);
  // What it refers to may change elsewhere.
  if (Variable.getType()->isReferenceType())
    Value = joinFacts(Value, nothingOf(T.Type, Folding::Perhaps));
  // Each change counts once.
  for (const Stmt *Change : Changes) {
    bind(T, Value);
    Value = afterChange(*F, T, Change, Value);
  }
  // No memory holds a larger square.
  constexpr int64_t LongestSide = 1 << 24;
  if (Mode == AsSize && Value.Range.Highest > LongestSide && isSquared(*F, T)) {
    Value.Range = {0, LongestSide};
    Value.RestsOn |= Assumption::Hardware;
  }
  return Value;
}

/// The 256 of `n % 256` and of `n & 255`; 1 for any other \p Rest.
static int64_t modulusOf(const Term &Rest) {
  if (Rest.Type.isBool() ||
      (Rest.Kind != Op::Remainder && Rest.Kind != Op::And))
    return 1;
  const int64_t Right = Rest.Operands[1]->constant().value_or(0);
  if (Right < 1 || Right >= INT32_MAX)
    return 1;
  if (Rest.Kind == Op::Remainder)
    return Right;
  return llvm::isPowerOf2_64(Right + 1) ? Right + 1 : 1;
}

void Facts::addCaps(const Term &Condition, bool Holds) {
  const Term &Test = Condition.uncast();
  const auto [Left, Right, None] = Test.Operands;
  if (!Test.Type.isBool() || Mode != AsSize || ++Steps > budget::FactSteps / 2)
    return;
  if (Test.Kind == Op::Equal && Holds && Right->constant() == 0 &&
      modulusOf(Left->uncast()) > 1) {
    const Term &Rest = Left->uncast();
    Caps.push_back({&Rest.Operands[0]->uncast(), nullptr, modulusOf(Rest)});
  } else if ((Test.Kind == Op::Xor && Right->constant() == 1) ||
             (Test.Kind == Op::Equal && Right->constant() == 0)) {
    addCaps(*Left, !Holds);
  } else if (Test.Kind == (Holds ? Op::And : Op::Or)) {
    addCaps(*Left, Holds);
    addCaps(*Right, Holds);
  } else if (Test.Kind == Op::Less) {
    Caps.push_back({&(Holds ? Left : Right)->uncast(), Holds ? Right : Left});
  } else if (Test.Kind == Op::Equal && Holds) {
    Caps.push_back({&Left->uncast(), Right, 1, /*IsEqual=*/true});
    Caps.push_back({&Right->uncast(), Left, 1, /*IsEqual=*/true});
  }
}

Fact Facts::under(const Term &Condition, bool Holds, const Term &T) {
  const llvm::SaveAndRestore Outer(Caps);
  addCaps(Condition, Holds);
  return of(T);
}

Fact Facts::compute(const Term &T) {
  const auto [A, B, C] = T.Operands;
  switch (T.Kind) {
  case Op::Unknown:
    return ofUnknown(T);
  case Op::Variable:
    return ofVariable(T);
  case Op::Call:
    return ofCall(T);
  case Op::Cast:
    return of(*A);
  case Op::Divide:
    return ofQuotient(T);
  case Op::Select: {
    const Fact Test = of(*A);
    Fact Value = Test.exact()
                     ? of(*(*Test.exact() ? B : C))
                     : joinFacts(under(*A, true, *B), under(*A, false, *C));
    Value.UniformIn = std::max(Value.UniformIn, Test.UniformIn);
    Value.Folds = std::max({Value.Folds, Test.Folds, Folding::Perhaps});
    Value.inherit(Test);
    return Value;
  }
  case Op::Derived:
  case Op::Part: {
    Fact Value = Fact::any(T.Type);
    Value.Folds = Folding::Perhaps;
    for (const Term *Operand : T.Operands)
      if (Operand && Mode == AsCompiled)
        Value = joinFacts(Value, of(*Operand));
    return Value;
  }
  default:
    if (T.Kind > Op::Select)
      return transfer(T.Kind, of(*A), of(*B), A->Type);
    Fact Value = T;
    if (T.Kind == Op::ThreadIndex)
      Value.UniformIn = Uniformity::Thread;
    return Value;
  }
}

Fact Facts::of(const Term &T) {
  if (T.Kind == Op::Constant)
    return T;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  std::optional<Fact> Value = InLaunch ? InLaunch(T) : std::nullopt;
  if (const auto Given = Bound.find(keyOf(T)); Given != Bound.end())
    Value = Given->second;
  if (!Value)
    Value = ++Steps > budget::FactSteps || Depth > budget::ValueDepth
                ? nothingOf(T.Type, Folding::Perhaps)
                : compute(T);
  Value->inherit(T);
  Value = Mode == AsSize ? asSize(*Value, T.Type) : wrapped(*Value, T.Type);
  // Each cap is used once, as its own size may be capped by this term.
  for (size_t I = 0; I < Caps.size(); ++I)
    if (Caps[I].Of == &T && Caps[I].Limit) {
      Caps[I].Of = nullptr;
      const Fact Limit = of(*Caps[I].Limit);
      Caps[I].Of = &T;
      Value->Range.Highest = std::clamp(
          Limit.Range.Highest, Value->Range.Lowest, Value->Range.Highest);
      // Under `if (threads == 64)`.
      if (Caps[I].IsEqual && Caps[I].Limit->constant())
        Value = Limit;
      Value->inherit(Limit);
    } else if (Caps[I].Of == &T && !Value->exact() &&
               Value->Stride < INT32_MAX) {
      Value->Stride = std::lcm(Value->Stride, Caps[I].MultipleOf);
    }
  assertThat(Value->Range.Lowest <= Value->Range.Highest && Value->Stride >= 0,
             "a fact allows some value");
  return *Value;
}

/// The label that alone leads to \p Inner, a statement of a switch's \p Body.
static const CaseStmt *onlyCaseOf(const CompoundStmt &Body, const Stmt *Inner) {
  const CaseStmt *Label = nullptr;
  bool FallsThrough = false;
  for (const Stmt *S : Body.body()) {
    const Stmt *Labelled = S;
    for (; isa<SwitchCase>(Labelled); FallsThrough = true) {
      Label = FallsThrough ? nullptr : dyn_cast<CaseStmt>(Labelled);
      Labelled = cast<SwitchCase>(Labelled)->getSubStmt();
    }
    if (S == Inner)
      break;
    FallsThrough = !alwaysLeaves(Labelled);
  }
  return Label && !Label->getRHS() ? Label : nullptr;
}

/// In `switch (threads) { case 64: ... }`, `threads` is 64.
void Facts::bindCases(const Use &Place) {
  const Function &F = *Place.In;
  const Stmt *Inner = Place.At;
  for (const Stmt *Outer; (Outer = F.statementAround(Inner)); Inner = Outer) {
    const auto *Body = dyn_cast<CompoundStmt>(Outer);
    const auto *Switch = dyn_cast_or_null<SwitchStmt>(F.parent(Body));
    while (Switch && F.parent(Inner) != Body)
      Inner = F.parent(Inner);
    const CaseStmt *Label = Switch ? onlyCaseOf(*Body, Inner) : nullptr;
    if (!Label)
      continue;
    const Term &Chosen = Known.term(F, {Switch->getCond(), {}}).uncast();
    const auto ChangesInside = [&](const VarDecl &Variable) {
      return llvm::any_of(Known.changesOf(Variable), [&](const Stmt *Change) {
        return !Change || F.encloses(Switch, Change);
      });
    };
    // A variable that changes has a new term at each use, and a number in it.
    if (const auto Value = Known.integer(F, {Label->getLHS(), {}});
        Value && (Chosen.Kind != Op::Variable ||
                  (Chosen.Value == 0 && !ChangesInside(*Chosen.Variable))))
      bind(Chosen, Fact::of(*Value));
  }
}

Fact Facts::of(const Function &F, const Operand &Value) {
  const llvm::SaveAndRestore Outer(Caps);
  const llvm::SaveAndRestore Unbound(Bound);
  const Term &T = Known.term(F, Value);
  // What holds where a lambda is written holds of the values that stay.
  for (Use Place{&F, Value.E};
       Place.At && Mode == AsSize && !T.constant() && Steps < budget::FactSteps;
       Place = U.get<Nests>().placeOf(*Place.In)) {
    bindCases(Place);
    GuardSearch([&](const Function &In, const Guard &G) {
      // The search reads whole blocks, later exits included.
      if (In.position(G.Condition) < In.position(Place.At))
        addCaps(Known.term(In, {G.Condition, {}}), G.MustBe);
      return false;
    }).finds(*Place.In, *Place.At);
  }
  return of(T);
}

} // namespace cuda_tidy
