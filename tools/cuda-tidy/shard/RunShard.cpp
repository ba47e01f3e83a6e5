#include "shard/RunShard.h"
#include "shard/Includes.h"
#include "shard/Informants.h"
#include "shard/Split.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

ShardOutcomes runShard(Shard Part, Session &Run, const Options &Given,
                       const Configuration &Config, const Inputs &All) {
  const StringSet<> Own = filesOf(Part, All);
  const auto IsOwn = [&](const CompileCommand &C) {
    return Own.contains(identityOf(C.Filename));
  };
  Inputs Sources, Headers;
  Sources.Remarks = All.Remarks;
  Sources.Unlisted = All.Unlisted;
  std::vector<Job> Others;
  for (const CompileCommand &C : All.Commands) {
    if (IsOwn(C)) {
      Sources.Commands.push_back(C);
    } else if (std::optional<Job> J = expectedToOptional(Run.jobFor(C))) {
      addTargets(Run.TargetsElsewhere, J->Targets);
      Others.push_back(std::move(*J));
    }
  }
  std::vector<Outcome> Outcomes = Run.runAll(std::move(Sources));

  // A header that any shard's source includes is not analysed alone.
  copy_if(All.Loose, std::back_inserter(Headers.Loose), IsOwn);
  dropIncluded(Headers.Loose, filesReadBy(Outcomes));
  std::optional<StringSet<>> Included;
  const auto IncludedByOthers = [&]() -> const StringSet<> & {
    if (!Included)
      Included = filesIncludedBy(Others, Config.files(), Given.Limits);
    return *Included;
  };
  if (!Headers.Loose.empty()) {
    dropIncluded(Headers.Loose, IncludedByOthers());
    append_range(Outcomes, Run.runAll(std::move(Headers)));
  }
  std::vector<CompileCommand> Rest = All.Commands;
  erase_if(Rest, IsOwn);
  for (const Outcome &O : Outcomes)
    if (O.Of && O.Of->Work.isCuda())
      addTargets(Run.TargetsElsewhere, O.Of->Work.Targets);
  std::vector<Outcome> Informants = runInformants(
      Run, Outcomes, std::move(Rest), All, Config.files(), IncludedByOthers);
  return {std::move(Outcomes), std::move(Informants)};
}

} // namespace cuda_tidy
