// Whether the user's code could change a library that it includes afterwards.

#ifndef CUDA_TIDY_PRECOMPILE_EARLYDECLARATIONS_H
#define CUDA_TIDY_PRECOMPILE_EARLYDECLARATIONS_H

#include "precompile/Layers.h"

namespace cuda_tidy {

/// Whether name lookup in \p Later, which were compiled without the user's
/// declaration \p D at file scope, might have found it.
bool mayBeFoundBy(const clang::Decl &D, llvm::ArrayRef<Layer> Later);

} // namespace cuda_tidy

#endif
