// Clang-tidy's configuration for each file, with cuda-tidy's defaults.

#ifndef CUDA_TIDY_CONFIGURATION_H
#define CUDA_TIDY_CONFIGURATION_H

#include "run/TidyPass.h"

namespace cuda_tidy {

class Configuration {
public:
  /// From the parsed command line.
  static llvm::Expected<Configuration> create();

  /// The real file system under any --vfsoverlay.
  const FileSystem &files() const { return Files; }

  /// Makes files that are not on disk seem to be there. They are keyed by path.
  void addFiles(const llvm::StringMap<std::string> &Texts);

  /// Has all later reading go through \p Edited.
  void setFiles(FileSystem Edited) { Files = std::move(Edited); }

  /// Fails if a .clang-tidy file that applies cannot be read.
  llvm::Expected<TidySettings> settingsFor(llvm::StringRef File) const;

  /// Each source of options for \p File, the weakest first.
  std::vector<clang::tidy::ClangTidyOptionsProvider::OptionsSource>
  sourcesFor(llvm::StringRef File) const {
    return Provider->getRawOptions(File);
  }

private:
  FileSystem Files;
  decltype(TidySettings::ProviderOn) ProviderOn;
  std::string GivenOptions;
  std::unique_ptr<clang::tidy::ClangTidyOptionsProvider> Provider;
};

/// The names of the checks that \p Settings turn on.
Strings enabledChecks(const TidySettings &Settings);

} // namespace cuda_tidy

#endif
