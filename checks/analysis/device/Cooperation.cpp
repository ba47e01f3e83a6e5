#include "analysis/device/Cooperation.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/device/LibraryBodies.h"
#include "analysis/device/SharedMemory.h"

using namespace clang;

namespace cuda_tidy {

bool mayWaitUnseen(Unit &U, const FunctionDecl *Callee) {
  if (!Callee || (Callee->getBuiltinID() == 0 &&
                  U.toolkit().isUserCode(Callee->getLocation())))
    return true;
  const BuiltinRole Does = builtinOf(*Callee);
  if (involvesOtherThreads(Does))
    return Does != BuiltinRole::MasklessShuffle &&
           Does != BuiltinRole::MasklessVote;
  const Synchronisation Has = U.get<LibraryBodies>().of(Callee);
  return Has.HasBarrier || Has.MayWait;
}

static bool cooperatesItself(const Function &F) {
  // A call that does not compile has no callee to tell by.
  if (F.hasErrors())
    return true;
  return llvm::any_of(F.statementsOf<DeclRefExpr, MemberExpr>(), [](auto *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const ValueDecl *Named =
        Name ? Name->getDecl() : cast<MemberExpr>(S)->getMemberDecl();
    if (const auto *Variable = dyn_cast<VarDecl>(Named))
      return isShared(*Variable);
    return involvesOtherThreads(builtinOf(*Named)) ||
           isCollective(
               frameworkOf(dyn_cast<RecordDecl>(Named->getDeclContext())));
  });
}

static bool runsUnseenCode(Unit &U, const Function &F) {
  return llvm::any_of(F.statementsOf<CallExpr, AsmStmt>(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
        Method && (Method->isVirtual() || Method->isTrivial()))
      return Method->isVirtual();
    return !U.code().find(Callee) && mayWaitUnseen(U, Callee);
  });
}

namespace {

/// The functions that make an object of each class, alone or as a part. They
/// run its destructor, and perhaps a constructor, and name neither.
struct Owners {
  explicit Owners(Unit &U) {
    for (const Function &F : U.code().functions())
      for (const Stmt *S : F.statementsOf<CXXConstructExpr, InitListExpr>())
        if (F.runsOnDevice())
          add(F, cast<Expr>(S)->getType(), /*IsPart=*/false);
  }

  void add(const Function &F, QualType Type, bool IsPart) {
    const CXXRecordDecl *Class =
        Type.isNull() ? nullptr
                      : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() ||
        (Class->hasTrivialDestructor() &&
         !Class->hasNonTrivialDefaultConstructor()))
      return;
    if (IsPart)
      Constructing[Class].insert(&F);
    Destroying[Class].insert(&F);
    for (const FieldDecl *Field : Class->fields())
      add(F, Field->getType(), /*IsPart=*/true);
    for (const CXXBaseSpecifier &Base : Class->bases())
      add(F, Base.getType(), /*IsPart=*/true);
  }

  llvm::DenseMap<const CXXRecordDecl *, llvm::DenseSet<const Function *>>
      Constructing, Destroying;
};

} // namespace

Cooperation::FunctionSet
Cooperation::withCallers(llvm::function_ref<bool(const Function &)> Holds) {
  FunctionSet Found;
  SmallVector<const Function *> Pending;
  for (const Function &F : U.code().functions())
    if (F.runsOnDevice() && Holds(F))
      Pending.push_back(&F);
  while (!Pending.empty())
    if (const Function *F = Pending.pop_back_val();
        F->runsOnDevice() && Found.insert(F).second) {
      for (const Use &Place : F->uses())
        Pending.push_back(Place.In);
      if (F->enclosing())
        Pending.push_back(F->enclosing());
      if (const auto *Method = dyn_cast<CXXDestructorDecl>(&F->decl()))
        llvm::append_range(Pending,
                           U.get<Owners>().Destroying[Method->getParent()]);
      else if (const auto *Method = dyn_cast<CXXConstructorDecl>(&F->decl()))
        llvm::append_range(Pending,
                           U.get<Owners>().Constructing[Method->getParent()]);
    }
  return Found;
}

bool Cooperation::isSeenIn(const Function &F) {
  if (!Seen)
    Seen = withCallers(cooperatesItself);
  return Seen->contains(&F);
}

bool Cooperation::isPossibleIn(const Function &F) {
  if (!Possible)
    Possible = withCallers([&](const Function &Each) {
      return cooperatesItself(Each) || runsUnseenCode(U, Each);
    });
  return Possible->contains(&F);
}

} // namespace cuda_tidy
