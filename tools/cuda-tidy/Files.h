// Names files, and writes them so that a reader sees all or nothing.

#ifndef CUDA_TIDY_FILES_H
#define CUDA_TIDY_FILES_H

#include "llvm/Support/FileSystem.h"

namespace cuda_tidy {

/// \p Path as seen from \p Directory, absolute and free of needless dots.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory = "");

/// \p Path without symbolic links; as it is, if it does not exist.
std::string realPath(llvm::StringRef Path);

/// The path by which two names of one file compare equal. Remembers, so it is
/// not for a program that outlives a change of the links.
const std::string &identityOf(const std::string &Path);

/// The paths of all in \p Folder, sorted; none if it cannot be read.
std::vector<std::string> entriesOf(llvm::StringRef Folder);

/// A temporary file beside \p Path that holds \p Text, with the mode and the
/// owner of a file that is there. LLVM deletes it if a signal ends the process.
llvm::Expected<llvm::sys::fs::TempFile> draftOf(llvm::StringRef Path,
                                                llvm::StringRef Text);

/// Follows a symbolic link.
llvm::Error writeWholeFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace cuda_tidy

#endif
