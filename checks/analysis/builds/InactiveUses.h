// The templates that another build of this file may use with other types.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_INACTIVEUSES_H
#define CUDA_TIDY_ANALYSIS_BUILDS_INACTIVEUSES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The texts of those in headers: named by inactive code, directly or through
/// other templates, or given a type that inactive code replaces.
std::vector<clang::SourceRange> templatesOfOtherBuilds(Unit &U);

} // namespace cuda_tidy

#endif
