// Finds the compile steps in a line of shell, without running any of it.

#ifndef CUDA_TIDY_PROJECT_SHELL_H
#define CUDA_TIDY_PROJECT_SHELL_H

#include "command/Command.h"

namespace cuda_tidy {

/// Stands for text that only running the build would tell, such as the output
/// of `$(nvcc --version)`. A word that holds it is not used.
constexpr llvm::StringLiteral UnknownText = "\x01";

inline bool isUnknown(llvm::StringRef Text) {
  return Text.contains(UnknownText);
}

struct ShellStep {
  Strings Words;
  /// After each `cd` that comes before it.
  std::string Directory;
};

/// The simple commands of \p Line, less their redirections.
std::vector<ShellStep> stepsOf(llvm::StringRef Line, std::string Directory);

/// One command for each source that \p Step compiles; none if it is no
/// compiler's.
std::vector<clang::tooling::CompileCommand> compilationsOf(ShellStep Step);

/// The lines of \p Text, with those that end in \p Continuation joined by
/// \p Joint.
Strings logicalLines(llvm::StringRef Text, char Continuation,
                     llvm::StringRef Joint);

} // namespace cuda_tidy

#endif
