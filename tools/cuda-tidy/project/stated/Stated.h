// What a build file states plainly: what can be told without running anything.

#ifndef CUDA_TIDY_PROJECT_STATED_STATED_H
#define CUDA_TIDY_PROJECT_STATED_STATED_H

#include "project/Shell.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VersionTuple.h"

namespace cuda_tidy {

/// The flags that decide how a file is parsed. No others are taken from a build
/// file.
struct StatedFlags {
  /// Absolute.
  Strings Folders, SystemFolders;
  /// Those that are found by a search: for `#include "..."` alone, and for a
  /// look after the system's.
  Strings QuoteFolders, LastFolders;
  /// `-DNAME=VALUE` and `-UNAME`, in order.
  Strings Macros;
  /// As TargetSpec reads them.
  Strings Targets;
  /// Switches such as `-O3` and `-rdc=true`.
  Strings Switches;
  /// The year of the C++ standard, or 0.
  unsigned Standard = 0;
  /// Whether a `.c` file is compiled as C++.
  bool IsCxx = false;

  /// Adds the flags of nvcc or GCC in \p Words.
  void read(llvm::ArrayRef<std::string> Words, llvm::StringRef Directory);
  /// \p Name is one such as `86`, `8.6+PTX` or `compute_90a`. False if it is
  /// no target.
  bool addTarget(llvm::StringRef Name);
};

struct Compilation {
  /// With the stem `%`, it stands for any file in or near its folder.
  std::string File;
  bool IsCuda = false;
  StatedFlags Flags;
  /// Whether a plain build with CUDA may well do without it.
  bool IsOptional = false;
};

struct StatedBuild {
  std::vector<Compilation> Compilations;
  /// The build files that were read, the top one first.
  Strings Files;
  /// The headers that the build would generate, by their paths.
  llvm::StringMap<std::string> Generated;
  /// Whether a list of its sources is known only when it runs.
  bool HasUnknownSources = false;
  /// Whether torch.utils.cpp_extension compiles its files.
  bool IsTorchExtension = false;
  /// Whether it does so on import, and not in a setup.py.
  bool IsJit = false;
};

/// Where generated headers seem to lie. They are kept in memory.
constexpr llvm::StringLiteral GeneratedFolder = "/cuda-tidy-generated";

/// How `torch.utils.cpp_extension.load` takes the flags for nvcc.
constexpr llvm::StringLiteral JitFlagsKeyword = "extra_cuda_cflags";

/// Each reads the file at \p Path, and those that it names.
StatedBuild readMakefile(const std::string &Path);
StatedBuild readSetupPy(const std::string &Path);
/// The \p Wanted subdirectories are read even if an option leaves them out.
StatedBuild readCMakeLists(const std::string &Path, llvm::VersionTuple Toolkit,
                           const Strings &Wanted = {});

} // namespace cuda_tidy

#endif
