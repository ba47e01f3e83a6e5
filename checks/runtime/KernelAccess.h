// What a kernel does with a pointer that a launch gives it.

#ifndef CUDA_TIDY_RUNTIME_KERNELACCESS_H
#define CUDA_TIDY_RUNTIME_KERNELACCESS_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

class KernelAccess {
public:
  explicit KernelAccess(Unit &U);

  /// Where the kernel of \p Launch reads or writes through \p Argument. Null if
  /// it does not, if a flag decides, or if its body is not here.
  const clang::Expr *find(const Event &Launch, const MemoryUse &Argument,
                          bool MustWrite = false);

  /// Whether \p E writes through \p Use. Without a kernel's body, the type of
  /// the parameter tells.
  bool writes(const Event &E, const MemoryUse &Use);

  /// Whether an argument may move the part of \p Use that the kernel of \p E
  /// works on, as `first` does in `v[first + i]`.
  bool takesOffset(const Event &E, const MemoryUse &Use);

  /// Whether the first thread of \p Launch may write the first element of
  /// \p Use.
  bool writesFirst(const Event &Launch, const MemoryUse &Use);

private:
  Unit &U;
  GuardSearch Flags;
};

} // namespace cuda_tidy

#endif
