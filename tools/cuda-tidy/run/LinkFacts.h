// Takes from a parse what the link step needs.

#ifndef CUDA_TIDY_RUN_LINKFACTS_H
#define CUDA_TIDY_RUN_LINKFACTS_H

#include "analysis/code/Unit.h"
#include "parse/Frontend.h"
#include "run/Finding.h"

namespace cuda_tidy {

class LinkFacts {
public:
  /// Call before the parse.
  static void prepare(Unit &U, const SharedFacts &Linked);

  /// Call when the checks have run.
  void read(Unit &U, Frontend &Clang);

  /// Call when \p Result holds the findings of the pass.
  void moveInto(JobResult &Result);

private:
  std::optional<UnitSummary> Own;
  struct OfFinding {
    std::vector<Clause> Unless;
    Span Cause;
    Habit Usual;
    std::optional<Reach> RunsIn;
    bool IsWantedUnlaunched = false, MayBeJoined = false;
  };
  /// By check, file and offset.
  std::map<std::tuple<std::string, std::string, unsigned>, OfFinding> ByPlace;
};

} // namespace cuda_tidy

#endif
