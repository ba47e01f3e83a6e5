// Takes the compile commands from the output of a build, or of `make -n`.

#ifndef CUDA_TIDY_PROJECT_BUILDLOG_H
#define CUDA_TIDY_PROJECT_BUILDLOG_H

#include "command/Command.h"

namespace cuda_tidy {

/// \p Directory is where the build was started.
std::vector<clang::tooling::CompileCommand>
commandsInLog(llvm::StringRef Text, const std::string &Directory);

} // namespace cuda_tidy

#endif
