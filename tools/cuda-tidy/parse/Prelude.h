// The headers that come before every CUDA file. They exist only in memory.

#ifndef CUDA_TIDY_PARSE_PRELUDE_H
#define CUDA_TIDY_PARSE_PRELUDE_H

#include "parse/Job.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_tidy {

std::string preludePath(const Job &J);

void addPreludeFiles(const Job &J, llvm::vfs::InMemoryFileSystem &Files);

} // namespace cuda_tidy

#endif
