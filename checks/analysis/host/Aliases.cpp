#include "analysis/host/Aliases.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace cuda_tidy {

static std::optional<int64_t> shiftOf(const Event &Launch, size_t First,
                                      size_t Second) {
  const Address &From = Launch.Uses[First].Where,
                &To = Launch.Uses[Second].Where;
  return From.isExact() && To.isExact() && !From.isNull() &&
                 From.Base == To.Base
             ? llvm::checkedSub(To.Offset, From.Offset)
             : std::nullopt;
}

std::vector<AliasedLaunch> aliasedLaunchesOf(Unit &U, bool IsShifted) {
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
          if (const std::optional<int64_t> Shift = shiftOf(E, First, Second);
              Shift && (*Shift != 0) == IsShifted && PointerAt(First) &&
              PointerAt(Second) &&
              !(E.Inner && shiftOf(*E.Inner, First, Second) == Shift) &&
              !U.get<Values>().isDead(*F, *E.At))
            Found.push_back(
                {&E, Kernel, PointerAt(First), PointerAt(Second), *Shift});
    }
  return Found;
}

} // namespace cuda_tidy
