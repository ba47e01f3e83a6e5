// Reads nvcc's command line.

#ifndef CUDA_TIDY_COMMAND_NVCCFLAGS_H
#define CUDA_TIDY_COMMAND_NVCCFLAGS_H

#include "command/Command.h"

namespace cuda_tidy {

/// Follows option files, NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
llvm::Error readNvccFlags(llvm::ArrayRef<std::string> Flags, Command &Result);

} // namespace cuda_tidy

#endif
