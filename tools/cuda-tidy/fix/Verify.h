// Parses the fixed text before it is written.

#ifndef CUDA_TIDY_FIX_VERIFY_H
#define CUDA_TIDY_FIX_VERIFY_H

#include "Session.h"
#include "fix/FixPlan.h"

namespace cuda_tidy {

/// The changes that the fixes of some findings come to.
using Planner =
    llvm::function_ref<std::vector<FileChange>(std::vector<Finding>)>;

/// Declines each fix that brings a new error to any command or pass that reads
/// its text. Returns their indices; the last note of each names the error.
std::vector<size_t> declineBreakingFixes(std::vector<Finding> &Findings,
                                         llvm::ArrayRef<Outcome> Outcomes,
                                         FixPolicy Policy, Planner Plan,
                                         Session &Parser,
                                         const FileSystem &Disk);

} // namespace cuda_tidy

#endif
