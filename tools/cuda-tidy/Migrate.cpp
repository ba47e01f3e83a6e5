#include "Migrate.h"
#include "Conclude.h"
#include "ExitStatus.h"
#include "Log.h"
#include "fix/EditedFiles.h"
#include "fix/FixOutput.h"
#include "fix/Fixer.h"
#include "fix/Patch.h"
#include "report/Missing.h"

using namespace llvm;

namespace cuda_tidy {

/// Makes \p All, which start from the files on disk, include \p Later.
static void addChanges(std::vector<FileChange> &All,
                       ArrayRef<FileChange> Later) {
  for (const FileChange &Change : Later) {
    const auto Earlier =
        find_if(All, [&](auto &Each) { return Each.Path == Change.Path; });
    if (Earlier == All.end())
      All.push_back(Change);
    else
      Earlier->Edits = Earlier->Edits.merge(Change.Edits);
  }
}

static Error writeMigrated(ArrayRef<FileChange> Changes,
                           vfs::FileSystem &Disk) {
  for (const FileChange &Change : Changes)
    if (const auto Now = Disk.getBufferForFile(Change.Path);
        !Now || (*Now)->getBuffer() != Change.Original)
      return createStringError("'" + Change.Path +
                               "' has changed since it was read");
  return writeChanges(Changes);
}

int migrate(const Options &Given, Configuration &Config, const Inputs &Found) {
  // Each round removes findings, so this only guards against a faulty fix.
  constexpr unsigned MostRounds = 20;
  const FileSystem Disk = Config.files();
  std::vector<FileChange> Changes;
  std::vector<Outcome> Outcomes;
  Linked Whole;
  FixPlan Plan;
  unsigned Repairs = 0;
  for (unsigned Round = 1;; ++Round) {
    Session Run(Given, Config);
    Outcomes = Run.runAll(Found);
    explainWhatIsMissing(Outcomes, Found);
    Whole = linkOutcomes(Run, Outcomes, {}, Found, /*IsShard=*/false);
    const Fixer Fixes(Given, Config, Outcomes);
    Fixes.verify(Whole.Findings);
    Fixes.dropUnusable(Whole.Findings);
    Plan = Fixes.plan(Whole.Findings);
    if (Plan.FixCount == 0 || Round == MostRounds)
      break;
    Repairs += Plan.FixCount;
    addChanges(Changes, Plan.Changes);
    Config.setFiles(withChanges(Disk, Changes));
  }

  std::vector<std::string> Problems = std::move(Plan.Refusals);
  if (Given.Diff)
    printPatch(Changes, outs());
  else
    runUninterrupted([&] {
      if (Error Failure = writeMigrated(Changes, *Disk)) {
        Problems.push_back("cannot write the repairs: " +
                           toString(std::move(Failure)));
        Repairs = 0;
        Changes.clear();
      }
    });
  outs().flush();
  for (const std::string &Problem : Problems)
    printError(Problem);
  if (!tidyFlag("quiet"))
    errs() << "cuda-tidy: " << counted(Repairs, "finding")
           << (Given.Diff ? " can be repaired in " : " repaired in ")
           << counted(Changes.size(), "file") << "\n";
  const int Status = conclude(Given, Config, {}, Outcomes, std::move(Whole));
  return Problems.empty() ? Status : NotAnalysed;
}

} // namespace cuda_tidy
