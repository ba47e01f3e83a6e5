// The source files on disk, where no database lists them.

#ifndef CUDA_TIDY_PROJECT_SOURCES_H
#define CUDA_TIDY_PROJECT_SOURCES_H

#include "analysis/builds/InstalledPackages.h"
#include "command/Command.h"

namespace cuda_tidy {

struct Listing {
  /// Sorted.
  Strings Files;
  /// The folders that were passed over as installed packages.
  Strings Packages;
  /// The real paths of what a link gives a second name.
  Strings Aliased;
};

/// Whether \p Name is that of a CUDA, C++ or C file that can be analysed.
bool isSource(llvm::StringRef Name);

/// Whether \p Name is that of a `.cu` file.
bool isCudaSource(llvm::StringRef Name);

/// The wanted files below \p Folder, outside hidden folders. Links are
/// followed, unless they lead to \p Folder or above it, and a file is listed
/// once.
llvm::Expected<Listing> sourcesIn(llvm::StringRef Folder,
                                  InstalledPackages &Packages,
                                  bool (*IsWanted)(llvm::StringRef) = isSource);

/// The paths that a shell in \p Directory gives for \p Pattern, absolute and
/// sorted. With \p AtAnyDepth, its last part also matches in subfolders.
Strings pathsMatching(llvm::StringRef Pattern, llvm::StringRef Directory,
                      bool AtAnyDepth = false);

/// How many folders the two absolute paths start with alike.
size_t sharedFolders(llvm::StringRef A, llvm::StringRef B);

/// None unless it is a regular file that can be read.
std::optional<std::string> textOfFile(const std::string &Path);

struct IncludeLine {
  std::string Name;
  bool IsAngled = false;
};

/// Those in all branches of \p Text.
std::vector<IncludeLine> includeLinesOf(llvm::StringRef Text);

/// The file that `make` reads in \p Folder, whether or not it is there.
std::string makefileIn(const std::string &Folder);

/// The setup.py, CMakeLists.txt and Makefile that \p Folder has, in that order.
Strings buildFilesIn(const std::string &Folder);

/// The top of the project that holds \p Folder: its git checkout, else the
/// current folder if that is above it, else itself.
std::string projectAround(llvm::StringRef Folder);

} // namespace cuda_tidy

#endif
