// Finds and reads what a build has recorded of its commands.

#ifndef CUDA_TIDY_PROJECT_DATABASES_H
#define CUDA_TIDY_PROJECT_DATABASES_H

#include "command/CompileDatabase.h"

namespace cuda_tidy {

/// The database that `-p` means by \p Path: that file, or the folder's
/// compile_commands.json, or else its build.ninja.
std::string databaseAt(const std::string &Path);

/// Reads a compile_commands.json or a Ninja file.
llvm::Expected<CompileDatabase> readDatabase(const std::string &Path,
                                             llvm::StringRef Hint);

llvm::Expected<CompileDatabase> readBuildLog(const std::string &Path,
                                             llvm::StringRef Hint);

/// The databases that builds have left in the usual folders of \p Project, the
/// newest first.
Strings databasesLeftIn(llvm::StringRef Project);

/// An include folder of \p Known in a Python environment that is gone, as that
/// of pip's isolated build is; empty if there is none.
std::string lostPackageOf(const CompileDatabase &Known);

} // namespace cuda_tidy

#endif
