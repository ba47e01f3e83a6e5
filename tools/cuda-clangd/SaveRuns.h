// Runs cuda-tidy in the background, as clangd would read the saved file.

#ifndef CUDA_TIDY_CLANGD_SAVERUNS_H
#define CUDA_TIDY_CLANGD_SAVERUNS_H

#include "Database.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/JSON.h"
#include <condition_variable>
#include <thread>

namespace cuda_tidy {

/// These keep what clangd has found out about the project.
void rememberDatabase(
    const std::shared_ptr<clang::tooling::CompilationDatabase> &Listed);
void rememberCommand(const clang::tooling::CompileCommand &C,
                     llvm::ArrayRef<std::string> AddedFlags);
void rememberOptions(llvm::StringRef File,
                     const clang::tidy::ClangTidyOptions &Options);

struct RunResult {
  /// The save that started it.
  unsigned Save = 0;
  /// The paths in the findings are relative to this.
  std::string Folder;
  /// As in the JSON report.
  llvm::json::Array Findings;
  /// The sources that were given to it.
  std::vector<std::string> Sources;
  bool IsWholeProject = false;
  /// Why there is no report; empty if there is one.
  std::string Failure;
};

class SaveRuns {
public:
  /// \p Deliver is called on another thread.
  explicit SaveRuns(std::function<void(RunResult)> Deliver)
      : Deliver(std::move(Deliver)), Worker([this] { work(); }) {}
  ~SaveRuns();

  /// Ends the run of an earlier save. What that has finished is in the cache.
  void start(std::string File, unsigned Save);

private:
  struct Request {
    std::string File;
    unsigned Save;
  };

  void work();
  void serve(const Request &Saved);
  /// False if another save or the end of the server has stopped it.
  bool run(RunResult Result, llvm::ArrayRef<std::string> Arguments,
           llvm::StringRef Scratch);
  void stopChild() const;

  std::function<void(RunResult)> Deliver;
  std::mutex Lock;
  std::condition_variable Wake;
  /// The files whose run has not come to its end, and the latest save.
  std::vector<std::string> Waiting;
  unsigned LatestSave = 0;
  bool HasNewSave = false, IsEnding = false, HasSeenProject = false;
  int Child = 0;
  std::thread Worker;
};

} // namespace cuda_tidy

#endif
