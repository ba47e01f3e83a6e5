// The command line: clang-tidy's own options, and the few that cuda-tidy adds.

#ifndef CUDA_TIDY_OPTIONS_H
#define CUDA_TIDY_OPTIONS_H

#include "project/Inputs.h"
#include "run/Workers.h"
#include "llvm/Support/CommandLine.h"

namespace cuda_tidy {

/// One of \c Count parts of the inputs. \c Index counts from 0.
struct Shard {
  unsigned Index, Count;
};

enum class OutputFormat : uint8_t { Text, Sarif, GitHub, GitLab, Json, Html };

struct Options {
  InputRequest Input;
  std::optional<std::string> Architectures;
  std::string CudaPath;
  Strings ExtraArgs, ExtraArgsBefore;
  WorkerLimits Limits;
  bool Diff = false, Migrate = false;
  bool Statistics = false, ReportUnused = false;
  bool EveryPass = false;
  bool NoCache = false;
  /// Empty for the user's cache folder.
  std::string CacheFolder;
  uint64_t CacheBytes = 0;
  std::optional<Shard> Part;
  /// Where to write a database for stock tools, in place of any analysis.
  std::string EmitFolder;
  bool MinArch = false;
  std::optional<std::string> DescribeArch, DescribeFeature;
  /// The check whose page to print.
  std::optional<std::string> Explain;
  bool Help = false;
  OutputFormat Format = OutputFormat::Text;
  /// Paths as they were given; empty if they were not.
  std::string Baseline, BaselineToWrite, Stamp, Depfile;
  /// Replaces the configured checks.
  std::optional<std::string> OnlyChecks;
  /// The program and the options that decide how a file is analysed.
  Strings Reproducer;
};

/// None after a usage error, which has been printed.
std::optional<Options> parseOptions(int Argc, const char **Argv);

/// The groups of options that --help lists, in its order.
llvm::SmallVector<const llvm::cl::OptionCategory *> optionGroups();

llvm::StringRef programVersion();

/// The value of one of the options that clang-tidy's library registers, if it
/// was given. \p T is the type that the library declares it with.
template <class T> std::optional<T> tidyOption(llvm::StringRef Name) {
  const llvm::cl::Option *Found = llvm::cl::getRegisteredOptions().lookup(Name);
  if (!Found || Found->getNumOccurrences() == 0)
    return std::nullopt;
  return static_cast<const llvm::cl::opt<T> *>(Found)->getValue();
}

inline bool tidyFlag(llvm::StringRef Name) {
  return tidyOption<bool>(Name).value_or(false);
}

/// Hands the run to clang-tidy's main function, with \p Arguments.
int runStockClangTidy(const Strings &Arguments);

} // namespace cuda_tidy

#endif
