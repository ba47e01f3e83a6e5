// Ranks the diagnostics that go to the editor by their category.

#ifndef CUDA_TIDY_CLANGD_SEVERITY_H
#define CUDA_TIDY_CLANGD_SEVERITY_H

#include "llvm/Support/JSON.h"

namespace cuda_tidy {

/// \p Published holds the parameters of `textDocument/publishDiagnostics`.
void rankDiagnostics(llvm::json::Value &Published);

} // namespace cuda_tidy

#endif
