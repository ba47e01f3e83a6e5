#include "Conclude.h"
#include "ExitStatus.h"
#include "Log.h"
#include "baseline/Match.h"
#include "baseline/Update.h"
#include "fix/FixOutput.h"
#include "fix/Fixer.h"
#include "fix/Patch.h"
#include "formats/Report.h"
#include "report/Causes.h"
#include "report/Failures.h"
#include "report/LeftOver.h"
#include "report/Print.h"
#include "report/UnusedSuppressions.h"

using namespace llvm;

namespace cuda_tidy {

namespace {

class Conclusion {
public:
  Conclusion(const Options &Given, const Configuration &Config,
             ArrayRef<Outcome> Outcomes, Linked Found);

  int run(const Baseline &Known);

private:
  void problem(const Twine &Text) {
    printError(Text);
    HadProblems = true;
  }

  bool needsReport() const {
    return Given.Format != OutputFormat::Text || Given.Statistics;
  }

  /// A migration has made its own.
  bool plansFixes() const {
    return !Given.Migrate && (tidyFlag("fix") || Policy.UseNotes ||
                              Policy.DespiteErrors || Given.Diff);
  }

  size_t countFixable(ArrayRef<Finding> Among) const {
    return count_if(
        Among, [&](const Finding &F) { return !editsOf(F, Policy).empty(); });
  }

  void writeBaseline();
  void leaveOut(const BitVector &IsBaselined);
  void applyBaseline(const Baseline &Known);
  void addFindings(const std::vector<Finding> &More);
  Report report();
  void print();
  void fixOrDiff();
  void printSummary() const;

  const Options &Given;
  const Configuration &Config;
  const ArrayRef<Outcome> Outcomes;
  const Fixer Fixes{Given, Config, Outcomes};
  const FixPolicy Policy = Fixes.Policy;
  const std::vector<const Outcome *> Failures = failuresOf(Outcomes);
  /// A shard may have no files.
  const std::string FirstFile = Outcomes.empty() ? "" : Outcomes.front().File;
  SourceLines Sources{Config.files()};

  Linked Whole;
  std::vector<Finding> &Findings = Whole.Findings;
  /// As they are shown: one for all the uses of a faulty macro.
  std::vector<Finding> Shown;
  /// One for each finding, if a Report is needed.
  std::vector<Fingerprint> Fingerprints;
  size_t AnalysedCount = 0, BaselinedCount = 0, FixedCount = 0;
  bool HadProblems = false;
};

} // namespace

Conclusion::Conclusion(const Options &Given, const Configuration &Config,
                       ArrayRef<Outcome> Outcomes, Linked Found)
    : Given(Given), Config(Config), Outcomes(Outcomes),
      Whole(std::move(Found)) {
  StringSet<> Files;
  for (const Outcome &O : Outcomes)
    Files.insert(identityOf(O.File));
  AnalysedCount = Files.size() - Failures.size();
  // Messages at one place are numbered before the baseline takes some out.
  if (needsReport())
    Fingerprints = fingerprintsOf(Findings, absolutePath("."), Sources);
}

void Conclusion::writeBaseline() {
  const std::string &Path = Given.BaselineToWrite;
  Expected<BaselineUpdate> Update =
      Failures.empty()
          ? updateBaseline(Path, Findings, Outcomes, Config, Sources)
          : createStringError(counted(Failures.size(), "file") +
                              " could not be analysed");
  if (!Update)
    return problem("the baseline '" + Path +
                   "' was not written: " + toString(Update.takeError()));
  if (!tidyFlag("quiet"))
    errs() << "cuda-tidy: '" << asLogText(Path) << "' holds "
           << counted(Update->Total, "finding") << ": " << Update->Added
           << " added, " << Update->Removed << " removed, " << Update->Kept
           << " kept from outside this run\n";
  BitVector IsRecorded;
  for (const Finding &F : Findings)
    IsRecorded.push_back(isAboutCode(F));
  leaveOut(IsRecorded);
}

template <class T>
static void eraseMarked(std::vector<T> &Items, const BitVector &IsMarked) {
  std::vector<T> Rest;
  for (size_t I = 0; I < Items.size(); ++I)
    if (!IsMarked[I])
      Rest.push_back(std::move(Items[I]));
  Items = std::move(Rest);
}

void Conclusion::leaveOut(const BitVector &IsBaselined) {
  BaselinedCount = IsBaselined.count();
  eraseMarked(Findings, IsBaselined);
  eraseMarked(Fingerprints, IsBaselined);
}

void Conclusion::applyBaseline(const Baseline &Known) {
  const BaselineMatch Match = findBaselined(Findings, Known, Sources);
  leaveOut(Match.IsOld);
  if (Given.ReportUnused)
    addFindings(
        unusedEntries(Known, Given.Baseline, Match.IsUsed, Outcomes, Config));
}

void Conclusion::addFindings(const std::vector<Finding> &More) {
  append_range(Findings, More);
  if (needsReport())
    append_range(Fingerprints,
                 fingerprintsOf(More, absolutePath("."), Sources));
}

Report Conclusion::report() {
  std::vector<Finding> Failed;
  for (const Outcome *O : Failures)
    Failed.push_back(notAnalysed(O->File, O->Result.Failure));
  const std::string Here = absolutePath(".");
  Report R{
      toItems(Failed, fingerprintsOf(Failed, Here, Sources), Policy, Sources),
      toItems(Shown, Fingerprints, Policy, Sources),
      AnalysedCount,
      BaselinedCount,
      Whole.Unlaunched,
      Whole.Uninstantiated};
  for (KernelTemplate &T : R.Uninstantiated)
    T.File = reportedPath(T.File, Here);
  for (const Outcome &O : Outcomes)
    if (O.Of)
      addTargets(R.Targets, O.Of->Work.Targets);
  return R;
}

void Conclusion::print() {
  switch (Given.Format) {
  case OutputFormat::Sarif:
    return writeSarif(report(), outs());
  case OutputFormat::GitHub:
    return writeGitHub(report(), outs());
  case OutputFormat::GitLab:
    return writeGitLab(report(), outs());
  case OutputFormat::Json:
    return writeJson(report(), outs());
  case OutputFormat::Html:
    return writeHtml(report(), Sources, outs());
  case OutputFormat::Text:
    if (Outcomes.empty() || Given.Statistics)
      return;
    const auto Settings = expectedToOptional(Config.settingsFor(FirstFile));
    printFindings(Shown, Settings ? Settings->Options.UseColor : std::nullopt,
                  Config.files());
  }
}

void Conclusion::fixOrDiff() {
  const FixPlan Plan = Fixes.plan(Findings);
  for (const std::string &Refusal : Plan.Refusals)
    problem(Refusal);
  if (Given.Diff)
    return printPatch(Plan.Changes, outs());
  runUninterrupted([&] {
    if (Error Failure = writeChanges(Plan.Changes))
      problem("cannot write the fixes: " + toString(std::move(Failure)));
    else
      FixedCount = Plan.FixCount -
                   std::min<size_t>(Plan.FixCount, countFixable(Findings) -
                                                       countFixable(Shown));
  });
}

void Conclusion::printSummary() const {
  errs() << "cuda-tidy: " << counted(AnalysedCount, "file") << " analysed, "
         << Failures.size() << " not analysed, "
         << counted(count_if(Shown, isAboutCode), "finding") << ", "
         << countFixable(Shown) << " fixable";
  if (plansFixes() && !Given.Diff)
    errs() << ", " << FixedCount << " fixed";
  if (!Given.Baseline.empty() || BaselinedCount > 0)
    errs() << ", " << BaselinedCount << " more in the baseline";
  if (Whole.Unlaunched > 0)
    errs() << ", " << Whole.Unlaunched
           << " more in kernels that nothing launches";
  std::set<std::pair<StringRef, unsigned>> Unfinished;
  for (const Finding &F : Findings)
    if (F.Check == NotAnalysedCheckName)
      Unfinished.emplace(F.Main.Where.File, F.Main.Where.Offset);
  if (!Unfinished.empty())
    errs() << "; " << counted(Unfinished.size(), "function")
           << " not analysed in full";
  if (!Whole.Uninstantiated.empty())
    errs() << "; " << counted(Whole.Uninstantiated.size(), "kernel template")
           << " that no analysed file instantiates";
  errs() << "\n";
}

int Conclusion::run(const Baseline &Known) {
  if (!Given.BaselineToWrite.empty())
    writeBaseline();
  else if (!Given.Baseline.empty())
    applyBaseline(Known);
  if (Given.ReportUnused)
    addFindings(unusedNoLints(Outcomes, Whole, Sources));
  const auto ExportPath = tidyOption<std::string>("export-fixes");
  if (plansFixes() || ExportPath)
    Fixes.verify(Findings);
  Fixes.dropUnusable(Findings);

  // Baselines and fixes go by each use, so that none depends on another.
  Shown = Findings;
  joinByCause(Shown, Fingerprints, Whole.IsOfProject);
  if (Given.Migrate && !needsReport())
    printLeftOver(Shown, Sources, Given.Diff ? errs() : outs());
  else if (!Given.Diff)
    print();
  if (Given.Statistics)
    writeStatistics(report(), Given.Format == OutputFormat::Text && !Given.Diff
                                  ? outs()
                                  : errs());
  outs().flush();
  if (ExportPath)
    if (Error Failure = exportFindings(withDistinctEdits(Findings, Policy),
                                       FirstFile, *ExportPath))
      problem("cannot export the fixes: " + toString(std::move(Failure)));
  if (plansFixes())
    fixOrDiff();
  outs().flush();

  reportFailures(Outcomes);
  if (!tidyFlag("quiet") || !Failures.empty())
    printSummary();
  if (!Failures.empty() || HadProblems)
    return NotAnalysed;
  const auto IsError = [](const Finding &F) {
    return F.Level == Finding::Severity::WarningAsError;
  };
  return any_of(Findings, IsError) ? FoundErrors : Analysed;
}

int conclude(const Options &Given, const Configuration &Config,
             const Baseline &Known, ArrayRef<Outcome> Outcomes, Linked Whole) {
  return Conclusion(Given, Config, Outcomes, std::move(Whole)).run(Known);
}

} // namespace cuda_tidy
