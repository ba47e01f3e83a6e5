// Reads the flags of GCC and clang, nvcc's host flags among them.

#ifndef CUDA_TIDY_COMMAND_GCCFLAGS_H
#define CUDA_TIDY_COMMAND_GCCFLAGS_H

#include "command/Command.h"

namespace cuda_tidy {

void readGccFlags(llvm::ArrayRef<std::string> Flags, Command &Result);

/// Adds `-include`, in a way that ignores GCC's precompiled header beside it.
void addPreInclude(llvm::StringRef Header, Command &Result);

} // namespace cuda_tidy

#endif
