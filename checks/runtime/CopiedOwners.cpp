#include "runtime/CopiedOwners.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "models/Handles.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_tidy {

static const FieldDecl *ownFieldIn(const Expr &E) {
  const auto *Member = dyn_cast<MemberExpr>(E.IgnoreParenCasts());
  return Member && isOfThis(*Member)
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
    if ((!Field && !IsHelper) || GuardSearch(TestsMore).finds(*Method, Call) ||
        !Method->statementsOf<SwitchStmt>().empty() ||
        U.get<Values>().isDead(*Method, Call))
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

/// Holds for `buffer = Buffer();` and `buffer = {};`.
static bool isOfEmpty(const Expr &Copy) {
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(&Copy);
  const Expr *From = Assignment && Assignment->getOperator() == OO_Equal
                         ? Assignment->getArg(1)->IgnoreUnlessSpelledInSource()
                         : nullptr;
  if (const auto *Cast = dyn_cast_or_null<CXXFunctionalCastExpr>(From))
    From = Cast->getSubExpr()->IgnoreImplicit();
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(From);
  return isa_and_nonnull<InitListExpr>(From) ||
         (Made && Made->getNumArgs() == 0);
}

/// Whether \p Field may be set anew after \p Copy, as in `b = a; a.data = 0;`,
/// by \p F or a function that it calls.
static bool mayBeMovedByHand(Unit &U, const Function &F, const Stmt &Copy,
                             const FieldDecl &Field) {
  const auto Sets = [&](const Function &In, const Stmt *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    return Member && Member->getMemberDecl() == &Field &&
           !isOnlyRead(In, *Member);
  };
  return llvm::any_of(
      F.statementsOf<MemberExpr, CallExpr>(), [&](const Stmt *S) {
        if (F.encloses(&Copy, S) ||
            (F.position(S) < F.position(&Copy) && !F.encloses(S, &Copy)))
          return false;
        const auto *Call = dyn_cast<CallExpr>(S);
        if (!Call)
          return Sets(F, S);
        const FunctionDecl *Named = Call->getDirectCallee();
        const Function *Callee = U.code().find(Named);
        return isOfEmpty(*Call) ||
               (Named && Named->getMemoryFunctionKind() == Builtin::BImemset) ||
               (Callee && llvm::any_of(Callee->statementsOf<MemberExpr>(),
                                       [&](const Stmt *Inner) {
                                         return Sets(*Callee, Inner);
                                       }));
      });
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
    if (!Shared || isOfEmpty(*cast<Expr>(S)) ||
        mayBeMovedByHand(U, F, *S, *Shared->Field))
      continue;
    Shared->Copy = cast<Expr>(S);
    Found.push_back(*Shared);
  }
  return Found;
}

} // namespace cuda_tidy
