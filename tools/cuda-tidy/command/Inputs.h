// Decides which files are analysed, and with which commands.

#ifndef CUDA_TIDY_COMMAND_INPUTS_H
#define CUDA_TIDY_COMMAND_INPUTS_H

#include "command/Command.h"

namespace cuda_tidy {

struct InputRequest {
  /// Files and folders.
  Words Paths;
  /// The value of -p, if any.
  std::string BuildPath;
  /// What follows `--`.
  std::optional<Words> Flags;
};

struct Inputs {
  /// A path that does not exist gets a command too, so that it is reported.
  std::vector<clang::tooling::CompileCommand> Commands;
  /// Headers of a bare folder, which need a parse of their own only if no
  /// source file includes them.
  std::vector<clang::tooling::CompileCommand> LooseHeaders;
  /// What the user should know about the choice.
  Words Remarks;
  /// The paths of the databases that were read.
  Words Databases;
  /// The top of the project, where the other users of a header are looked for.
  /// Empty if only files were named.
  std::string Project;
};

llvm::Expected<Inputs> findInputs(const InputRequest &Request);

/// Whether the file's name or the command's -x says CUDA.
bool compilesCuda(const clang::tooling::CompileCommand &C);

/// Reduces a database's entry to the step that compiles. False if there is
/// none, or if it is not one of the user's CUDA, C++ or C files.
bool reduceToCompileStep(clang::tooling::CompileCommand &C);

/// The command of \p Lender, for \p File, which has none.
clang::tooling::CompileCommand
borrowCommand(const clang::tooling::CompileCommand &Lender,
              llvm::StringRef File);

} // namespace cuda_tidy

#endif
