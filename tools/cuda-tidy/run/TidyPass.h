// Runs clang-tidy's checks on one pass.

#ifndef CUDA_TIDY_RUN_TIDYPASS_H
#define CUDA_TIDY_RUN_TIDYPASS_H

#include "analysis/preprocessor/Pass.h"
#include "arch/RemovedApis.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "precompile/Layers.h"
#include "run/Finding.h"

namespace cuda_tidy {

/// How clang-tidy is to run on a file.
struct TidySettings {
  clang::tidy::ClangTidyGlobalOptions Global;
  clang::tidy::ClangTidyOptions Options;
  /// Reads the options of other files, through a file system that the cache
  /// watches.
  std::function<std::unique_ptr<clang::tidy::ClangTidyOptionsProvider>(
      FileSystem)>
      ProviderOn;
  /// What the command line adds to those, for the cache's key.
  std::string GivenOptions;
  bool AllowAlphaCheckers = false;
  bool AllowCustomChecks = false;
  bool Profile = false;
  std::string ProfilePrefix;
  bool EveryPass = false;
  /// Whether no enabled check looks into libraries, as stock ones may.
  bool IgnoresLibraries = false;
  /// Whether a link step follows, and what an earlier one has found.
  bool IsLinked = false;
  SharedFacts Linked;
};

/// Parses as \p S, and speaks for all of \p Covered. Compile errors are among
/// the findings. None if the layers may have changed what the code means. The
/// toolkit is given the removed names \p StandIns, if there are no layers.
std::optional<JobResult>
runTidyPass(Frontend &Clang, const TidySettings &Settings, Side S,
            const Coverage &Covered, const Start &From,
            llvm::ArrayRef<const RemovedApi *> StandIns);

} // namespace cuda_tidy

#endif
