// Takes the fixes of one analysis to the changes of files.

#ifndef CUDA_TIDY_FIX_FIXER_H
#define CUDA_TIDY_FIX_FIXER_H

#include "Session.h"
#include "fix/FixPlan.h"

namespace cuda_tidy {

class Fixer {
public:
  Fixer(const Options &Given, const Configuration &Config,
        llvm::ArrayRef<Outcome> Outcomes);

  /// Declines the fixes that do not compile, with a warning for each.
  void verify(std::vector<Finding> &Findings) const;

  void dropUnusable(std::vector<Finding> &Findings) const {
    dropUnusableFixes(Findings, Read, Policy);
  }

  FixPlan plan(llvm::ArrayRef<Finding> Findings) const;

  const FixPolicy Policy{tidyFlag("fix-notes"), tidyFlag("fix-errors")};

private:
  const Options &Given;
  const Configuration &Config;
  llvm::ArrayRef<Outcome> Outcomes;
  std::vector<ReadFile> Read;
};

} // namespace cuda_tidy

#endif
