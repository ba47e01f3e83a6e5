// The input is a list of targets.

#include "Harness.h"
#include "arch/TargetSpec.h"

using namespace llvm;

bool cuda_tidy::parseInput(StringRef Input) {
  const auto Spec = expectedToOptional(TargetSpec::parse(Input));
  if (!Spec)
    return false;
  for (const ToolkitVersion Toolkit :
       {ToolkitVersion(12, 0), newestToolkit()}) {
    const TargetList Targets = Spec->resolve(Toolkit);
    require(Targets.empty() == Spec->empty(), "each entry gives a target");
    require(Spec->remarks(Toolkit).size() <= Targets.size(),
            "no target has two remarks");
    const auto Again =
        expectedToOptional(TargetSpec::parse(targetNames(Targets)));
    require(Again && Again->resolve(Toolkit) == Targets,
            "the printed list means the same");
  }
  return true;
}
