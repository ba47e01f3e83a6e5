// cuda-async-copy: the host reads the pinned destination of an asynchronous
// copy before any wait.
//
//   cudaMemcpyAsync(pinned, dev, bytes, cudaMemcpyDeviceToHost, stream);
//   return pinned[0];

#include "runtime/ByteCounts.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class AsyncCopyCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkEvent(Unit &U, const EventGraph &Own, const Event &Copy) override;
};

} // namespace

/// Whether \p Copy is as long as the allocation that it starts at.
static bool fillsAllocation(Unit &U, const Event &Copy,
                            std::optional<int64_t> Bytes) {
  const Address &To = Copy.Uses.front().Where;
  const Region &Block = *To.Base;
  if (To.Offset != 0 || Block.What != Region::Allocation)
    return false;
  if (Bytes && Block.Bytes)
    return *Bytes >= *Block.Bytes;
  const auto *Call = dyn_cast<CallExpr>(Block.Site);
  const Expr *Length = Copy.argument(Role::Bytes);
  if (Block.Original || Copy.Inner || !Length || !Call ||
      Call->getNumArgs() < 2)
    return false;
  const Product Allocated(U, *Copy.In, *Call->getArg(1));
  const Product Copied(U, *Copy.In, *Length);
  return Copied.CountsKey != 0 && Copied.CountsKey == Allocated.CountsKey &&
         Copied.Sizes.size() == Allocated.Sizes.size();
}

void AsyncCopyCheck::checkEvent(Unit &U, const EventGraph &Own,
                                const Event &Copy) {
  if (!Copy.does(Action::Copies) || !Copy.Api->find(Role::Stream))
    return;
  const Address &To = Copy.Uses.front().Where;
  // A copy to pageable memory, or within the host, returns when it is done.
  constexpr int64_t HostToHost = 0;
  const Function &In = *Copy.source().In;
  const Space From = U.get<Origins>().spaceOf(Copy.Uses.back().Where);
  if (!To.isExact() || U.get<Origins>().spaceOf(To) != Space::Pinned ||
      From == Space::Pageable || From == Space::Pinned ||
      U.get<Values>().integer(In, {Copy.argument(Role::Kind), {}}) ==
          HostToHost)
    return;
  const std::optional<int64_t> Bytes =
      U.get<Values>().integer(In, {Copy.argument(Role::Bytes), {}});
  const bool IsWhole = fillsAllocation(U, Copy, Bytes);
  const auto ReadsDestination = [&](const Event &E) {
    if (E.What != Event::Access)
      return false;
    const auto &[Where, Written, MayWrite, Parameter, Offset] = E.Uses.front();
    // A volatile read is polling, which is a way to wait. The element must lie
    // within the copy, so that double buffering is not reported.
    return !MayWrite && Where.Base == To.Base &&
           !Written->getType().isVolatileQualified() &&
           (IsWhole ||
            (Where.Is < Address::Somewhere && Where.Offset >= To.Offset &&
             Where.Offset - To.Offset < Bytes.value_or(1)));
  };
  const auto Waits = [](const Event &E) {
    return E.Has.MayWait ||
           (E.What == Event::Access &&
            E.Uses.front().Written->getType().isVolatileQualified());
  };
  for (const Event *Read : following(Own, Copy, ReadsDestination, Waits)) {
    // If one helper holds the copy and the read, and the memory is known to be
    // pinned there, the finding is reported in the helper.
    if (Read->At == Copy.At &&
        U.get<Origins>().spaceOf(Copy.Inner->Uses.front().Where) ==
            Space::Pinned)
      return;
    // Skip a copy and a read under separate conditions, which may exclude each
    // other.
    if (U.get<EventGraphs>().runTogether(*Copy.In, *Copy.At, *Read->At) &&
        !U.get<Values>().isDead(*Copy.In, *Copy.At)) {
      if (reportOnce(*Read, "the host reads the destination of " +
                                describe(Copy) + " before any wait"))
        note(Copy.At->getBeginLoc(),
             "the copy to pinned memory only starts here");
      return;
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createAsyncCopyCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<AsyncCopyCheck>(Name, Context);
}

} // namespace cuda_tidy
