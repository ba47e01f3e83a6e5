#include "runtime/Releases.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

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

} // namespace cuda_tidy
