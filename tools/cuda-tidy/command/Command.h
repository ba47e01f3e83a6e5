// A compile command, reduced to what decides how its file is parsed.

#ifndef CUDA_TIDY_COMMAND_COMMAND_H
#define CUDA_TIDY_COMMAND_COMMAND_H

#include "Files.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace cuda_tidy {

using Strings = std::vector<std::string>;

struct Command {
  enum class Language : uint8_t { C, Cxx, Cuda };

  std::string File;
  std::string Directory;
  /// As the command spells it; empty if it names none.
  std::string Compiler;
  Language Lang = Language::Cxx;
  /// Whether nvcc, and not clang, compiles the CUDA code.
  bool IsNvcc = false;
  bool HasClangHost = false;
  bool IsRelocatable = false;
  /// Flags for clang's driver that hold for every pass.
  Strings Flags;
  /// Entries for TargetSpec.
  Strings Architectures;
  /// The capabilities whose only machine code is that of their `a` target:
  /// "90".
  Strings OnlySpecific;
  /// Macros that nvcc defines because of a flag.
  Strings NvccMacros;
  /// Clang's --cuda-path.
  std::string CudaPath;
  Strings UnknownFlags;
};

/// The first word of \p Given may be a launcher, a compiler or already a flag.
llvm::Expected<Command>
translateCommand(const clang::tooling::CompileCommand &Given);

/// What the file's extension says; none for a header of C or C++, or for a
/// language that is not analysed.
std::optional<Command::Language> languageOfFile(llvm::StringRef Path);

bool isNvcc(llvm::StringRef Program);

/// The word of \p Line that names the compiler, or nothing if it starts with a
/// flag.
llvm::StringRef compilerOf(llvm::ArrayRef<std::string> Line);

/// Whether \p Line has `-x Name`, in any spelling.
bool namesLanguage(llvm::ArrayRef<std::string> Line, llvm::StringRef Name);

/// Splits \p Text as a shell would.
Strings splitWords(llvm::StringRef Text);

} // namespace cuda_tidy

#endif
