#include "portability/removed-api/LateSettings.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/value/LaunchFacts.h"
#include "fix/InsertionPoint.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

/// The expressions of \p Name in each instantiation; none in inactive code.
static SmallVector<Use> expressionsOf(Unit &U, const TokenInText &Name) {
  SmallVector<Use> Found;
  for (const Function *F : U.code().around({Name->Use, Name->Use}))
    for (const Stmt *S : F->statementsOf<DeclRefExpr>())
      if (U.sources().getSpellingLoc(cast<DeclRefExpr>(S)->getLocation()) ==
          Name->Loc)
        Found.push_back({F, cast<Expr>(S)});
  return Found;
}

/// Other than through a function of the user's that has a body.
static bool mayLaunch(Unit &U, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return !Callee || isa<CUDAKernelCallExpr>(Call) ||
         apiName(Call, U.toolkit()).contains("Launch") ||
         llvm::is_contained(
             {Framework::PolicyAlgorithm, Framework::DeviceAlgorithm},
             frameworkOf(Callee));
}

namespace {

struct LaunchingFunctions {
  explicit LaunchingFunctions(Unit &U)
      : All(functionsReaching(U, [&](const Function &F) {
          return llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
            return mayLaunch(U, *cast<CallExpr>(S));
          });
        })) {}

  llvm::DenseSet<const Function *> All;
};

} // namespace

/// Whether \p Bind runs after \p Setting, and before any kernel can.
static bool isBoundNext(Unit &U, const Use &Setting, const Use &Bind) {
  const Function &F = *Setting.In;
  if (Bind.In != &F || F.position(Bind.At) < F.position(Setting.At))
    return false;
  const Stmt *Inner = Bind.At;
  for (const Stmt *Outer = F.parent(Inner); !F.encloses(Outer, Setting.At);
       Inner = Outer, Outer = F.parent(Inner)) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    if (If ? Inner != If->getCond()
           : !isa<Expr, DeclStmt, CompoundStmt, DoStmt, ReturnStmt>(Outer) ||
                 isa<AbstractConditionalOperator>(Outer) ||
                 (isa<BinaryOperator>(Outer) &&
                  cast<BinaryOperator>(Outer)->isLogicalOp()))
      return false;
  }
  const Stmt *Block = F.parent(Inner);
  if (!isa<CompoundStmt>(Block) || isa_and_nonnull<SwitchStmt>(F.parent(Block)))
    return false;
  const auto &Launching = U.get<LaunchingFunctions>().All;
  return llvm::none_of(
      F.statementsOf<CallExpr, ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(),
      [&](const Stmt *S) {
        const auto *Call = dyn_cast<CallExpr>(S);
        return F.position(Setting.At) < F.position(S) &&
               F.position(S) < F.position(Inner) &&
               (!Call || mayLaunch(U, *Call) ||
                Launching.contains(U.code().find(Call->getDirectCallee())));
      });
}

bool hasLateSetting(Unit &U, const Reference &R) {
  SmallVector<Use> Binds;
  for (const ReferenceUse &Each : R.Uses)
    if (Each.What == ReferenceUse::Bind &&
        !Each.Callee->is("cudaUnbindTexture"))
      Binds.append(expressionsOf(U, Each.Name));
  return llvm::any_of(R.Uses, [&](const ReferenceUse &Each) {
    // A bind is given the format, and a macro's body counts where it is used.
    if (Each.What != ReferenceUse::Setting ||
        Each.Name.near(2).is("channelDesc") ||
        (Each.Name->IsRead && Each.Name->Loc == Each.Name->Use &&
         !topLevelDeclAt(U, Each.Name->Loc)))
      return false;
    const SmallVector<Use> Places = expressionsOf(U, Each.Name);
    return Places.empty() || !llvm::all_of(Places, [&](const Use &Setting) {
             return llvm::any_of(Binds, [&](const Use &Bind) {
               return isBoundNext(U, Setting, Bind);
             });
           });
  });
}

/// Whether only the calls among its uses can run the device function \p F.
static bool hasAllCallersInSight(Unit &U, const Function &F) {
  if (F.enclosing())
    return F.enclosing()->runsOnDevice();
  return !isa<CXXMethodDecl>(F.decl()) && !isExported(U, F) &&
         !isNamedOutsideBodies(U, F) && llvm::all_of(F.uses(), callAt);
}

std::optional<std::vector<const Launch *>> launchesReading(Unit &U,
                                                           const Reference &R) {
  llvm::DenseSet<const Function *> Naming;
  for (const ReferenceUse &Each : R.Uses) {
    const auto Around = U.code().around({Each.Name->Use, Each.Name->Use});
    Naming.insert_range(Around);
    // An initialiser of a member is in no body.
    if (const Decl *Top = topLevelDeclAt(U, Each.Name->Use);
        Around.empty() && Each.What == ReferenceUse::Fetch && Top &&
        !isa<FunctionTemplateDecl>(Top))
      return std::nullopt;
  }
  const auto Readers = functionsReaching(U, [&](const Function &F) {
    return F.runsOnDevice() && Naming.contains(&F);
  });
  const ArrayRef<Launch> All = U.get<Launches>().all();
  std::vector<const Launch *> Found;
  for (const Function &F : U.code().functions()) {
    if (!Readers.contains(&F) || !F.runsOnDevice())
      continue;
    if (!U.get<InactiveCode>().mentionsOf(nameOf(&F.decl())).empty())
      return std::nullopt;
    if (!F.decl().hasAttr<CUDAGlobalAttr>()) {
      if (!hasAllCallersInSight(U, F))
        return std::nullopt;
      continue;
    }
    const size_t Before = Found.size();
    for (const Launch &L : All) {
      const bool IsOwn = U.code().find(L.Kernel) == &F;
      if (!L.Kernel || (IsOwn && !isa<CUDAKernelCallExpr>(L.Call)))
        return std::nullopt;
      if (IsOwn)
        Found.push_back(&L);
    }
    // The link step adds the launches of other files.
    if (U.get<KernelLaunches>().of(F).size() > Found.size() - Before ||
        (F.uses().empty() && isCalledByDeclaration(F)))
      return std::nullopt;
  }
  return Found;
}

} // namespace cuda_tidy
