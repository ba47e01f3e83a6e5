// Tells a project's own sources from the other files in its folder.

#ifndef CUDA_TIDY_PROJECT_OWNFILES_H
#define CUDA_TIDY_PROJECT_OWNFILES_H

#include "command/Command.h"

namespace cuda_tidy {

/// Takes out of \p Files, which lie below \p Folder, the output of builds and
/// what git ignores. A file that git tracks stays.
void dropUntracked(Strings &Files, const std::string &Folder);

/// Takes out the files of other checkouts in the project's, and returns those.
Strings dropSubmodules(Strings &Files, const std::string &Folder);

/// The folder in which the build files and headers of \p Path are looked for.
/// That is the git checkout that tracks it, else the highest folder above it
/// with a build file.
std::string topAround(const std::string &Path);

} // namespace cuda_tidy

#endif
