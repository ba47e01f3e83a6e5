#include "analysis/host/EventGraph.h"

using namespace clang;

namespace cuda_tidy {

const Expr *Event::argument(Role R) const {
  const std::optional<unsigned> Index = Api ? Api->find(R) : std::nullopt;
  return Index ? call().getArg(*Index) : nullptr;
}

void EventGraph::link(unsigned From, unsigned To) {
  Next.resize(Events.size());
  Previous.resize(Events.size());
  Next[From].push_back(To);
  Previous[To].push_back(From);
}

const Event *EventGraph::endOf(const Expr &E) const {
  const auto Found = Ends.find(&E);
  return Found == Ends.end() ? nullptr : &Events[Found->second];
}

namespace {

struct EventSet {
  SmallVector<unsigned, 16> InOrder;
  llvm::BitVector Has;

  void insert(ArrayRef<unsigned> Events) {
    for (const unsigned At : Events)
      if (!Has[At]) {
        Has.set(At);
        InOrder.push_back(At);
      }
  }
};

} // namespace

/// What \p Along leads to from \p Start, nearest first. The search goes no
/// further than an event that \p Ends holds for.
static std::optional<EventSet>
explore(ArrayRef<SmallVector<unsigned, 2>> Along, unsigned Start,
        llvm::function_ref<bool(unsigned)> Ends) {
  constexpr size_t MostEvents = 4096;
  EventSet Seen{{}, llvm::BitVector(Along.size())};
  Seen.insert(Along[Start]);
  for (size_t I = 0; I < Seen.InOrder.size(); ++I) {
    if (I == MostEvents)
      return std::nullopt;
    if (const unsigned At = Seen.InOrder[I]; !Ends(At))
      Seen.insert(Along[At]);
  }
  return Seen;
}

EventGraph::Search EventGraph::following(const Event &From, Test IsWanted,
                                         Test IsBarrier) const {
  constexpr size_t MostTried = 64, Enough = 8;
  const unsigned Start = indexOf(From);
  const std::optional<EventSet> After = explore(Next, Start, [&](unsigned At) {
    return At == Start || IsBarrier(Events[At]);
  });
  if (!After)
    return {{}, false};
  Search Result;
  size_t Tried = 0;
  for (const unsigned End : After->InOrder) {
    if (End == Start || !IsWanted(Events[End]))
      continue;
    if (++Tried > MostTried || Result.Found.size() == Enough)
      return {Result.Found, false};
    const std::optional<EventSet> Before = explore(
        Previous, End, [&](unsigned At) { return At == Start || At == End; });
    Result.IsComplete &= Before.has_value();
    if (Before && llvm::none_of(Before->InOrder, [&](unsigned At) {
          return At != Start && At != End && After->Has[At] &&
                 IsBarrier(Events[At]);
        }))
      Result.Found.push_back(&Events[End]);
  }
  return Result;
}

bool EventGraph::leadsTo(const Event &From, const Event &To) const {
  // Events are in the order of the text, so a later one is never on the way.
  const std::optional<EventSet> After =
      explore(Next, indexOf(From), [&](unsigned At) {
        return At >= indexOf(To) || At <= indexOf(From);
      });
  return &From == &To || (After && After->Has[indexOf(To)]);
}

llvm::BitVector EventGraph::allBefore(Test IsWanted, Test IsBarrier) const {
  llvm::BitVector Reaches(Events.size());
  SmallVector<unsigned> Pending;
  for (const Event &E : Events)
    if (IsWanted(E))
      Pending.push_back(indexOf(E));
  while (!Pending.empty())
    for (const unsigned At : Previous[Pending.pop_back_val()]) {
      if (!Reaches[At] && !IsBarrier(Events[At]))
        Pending.push_back(At);
      Reaches.set(At);
    }
  return Reaches;
}

bool EventGraph::reachesLastError(const Event &From,
                                  Effects::LastErrorUse AtLeast) const {
  llvm::BitVector &Reaches = BeforeLastError[AtLeast];
  if (Reaches.empty())
    Reaches = allBefore(
        [&](const Event &E) { return E.Has.LastError >= AtLeast; },
        [](const Event &E) { return E.Has.LastError == Effects::Clears; });
  return Reaches[indexOf(From)];
}

EventGraph::Search EventGraph::mayReadLastError(const Event *From,
                                                size_t Most) const {
  Search Result;
  const auto Ends = [&](unsigned At) {
    const Effects::LastErrorUse Use = Events[At].Has.LastError;
    if (Use == Effects::MayRead && Result.Found.size() == Most)
      Result.IsComplete = false;
    else if (Use == Effects::MayRead)
      Result.Found.push_back(&Events[At]);
    return !Result.IsComplete || (From && Use == Effects::Clears) ||
           (From && !reachesLastError(Events[At], Effects::MayRead));
  };
  if (!From)
    for (const Event &E : Events)
      Ends(indexOf(E));
  else if (!explore(Next, indexOf(*From), Ends))
    Result.IsComplete = false;
  return Result;
}

bool EventGraph::reachesCheckedCaptureEnd(const Event &From) const {
  if (BeforeCaptureEnd.empty())
    BeforeCaptureEnd = allBefore(
        [](const Event &E) { return E.Has.Capture == Effects::EndsChecked; },
        [](const Event &E) { return E.Has.Capture != Effects::Continues; });
  return BeforeCaptureEnd[indexOf(From)];
}

} // namespace cuda_tidy
