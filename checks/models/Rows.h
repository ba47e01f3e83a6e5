// Rows that users add to the table, for their own wrappers.

#ifndef CUDA_TIDY_MODELS_ROWS_H
#define CUDA_TIDY_MODELS_ROWS_H

#include "models/Api.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace cuda_tidy {

/// Reads lines such as `gpu::allocate(result, bytes): allocates device`. A
/// semicolon ends a line too. The names refer to \p Text.
llvm::Expected<std::vector<ApiFunction>> parseRows(llvm::StringRef Text);

} // namespace cuda_tidy

#endif
