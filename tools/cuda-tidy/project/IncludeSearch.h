// Works out the include folders of a source from its `#include` lines.

#ifndef CUDA_TIDY_PROJECT_INCLUDESEARCH_H
#define CUDA_TIDY_PROJECT_INCLUDESEARCH_H

#include "project/Sources.h"
#include "project/Torch.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// What a source includes, directly or not, and in any branch.
struct IncludedFiles {
  /// The identities of the project's files.
  llvm::StringSet<> Own;
  bool HasToolkit = false, HasCccl = false, HasTorch = false;
};

class IncludeSearch {
public:
  /// \p Generated holds headers that are not on disk.
  IncludeSearch(std::string Project, Strings ToolkitFolders,
                const llvm::StringMap<std::string> &Generated)
      : Project(std::move(Project)), ToolkitFolders(std::move(ToolkitFolders)),
        Generated(Generated) {}

  /// Adds to \p Flags the folders that \p Source needs, and takes out those
  /// that are not there or are a toolkit's.
  IncludedFiles complete(const std::string &Source, StatedFlags &Flags);

  const PythonEnvironment &python();

private:
  bool exists(const std::string &Path);
  const std::vector<IncludeLine> &linesOf(const std::string &File);
  std::string find(const IncludeLine &Line, const std::string &In,
                   StatedFlags &Flags, IncludedFiles &Found);
  std::string among(llvm::ArrayRef<std::string> Folders,
                    const std::string &Name);
  std::string findInProject(const IncludeLine &Line, llvm::StringRef In,
                            StatedFlags &Flags);
  void findInPackages(llvm::StringRef Name, StatedFlags &Flags);

  std::string Project;
  Strings ToolkitFolders;
  const llvm::StringMap<std::string> &Generated;
  /// These two are filled on first use.
  std::optional<PythonEnvironment> Python;
  std::optional<llvm::StringMap<Strings>> ByFileName;
  llvm::StringMap<bool> Exists;
  llvm::StringMap<std::vector<IncludeLine>> Lines;
  llvm::StringMap<Strings> InSystem;
};

} // namespace cuda_tidy

#endif
