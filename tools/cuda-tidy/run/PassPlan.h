// Groups the host and the targets that see the same code.

#ifndef CUDA_TIDY_RUN_PASSPLAN_H
#define CUDA_TIDY_RUN_PASSPLAN_H

#include "analysis/preprocessor/Pass.h"
#include "run/Differences.h"
#include "run/Libraries.h"

namespace cuda_tidy {

/// One parse serves a group.
struct Group {
  Coverage Covered;
  /// Whether its libraries mean to the user's code what the first target's do.
  bool SharesLibraries = false;
};

/// \p Known is what earlier parses of the job have found to matter.
std::vector<Group> planPasses(const Job &J, Libraries &Read,
                              const Differences &Known, bool IgnoresLibraries);

/// A group for each target, and one for the host.
std::vector<Group> everyPass(const Job &J);

} // namespace cuda_tidy

#endif
