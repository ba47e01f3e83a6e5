// Takes from a parse what the driver needs to judge fixes across the project.

#ifndef CUDA_TIDY_RUN_FIXFACTS_H
#define CUDA_TIDY_RUN_FIXFACTS_H

#include "analysis/code/Unit.h"
#include "run/InactiveNames.h"

namespace cuda_tidy {

class FixFacts {
public:
  /// Call when the checks have run.
  void read(Unit &U, Frontend &Clang, bool HasStockChecks);

  /// Call when \p Result holds the findings of the pass.
  void moveInto(JobResult &Result);

private:
  /// What a check has said of a finding's fix.
  struct Told {
    FixCondition Condition;
    /// A header may be included twice, and have the finding only once.
    llvm::SmallVector<clang::FileID, 1> Inclusions;
    std::vector<std::string> Lines = {};
  };

  void readUses(Unit &U, Frontend &Clang);

  std::map<clang::FileID, UsesInFile> Uses;
  std::vector<Objection> Objections;
  /// By check, file and offset.
  std::map<std::tuple<std::string, std::string, unsigned>, Told> Conditions;
  std::optional<InactiveNames> ForStockChecks;
};

} // namespace cuda_tidy

#endif
