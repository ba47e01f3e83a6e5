#include "runtime/StrayWork.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Nests.h"
#include "analysis/host/ApiCalls.h"
#include "runtime/StreamFix.h"

using namespace clang;

namespace cuda_tidy {

/// A written 0 may be meant.
static bool leavesOutStream(const Event &E) {
  return !E.Inner && isa_and_nonnull<CXXDefaultArgExpr>(streamArgument(E));
}

static bool isCallersMemory(const MemoryUse &Use) {
  return Use.Where.Base && Use.Where.Base->What == Region::Given;
}

const ParmVarDecl *streamIgnoredBy(Unit &U, const EventGraph &Own,
                                   const Event &Work) {
  if (!Work.Stream || !leavesOutStream(Work) ||
      llvm::none_of(Work.Uses, isCallersMemory))
    return nullptr;
  const Function &Outer = outermostOf(*Work.In);
  // One with no name is ignored on purpose, and a reference may be a result.
  const auto Streams = llvm::make_filter_range(
      Outer.decl().parameters(), [](const ParmVarDecl *Parameter) {
        return isStream(Parameter->getType()) && Parameter->getIdentifier() &&
               !Parameter->getType()->isReferenceType();
      });
  if (!llvm::hasSingleElement(Streams))
    return nullptr;
  const ParmVarDecl *Given = *Streams.begin();
  const SmallVector<Use> Passed = argumentsFor(Outer, *Given);
  const auto MayOrder = [&](const EventGraph *Graph, const Event *From) {
    return !Graph || llvm::any_of(Graph->events(), [&](const Event &E) {
      return E.Has.OrdersStreams || (E.Has.MayWait && (!From || &E > From));
    });
  };
  if ((!Passed.empty() && llvm::none_of(Passed,
                                        [&](const Use &Argument) {
                                          return namesStream(*Argument.At,
                                                             U.context());
                                        })) ||
      MayOrder(&Own, &Work) ||
      (&Outer != Work.In && MayOrder(U.get<EventGraphs>().of(Outer), nullptr)))
    return nullptr;
  return Given;
}

SmallVector<const CallExpr *> recordsOnIdleStream(Unit &U, const Function &F,
                                                  const EventGraph &Own) {
  SmallVector<const CallExpr *> Found;
  if (llvm::any_of(Own.events(), [](const Event &E) {
        return (E.Stream && E.Stream->isNull()) || E.Has.OrdersStreams;
      }))
    return Found;
  for (const Stmt *S : F.statementsOf<CallExpr>())
    if (const auto &Call = *cast<CallExpr>(S);
        Call.getNumArgs() == 2 && isa<CXXDefaultArgExpr>(Call.getArg(1)) &&
        apiName(Call, U.toolkit()) == "cudaEventRecord")
      Found.push_back(&Call);
  return Found;
}

} // namespace cuda_tidy
