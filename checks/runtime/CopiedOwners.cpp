#include "runtime/CopiedOwners.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "models/Handles.h"

using namespace clang;

namespace cuda_tidy {

static const FieldDecl *ownFieldIn(const Expr &E) {
  const auto *Member = dyn_cast<MemberExpr>(E.IgnoreParenCasts());
  return Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())
             ? dyn_cast<FieldDecl>(Member->getMemberDecl())
             : nullptr;
}

/// The first release of a field that \p Method makes whenever there is
/// something to release. In `if (owns) cudaFree(p)`, a copy may not.
static std::optional<CopiedOwner> releaseIn(Unit &U, const Function *Method,
                                            bool FollowsCalls) {
  if (!Method)
    return std::nullopt;
  for (const Stmt *S : Method->statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const ApiFunction *Api = apiOf(Call, U.toolkit());
    const FieldDecl *Field = (Api && Api->Does == Action::Frees) ||
                                     destroysHandle(apiName(Call, U.toolkit()))
                                 ? ownFieldIn(*Call.getArg(0))
                                 : nullptr;
    const auto TestsMore = [&](const Function &, const Guard &G) {
      return llvm::any_of(Method->statementsOf<MemberExpr, DeclRefExpr>(),
                          [&](const Stmt *Name) {
                            return Method->encloses(G.Condition, Name) &&
                                   (!Field ||
                                    ownFieldIn(*cast<Expr>(Name)) != Field);
                          });
    };
    const auto *Own = dyn_cast<CXXMemberCallExpr>(S);
    const bool IsHelper =
        FollowsCalls && Own &&
        isa_and_nonnull<CXXThisExpr>(Own->getImplicitObjectArgument());
    if ((!Field && !IsHelper) || GuardSearch(TestsMore).finds(*Method, Call))
      continue;
    if (Field)
      return CopiedOwner{nullptr, Field, &Call};
    if (const auto Found =
            releaseIn(U, U.code().find(Call.getDirectCallee()), false))
      return Found;
  }
  return std::nullopt;
}

std::optional<CopiedOwner> CopiedOwners::ownedBy(const CXXRecordDecl &Class) {
  const auto [Entry, IsNew] = Known.try_emplace(&Class);
  if (IsNew)
    Entry->second = releaseIn(U, U.code().find(Class.getDestructor()),
                              /*FollowsCalls=*/true);
  return Entry->second;
}

/// What the two objects share, if the compiler has written \p Copier.
std::optional<CopiedOwner> CopiedOwners::sharedBy(const CXXMethodDecl *Copier) {
  if (!Copier || !Copier->isDefaulted() ||
      Copier->getParent()->hasTrivialDestructor() ||
      !U.toolkit().isUserCode(Copier->getParent()->getLocation()))
    return std::nullopt;
  if (const auto Own = ownedBy(*Copier->getParent()))
    return Own;
  if (const auto *Made =
          dyn_cast_or_null<CXXConstructorDecl>(Copier->getDefinition()))
    for (const CXXCtorInitializer *Part : Made->inits())
      if (const auto *Inner = dyn_cast<CXXConstructExpr>(Part->getInit()))
        if (const auto Found = sharedBy(Inner->getConstructor()))
          return Found;
  return std::nullopt;
}

/// Holds for `return local;`, which compilers build in its place.
static bool isElided(const Function &F, const CXXConstructExpr &Copy) {
  const auto *Return = dyn_cast_or_null<ReturnStmt>(userOf(F, Copy));
  return Copy.isElidable() || (Return && Return->getNRVOCandidate());
}

SmallVector<CopiedOwner> CopiedOwners::in(const Function &F) {
  SmallVector<CopiedOwner> Found;
  if (F.decl().isDefaulted())
    return Found;
  for (const Stmt *S :
       F.statementsOf<CXXConstructExpr, CXXOperatorCallExpr>()) {
    const auto *Made = dyn_cast<CXXConstructExpr>(S);
    const auto *Copier = dyn_cast_or_null<CXXMethodDecl>(
        Made ? Made->getConstructor() : cast<CallExpr>(S)->getDirectCallee());
    const bool Copies =
        Made ? Made->getConstructor()->isCopyOrMoveConstructor() &&
                   !isElided(F, *Made) &&
                   !isa_and_nonnull<CXXNewExpr>(F.parent(S))
             : Copier && (Copier->isCopyAssignmentOperator() ||
                          Copier->isMoveAssignmentOperator());
    std::optional<CopiedOwner> Shared =
        Copies ? sharedBy(Copier) : std::nullopt;
    // `b = a; a.data = nullptr;` moves by hand, and so may a callee.
    const auto SetsField = [&](const Function *In) {
      return In &&
             llvm::any_of(In->statementsOf<BinaryOperator>(), [&](auto *E) {
               const auto &Set = *cast<BinaryOperator>(E);
               return Set.getOpcode() == BO_Assign &&
                      (In != &F || F.position(E) > F.position(S)) &&
                      Set.getLHS()->getReferencedDeclOfCallee() ==
                          Shared->Field;
             });
    };
    if (!Shared || SetsField(&F) ||
        llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *Call) {
          return (F.encloses(Call, S) || F.position(Call) > F.position(S)) &&
                 SetsField(
                     U.code().find(cast<CallExpr>(Call)->getDirectCallee()));
        }))
      continue;
    Shared->Copy = cast<Expr>(S);
    Found.push_back(*Shared);
  }
  return Found;
}

} // namespace cuda_tidy
