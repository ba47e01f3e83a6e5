// One file with one command, and clang's arguments for each of its passes.

#ifndef CUDA_TIDY_PARSE_JOB_H
#define CUDA_TIDY_PARSE_JOB_H

#include "command/Toolkit.h"

namespace cuda_tidy {

struct Job {
  Command Compile;
  /// Host code may do without.
  std::optional<Toolkit> Cuda;
  /// Empty for host code, if no command or option names any.
  TargetList Targets;
  /// Clang flags from the user's options and configuration.
  Strings FlagsBefore, FlagsAfter;

  bool isCuda() const { return Compile.Lang == Command::Language::Cuda; }
  bool isNvccDialect() const { return isCuda() && Compile.IsNvcc; }
};

/// The target of a device pass; none for the host pass.
using Side = std::optional<Target>;

/// The command line of clang's driver, the program's name included.
Strings clangArguments(const Job &J, Side S);

/// The macros that tell the version of nvcc and of its toolkit, and its flags.
llvm::SmallVector<std::pair<std::string, unsigned>> macrosOfNvcc(const Job &J);

/// Differs for jobs whose dialects differ, which clang's arguments do not show.
std::string dialectKey(const Job &J);

/// The folder of clang's own headers.
llvm::StringRef resourceFolder();

} // namespace cuda_tidy

#endif
