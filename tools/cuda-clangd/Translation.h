// Turns the commands that clangd finds into ones that it can run.

#ifndef CUDA_TIDY_CLANGD_TRANSLATION_H
#define CUDA_TIDY_CLANGD_TRANSLATION_H

#include "parse/Job.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace cuda_tidy {

/// Stands first in a command that has only flags, as for compile_flags.txt.
constexpr llvm::StringLiteral NoCompiler = "clang-tool";

/// What a parse must know of its command, and flags cannot say.
struct Translation {
  /// None if the command could not be translated.
  std::optional<Job> Work;
  /// For the user to mend; empty if all is well.
  std::string Problem;
};

/// What the user has set for a file.
struct UserSettings {
  /// CudaArchitectures.
  std::string Architectures;
  /// The flags that .clangd adds.
  Strings AddedFlags;
};

/// Whether \p C is for nvcc or for CUDA code. Clangd can read the others.
bool needsTranslation(const clang::tooling::CompileCommand &C);

void translateForClangd(clang::tooling::CompileCommand &C,
                        const UserSettings &Settings);

/// Null if \p Invocation does not come from a translated command.
const Translation *translationOf(const clang::CompilerInvocation &Invocation);

} // namespace cuda_tidy

#endif
