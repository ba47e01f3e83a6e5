// Takes commands to results: translation, targets, workers and progress.

#ifndef CUDA_TIDY_SESSION_H
#define CUDA_TIDY_SESSION_H

#include "Configuration.h"
#include "Options.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// A job, and the checks to run on it.
struct Task {
  Job Work;
  TidySettings Settings;
};

struct Outcome {
  std::string File;
  JobResult Result;
  /// A command that repeats a crash or a time-out.
  std::string Reproducer;
  /// None if the file's command or configuration is bad.
  std::optional<Task> Of = std::nullopt;
};

/// The identities of the user's files that these analyses read.
llvm::StringSet<> filesReadBy(llvm::ArrayRef<Outcome> Outcomes);

/// A header that a source includes is not analysed alone.
void dropIncluded(std::vector<clang::tooling::CompileCommand> &Headers,
                  const llvm::StringSet<> &Included);

class Session {
public:
  Session(const Options &Given, const Configuration &Config)
      : Given(Given), Config(Config), Toolkits(Given.CudaPath) {}

  /// The outcomes are in the order of the commands, however the work was
  /// shared.
  std::vector<Outcome>
  run(llvm::ArrayRef<clang::tooling::CompileCommand> Commands);

  /// The commands, then the loose files that none of them included.
  std::vector<Outcome> runAll(Inputs Found);

  /// Looks for compile errors alone, in the same passes, but in \p Files.
  std::vector<Outcome> parseAgain(llvm::ArrayRef<const Outcome *> Earlier,
                                  const FileSystem &Files);

  /// Fills in, or replaces, the results of those that have a task.
  void complete(llvm::ArrayRef<Outcome *> Outcomes) {
    complete(Outcomes, Config.files());
  }

  /// How \p Entry would be parsed. Host code that names no targets has none.
  llvm::Expected<Job> jobFor(const clang::tooling::CompileCommand &Entry);

  /// The targets of the CUDA files that other shards analyse, for host code.
  TargetList TargetsElsewhere;

private:
  using OutcomeList = llvm::SmallVector<Outcome *>;

  void warnIfCudaChecksAreLost(llvm::StringRef File, llvm::StringRef Globs);
  std::vector<Outcome>
  runLoose(llvm::ArrayRef<clang::tooling::CompileCommand> Files);
  llvm::Expected<Task> prepare(clang::tooling::CompileCommand Entry);
  llvm::Expected<TargetList> targetsFor(const Task &T);
  void nameDroppedTargets(Task &T);
  std::optional<Store> openCache();
  void complete(llvm::ArrayRef<Outcome *> Outcomes, const FileSystem &Files);
  /// Returns those whose worker crashed.
  OutcomeList work(llvm::ArrayRef<Outcome *> Pending, const FileSystem &Files,
                   const Store *Cache, bool ShowsStack);
  std::string reproducerFor(llvm::StringRef File) const;

  const Options &Given;
  const Configuration &Config;
  ToolkitFinder Toolkits;
  llvm::StringSet<> NamedAsDropped;
  /// What each list of globs enables.
  llvm::StringMap<Strings> EnabledChecks;
};

} // namespace cuda_tidy

#endif
