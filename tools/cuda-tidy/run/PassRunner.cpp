#include "run/PassRunner.h"
#include "parse/RemovedNames.h"
#include "run/ExplainedErrors.h"
#include "run/Serialize.h"

using namespace llvm;

namespace cuda_tidy {

static bool compiles(const JobResult &Pass) {
  return Pass.Failure.empty() && none_of(Pass.Findings, isCompileError);
}

JobResult PassRunner::run(Side S, const Coverage &Covered,
                          bool SharesLibraries) {
  // A higher target's toolkit declares more. Where the code needs that, later
  // files with the same libraries do not try again.
  std::string NeedsOwn;
  if (const std::optional<Start> Shared =
          SharesLibraries ? Read.shared() : std::nullopt;
      Shared && !(Shared->BuiltFor == S)) {
    NeedsOwn = "own" + toBytes(Shared->Layers.back().Header.Digest.str(),
                               S ? S->name() : "");
    if (!Cache->load(NeedsOwn))
      if (std::optional<JobResult> Quick = runFrom(*Shared, S, Covered))
        return std::move(*Quick);
  }
  const ArrayRef<Layer> Layers = Read.layersOf(S);
  if (std::optional<JobResult> Quick = runFrom({Layers, S}, S, Covered)) {
    if (!NeedsOwn.empty() && !Cache->load(NeedsOwn))
      Cache->save(NeedsOwn, "");
    return std::move(*Quick);
  }
  JobResult Plain = runPlain(S, Covered);
  // That settles it for all code that starts the same way.
  if (!Layers.empty() && compiles(Plain))
    Cache->save(Layers.back().OrderKey, "");
  return Plain;
}

/// None if there is an error, which may come from the changed order, or read
/// otherwise in it.
std::optional<JobResult> PassRunner::runFrom(const Start &From, Side S,
                                             const Coverage &Covered) {
  if (From.Layers.empty())
    return std::nullopt;
  Patches Before = Clang.patches();
  if (std::optional<JobResult> Quick = runPatched(S, Covered, From);
      Quick && compiles(*Quick) &&
      (!Quick->MayHideLibraryError || Cache->load(From.Layers.back().OrderKey)))
    return Quick;
  // So may the patches that its errors led to.
  Clang.patches() = std::move(Before);
  return std::nullopt;
}

/// Parses again with the removed names that it misses. Their errors are kept,
/// for a finding to replace.
JobResult PassRunner::runPlain(Side S, const Coverage &Covered) {
  SmallVector<const RemovedApi *> StandIns;
  std::vector<Finding> Errors;
  while (true) {
    JobResult Result =
        runPatched(S, Covered, {{}, S}, StandIns)
            .value_or(JobResult{{}, {}, "it was read out of order"});
    const size_t Known = StandIns.size();
    for (const Finding &F : Result.Findings)
      for (const RemovedApi *Api : standInsFor(missingApi(F), F.Main.Text)) {
        if (is_contained(ArrayRef(StandIns).take_front(Known), Api))
          continue;
        Errors.push_back(F);
        if (!is_contained(StandIns, Api))
          StandIns.push_back(Api);
      }
    if (StandIns.size() == Known) {
      append_range(Result.Findings, Errors);
      return Result;
    }
  }
}

/// Parses again for as long as errors lead to new patches.
std::optional<JobResult>
PassRunner::runPatched(Side S, const Coverage &Covered, const Start &From,
                       ArrayRef<const RemovedApi *> StandIns) {
  std::optional<JobResult> Result;
  do
    Result = runTidyPass(Clang, Settings, S, Covered, From, StandIns);
  while (Clang.patches().commit());
  if (Result && !Covered.Host)
    erase_if(Result->Findings, isDeviceCallOnHost);
  return Result;
}

} // namespace cuda_tidy
