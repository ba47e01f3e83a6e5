#include "analysis/host/Aliases.h"

using namespace clang;

namespace cuda_tidy {

static bool areOne(const Event &Launch, size_t First, size_t Second) {
  const Address &Where = Launch.Uses[First].Where;
  return Where.isExact() && !Where.isNull() &&
         Where == Launch.Uses[Second].Where;
}

std::vector<AliasedLaunch> aliasedLaunchesOf(Unit &U) {
  std::vector<AliasedLaunch> Found;
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    for (const Event &E : Own->events()) {
      const Function *Kernel =
          E.What == Event::Launch ? U.code().find(E.kernel()) : nullptr;
      const auto PointerAt = [&](size_t Index) {
        const MemoryUse &Use = E.Uses[Index];
        return Use.Written->getType()->isPointerType() &&
                       Use.Parameter < Kernel->decl().getNumParams()
                   ? Kernel->decl().getParamDecl(Use.Parameter)
                   : nullptr;
      };
      for (size_t Second = 1; Kernel && Second < E.Uses.size(); ++Second)
        for (size_t First = 0; First < Second; ++First)
          if (areOne(E, First, Second) && PointerAt(First) &&
              PointerAt(Second) &&
              !(E.Inner && areOne(*E.Inner, First, Second)) &&
              !U.get<Values>().isDead(*F, *E.At))
            Found.push_back({&E, Kernel, PointerAt(First), PointerAt(Second)});
    }
  return Found;
}

} // namespace cuda_tidy
