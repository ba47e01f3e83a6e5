// Maps a database that was written for another copy of the project to this one.

#ifndef CUDA_TIDY_COMMAND_RELOCATE_H
#define CUDA_TIDY_COMMAND_RELOCATE_H

#include "command/Command.h"

namespace cuda_tidy {

/// Whether \p Path is \p Folder or lies in it, as both are spelled.
inline bool isWithin(llvm::StringRef Path, llvm::StringRef Folder) {
  return Path.consume_front(Folder) && (Path.empty() || Path.front() == '/');
}

/// Where the project was when the database was written, and where it is now.
struct Relocation {
  std::string From, To;
};

/// None if \p Commands, which were read from \p Folder, are for this place or
/// fit no other. The project is looked for at and above \p Folder and \p Hint.
std::optional<Relocation>
findRelocation(llvm::ArrayRef<clang::tooling::CompileCommand> Commands,
               llvm::StringRef Folder, llvm::StringRef Hint);

/// \p Word is a path, or a flag that holds some: `-I/src`, `-DROOT="/src"`.
std::string moved(llvm::StringRef Word, const Relocation &Move);

/// Also reads response files into the command, as they hold old paths too.
void relocate(clang::tooling::CompileCommand &C, const Relocation &Move);

} // namespace cuda_tidy

#endif
