// Clang holds back an error in an inline `__host__ __device__` function until
// code of the wrong side calls it, and a precompiled header forgets the error.

#ifndef CUDA_TIDY_PRECOMPILE_DEFERREDERRORS_H
#define CUDA_TIDY_PRECOMPILE_DEFERREDERRORS_H

#include "clang/Sema/Sema.h"

namespace cuda_tidy {

/// Lists the functions with such errors in the header that is about to be
/// written, as the only unemitted ones that are to be checked.
void listDeferredErrors(clang::Sema &State, bool IsNvcc);

/// Holds back a stand-in error for each listed function. A parse without the
/// header tells what the true one is.
void restoreDeferredErrors(clang::Sema &State);

} // namespace cuda_tidy

#endif
