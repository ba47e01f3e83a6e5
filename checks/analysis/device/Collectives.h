// What the type of one of CUB's collectives says of the threads that call it.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_COLLECTIVES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_COLLECTIVES_H

#include "analysis/code/FrameworkNames.h"

namespace cuda_tidy {

struct Collective {
  const clang::CXXMethodDecl *Method;
  bool IsOfBlock;
  /// How many threads take part; 0 if that is not known.
  int64_t Threads;
  /// Whether it is told that fewer have a value.
  bool TakesCount;

  /// `'BlockReduce::Sum'`
  std::string name() const;
};

/// None unless \p S calls one.
std::optional<Collective> collectiveAt(const clang::Stmt *S);

} // namespace cuda_tidy

#endif
