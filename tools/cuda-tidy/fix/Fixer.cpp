#include "fix/Fixer.h"
#include "Log.h"
#include "fix/Verify.h"
#include "formats/SourceLines.h"

using namespace llvm;

namespace cuda_tidy {

Fixer::Fixer(const Options &Given, const Configuration &Config,
             ArrayRef<Outcome> Outcomes)
    : Given(Given), Config(Config), Outcomes(Outcomes) {
  for (const Outcome &O : Outcomes)
    append_range(Read, O.Result.Read);
}

FixPlan Fixer::plan(ArrayRef<Finding> Findings) const {
  return planFixes(
      Findings, Read, Policy, *Config.files(), [&](StringRef File) {
        const auto Settings = expectedToOptional(Config.settingsFor(File));
        return Settings ? Settings->Options.FormatStyle.value_or("none")
                        : "none";
      });
}

void Fixer::verify(std::vector<Finding> &Findings) const {
  const auto ChangesOf = [&](std::vector<Finding> Chosen) {
    dropUnusable(Chosen);
    return plan(Chosen).Changes;
  };
  Session Parser(Given, Config);
  SourceLines Sources(Config.files());
  for (const size_t Index : declineBreakingFixes(
           Findings, Outcomes, Policy, ChangesOf, Parser, Config.files())) {
    const Finding &F = Findings[Index];
    // A migration lists it with all else that is left.
    if (!Given.Migrate)
      printWarning(
          "the fix of " + F.Check + " at " + F.Main.Where.File + ":" +
          Twine(
              Sources.positionOf(F.Main.Where.File, F.Main.Where.Offset).Line) +
          " is dropped, as " +
          StringRef(F.Notes.back().Text).drop_front(NoFixPrefix.size()));
  }
}

} // namespace cuda_tidy
