// Runs clang-tidy's checks on one pass.

#ifndef CUDA_TIDY_RUN_TIDYPASS_H
#define CUDA_TIDY_RUN_TIDYPASS_H

#include "analysis/Pass.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "parse/Frontend.h"
#include "run/Finding.h"

namespace cuda_tidy {

/// How clang-tidy is to run on a file.
struct TidySettings {
  clang::tidy::ClangTidyGlobalOptions Global;
  clang::tidy::ClangTidyOptions Options;
  bool AllowAlphaCheckers = false;
  bool AllowCustomChecks = false;
  bool Profile = false;
  std::string ProfilePrefix;
  bool EveryPass = false;
};

/// Parses as \p S, and speaks for all of \p Covered. Compile errors are among
/// the findings.
JobResult runTidyPass(Frontend &Clang, const TidySettings &Settings, Side S,
                      const Coverage &Covered);

} // namespace cuda_tidy

#endif
