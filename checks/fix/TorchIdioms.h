// Lets a fix write PyTorch's own macros and classes.

#ifndef CUDA_TIDY_FIX_TORCHIDIOMS_H
#define CUDA_TIDY_FIX_TORCHIDIOMS_H

#include "analysis/code/Unit.h"
#include "models/Frameworks.h"

namespace cuda_tidy {

/// Whether the file of \p At has PyTorch's full API wherever it is compiled.
/// Code for the stable ABI must not use that.
bool seesTorch(Unit &U, const Function &F, const clang::Stmt &At);

/// Adds the include that \p Wanted needs at \p At, or declines \p Edits.
void requireIdiom(Unit &U, const Function &F, const clang::Stmt &At,
                  const Idiom &Wanted, Fix &Edits);

/// Declines \p Edits if an exception must not leave \p F, or a caller in sight.
void requireThrowing(Unit &U, const Function &F, Fix &Edits);

} // namespace cuda_tidy

#endif
