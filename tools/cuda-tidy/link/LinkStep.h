// Settles what no single file can: joins the files' summaries, analyses again
// those that other files' facts change, and decides findings and fixes.

#ifndef CUDA_TIDY_LINK_LINKSTEP_H
#define CUDA_TIDY_LINK_LINKSTEP_H

#include "Session.h"

namespace cuda_tidy {

struct Linked {
  /// Merged, and in the order of their places.
  std::vector<Finding> Findings;
  /// No check has seen the code of these.
  std::vector<KernelTemplate> Uninstantiated;
};

/// \p Others lend their summaries and no
/// findings. \p Project is where to look for other users of a header.
Linked linkOutcomes(Session &Run, llvm::MutableArrayRef<Outcome> Outcomes,
                    llvm::ArrayRef<Outcome> Others, llvm::StringRef Project);

/// The names of all that other files could tell \p Outcomes about, given
/// \p Others.
llvm::StringSet<> openQuestions(llvm::ArrayRef<Outcome> Outcomes,
                                llvm::ArrayRef<Outcome> Others);

} // namespace cuda_tidy

#endif
