// Where pip puts packages. It goes by the layout alone, and runs no Python.

#ifndef CUDA_TIDY_COMMAND_PYTHONLAYOUT_H
#define CUDA_TIDY_COMMAND_PYTHONLAYOUT_H

#include "command/Command.h"

namespace cuda_tidy {

/// The folder above this program's own, which is the environment if pip has
/// installed it.
const std::string &programPrefix();

/// The folders such as `lib/python3.12/site-packages` in \p Prefix.
Strings packageFoldersOf(llvm::StringRef Prefix);

/// Where pip may have put what this program or the project needs: the program's
/// own environment, the active one, the user's, then the system's.
const Strings &reachablePackageFolders();

} // namespace cuda_tidy

#endif
