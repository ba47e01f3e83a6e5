// Adds the definitions that repaired code needs to build with every toolkit.

#ifndef CUDA_TIDY_FIX_PORTABLEHELPERS_H
#define CUDA_TIDY_FIX_PORTABLEHELPERS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct PortableHelper {
  /// What it defines.
  std::string Name;
  /// Whole lines. None is empty, as the driver drops repeats by paragraph.
  std::string Source;
};

/// `portableMemAdvise` for `cudaMemAdvise`, and `portableCuMemAdvise` for
/// `cuMemAdvise`.
std::string portableName(llvm::StringRef Name);

/// Puts \p Helpers, each behind a guard, at file scope before \p Use. That may
/// be in the body of a macro. Those that the file has already are left out.
void addHelpers(Unit &U, Fix &F, clang::SourceLocation Use,
                llvm::ArrayRef<PortableHelper> Helpers);

} // namespace cuda_tidy

#endif
