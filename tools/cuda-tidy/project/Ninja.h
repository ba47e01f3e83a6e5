// Takes the compile commands from a build.ninja, as `ninja -t compdb` would.

#ifndef CUDA_TIDY_PROJECT_NINJA_H
#define CUDA_TIDY_PROJECT_NINJA_H

#include "command/Command.h"

namespace cuda_tidy {

llvm::Expected<std::vector<clang::tooling::CompileCommand>>
commandsInNinjaFile(const std::string &Path);

} // namespace cuda_tidy

#endif
