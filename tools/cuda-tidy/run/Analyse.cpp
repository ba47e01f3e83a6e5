#include "run/Analyse.h"
#include "run/Merge.h"
#include "run/PassPlan.h"

using namespace llvm;

namespace cuda_tidy {

static bool isCompileError(const Finding &F) {
  return F.Level == Finding::Severity::CompileError;
}

static bool isOnSameLine(const Span &A, const Span &B, vfs::FileSystem &Files) {
  const auto Text = Files.getBufferForFile(A.File);
  const auto [From, To] = std::minmax(A.Offset, B.Offset);
  return Text && !(*Text)->getBuffer().slice(From, To).contains('\n');
}

static bool explains(const Finding &F, const Finding &Error,
                     vfs::FileSystem &Files) {
  // The finding starts at the qualifier of `::atomicAdd`, the error after it.
  constexpr unsigned QualifierLength = 2;
  const Span &At = F.Main.Where, &ErrorAt = Error.Main.Where;
  if (At.File != ErrorAt.File)
    return false;
  if (F.Check == "cuda-atomic-arch-support")
    return ErrorAt.Offset - At.Offset <= QualifierLength &&
           StringRef(Error.Main.Text).contains("'atomic");
  // A missing type or namespace makes clang stumble further along the line.
  const bool IsMissingHere =
      F.Check == "cuda-removed-api" ||
      (F.Check == "cuda-intrinsic-arch-support" && !Error.Targets.empty() &&
       is_contained(F.Targets, Error.Targets.front()));
  return IsMissingHere && isOnSameLine(At, ErrorAt, Files);
}

/// Parses again for as long as errors lead to new patches.
static JobResult runPatched(Frontend &Clang, const TidySettings &Settings,
                            Side S, const Coverage &Covered) {
  JobResult Result;
  do
    Result = runTidyPass(Clang, Settings, S, Covered);
  while (Clang.patches().commit());
  return Result;
}

static void addPass(JobResult &Total, JobResult Pass, Side S) {
  for (Finding &F : Pass.Findings) {
    // The rest of the group may well declare what this pass misses.
    if (isCompileError(F))
      F.Targets = S ? TargetList{*S} : TargetList();
    Total.Findings.push_back(std::move(F));
  }
  append_range(Total.Read, Pass.Read);
  if (Total.Failure.empty())
    Total.Failure = Pass.Failure;
}

/// Any pass may explain an error: the host's has no targets to report for.
static void dropExplainedErrors(std::vector<Finding> &Findings,
                                vfs::FileSystem &Files) {
  const auto Checked = to_vector<0>(make_filter_range(
      Findings, [](const Finding &F) { return !isCompileError(F); }));
  erase_if(Findings, [&](const Finding &Error) {
    return isCompileError(Error) && any_of(Checked, [&](const Finding &F) {
             return explains(F, Error, Files);
           });
  });
}

JobResult analyse(const Job &J, const TidySettings &Settings,
                  const FileSystem &Files) {
  Frontend Clang(J, Files);
  JobResult Total;
  for (const Coverage &Group : planPasses(Clang, Settings.EveryPass)) {
    // The toolkit declares least for the lowest target, so that shows errors.
    const Side First =
        Group.Targets.empty() || !J.isCuda() ? Side() : Group.Targets.front();
    const JobResult Pass = runPatched(Clang, Settings, First, Group);
    addPass(Total, Pass, First);
    // An error hides the code around it, which the last of the group may see.
    const Side Last = Group.Host ? Side() : Group.Targets.back();
    if (!(Last == First) && any_of(Pass.Findings, isCompileError))
      addPass(Total, runPatched(Clang, Settings, Last, Group), Last);
  }

  dropExplainedErrors(Total.Findings, *Files);
  // The first error in reading order is the likeliest cause of the others.
  if (const auto Error = find_if(Total.Findings, isCompileError);
      Error != Total.Findings.end())
    Total.Failure =
        "it does not compile" +
        (Error->Targets.empty() ? "" : " for " + targetNames(Error->Targets)) +
        ": " + Error->Main.Text;
  Total.Findings = mergeFindings(std::move(Total.Findings));
  for (Finding &F : Total.Findings) {
    F.IsTrusted = Total.Failure.empty();
    // A finding in device code holds for all when it holds for every target.
    F.NamesTargets |= !isCompileError(F) && !F.isConfigurationProblem() &&
                      F.Targets != J.Targets;
  }
  return Total;
}

} // namespace cuda_tidy
