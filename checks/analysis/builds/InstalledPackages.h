// Tells the files of installed packages from the user's, however they are
// included.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_INSTALLEDPACKAGES_H
#define CUDA_TIDY_ANALYSIS_BUILDS_INSTALLEDPACKAGES_H

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_tidy {

/// Recognises a package by the layout or the records that its installer leaves.
class InstalledPackages {
public:
  explicit InstalledPackages(llvm::vfs::FileSystem &Files) : Files(Files) {}

  /// The user works in \p Path, so a package that holds it is their own.
  void claim(llvm::StringRef Path);

  /// Whether \p Path lies in a package that is not claimed, as it is spelled or
  /// behind its links.
  bool holds(llvm::StringRef Path);

private:
  llvm::SmallVector<std::string, 2> namesOf(llvm::StringRef Path) const;
  bool isPackage(llvm::StringRef Folder);

  llvm::vfs::FileSystem &Files;
  llvm::StringMap<bool> Known;
  llvm::SmallVector<std::string> Claimed;
};

/// Makes system headers of those that other packages than \p MainFile's
/// install, and keeps the order of the search. Call before preprocessing.
void treatPackagesAsSystem(clang::Preprocessor &PP, llvm::StringRef MainFile);

} // namespace cuda_tidy

#endif
