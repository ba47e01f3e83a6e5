// Which entries of a baseline a run would have found again, were they still
// true.

#ifndef CUDA_TIDY_BASELINE_RUNSCOPE_H
#define CUDA_TIDY_BASELINE_RUNSCOPE_H

#include "Session.h"
#include "baseline/Baseline.h"
#include "clang-tidy/GlobList.h"

namespace cuda_tidy {

class RunScope {
public:
  RunScope(const Baseline &Old, llvm::ArrayRef<Outcome> Outcomes,
           const Configuration &Config);

  bool covers(const Baseline::Entry &E);
  bool exists(llvm::StringRef File) const;

  /// Those of this run.
  std::set<std::string> Includers;

private:
  bool isEnabled(llvm::StringRef Check, llvm::StringRef Source);

  const std::string &Folder;
  const Configuration &Config;
  llvm::StringSet<> Analysed;
  /// For each file that was read, a source that read it.
  llvm::StringMap<std::string> ReadBy;
  llvm::StringMap<std::unique_ptr<clang::tidy::CachedGlobList>> Enabled;
  bool LacksIncluders = false;
};

} // namespace cuda_tidy

#endif
