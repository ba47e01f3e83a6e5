// Wrong releases in templates that the unit never instantiates. Those have no
// events, so their text is read.

#ifndef CUDA_TIDY_RUNTIME_PATTERNRELEASES_H
#define CUDA_TIDY_RUNTIME_PATTERNRELEASES_H

#include "analysis/code/Unit.h"
#include "models/Api.h"

namespace cuda_tidy {

struct PatternRelease {
  const clang::Expr *At, *Allocation;
  llvm::StringRef Releaser;
  Allocator By;
};

/// Of the locals and fields that only one allocator ever sets.
std::vector<PatternRelease> wrongReleasesInPatterns(Unit &U);

} // namespace cuda_tidy

#endif
