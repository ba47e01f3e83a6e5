#include "analysis/tensors/DeviceGuards.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

DeviceGuards::DeviceGuards(Unit &U)
    : CallerQuestion(U, "guard"),
      Setters(functionsReaching(U, [](const Function &F) {
        return llvm::any_of(F.statementsOf<CallExpr>(), [](const Stmt *S) {
          return frameworkCalledBy(S) == Framework::SetsDevice;
        });
      })) {}

/// Whether \p Type is a guard, or holds one as `std::optional` or a field does.
static bool holdsGuard(QualType Type, unsigned Levels = 2) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Levels == 0 || isTensor(Type))
    return isGuardClass(frameworkOf(Class));
  const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (Made && Made->isInStdNamespace())
    return llvm::any_of(Made->getTemplateArgs().asArray(), [&](auto &Argument) {
      return Argument.getKind() == TemplateArgument::Type &&
             holdsGuard(Argument.getAsType(), Levels - 1);
    });
  return isGuardClass(frameworkOf(Class)) ||
         llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
           return holdsGuard(Field->getType(), Levels - 1);
         });
}

/// Whether \p E is computed from a call that the table has as \p Wanted.
static bool comesFrom(Tensors &All, const Use &E, Framework Wanted) {
  const std::optional<Use> Source = All.sourceOf(E);
  bool IsFound = false;
  walk(Source ? Source->At : E.At, [&](const Stmt &S) {
    IsFound |= frameworkCalledBy(&S) == Wanted;
    return !IsFound;
  });
  return IsFound;
}

ArrayRef<DeviceGuards::Choice>
DeviceGuards::choicesIn(const Function &Outermost) {
  const auto [Entry, IsNew] = Choices.try_emplace(&Outermost);
  std::vector<Choice> &Found = Entry->second;
  if (!IsNew)
    return Found;
  Nests &Text = U.get<Nests>();
  Tensors &All = U.get<Tensors>();
  for (const Function *F : Text.membersOf(Outermost))
    for (const Stmt *S : F->statementsOf<DeclStmt>())
      for (const Decl *D : cast<DeclStmt>(S)->decls()) {
        const auto *Guard = dyn_cast<VarDecl>(D);
        if (!Guard || !Guard->getInit() || !holdsGuard(Guard->getType()))
          continue;
        const auto *Made = dyn_cast<CXXConstructExpr>(Guard->getInit());
        // An optional guard may start empty.
        if (!Made || Made->getNumArgs() > 0 || Guard->isReferenced() ||
            !isGuardClass(frameworkOf(Guard->getType())))
          Found.push_back({{F, S}, F->parent(S)});
      }

  const auto NamesDevice = [&](const Function *In, const Expr *E) {
    const QualType Type = E->getType();
    return (Type->isIntegerType() ||
            frameworkOf(Type) == Framework::Placement) &&
           comesFrom(All, {In, E}, Framework::DeviceOf);
  };
  bool AsksForDevice = false;
  for (const Use &Place : Text.all<CallExpr, CXXConstructExpr>(Outermost)) {
    const auto *Call = dyn_cast<CallExpr>(Place.At);
    const auto *Made = dyn_cast<CXXConstructExpr>(Place.At);
    const FunctionDecl *Callee =
        Call ? Call->getDirectCallee() : Made->getConstructor();
    const Function *Body = U.code().find(Callee);
    AsksForDevice |= frameworkOf(Callee) == Framework::CurrentDevice;
    // A guard of the project's own ends at once if it has no name.
    if (Made &&
        Setters.contains(U.code().find(
            Made->getConstructor()->getParent()->getDestructor())) &&
        isDropped(*Place.In, *Made))
      continue;
    // One that is given the data does the work, and the link step judges it.
    const bool IsWorker = Call && Others.exists() &&
                          llvm::any_of(Call->arguments(), [&](const Expr *E) {
                            return All.dataBehind({Place.In, E}).has_value();
                          });
    // A function in another file that is told the device may well set it.
    const bool MaySet =
        Callee && !Body && !IsWorker &&
        U.toolkit().isUserCode(Callee->getLocation()) && !isOfTorch(*Callee) &&
        llvm::any_of(Call ? explicitArguments(*Call)
                          : ArrayRef(Made->getArgs(), Made->getNumArgs()),
                     [&](const Expr *E) { return NamesDevice(Place.In, E); });
    if (MaySet || frameworkOf(Callee) == Framework::SetsDevice ||
        (Setters.contains(Body) && !Body->enclosing()))
      Found.push_back({Place});
  }
  // Such a guard ends with its branch.
  const auto OnlyLeadsToGuard = [&](const Function *In, const Expr *Test) {
    const auto *If = dyn_cast_or_null<IfStmt>(In->statementAround(Test));
    return If && !If->getElse() && llvm::any_of(Found, [&](const Choice &C) {
             const auto *Block = dyn_cast_or_null<CompoundStmt>(C.Scope);
             return C.Scope == If ||
                    (Block == If->getThen() && Block->size() == 1);
           });
  };
  // `TORCH_CHECK(t.get_device() == current_device())`
  if (AsksForDevice)
    for (const auto [In, At] : Text.all<BinaryOperator>(Outermost))
      if (const auto &Test = *cast<BinaryOperator>(At);
          Test.isEqualityOp() &&
          NamesDevice(In, Test.getLHS()) != NamesDevice(In, Test.getRHS()) &&
          !OnlyLeadsToGuard(In, At))
        Found.push_back({{In, At}});
  return Found;
}

/// Holds for `t.get_device() == 0`, for a count of the devices, and for
/// `t.is_pinned()`, which suits any device.
static bool testsDevice(Unit &U, const Use &Place) {
  const auto *Plain = dyn_cast<BinaryOperator>(Place.At);
  const auto *Own = dyn_cast<CXXOperatorCallExpr>(Place.At);
  if (!(Plain && Plain->isComparisonOp()) && !(Own && Own->isComparisonOp()))
    return llvm::is_contained(
        {Framework::TestsForHost, Framework::CountsDevices},
        frameworkCalledBy(Place.At));
  return llvm::any_of(Place.At->children(), [&](const Stmt *Side) {
    const Expr *E = cast<Expr>(Side)->IgnoreParenImpCasts();
    return !E->getType()->isEnumeralType() &&
           comesFrom(U.get<Tensors>(), {Place.In, E}, Framework::DeviceOf);
  });
}

/// Whether \p F, a helper or a caller has such a test.
static bool mayTieTensorToDevice(Unit &U, const Function &F) {
  Nests &Text = U.get<Nests>();
  SmallVector<const Function *> Near{&F};
  for (const Use &Place : F.uses())
    Near.push_back(&outermostOf(*Place.In));
  for (const Use &Call : Text.all<CallExpr>(F))
    Near.push_back(U.code().find(cast<CallExpr>(Call.At)->getDirectCallee()));
  return llvm::any_of(Near, [&](const Function *Each) {
    return Each &&
           llvm::any_of(Text.all<BinaryOperator, CallExpr>(*Each),
                        [&](const Use &Part) { return testsDevice(U, Part); });
  });
}

const Expr *DeviceGuards::blindChoiceIn(const Function &Outermost) {
  const ArrayRef<Choice> All = choicesIn(Outermost);
  if (All.size() != 1 || All[0].At.In != &Outermost)
    return nullptr;
  const auto [In, At] = All[0].At;
  const auto *Locals = dyn_cast<DeclStmt>(At);
  const auto *Guard =
      Locals ? dyn_cast<VarDecl>(*Locals->decl_begin()) : nullptr;
  const auto *Made =
      Guard && Guard->getInit() && !Guard->isReferenced() &&
              isGuardClass(frameworkOf(Guard->getType()))
          ? dyn_cast<CXXConstructExpr>(Guard->getInit()->IgnoreImplicit())
          : nullptr;
  const Expr *Device = Made && Made->getNumArgs() == 1 ? Made->getArg(0)
                       : frameworkCalledBy(At) == Framework::SetsDevice
                           ? cast<CallExpr>(At)->getArg(0)
                           : nullptr;
  if (!Device || !Device->getType()->isIntegerType() ||
      mayTieTensorToDevice(U, Outermost))
    return nullptr;
  Values &Known = U.get<Values>();
  return Known.integer(*In, {Device, {}}) >= 0 ||
                 frameworkCalledBy(Known.source(*In, {Device, {}})) ==
                     Framework::CurrentDevice
             ? Device
             : nullptr;
}

const Expr *DeviceGuards::unnamedIn(const Function &Outermost) {
  for (const Stmt *S : Outermost.statementsOf<ExprWithCleanups>())
    if (const auto &Whole = *cast<Expr>(S);
        isGuardClass(frameworkOf(Whole.getType())) &&
        frameworkOf(Whole.getType()) != Framework::StreamGuardClass &&
        isa<CXXConstructExpr>(
            Whole.IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit()) &&
        isa_and_nonnull<CompoundStmt>(Outermost.parent(S)))
      return &Whole;
  return nullptr;
}

Clause DeviceGuards::atBinding(std::optional<PythonClaim> Calls, unsigned) {
  return Calls && AsksPython ? Clause{"", false, {Calls->asPremise()}}
                             : Clause();
}

bool DeviceGuards::isGuarded(const Use &At) {
  Nests &Text = U.get<Nests>();
  const Function &Outermost = outermostOf(*At.In);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Outermost.decl());
      Method && nameOf(Method) == "backward" &&
      llvm::any_of(Method->getParent()->bases(), [](const CXXBaseSpecifier &B) {
        return frameworkOf(B.getType()) == Framework::AutogradFunction;
      }))
    return true;
  // A lambda may run later than it is written, or in a helper with a guard.
  for (const Function *F = At.In; F->enclosing(); F = F->enclosing()) {
    const auto Calls = llvm::make_filter_range(F->uses(), [&](const Use &By) {
      return !isa<LambdaExpr>(By.At) && !Text.lift(By, *F);
    });
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth <= budget::CallerDepth && !Calls.empty() &&
        llvm::all_of(Calls, [&](const Use &By) { return isGuarded(By); }))
      return true;
  }
  return llvm::any_of(choicesIn(Outermost), [&](const Choice &C) {
    return Text.precedes(C.At, At) &&
           (!C.Scope || C.At.In->encloses(C.Scope, Text.lift(At, *C.At.In)));
  });
}

bool DeviceGuards::isAssumed(const FunctionDecl &Decl, unsigned) {
  return mayServeOtherFiles(U, Decl);
}

Clause DeviceGuards::atCall(const Function &Caller, const CallExpr &Call,
                            unsigned) {
  if (isGuarded({&Caller, &Call}))
    return {"", true};
  // A lambda that takes tensors is what Python calls.
  for (const Function *F = &Caller; F->enclosing(); F = F->enclosing())
    if (F->uses().size() == 1 && F->decl().getNumParams() > 0 &&
        handlesTensors(F->decl()))
      return callTaking(F->uses().front()) ? atUse(F->uses().front(), 0)
                                           : Clause();
  return {"", false, {about(outermostOf(Caller).decl())}};
}

SmallVector<unsigned> DeviceGuards::variantsOf(const FunctionDecl &) {
  return {0};
}

std::vector<Premise> DeviceSetters::calledBy(const Function &Outermost,
                                             const Use *Limit) {
  Nests &Text = U.get<Nests>();
  llvm::SmallPtrSet<const FunctionDecl *, 8> Seen{&Outermost.decl()};
  std::vector<Premise> All;
  for (const Use &Place : Text.all<CallExpr>(Outermost))
    if (const FunctionDecl *Callee =
            cast<CallExpr>(Place.At)->getDirectCallee();
        Callee && U.toolkit().isUserCode(Callee->getLocation()) &&
        !Callee->isImplicit() && !Callee->hasAttr<CUDAGlobalAttr>() &&
        !isLambdaCallOperator(Callee) && !isOfTorch(*Callee) &&
        (!Limit || (Place.At != Limit->At && Text.precedes(Place, *Limit))) &&
        Seen.insert(Callee).second)
      All.push_back(about(*Callee));
  definePending();
  return All;
}

std::vector<Clause> DeviceSetters::clausesOf(const Function &F, unsigned) {
  if (llvm::any_of(F.statementsOf<CallExpr>(), [](const Stmt *S) {
        return frameworkCalledBy(S) == Framework::SetsDevice;
      }))
    return {{"", true}};
  return {{"", false, calledBy(F)}};
}

void DeviceSetters::tellOtherFiles() {
  for (const Function &F : U.code().functions())
    if (Others.exists() && F.runsOnHost() && isCalledByDeclaration(F))
      about(F.decl());
  definePending();
}

/// Whether \p Call, which is no launch, starts work on the current device.
static bool startsWork(Unit &U, const CallExpr &Call) {
  const Framework Does = frameworkCalledBy(&Call);
  if (Does == Framework::DeviceAlgorithm)
    return true;
  if (Does == Framework::PolicyAlgorithm)
    return llvm::any_of(Call.arguments(), [](const Expr *Argument) {
      const RecordDecl *Class =
          plainTensor(*Argument)->getType()->getAsRecordDecl();
      return frameworkOf(Class) == Framework::DevicePointerClass ||
             frameworkOf(Class) == Framework::DevicePolicyClass;
    });
  if (const ApiFunction *Api = apiOf(Call, U.toolkit()))
    return Api->Does == Action::Fills;
  // cuBLAS and its like, where they are given numbers to work on.
  const Library *Of = statusReturnedBy(Call.getDirectCallee());
  return Of && !Of->isRuntime() && !Of->isDriver() &&
         !apiName(Call, U.toolkit()).empty() &&
         llvm::any_of(Call.arguments(), [](const Expr *Argument) {
           const QualType Pointee = Argument->getType()->getPointeeType();
           return !Pointee.isNull() && Pointee->isRealFloatingType();
         });
}

UnguardedWork::UnguardedWork(Unit &U) : Question(U, "idle") {
  for (const Launch &L : U.get<Launches>().all())
    Launched.insert(L.Call);
}

std::vector<UnguardedWork::Work> UnguardedWork::in(const Function &Outermost) {
  Nests &Text = U.get<Nests>();
  std::vector<Work> Found;
  for (const Use &Place : Text.all<CallExpr>(Outermost)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    const FunctionDecl *Callee = Call.getDirectCallee();
    const Function *Body = U.code().find(Callee);
    const bool IsDirect = startsWork(U, Call) || Launched.contains(&Call);
    const bool MayLeadToWork =
        Callee && U.toolkit().isUserCode(Callee->getLocation()) &&
        !Callee->isImplicit() && !isOfTorch(*Callee) && !operandOf(Call) &&
        !(Body && Body->enclosing()) &&
        llvm::any_of(Call.arguments(), [](const Expr *Argument) {
          return !Argument->getType()->isArithmeticType();
        });
    if (!(IsDirect || MayLeadToWork) || !Place.In->runsOnHost() ||
        U.get<Values>().isDead(*Place.In, Call) ||
        U.get<DeviceGuards>().isGuarded(Place))
      continue;
    Found.push_back({Place, IsDirect, {}});
    // Those with a body in this unit have been seen by isGuarded.
    if (Others.exists())
      Found.back().IsNone.AnyOf =
          U.get<DeviceSetters>().calledBy(Outermost, &Place);
    if (!IsDirect)
      Found.back().IsNone.AnyOf.push_back(about(*Callee));
  }
  // Lambdas are listed after the function around them.
  const auto PlaceOf = [&](const Work &W) {
    return U.sources().getFileLoc(W.At.At->getBeginLoc());
  };
  llvm::sort(Found, [&](const Work &A, const Work &B) {
    return PlaceOf(A) < PlaceOf(B);
  });
  return Found;
}

std::vector<Clause> UnguardedWork::clausesOf(const Function &F, unsigned) {
  std::vector<Clause> All;
  for (Work &W : in(F)) {
    if (W.IsNone.AnyOf.empty())
      return {{}};
    All.push_back(std::move(W.IsNone));
  }
  if (All.empty())
    All.push_back({"", true});
  return All;
}

void UnguardedWork::tellOtherFiles() {
  for (const Function &F : U.code().functions())
    if (Others.exists() && F.runsOnHost() && isCalledByDeclaration(F) &&
        !handlesTensors(F.decl()))
      about(F.decl());
  definePending();
}

} // namespace cuda_tidy
