// Keeps in a precompiled layer what its libraries ask about the target. It is
// stored as the tokens of a macro, so that clang translates places and names.

#ifndef CUDA_TIDY_PRECOMPILE_LIBRARYTESTS_H
#define CUDA_TIDY_PRECOMPILE_LIBRARYTESTS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

void storeLibraryTests(Unit &U);

void restoreLibraryTests(Unit &U);

} // namespace cuda_tidy

#endif
