#include "runtime/Releases.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_tidy {

static bool isCudas(Allocator A) { return A >= Allocator::Device; }

bool isInBranch(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer; (Outer = F.parent(Inner)); Inner = Outer)
    if (isa<SwitchStmt, ConditionalOperator>(Outer) ||
        guardOfBranch(*Outer, *Inner))
      return true;
  return false;
}

bool isAlsoRightlyReleased(Unit &U, const Event &E) {
  const Region *Origin = U.get<Origins>().of(E.Uses.front().Where);
  return llvm::any_of(
      U.get<EventGraphs>().of(*E.In)->events(), [&](const Event &Other) {
        return Other.Releases != Allocator::None &&
               releaseOf(Other.Releases) == releaseOf(Origin->By) &&
               U.get<Origins>().of(Other.Uses.front().Where) == Origin;
      });
}

const Region *wronglyReleasedBy(Unit &U, const Event &E) {
  if (E.Releases == Allocator::None)
    return nullptr;
  const Region *Origin = U.get<Origins>().of(E.Uses.front().Where);
  if (!Origin || (!isCudas(Origin->By) && !isCudas(E.Releases)) ||
      (Origin->By == Allocator::None && Origin->Memory == Space::Unknown))
    return nullptr;
  // If the function also has the right release, a wrong one in a branch may be
  // meant for a null pointer.
  if (releaseOf(Origin->By) == releaseOf(E.Releases) ||
      ((isInBranch(*E.In, *E.At) ||
        isInBranch(*E.source().In, *E.source().At)) &&
       isAlsoRightlyReleased(U, E)))
    return nullptr;
  return Origin;
}

SmallVector<PatternRelease>
wrongReleasesInPatternOf(Unit &U, const Function &Constructor) {
  const auto *Own = dyn_cast<CXXConstructorDecl>(&Constructor.decl());
  const CXXDestructorDecl *End =
      Own ? Own->getParent()->getDestructor() : nullptr;
  const FunctionDecl *Pattern =
      End && !End->hasBody() ? End->getTemplateInstantiationPattern() : nullptr;
  SmallVector<PatternRelease> Found;
  walk(Pattern ? Pattern->getBody() : nullptr, [&](const Stmt &S) {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const auto *Member =
        Call && Call->getNumArgs() == 1 && Call->getDirectCallee()
            ? dyn_cast<MemberExpr>(Call->getArg(0)->IgnoreParenCasts())
            : nullptr;
    if (!Member || !isa<CXXThisExpr>(Member->getBase()))
      // A branch may choose the release by the template's arguments.
      return !isa<IfStmt, SwitchStmt, ConditionalOperator, LambdaExpr>(S);
    const ApiFunction *Api = apiOf(*Call, U.toolkit());
    const StringRef Releaser =
        Api && Api->Does == Action::Frees ? releaseOf(Api->Memory)
        : Call->getDirectCallee()->getMemoryFunctionKind() == Builtin::BIfree
            ? "free"
            : "";
    const auto *Field = Own->getParent()
                            ->lookup(Member->getMemberDecl()->getDeclName())
                            .find_first<FieldDecl>();
    const Region *Origin = Field && !Releaser.empty()
                               ? U.get<Origins>().ofHolder(*Field)
                               : nullptr;
    if (Origin && isCudas(Origin->By) && releaseOf(Origin->By) != Releaser)
      Found.push_back({Call, nameOf(Call->getDirectCallee()), Origin});
    return false;
  });
  return Found;
}

} // namespace cuda_tidy
