#include "link/Unlaunched.h"
#include "run/SpelledNames.h"

using namespace llvm;

namespace cuda_tidy {

bool hasEntryPoint(const Outcome &O) {
  return any_of(O.Result.Summaries,
                [](const UnitSummary &Unit) { return Unit.HasEntryPoint; });
}

KernelUses::KernelUses(ArrayRef<Outcome> Outcomes, ArrayRef<Outcome> Others,
                       const Inputs &Given)
    : SeesProject(Given.IsWholeProject) {
  for (const std::string &File : Given.Unlisted)
    Unsearched.insert(identityOf(File));
  for (const Outcome &O : concat<const Outcome>(Outcomes, Others)) {
    HasEntryPoint |= hasEntryPoint(O);
    for (const UnitSummary &Unit : O.Result.Summaries) {
      Used.insert_range(Unit.UsedKernels);
      for (const KernelDeclaration &K : Unit.OtherKernels)
        Declared[K.Name].emplace(identityOf(K.File), K.Line);
    }
    Unsearched.insert(identityOf(O.File));
    Unsearched.insert_range(filesReadBy(O).keys());
  }
}

/// The text also shows launches in other builds, in host files and by name.
void KernelUses::searchText() {
  for (const StringRef File : Unsearched.keys())
    if (const auto Text = MemoryBuffer::getFile(File))
      forEachName((*Text)->getBuffer(), [&](StringRef Name, unsigned Line) {
        if (const auto Places = Declared.find(Name);
            Places != Declared.end() &&
            !Places->second.count({File.str(), Line}))
          Used.insert(Name);
      });
  Unsearched.clear();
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
           any_of(Unit.OtherKernels,
                  [&](auto &K) { return Used.contains(K.Name); });
  });
}

bool KernelUses::isUnlaunched(const Finding &F, const Outcome &From) {
  const bool SeesProgram = (SeesProject && HasEntryPoint) ||
                           (hasEntryPoint(From) && !F.RunsIn.IsInHeader);
  if (!SeesProgram || !From.Result.Failure.empty() || !isUnusedSoFar(F.RunsIn))
    return false;
  searchText();
  return isUnusedSoFar(F.RunsIn) && hasLaunchedKernel(From);
}

void KernelUses::addQuestions(const Finding &F, const Outcome &From,
                              StringSet<> &Names) const {
  if (!isUnusedSoFar(F.RunsIn))
    return;
  Names.insert_range(F.RunsIn.Kernels);
  if (!hasLaunchedKernel(From))
    for (const UnitSummary &Unit : From.Result.Summaries)
      for (const KernelDeclaration &K : Unit.OtherKernels)
        Names.insert(K.Name);
  if (SeesProject && !HasEntryPoint)
    Names.insert_range(
        std::array{"main", "PYBIND11_MODULE", "NB_MODULE", "PyMODINIT_FUNC"});
}

} // namespace cuda_tidy
