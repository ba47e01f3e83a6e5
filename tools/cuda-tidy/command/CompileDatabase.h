// Reads a compile_commands.json, and lends its commands to other files.

#ifndef CUDA_TIDY_COMMAND_COMPILEDATABASE_H
#define CUDA_TIDY_COMMAND_COMPILEDATABASE_H

#include "command/Relocate.h"

namespace cuda_tidy {

struct CompileDatabase {
  struct Entry {
    std::string RealPath;
    clang::tooling::CompileCommand Command;
  };

  /// If it was written elsewhere, the project is looked for around \p Path and
  /// \p Hint.
  static llvm::Expected<CompileDatabase> read(const std::string &Path,
                                              llvm::StringRef Hint);

  /// The same for \p Commands that were read from another kind of file.
  static llvm::Expected<CompileDatabase>
  of(std::vector<clang::tooling::CompileCommand> Commands,
     const std::string &Path, llvm::StringRef Hint);

  /// The command of the same language whose file shares most of \p File's path.
  /// For a CUDA file, else a host file's.
  const Entry *nearestTo(llvm::StringRef File) const;

  std::vector<Entry> Entries;
  /// How its paths were mapped, if they were.
  std::optional<Relocation> Move;
};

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
