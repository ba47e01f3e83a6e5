// Stands between the editor and clangd: ranks diagnostics, and adds those of
// every target and of the project after a save.

#ifndef CUDA_TIDY_CLANGD_RELAY_H
#define CUDA_TIDY_CLANGD_RELAY_H

#include "Transport.h"

namespace cuda_tidy {

std::unique_ptr<Transport> relay(std::unique_ptr<Transport> Editor);

} // namespace cuda_tidy

#endif
