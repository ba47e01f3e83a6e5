#include "analysis/host/Releases.h"

namespace cuda_tidy {

static bool isCudas(Allocator A) { return A >= Allocator::Device; }

const Region *wronglyReleasedBy(Unit &U, const Event &E) {
  if (E.Releases == Allocator::None)
    return nullptr;
  const Region *Origin = U.get<Origins>().of(E.Uses.front().Where);
  if (!Origin || (!isCudas(Origin->By) && !isCudas(E.Releases)) ||
      (Origin->By == Allocator::None && Origin->Memory == Space::Unknown))
    return nullptr;
  return releaseOf(Origin->By) == releaseOf(E.Releases) ? nullptr : Origin;
}

} // namespace cuda_tidy
