// cuda-async-copy: before any wait, the host uses memory that an asynchronous
// copy or a kernel still works on.
//
//   cudaMemcpyAsync(pinned, dev, bytes, cudaMemcpyDeviceToHost, stream);
//   return pinned[0];

#include "runtime/ByteCounts.h"
#include "runtime/KernelAccess.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class AsyncCopyCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkEvent(Unit &U, const EventGraph &Own, const Event &E) override;
  void checkCopy(Unit &U, const EventGraph &Own, const Event &Copy,
                 bool IsOfSource);
  void checkLaunch(Unit &U, const EventGraph &Own, const Event &Launch);
  void checkAlgorithm(Unit &U, const EventGraph &Own, const Event &Run);
};

} // namespace

/// Whether \p Copy is as long as the allocation that it starts at.
static bool fillsAllocation(Unit &U, const Event &Copy, const Address &To,
                            std::optional<int64_t> Bytes) {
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

/// A volatile read is polling, which is a way to wait.
static bool waits(const Event &E) {
  return E.Has.MayWait ||
         (E.What == Event::Access &&
          E.Uses.front().Written->getType().isVolatileQualified());
}

void AsyncCopyCheck::checkEvent(Unit &U, const EventGraph &Own,
                                const Event &E) {
  if (E.What == Event::Launch)
    checkLaunch(U, Own, E);
  else if (E.What == Event::Algorithm && E.Stream && !E.Has.MayWait)
    checkAlgorithm(U, Own, E);
  else if (E.does(Action::Copies) && E.Api->find(Role::Stream))
    for (const bool IsOfSource : {false, true})
      checkCopy(U, Own, E, IsOfSource);
}

/// Holds for `v[0]`, and for `v[i]` in a loop from 0. Other elements may be the
/// host's share of the work.
static bool readsFirstElement(Unit &U, const Event &Read,
                              const Address &Start) {
  const MemoryUse &Use = Read.Uses.front();
  if (Use.MayWrite || Use.Where.Base != Start.Base || waits(Read))
    return false;
  if (Use.Where.isExact())
    return Use.Where.Offset == Start.Offset;
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Use.Written);
  const auto *Counter = dyn_cast_or_null<VarDecl>(
      Element && !Read.Inner && Start.Offset == 0 &&
              isa<DeclRefExpr>(Element->getBase()->IgnoreParenImpCasts())
          ? Element->getIdx()->getReferencedDeclOfCallee()
          : nullptr);
  return Counter && Counter->isLocalVarDecl() && Counter->hasInit() &&
         U.get<Values>().integer(*Read.In, {Counter->getInit(), {}}) == 0;
}

/// Whether the host must wait for \p Work before it reads that memory. What is
/// of unknown origin is either out of its reach or not ready, unless a choice
/// leads to the work. cuda-memory-space reports what is known to be on the
/// wrong side.
static bool needsWait(Unit &U, const Event &Work, const MemoryUse &Use) {
  const Space Where = U.get<Origins>().spaceOf(Use.Where);
  return Use.Where.isExact() &&
         (Where == Space::Managed || Where == Space::Pinned ||
          (Where == Space::Unknown &&
           !U.get<EventGraphs>().branchAround(*Work.In, *Work.At)));
}

void AsyncCopyCheck::checkLaunch(Unit &U, const EventGraph &Own,
                                 const Event &Launch) {
  for (const MemoryUse &Use : Launch.Uses) {
    // The host may use other fields of a struct than the kernel does.
    const QualType Element = Use.Written->getType()->getPointeeType();
    if (!needsWait(U, Launch, Use) || Element.isNull() ||
        !Element->isArithmeticType() || Element.isVolatileQualified())
      continue;
    const auto Reads = [&](const Event &E) {
      return E.What == Event::Access && readsFirstElement(U, E, Use.Where);
    };
    for (const Event *Read : following(Own, Launch, Reads, waits))
      if (Read->At != Launch.At &&
          U.get<KernelAccess>().writesFirst(Launch, Use) &&
          U.get<EventGraphs>().runTogether(*Launch.In, *Launch.At, *Read->At)) {
        if (reportOnce(*Read, "the host reads what " + describe(Launch) +
                                  " writes, before any wait"))
          note(Launch.At->getBeginLoc(), "the kernel only starts here");
        break;
      }
  }
}

void AsyncCopyCheck::checkAlgorithm(Unit &U, const EventGraph &Own,
                                    const Event &Run) {
  for (const MemoryUse &Use : Run.Uses) {
    if (!needsWait(U, Run, Use) || !Use.MayWrite || Use.Where.Offset != 0)
      continue;
    const auto Reads = [&](const Event &E) {
      return E.What == Event::Access && !E.Uses.front().MayWrite &&
             E.Uses.front().Where.Base == Use.Where.Base && !waits(E);
    };
    for (const Event *Read : following(Own, Run, Reads, waits))
      if (Read->At != Run.At &&
          U.get<EventGraphs>().runTogether(*Run.In, *Run.At, *Read->At)) {
        if (reportOnce(*Read, "the host reads what " + describe(Run) +
                                  " writes, before any wait"))
          note(Run.At->getBeginLoc(), "the work only starts here");
        break;
      }
  }
}

/// Looks for a read of the destination, or a write to the source.
void AsyncCopyCheck::checkCopy(Unit &U, const EventGraph &Own,
                               const Event &Copy, bool IsOfSource) {
  const auto PinnedIn = [&](const Event &E) -> const Address & {
    return (IsOfSource ? E.Uses.back() : E.Uses.front()).Where;
  };
  const Address &Pinned = PinnedIn(Copy);
  // A copy to pageable memory, or within the host, returns when it is done.
  constexpr int64_t HostToHost = 0;
  const Function &In = *Copy.source().In;
  const Space Other = U.get<Origins>().spaceOf(
      (IsOfSource ? Copy.Uses.front() : Copy.Uses.back()).Where);
  if (!Pinned.isExact() || U.get<Origins>().spaceOf(Pinned) != Space::Pinned ||
      Other == Space::Pageable || Other == Space::Pinned ||
      U.get<Values>().integer(In, {Copy.argument(Role::Kind), {}}) ==
          HostToHost)
    return;
  const std::optional<int64_t> Bytes =
      U.get<Values>().integer(In, {Copy.argument(Role::Bytes), {}});
  const bool IsWhole = fillsAllocation(U, Copy, Pinned, Bytes);
  const auto Collides = [&](const Event &E) {
    if (E.What != Event::Access)
      return false;
    const auto &[Where, Written, MayWrite, Parameter, Offset] = E.Uses.front();
    // The element must lie within the copy, so that double buffering is not
    // reported.
    return MayWrite == IsOfSource && Where.Base == Pinned.Base &&
           !Written->getType().isVolatileQualified() &&
           (IsWhole ||
            (Where.Is < Address::Somewhere && Where.Offset >= Pinned.Offset &&
             Where.Offset - Pinned.Offset < Bytes.value_or(1)));
  };
  for (const Event *Read : following(Own, Copy, Collides, waits)) {
    // If one helper holds the copy and the read, and the memory is known to be
    // pinned there, the finding is reported in the helper.
    if (Read->At == Copy.At &&
        U.get<Origins>().spaceOf(PinnedIn(*Copy.Inner)) == Space::Pinned)
      return;
    // Skip a copy and a read under separate conditions, which may exclude each
    // other.
    if (U.get<EventGraphs>().runTogether(*Copy.In, *Copy.At, *Read->At) &&
        !U.get<Values>().isDead(*Copy.In, *Copy.At)) {
      if (reportOnce(*Read,
                     (IsOfSource ? "the host overwrites the source of "
                                 : "the host reads the destination of ") +
                         describe(Copy) + " before any wait"))
        note(Copy.At->getBeginLoc(), Twine("the copy ") +
                                         (IsOfSource ? "from" : "to") +
                                         " pinned memory only starts here");
      return;
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createAsyncCopyCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<AsyncCopyCheck>(Name, Context);
}

} // namespace cuda_tidy
