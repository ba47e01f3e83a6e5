// A grid that is chosen with no regard to the size of the memory that it
// indexes.

#ifndef CUDA_TIDY_THREADS_UNTIEDGRIDS_H
#define CUDA_TIDY_THREADS_UNTIEDGRIDS_H

#include "analysis/device/Program.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

struct UntiedAccess {
  const Step *By;
  const clang::VarDecl *Parameter;
  const clang::Expr *Allocated;
  /// Whether the launching function reads the grid from outside itself. A
  /// constant or a parameter may suit the memory by contract.
  bool IsFree;
};

/// The first access at the block's place in the grid that no test bounds, to an
/// allocation whose size grows with a count that the grid of \p L ignores.
std::optional<UntiedAccess> untiedAccessOf(Unit &U, const Program &Code,
                                           const Launch &L);

} // namespace cuda_tidy

#endif
