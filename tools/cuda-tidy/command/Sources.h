// The source files on disk, where no database lists them.

#ifndef CUDA_TIDY_COMMAND_SOURCES_H
#define CUDA_TIDY_COMMAND_SOURCES_H

#include "analysis/builds/InstalledPackages.h"
#include "command/Command.h"

namespace cuda_tidy {

struct Listing {
  /// Sorted.
  Strings Files;
  /// The folders that were passed over as installed packages.
  Strings Packages;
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

/// The top of the project that holds \p Folder: its git checkout, else the
/// current folder if that is above it, else itself.
std::string projectAround(llvm::StringRef Folder);

} // namespace cuda_tidy

#endif
