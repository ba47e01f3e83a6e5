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
  /// What there would be as well, without NOLINT comments.
  std::vector<Finding> Silenced;
  /// How many findings were left out, as nothing launches their kernels.
  size_t Unlaunched = 0;
  /// Whether a whole project was analysed, and so all users of a header.
  bool IsOfProject = false;
};

/// \p Others are the files of other shards, which lend their summaries and no
/// findings. \p All are the inputs of all shards together.
Linked linkOutcomes(Session &Run, llvm::MutableArrayRef<Outcome> Outcomes,
                    llvm::ArrayRef<Outcome> Others, const Inputs &All,
                    bool IsShard);

/// The names of all that other files could tell \p Outcomes about, given
/// \p Others.
llvm::StringSet<> openQuestions(llvm::ArrayRef<Outcome> Outcomes,
                                llvm::ArrayRef<Outcome> Others,
                                const Inputs &All);

} // namespace cuda_tidy

#endif
