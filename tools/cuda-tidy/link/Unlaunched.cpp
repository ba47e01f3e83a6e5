#include "link/Unlaunched.h"
#include "run/SpelledNames.h"

using namespace llvm;

namespace cuda_tidy {

static bool hasEntryPoint(const Outcome &O) {
  return any_of(O.Result.Summaries,
                [](const UnitSummary &Unit) { return Unit.HasEntryPoint; });
}

KernelUses::KernelUses(ArrayRef<Outcome> Outcomes, ArrayRef<Outcome> Others,
                       const Inputs &Given)
    : SeesProject(Given.IsWholeProject), Unread(Given.Unlisted) {
  StringSet<> Read;
  for (const Outcome &O : concat<const Outcome>(Outcomes, Others)) {
    HasEntryPoint |= hasEntryPoint(O);
    for (const UnitSummary &Unit : O.Result.Summaries)
      Used.insert_range(Unit.UsedKernels);
    if (O.Result.Failure.empty())
      Read.insert_range(filesReadBy(O).keys());
    else
      Unread.push_back(O.File);
  }
  erase_if(Unread, [&](auto &File) { return Read.contains(identityOf(File)); });
}

bool KernelUses::isUnusedSoFar(const Reach &Of) const {
  return !Of.IsLive && none_of(Of.Kernels, [&](StringRef Name) {
    return Used.contains(Name);
  });
}

bool KernelUses::hasLaunchedKernel(const Outcome &O) const {
  return any_of(O.Result.Summaries, [&](const UnitSummary &Unit) {
    return !Unit.UsedKernels.empty() ||
           any_of(Unit.Templates, [](auto &T) { return T.IsInstantiated; }) ||
           any_of(Unit.OtherKernels, [&](auto &K) { return Used.contains(K); });
  });
}

bool KernelUses::isUnlaunched(const Finding &F, const Outcome &From) {
  const bool SeesProgram = (SeesProject && HasEntryPoint) ||
                           (hasEntryPoint(From) && !F.RunsIn.IsInHeader);
  if (!SeesProgram || !From.Result.Failure.empty() || !isUnusedSoFar(F.RunsIn))
    return false;
  StringMap<unsigned> Spelled;
  for (const std::string &File : std::exchange(Unread, {}))
    countNames(vfs::getRealFileSystem(), File, Spelled);
  Used.insert_range(Spelled.keys());
  return isUnusedSoFar(F.RunsIn) && hasLaunchedKernel(From);
}

void KernelUses::addQuestions(const Finding &F, const Outcome &From,
                              StringSet<> &Names) const {
  if (!isUnusedSoFar(F.RunsIn))
    return;
  Names.insert_range(F.RunsIn.Kernels);
  if (!hasLaunchedKernel(From))
    for (const UnitSummary &Unit : From.Result.Summaries)
      Names.insert_range(Unit.OtherKernels);
  if (SeesProject && !HasEntryPoint)
    Names.insert_range(
        std::array{"main", "PYBIND11_MODULE", "NB_MODULE", "PyMODINIT_FUNC"});
}

} // namespace cuda_tidy
