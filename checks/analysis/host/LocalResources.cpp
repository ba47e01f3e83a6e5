#include "analysis/host/LocalResources.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/KernelArguments.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Interpreter.h"
#include "analysis/host/LastError.h"
#include "analysis/value/Launches.h"
#include "models/Handles.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

/// The local array or vector that \p Element is in, or null.
static const Expr *tableOf(const Expr &Element) {
  const Expr *Table = nullptr;
  if (const auto *Plain = dyn_cast<ArraySubscriptExpr>(&Element))
    Table = Plain->getBase()->IgnoreParenImpCasts();
  else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Element);
           Call && Call->getOperator() == OO_Subscript)
    Table = Call->getArg(0)->IgnoreParenImpCasts();
  const CXXRecordDecl *Class =
      Table ? Table->getType()->getAsCXXRecordDecl() : nullptr;
  return isa_and_nonnull<DeclRefExpr>(Table) &&
                 (Class ? Class->isInStdNamespace() &&
                              llvm::is_contained({"vector", "array"},
                                                 nameOf(Class))
                        : Table->getType()->isArrayType())
             ? Table
             : nullptr;
}

static void readUse(Unit &U, const Function &F, const Expr &Name,
                    LocalResource &R, unsigned Depth = 0);

/// Notes what the user's \p Helper does with the resource in its parameter.
static void readHelper(Unit &U, const Function &Helper,
                       const ParmVarDecl &Parameter, LocalResource &R,
                       unsigned Depth) {
  R.Escapes |= Depth == budget::CallerDepth || Helper.hasErrors() ||
               isNamedInOtherBuilds(U, Helper, Helper.decl().getBeginLoc(),
                                    Parameter.getName());
  for (const Stmt *S : Helper.statementsOf<DeclRefExpr>())
    if (!R.Escapes && cast<DeclRefExpr>(S)->getDecl() == &Parameter)
      readUse(U, Helper, *cast<Expr>(S), R, Depth + 1);
}

/// Notes what the code around \p Name does with the resource.
static void readUse(Unit &U, const Function &F, const Expr &Name,
                    LocalResource &R, unsigned Depth) {
  if (const auto Launches = launchesCopying(F, Name); !Launches.empty())
    return R.Uses.append(Launches);
  const Stmt *Value = &Name, *User = F.parent(Value);
  const auto KeepsPointer = [](const Stmt *S) {
    const auto *Sum = dyn_cast_or_null<BinaryOperator>(S);
    const auto *Cast = dyn_cast_or_null<CastExpr>(S);
    return isa_and_nonnull<ParenExpr>(S) || (Sum && Sum->isAdditiveOp()) ||
           (Cast && Cast->getCastKind() != CK_PointerToBoolean &&
            Cast->getCastKind() != CK_ToVoid);
  };
  for (; KeepsPointer(User); User = F.parent(User))
    Value = User;
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  if (!Call) {
    const auto *Test = dyn_cast_or_null<BinaryOperator>(User);
    // The address of an element may be handed on, but its value is no pointer.
    const bool IsElement =
        isa_and_nonnull<ArraySubscriptExpr>(User) &&
        cast<Expr>(User)->getType()->isArithmeticType() &&
        isa_and_nonnull<ImplicitCastExpr, BinaryOperator>(F.parent(User));
    R.Escapes |= !IsElement && !isa_and_nonnull<CastExpr>(User) &&
                 !(Test && Test->isComparisonOp()) &&
                 !(Test && Test->getOpcode() == BO_Assign &&
                   isNullPointer(*Test->getRHS(), U.context()));
    return;
  }
  const ApiFunction *Api = apiOf(*Call, U.toolkit());
  const StringRef Callee = apiName(*Call, U.toolkit());
  if ((Api && Api->Does == Action::Frees && !isStream(Name.getType())) ||
      destroysHandle(Callee)) {
    R.Releases.push_back(Call);
    R.ReleasedIn = R.ReleasedIn ? R.ReleasedIn : &F;
    return;
  }
  R.Uses.push_back(Call);
  const Function *Helper = Api || isa<CUDAKernelCallExpr>(Call)
                               ? nullptr
                               : U.code().find(Call->getDirectCallee());
  if (const auto *Method =
          dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
      Helper && !(Method && Method->isVirtual()) &&
      cast<Expr>(Value)->isPRValue())
    for (const auto [Argument, Parameter] :
         llvm::zip(explicitArguments(*Call), Helper->decl().parameters()))
      if (Argument == Value) {
        LocalResource Inside{Parameter, Helper, R.Made, R.Releaser};
        Inside.IsMemory = R.IsMemory;
        readHelper(U, *Helper, *Parameter, Inside, Depth);
        R.Escapes |= Inside.Escapes || !Inside.Releases.empty();
        R.Uses.append(Inside.Uses);
        R.Parameters.push_back(Parameter);
        R.Parameters.append(Inside.Parameters);
        return;
      }
  // A library's handle keeps a stream, and a texture or a graph keeps memory.
  const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(F.parent(Call));
  const bool IsLaunch =
      isa<CUDAKernelCallExpr>(Call) || (Launch && Launch->getConfig() == Call);
  const bool IsOfHandle =
      !R.IsMemory && !R.Releaser.ends_with("StreamDestroy") && !Callee.empty();
  const FunctionDecl *Named = Call->getDirectCallee();
  const auto IsUsersObject = [&](const Expr *Argument) {
    const RecordDecl *Class = Argument->getType()->getAsRecordDecl();
    return Class && U.toolkit().isUserCode(Class->getLocation());
  };
  const bool OnlyWorksOnIt =
      Named &&
      (Named->getMemoryFunctionKind() == Builtin::BImemcpy ||
       Named->getMemoryFunctionKind() == Builtin::BImemset ||
       (outermostNamespace(*Named) == "cub" && !isa<CXXMemberCallExpr>(Call)) ||
       // One of Thrust's may return a place in it, and a functor may keep one.
       (frameworkOf(Named) == Framework::PolicyAlgorithm &&
        llvm::none_of(Call->arguments(), IsUsersObject) &&
        (Call->getType()->isVoidType() || Call->getType()->isArithmeticType() ||
         isDropped(F, *Call))));
  R.Escapes |= cast<Expr>(Value)->isGLValue() ||
               !(Api || IsLaunch || IsOfHandle || OnlyWorksOnIt);
}

/// The memory that \p Helper allocates and only returns, on each of its paths.
static std::optional<LocalResource> madeBy(Unit &U, const Function *Helper) {
  if (!Helper || Helper->hasErrors() ||
      Helper->statementsOf<ReturnStmt>().size() != 1 ||
      isa<CXXMethodDecl>(Helper->decl()))
    return std::nullopt;
  for (const LocalResource &R : localResourcesOf(U, *Helper))
    if (R.IsOnlyReturned)
      return R;
  return std::nullopt;
}

/// What the toolkit's \p Call makes; with no Releaser if it makes nothing.
static LocalResource madeByToolkit(Unit &U, const CallExpr &Call) {
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  LocalResource R;
  R.IsMemory =
      Api && Api->Does == Action::Allocates && Api->find(Role::Result) == 0;
  R.Releaser = R.IsMemory
                   ? releaseOf(Api->Memory)
                   : handleMakerNamed(apiName(Call, U.toolkit())).Destroyer;
  return R;
}

/// Where \p Call would put what it makes, or null.
static const Expr *resultArgumentOf(Unit &U, const CallExpr &Call) {
  const unsigned Index = handleMakerNamed(apiName(Call, U.toolkit())).Result;
  return Index < Call.getNumArgs() ? Call.getArg(Index) : nullptr;
}

/// Holds for \p Name in `name = 0` and `*name = 0`.
static bool isOverwritten(const Function &F, const Stmt &Name) {
  const Stmt *Outer = F.parent(&Name);
  while (isa_and_nonnull<ImplicitCastExpr, UnaryOperator>(Outer))
    Outer = F.parent(Outer);
  const auto *Set = dyn_cast_or_null<BinaryOperator>(Outer);
  return Set && Set->getOpcode() == BO_Assign &&
         F.encloses(Set->getLHS(), &Name);
}

/// What \p Helper makes in the pointer or reference \p Out, if it does nothing
/// else with it that could keep or release it.
static LocalResource madeThrough(Unit &U, const Function &Helper,
                                 const ParmVarDecl &Out) {
  LocalResource Made;
  SmallVector<const Expr *> Others;
  for (const Stmt *S : Helper.statementsOf<DeclRefExpr>()) {
    if (cast<DeclRefExpr>(S)->getDecl() != &Out)
      continue;
    const Stmt *Value = S, *User = Helper.parent(S);
    const auto IsAddress = [](const Stmt *E) {
      const auto *Unary = dyn_cast_or_null<UnaryOperator>(E);
      return Unary && Unary->getOpcode() == UO_AddrOf;
    };
    for (; isa_and_nonnull<ParenExpr, CastExpr>(User) || IsAddress(User);
         User = Helper.parent(User))
      Value = User;
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    const auto *Pointee = dyn_cast_or_null<UnaryOperator>(User);
    if (Call && resultArgumentOf(U, *Call) == Value && Made.Releaser.empty() &&
        !madeByToolkit(U, *Call).Releaser.empty())
      Made = madeByToolkit(U, *Call);
    // `if (!p) cudaMalloc(&p, n);` may keep what it is given.
    else if (Made.Releaser.empty() && !isOverwritten(Helper, *S))
      return {};
    else if (Out.getType()->isReferenceType())
      Others.push_back(cast<Expr>(S));
    else if (Pointee && Pointee->getOpcode() == UO_Deref)
      Others.push_back(Pointee);
    else
      return {};
  }
  if (Made.Releaser.empty() || Helper.hasErrors())
    return {};
  LocalResource Rest = Made;
  for (const Expr *Name : Others)
    readUse(U, Helper, *Name, Rest, budget::CallerDepth);
  return Rest.Escapes || !Rest.Releases.empty() ? LocalResource() : Made;
}

/// Each place that \p Call puts a new resource in.
static SmallVector<std::pair<const Expr *, LocalResource>, 1>
placesSetBy(Unit &U, const CallExpr &Call) {
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper) {
    const Expr *Result = resultArgumentOf(U, Call);
    const Expr *Name = Result ? addressedBy(*Result) : nullptr;
    if (!Name)
      return {};
    return {{Name, madeByToolkit(U, Call)}};
  }
  SmallVector<std::pair<const Expr *, LocalResource>, 1> Found;
  if (!isa<CUDAKernelCallExpr, CXXMemberCallExpr>(Call) &&
      !Helper->runsOnDevice())
    for (const auto [Argument, Out] :
         llvm::zip(explicitArguments(Call), Helper->decl().parameters()))
      if (const Expr *Name = Out->getType()->isLValueReferenceType()
                                 ? Argument->IgnoreParens()
                                 : addressedBy(*Argument);
          Name && Name->getType()->isScalarType())
        Found.emplace_back(Name, madeThrough(U, *Helper, *Out));
  return Found;
}

/// Whether both are one argument, which a checking macro spells twice.
static bool isRepeatedByMacro(const SourceManager &SM, const Stmt &A,
                              const Stmt &B) {
  const SourceLocation First = A.getEndLoc(), Second = B.getEndLoc();
  return First != Second &&
         SM.getSpellingLoc(First) == SM.getSpellingLoc(Second) &&
         SM.getExpansionLoc(First) == SM.getExpansionLoc(Second);
}

/// The resources that \p Functions put in the holders that \p IsWanted accepts.
static std::vector<LocalResource>
resourcesOf(Unit &U, ArrayRef<const Function *> Functions,
            llvm::function_ref<bool(const Expr &, const ValueDecl &)> IsWanted,
            llvm::MapVector<const ValueDecl *, LocalResource> All = {}) {
  llvm::SmallPtrSet<const Stmt *, 8> Setting;
  for (const Function *F : Functions)
    for (const Stmt *S : F->statementsOf<CallExpr>())
      for (auto [Place, R] : placesSetBy(U, *cast<CallExpr>(S))) {
        const Expr *Table = tableOf(*Place), *Name = Table ? Table : Place;
        R.Variable = placeNamedBy(Name);
        if (R.Releaser.empty() || !R.Variable || !IsWanted(*Name, *R.Variable))
          continue;
        if (const auto *Earlier = All.find(R.Variable); Earlier != All.end()) {
          if (isRepeatedByMacro(U.sources(), *Earlier->second.Made, *S))
            Setting.insert(Name);
          continue;
        }
        R.In = F;
        R.Made = cast<CallExpr>(S);
        R.IsTable = Table;
        All[R.Variable] = R;
        Setting.insert(Name);
      }
  for (const Function *F :
       All.empty() ? ArrayRef<const Function *>() : Functions)
    for (const Stmt *S : F->statementsOf<DeclRefExpr, MemberExpr>())
      if (auto *Found = All.find(placeNamedBy(cast<Expr>(S)));
          Found != All.end() && !Setting.contains(S)) {
        const Stmt *User = F->parent(S);
        while (isa_and_nonnull<CastExpr, ParenExpr>(User) &&
               cast<Expr>(User)->getType()->isPointerType())
          User = F->parent(User);
        const auto *Element =
            dyn_cast_or_null<Expr>(userOf(*F, *cast<Expr>(S)));
        if (Found->second.IsTable && Element && tableOf(*Element) == S)
          readUse(U, *F, *Element, Found->second);
        else if (Found->second.IsTable)
          Found->second.Escapes |=
              !isa_and_nonnull<MemberExpr>(Element) ||
              nameOf(cast<MemberExpr>(Element)->getMemberDecl()) != "size";
        else if (isa_and_nonnull<ReturnStmt>(User))
          Found->second.IsOnlyReturned = true;
        else
          readUse(U, *F, *cast<Expr>(S), Found->second);
      }
  for (LocalResource &R : llvm::make_second_range(All)) {
    const bool IsReturned = R.IsOnlyReturned;
    R.IsOnlyReturned &= !R.Escapes && R.Releases.empty();
    R.Escapes |= IsReturned;
  }
  const auto Found = llvm::make_second_range(All);
  return {Found.begin(), Found.end()};
}

static bool isLocal(const ValueDecl &Holder) {
  return isa<VarDecl>(Holder) && cast<VarDecl>(Holder).hasLocalStorage();
}

std::vector<LocalResource> localResourcesOf(Unit &U, const Function &F) {
  return resourcesOf(U, &F, [](const Expr &Name, const ValueDecl &Holder) {
    return isLocal(Holder) &&
           !cast<DeclRefExpr>(Name).refersToEnclosingVariableOrCapture();
  });
}

std::vector<LocalResource> returnedResourcesOf(Unit &U, const Function &F) {
  llvm::MapVector<const ValueDecl *, LocalResource> All;
  for (const Stmt *S : F.statementsOf<DeclStmt>())
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Local = dyn_cast<VarDecl>(D);
          Local && Local->hasLocalStorage() && Local->hasInit() &&
          Local->getType()->isPointerType())
        if (const auto *Call =
                dyn_cast<CallExpr>(Local->getInit()->IgnoreParenCasts()))
          if (const auto Fresh =
                  madeBy(U, U.code().find(Call->getDirectCallee()))) {
            All[Local] = {Local, &F, Call, Fresh->Releaser};
            All[Local].IsMemory = Fresh->IsMemory;
            All[Local].Allocation = Fresh->Uses.empty() ? Fresh->Made : nullptr;
          }
  return resourcesOf(
      U, &F, [](const Expr &, const ValueDecl &) { return false; },
      std::move(All));
}

std::vector<LocalResource> lastingResourcesOf(Unit &U) {
  std::vector<const Function *> OnHost;
  for (const Function &F : U.code().functions())
    if (F.runsOnHost())
      OnHost.push_back(&F);
  // A static local is made once, and is meant to stay.
  return resourcesOf(U, OnHost, [](const Expr &, const ValueDecl &Holder) {
    return isa<FieldDecl>(Holder) || cast<VarDecl>(Holder).isFileVarDecl();
  });
}

/// Whether a `break` or a `continue` in \p Block may jump over \p S.
static bool isLeftBefore(const Function &F, const Stmt &Block, const Stmt &S) {
  return llvm::any_of(
      F.statementsOf<BreakStmt, ContinueStmt>(), [&](const Stmt *Jump) {
        return F.encloses(&Block, Jump) && F.position(Jump) < F.position(&S);
      });
}

const Stmt *loopThatRepeats(const Function &F, const Stmt &S) {
  for (const Stmt *Outer = F.parent(&S); Outer; Outer = F.parent(Outer)) {
    if (isa<IfStmt, SwitchStmt, AbstractConditionalOperator>(Outer))
      return nullptr;
    // Checking macros are wrapped in `do { } while (0)`.
    if (!isLoop(Outer) ||
        (isa<DoStmt>(Outer) && Outer->getBeginLoc().isMacroID()))
      continue;
    return isa<DoStmt>(Outer) ||
                   llvm::any_of(F.statementsOf<BreakStmt, ContinueStmt,
                                               ReturnStmt, GotoStmt>(),
                                [&](const Stmt *Jump) {
                                  return F.encloses(Outer, Jump) &&
                                         !Jump->getBeginLoc().isMacroID();
                                })
               ? nullptr
               : Outer;
  }
  return nullptr;
}

bool alwaysPrecedes(const Function &F, const Stmt &Earlier, const Stmt &Later) {
  if (F.position(&Earlier) >= F.position(&Later) ||
      !F.statementsOf<LabelStmt>().empty())
    return false;
  const Stmt *Inner = &Earlier;
  for (const Stmt *Outer = F.parent(Inner); Outer && !F.encloses(Outer, &Later);
       Outer = F.parent(Inner = Outer)) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    // `do { if (ok) break; release(); return; } while (0);`
    if ((isa<CompoundStmt>(Outer) &&
         (alwaysLeaves(Outer) || isLeftBefore(F, *Outer, Earlier))) ||
        (If && Inner != If->getCond() && Inner != If->getInit()) ||
        (Binary && Binary->isLogicalOp()) ||
        isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, CXXTryStmt,
            AbstractConditionalOperator>(Outer))
      return false;
  }
  // Not two arms of a branch, nor two cases.
  const Stmt *Block = F.parent(Inner);
  return isa_and_nonnull<CompoundStmt>(Block) &&
         !isa_and_nonnull<SwitchStmt>(F.parent(Block));
}

} // namespace cuda_tidy
