// Which device functions take part in what the threads of a block do together.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_COOPERATION_H
#define CUDA_TIDY_ANALYSIS_DEVICE_COOPERATION_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Whether \p Callee, whose body is not followed, may hold a barrier. It is
/// null for a call through a pointer.
bool mayWaitUnseen(Unit &U, const clang::FunctionDecl *Callee);

class Cooperation {
public:
  explicit Cooperation(Unit &U) : U(U) {}

  /// Whether \p F or a callee names shared memory, a barrier or a warp
  /// function.
  bool isSeenIn(const Function &F);

  /// The same, or that they run code which is not seen.
  bool isPossibleIn(const Function &F);

private:
  using FunctionSet = llvm::DenseSet<const Function *>;

  FunctionSet withCallers(llvm::function_ref<bool(const Function &)> Holds);

  Unit &U;
  std::optional<FunctionSet> Seen, Possible;
};

} // namespace cuda_tidy

#endif
