// A kernel that is told how many items its grid is rounded up from, and never
// tests that. Padded memory would not make it right, or would need no count.

#ifndef CUDA_TIDY_THREADS_UNTESTEDCOUNTS_H
#define CUDA_TIDY_THREADS_UNTESTEDCOUNTS_H

#include "analysis/device/Program.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

struct UntestedCount {
  /// A parameter, or a field of one.
  const clang::ValueDecl *Count;
  /// Whether it is the length of a row. Otherwise the kernel never reads it.
  bool IsPitch;
  /// The first write that the extra threads get to.
  const Step *By;
  const Launch *From;
};

std::optional<UntestedCount> untestedCountOf(Unit &U, const Program &Code);

} // namespace cuda_tidy

#endif
