// What the checks tell the driver about their fixes, beyond the edits. One unit
// cannot see the other users of a text; the driver can.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_FIXCONDITIONS_H
#define CUDA_TIDY_ANALYSIS_BUILDS_FIXCONDITIONS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct FixConditions {
  explicit FixConditions(Unit &) {}

  /// Without the driver, a check moves a fix that is held back to a note.
  bool AreReadByDriver = false;

  struct OfFinding {
    std::string Check;
    clang::SourceLocation Loc;
    FixCondition Condition;
    /// The whole lines that its fix inserts.
    std::vector<std::string> Lines;
  };
  std::vector<OfFinding> Findings;

  /// By check, or by a topic of fixes: why none of those is sure to be
  /// harmless, in any file.
  std::map<std::string, std::string> Objections;
};

} // namespace cuda_tidy

#endif
