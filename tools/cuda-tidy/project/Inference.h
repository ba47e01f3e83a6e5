// Infers the commands of files that no database covers.

#ifndef CUDA_TIDY_PROJECT_INFERENCE_H
#define CUDA_TIDY_PROJECT_INFERENCE_H

#include "command/Toolkit.h"
#include "project/IncludeSearch.h"
#include "project/Inputs.h"
#include <map>
#include <set>

namespace cuda_tidy {

class Inference {
public:
  /// It adds to \p Found.
  Inference(Inputs &Found, std::string CudaPath)
      : Found(Found), CudaPath(std::move(CudaPath)) {}

  /// \p Files are all the sources in \p Folder. Those that others include are
  /// loose, and host code that the build leaves out is only named.
  void addFolder(const std::string &Folder, llvm::ArrayRef<std::string> Files);
  void addFile(const std::string &File);

  /// One line on what was inferred; empty if it is nothing.
  std::string summary() const;

private:
  struct Inferred {
    std::string File;
    bool IsCuda = false;
    /// One for each way in which the file is built.
    std::vector<StatedFlags> Ways = {};
    IncludedFiles Includes = {};
    const StatedBuild *By = nullptr;
    bool IsNamedByBuild = false, IsOfBuild = false;
  };

  /// An empty one if there is none, which is reported later.
  Toolkit toolkit() const;
  std::vector<const StatedBuild *> buildsAround(llvm::StringRef File,
                                                llvm::StringRef Top);
  const Strings &jitModulesIn(llvm::StringRef Folder);
  bool mayAddFastMath(const StatedBuild &Build);
  bool computesTargets(const StatedBuild &Build);
  bool isFastMathNamedAround(llvm::StringRef File, llvm::StringRef Top);
  Inferred infer(const std::string &File, const std::string &Top);
  void add(const Inferred &What,
           std::vector<clang::tooling::CompileCommand> &To);

  Inputs &Found;
  std::string CudaPath;
  /// By the path of the build file, and by the top of the project.
  std::map<std::string, StatedBuild> Builds;
  std::map<const StatedBuild *, bool> NamesFastMath, ComputesTargets;
  llvm::StringMap<bool> FoldersWithFastMath;
  llvm::StringMap<Strings> JitModules;
  std::map<std::string, IncludeSearch> Searches;

  /// For the summary.
  std::set<std::string> BuildFiles, Folders, Macros;
  std::set<unsigned> Standards;
  Strings Targets;
  bool GuessesTargets = false;
  std::string TorchVersion;
};

} // namespace cuda_tidy

#endif
