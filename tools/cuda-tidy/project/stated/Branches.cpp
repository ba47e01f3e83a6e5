#include "project/stated/Branches.h"

using namespace llvm;

namespace cuda_tidy {

bool BranchChain::enter(Truth Condition) {
  leaveBranch();
  const Truth IsTaken = conjunction(negation(WasTaken), Condition);
  WasTaken = disjunction(WasTaken, Condition);
  if (!IsTaken)
    Before = *Variables;
  return IsTaken != false;
}

void BranchChain::leaveBranch() {
  if (!Before)
    return;
  for (const auto &[Name, Value] : *Variables) {
    const std::string Old = Before->lookup(Name);
    // An empty one is unknown too, as a later condition may test it.
    if (Old.empty() ? !Value.empty() : !StringRef(Value).contains(Old))
      Replaced.push_back(Name.str());
  }
  *Variables = std::move(*std::exchange(Before, std::nullopt));
}

void BranchChain::finish() {
  leaveBranch();
  for (const std::string &Name : std::exchange(Replaced, {}))
    (*Variables)[Name] = UnknownText;
}

} // namespace cuda_tidy
