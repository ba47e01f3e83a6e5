// Whether a library's tests of the target bear on the user's code.

#ifndef CUDA_TIDY_RUN_LIBRARYUSES_H
#define CUDA_TIDY_RUN_LIBRARYUSES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The headers in which another side may see something else that the code rests
/// on. What the body of a library's own function does is no such thing.
std::vector<std::string> headersThatMatter(Unit &U);

} // namespace cuda_tidy

#endif
