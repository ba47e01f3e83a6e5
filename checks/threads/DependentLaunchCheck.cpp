// cuda-dependent-launch: a kernel may start before the one in front of it has
// finished, and reads its input with no wait for that one.
//
//   attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
//   cudaLaunchKernelEx(&config, square, in, out); // square reads `in` at once

#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/LibraryBodies.h"
#include "analysis/device/Simulator.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Facts.h"
#include "analysis/value/Launches.h"
#include "models/Builtins.h"
#include "threads/KernelInFront.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class DependentLaunchCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkKernels(Unit &U, const Pass &P, const Function &F,
                    const Expr &Pointer, const BinaryOperator &Setting,
                    unsigned Depth);
};

} // namespace

/// Whether \p F takes the address of the attribute that \p Field is a part of.
static bool isAttached(const Function &F, const MemberExpr &Field) {
  const Expr *Attribute = Field.getBase()->IgnoreParenImpCasts();
  if (const auto *Value = dyn_cast<MemberExpr>(Attribute))
    Attribute = Value->getBase()->IgnoreParenImpCasts();
  return !isa<DeclRefExpr>(Attribute) ||
         llvm::any_of(F.statementsOf<DeclRefExpr>(), [&](const Stmt *S) {
           return cast<DeclRefExpr>(S)->getDecl() ==
                      cast<DeclRefExpr>(Attribute)->getDecl() &&
                  !isa_and_nonnull<MemberExpr>(F.parent(S));
         });
}

static StringRef fieldSetBy(const BinaryOperator &Set) {
  const auto *Field = dyn_cast<MemberExpr>(Set.getLHS());
  return Field && Set.getOpcode() == BO_Assign ? nameOf(Field->getMemberDecl())
                                               : "";
}

/// Where \p F lets its launch start early; null if it does not, or not here.
static const BinaryOperator *overlapSetIn(Unit &U, const Function &F) {
  const BinaryOperator *Found = nullptr;
  for (const Stmt *S : F.statementsOf<BinaryOperator>()) {
    const auto &Set = *cast<BinaryOperator>(S);
    const StringRef Name = fieldSetBy(Set);
    if (Name != "programmaticStreamSerializationAllowed" && Name != "numAttrs")
      continue;
    if (Facts(U, Facts::AsSize).of(F, {Set.getRHS(), {}}).exact() == 0 ||
        U.get<Values>().isDead(F, Set))
      return nullptr;
    if (Name != "numAttrs" && isAttached(F, *cast<MemberExpr>(Set.getLHS())))
      Found = &Set;
  }
  return Found;
}

/// \p G as a demand on the flag in `!flag`, `int(flag)` or `flag ? 1 : 0`.
static Guard demandOf(Unit &U, const Function &F, Guard G) {
  const Expr *Flag = G.Condition->IgnoreParenCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Flag);
      Not && Not->getOpcode() == UO_LNot)
    return demandOf(U, F, {Not->getSubExpr(), !G.MustBe});
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Flag);
      Choice && G.MustBe &&
      U.get<Values>().integer(F, {Choice->getFalseExpr(), {}}) == 0)
    return demandOf(U, F, {Choice->getCond(), true});
  return {Flag, G.MustBe};
}

/// Whether \p L runs only when a flag keeps \p Setting from taking effect. Such
/// a flag often chooses between a kernel that waits and one that does not.
static bool excludesOverlap(Unit &U, const Launch &L,
                            const BinaryOperator &Setting) {
  const Function &F = *L.In;
  SmallVector<Guard> Needed{demandOf(U, F, {Setting.getRHS(), true})};
  GuardSearch([&](const Function &, const Guard &G) {
    Needed.push_back(demandOf(U, F, G));
    return false;
  }).finds(F, Setting);
  for (const Stmt *S : F.statementsOf<BinaryOperator>())
    if (const auto &Set = *cast<BinaryOperator>(S);
        fieldSetBy(Set) == "numAttrs")
      Needed.push_back(demandOf(U, F, {Set.getRHS(), true}));
  const auto TermOf = [&](const Guard &G) {
    return &U.get<Values>().term(F, {G.Condition, {}}).uncast();
  };
  return GuardSearch([&](const Function &, const Guard &G) {
           const Guard Met = demandOf(U, F, G);
           return llvm::any_of(Needed, [&](const Guard &Need) {
             return Need.MustBe != Met.MustBe &&
                    (TermOf(Need) == TermOf(Met) ||
                     nameOnePlace(*Need.Condition, *Met.Condition));
           });
         })
      .finds(F, *L.Call);
}

/// Whether \p L is given a local configuration that never has attributes.
/// A function may keep a second one for its ordinary launches.
static bool hasNoAttributes(const Launch &L) {
  const Function &F = *L.In;
  const auto *Address =
      dyn_cast<UnaryOperator>(L.Call->getArg(0)->IgnoreParenCasts());
  const VarDecl *Config =
      Address ? variableIn(*Address->getSubExpr()) : nullptr;
  if (!Config || !Config->isLocalVarDecl() ||
      Config->getType()->isReferenceType() ||
      Config->getParentFunctionOrMethod() != &F.decl())
    return false;
  bool MayStartWithSome = false;
  walk(Config->getInit(), [&](const Stmt &S) {
    MayStartWithSome |= isa<DeclRefExpr, MemberExpr>(S);
    return true;
  });
  const auto MayAttach = [&](const Stmt *Name) {
    if (cast<DeclRefExpr>(Name)->getDecl() != Config ||
        F.encloses(L.Call, Name))
      return false;
    const auto *Field = dyn_cast_or_null<MemberExpr>(F.parent(Name));
    const auto *Taken = dyn_cast_or_null<UnaryOperator>(F.parent(Name));
    const CallExpr *Given =
        Taken ? dyn_cast_or_null<CallExpr>(userOf(F, *Taken)) : nullptr;
    if (Given && Given->getDirectCallee())
      return frameworkCalledBy(Given) != Framework::LaunchesByConfig;
    return Field ? nameOf(Field->getMemberDecl()) == "attrs"
                 : !isOnlyRead(F, *cast<Expr>(Name));
  };
  return !MayStartWithSome &&
         llvm::none_of(F.statementsOf<DeclRefExpr>(), MayAttach);
}

/// Where a constructor sets the overlap of the field \p Config, if nothing else
/// sets its number of attributes; or null.
static const BinaryOperator *overlapOfField(Unit &U, const FieldDecl &Config) {
  const BinaryOperator *Found = nullptr;
  bool IsAttached = false;
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<BinaryOperator>()) {
      const auto &Set = *cast<BinaryOperator>(S);
      const auto *Part = dyn_cast<MemberExpr>(Set.getLHS());
      if (fieldSetBy(Set) != "numAttrs" ||
          Part->getBase()->getReferencedDeclOfCallee() != &Config)
        continue;
      if (std::exchange(IsAttached, true) || !isa<CXXConstructorDecl>(F.decl()))
        return nullptr;
      Found = overlapSetIn(U, F);
    }
  return Found && Found->getRHS()->isEvaluatable(U.context()) ? Found : nullptr;
}

/// Where \p L is let start early. A helper or a constructor may build its
/// configuration.
static const BinaryOperator *overlapOf(Unit &U, const Launch &L) {
  const Function &F = *L.In;
  if (const BinaryOperator *Own = overlapSetIn(U, F))
    return F.position(Own) < F.position(L.Call) &&
                   !excludesOverlap(U, L, *Own) && !hasNoAttributes(L)
               ? Own
               : nullptr;
  if (const auto *Kept =
          dyn_cast_or_null<MemberExpr>(addressedBy(*L.Call->getArg(0)));
      Kept && isOfThis(*Kept) && isa<FieldDecl>(Kept->getMemberDecl()))
    return overlapOfField(U, *cast<FieldDecl>(Kept->getMemberDecl()));
  const BinaryOperator *Found = nullptr;
  walk(L.Call->getArg(0), [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Config = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    walk(Config ? Config->getInit() : nullptr, [&](const Stmt &Part) {
      const auto *Call = dyn_cast<CallExpr>(&Part);
      const auto *Built = dyn_cast<CXXConstructExpr>(&Part);
      if (const Function *Maker =
              U.code().find(Call    ? Call->getDirectCallee()
                            : Built ? Built->getConstructor()
                                    : nullptr))
        Found = Found ? Found : overlapSetIn(U, *Maker);
      return true;
    });
    return true;
  });
  return Found;
}

/// Whether \p Body, or a function that it calls, has a wait for the kernel in
/// front, if only in a branch that is never taken.
static bool hasWait(const Stmt *Body, llvm::DenseSet<const Stmt *> &Seen,
                    unsigned Depth = 0) {
  bool Waits = false;
  if (Seen.insert(Body).second && Depth < budget::InlineDepth)
    walk(Body, [&](const Stmt &S) {
      const auto *Asm = dyn_cast<GCCAsmStmt>(&S);
      const auto *Call = dyn_cast<CallExpr>(&S);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      Waits = Waits ||
              (Asm && Synchronisation::ofPtx(asmText(*Asm)).WaitsForKernel) ||
              builtinNamed(nameOf(Callee)) == BuiltinRole::WaitForKernel ||
              (Callee && hasWait(Callee->getBody(), Seen, Depth + 1));
      return !Waits;
    });
  return Waits;
}

/// The call that \p Argument is given to, or null.
static const CallExpr *callWith(const Function &F, const Expr &Argument) {
  return dyn_cast_or_null<CallExpr>(userOf(F, Argument));
}

/// Whether \p Call gives 0 to the parameter of \p F that \p Setting stores.
static bool turnsOff(Unit &U, const Function &F, const BinaryOperator &Setting,
                     const Function &Caller, const CallExpr *Call) {
  const auto *Flag = dyn_cast_or_null<ParmVarDecl>(
      Setting.getRHS()->IgnoreParenCasts()->getReferencedDeclOfCallee());
  return Flag && llvm::any_of(argumentsFor(F, *Flag), [&](const Use &Given) {
           const Expr &Value = *Given.At;
           return Given.In == &Caller && Call &&
                  llvm::is_contained(Call->arguments(), &Value) &&
                  U.get<Values>().integer(Caller, {&Value, {}}) == 0;
         });
}

/// Follows \p Pointer to the kernels that the callers of \p F pass.
void DependentLaunchCheck::checkKernels(Unit &U, const Pass &P,
                                        const Function &F, const Expr &Pointer,
                                        const BinaryOperator &Setting,
                                        unsigned Depth) {
  const Function *Kernel =
      U.code().find(U.get<Launches>().kernelOf(F, Pointer));
  if (const auto *Given = dyn_cast_or_null<ParmVarDecl>(
          Pointer.IgnoreParenCasts()->getReferencedDeclOfCallee());
      Given && Depth < budget::CallerDepth)
    for (const auto [Caller, Argument] : argumentsFor(F, *Given))
      if (!turnsOff(U, F, Setting, *Caller, callWith(*Caller, *Argument)))
        checkKernels(U, P, *Caller, *Argument, Setting, Depth + 1);
  const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
  if (!Code)
    return;
  llvm::DenseSet<const Stmt *> Seen;
  const bool Waits = hasWait(Kernel->decl().getBody(), Seen);
  ArrayRef Early = Code->Steps;
  std::optional<KernelStart> InFront;
  const KernelStart Own{&F, callWith(F, Pointer), Code};
  // A kernel that waits may load its weights first, so the writer must be seen.
  if (Waits) {
    if (Own.Call && !Code->KernelWaits.empty() &&
        Code->Unfinished == GapCause::None)
      InFront = startInFrontOf(U, Own);
    if (!InFront)
      return;
    Early = Early.take_front(Code->KernelWaits.front());
  }
  // It may poll a flag instead.
  if (llvm::any_of(Early, [](const Step &S) {
        return S.What == Step::Unseen || (S.What == Step::Read && S.IsVolatile);
      }))
    return;
  for (const Access &A : Code->Accesses) {
    if (A.By >= Early.end() || A.By->What == Step::Write ||
        !isa_and_nonnull<ParmVarDecl>(parameterPartOf(*A.Base).first))
      continue;
    const Step *Write = Waits ? writeBehind(U, *InFront, Own, A) : nullptr;
    if (Waits && !Write)
      continue;
    // Older GPUs run the kernels one after the other.
    constexpr unsigned FirstWithOverlap = 90;
    TargetList Targets = targetsOf(P, *Code, *A.By);
    llvm::erase_if(Targets, [](Target T) { return T.CC < FirstWithOverlap; });
    if (Targets.empty())
      return;
    report(writtenAt(*A.By),
           "the kernel may start early, and reads '" + A.holder()->getName() +
               (Waits ? "' before its" : "' with no") +
               " 'cudaGridDependencySynchronize'" + onTargets(Targets));
    if (Write)
      note(Write->At->getBeginLoc(), "the kernel in front writes it here");
    note(Pointer.getBeginLoc(), "it is launched here");
    note(Setting.getBeginLoc(), "this lets it overlap the kernel in front");
    return noteCalls(*A.By->In);
  }
}

void DependentLaunchCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Launch &L : U.get<Launches>().all())
    if (frameworkCalledBy(L.Call) == Framework::LaunchesByConfig)
      if (const BinaryOperator *Setting = overlapOf(U, L))
        checkKernels(U, P, *L.In, *L.Call->getArg(1), *Setting, 0);
}

std::unique_ptr<tidy::ClangTidyCheck>
createDependentLaunchCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<DependentLaunchCheck>(Name, Context);
}

} // namespace cuda_tidy
