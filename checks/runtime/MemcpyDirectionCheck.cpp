// cuda-memcpy-direction: a copy whose kind contradicts its pointers.
//
//   cudaMemcpy(device, host, bytes, cudaMemcpyDeviceToHost);

#include "analysis/code/Syntax.h"
#include "fix/Scopes.h"
#include "runtime/Ownership.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

enum Side : uint8_t { Host, Device, Either };

/// One end of a copy.
struct End {
  Side Said = Either;
  Side Is = Either;
  Space Memory = Space::Unknown;

  bool isWrong() const { return Said != Either && Is != Either && Said != Is; }
};

class MemcpyDirectionCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkEvent(Unit &U, const EventGraph &, const Event &E) override;
};

} // namespace

/// In the order of cudaMemcpyKind: the source's side times two, plus the
/// destination's.
static constexpr StringRef KindNames[] = {
    "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice"};

/// The destination, then the source.
static std::array<End, 2> endsOf(Unit &U, const Event &Copy) {
  std::array<End, 2> Ends;
  const Expr *Written = Copy.argument(Role::Kind);
  const std::optional<int64_t> Kind =
      U.get<Values>().integer(*Copy.source().In, {Written, {}});
  for (const auto [Index, E] : llvm::enumerate(Ends)) {
    const Role R = Copy.Api->Roles[Index == 0 ? *Copy.Api->destination()
                                              : *Copy.Api->source()];
    if (R == Role::ToHost || R == Role::FromHost)
      E.Said = Host;
    else if (R == Role::ToDevice || R == Role::FromDevice)
      E.Said = Device;
    else if (Kind && uint64_t(*Kind) < std::size(KindNames))
      E.Said = Side(*Kind >> Index & 1);
    const bool IsOnDevice = R == Role::ToSymbol || R == Role::FromSymbol ||
                            R == Role::ToArray || R == Role::FromArray;
    E.Memory = IsOnDevice ? Space::Device
                          : U.get<Origins>().spaceOf(Copy.Uses[Index].Where);
    // Pinned and managed memory are valid on either side of a copy.
    if (E.Memory == Space::Device || E.Memory == Space::Pageable)
      E.Is = E.Memory == Space::Device ? Device : Host;
  }
  return Ends;
}

/// Whether \p Copy is said to go between the two sides, and has one pointer for
/// both ends.
static bool copiesOntoItself(Unit &U, const Event &Copy) {
  const std::array<End, 2> Ends = endsOf(U, Copy);
  const Address &To = Copy.Uses.front().Where;
  // Code for both kinds of memory may copy managed memory onto itself.
  return Ends[0].Said + Ends[1].Said == Host + Device &&
         Ends[0].Memory == Space::Unknown && To.isExact() && !To.isNull() &&
         To == Copy.Uses.back().Where &&
         (Copy.Inner ||
          areSpelledAlike(*Copy.Uses.front().Written, *Copy.Uses.back().Written,
                          U.context()));
}

void MemcpyDirectionCheck::checkEvent(Unit &U, const EventGraph &,
                                      const Event &E) {
  if (E.does(Action::Copies) && isOwnFault(E, [&](const Event &Copy) {
        return copiesOntoItself(U, Copy);
      })) {
    reportOnce(E, describe(E) + " copies between the host and the device, but "
                                "is given one pointer for both");
    return;
  }
  // A helper that is wrong whatever its arguments is reported in its body.
  if (!E.does(Action::Copies) || !isOwnFault(E, [&](const Event &Copy) {
        return llvm::any_of(endsOf(U, Copy), std::mem_fn(&End::isWrong));
      }))
    return;
  const std::array<End, 2> Ends = endsOf(U, E);
  SmallVector<std::string, 2> Facts;
  constexpr StringRef EndNames[] = {"destination", "source"};
  for (const auto [Name, Own] : llvm::zip(EndNames, Ends))
    if (Own.isWrong())
      Facts.push_back(
          ("the " + Name + " is " + spaceName(Own.Memory) + " memory").str());
  const auto SideName = [](Side S) { return S == Host ? "host" : "device"; };
  if (!reportOnce(E, describe(E) + " copies from " + SideName(Ends[1].Said) +
                         " to " + SideName(Ends[0].Said) + ", but " +
                         llvm::join(Facts, " and ")))
    return;
  for (const auto [Own, Use] : llvm::zip(Ends, E.Uses))
    if (Own.isWrong() && U.get<Origins>().spaceOf(Use.Where) == Own.Memory)
      noteOrigin(U, Use);

  const Expr *Kind = E.Inner ? nullptr : E.argument(Role::Kind);
  if (!Kind || isa<CXXDefaultArgExpr>(Kind))
    return;
  const auto SideOf = [](const End &Own) {
    return Own.Memory == Space::Pinned ? Host : Own.Is;
  };
  const Side To = SideOf(Ends[0]), From = SideOf(Ends[1]);
  const bool MayDiffer = llvm::any_of(E.Uses, [&](const MemoryUse &Use) {
    const Region *Origin = U.get<Origins>().of(Use.Where);
    return Origin && mayHaveOtherAllocator(U, *E.In, Use, *Origin);
  });
  const StringRef Right =
      To == Either || From == Either || MayDiffer || E.In->isInstantiated()
          ? "cudaMemcpyDefault"
          : KindNames[From * 2 + To];
  Fix Edits = Fix::ofCheckedCall();
  U.edits().replace(Edits, Kind->getSourceRange(), Right);
  requireLibraryName(U, *E.In, *E.At, Right, Edits);
  suggest(Kind->getBeginLoc(),
          "use " + Right + ", unless it is the pointers that are swapped",
          Edits);
}

std::unique_ptr<tidy::ClangTidyCheck>
createMemcpyDirectionCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MemcpyDirectionCheck>(Name, Context);
}

} // namespace cuda_tidy
