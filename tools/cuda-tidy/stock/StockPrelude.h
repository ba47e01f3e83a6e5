// Writes the prelude to disk, for tools that cannot see the driver's memory.

#ifndef CUDA_TIDY_STOCK_STOCKPRELUDE_H
#define CUDA_TIDY_STOCK_STOCKPRELUDE_H

#include "parse/Job.h"
#include <map>

namespace cuda_tidy {

class StockPrelude {
public:
  /// The prelude of \p J, in a folder under \p Parent that is named after its
  /// contents.
  StockPrelude(const Job &J, llvm::StringRef Parent);

  /// The file to give to -include.
  std::string header() const;
  /// The folder to put last on the include path.
  const std::string &folder() const { return Folder; }

  llvm::Error write() const;

private:
  std::string Folder;
  /// The texts, by their paths within the folder.
  std::map<std::string, std::string> Files;
};

/// Clang's arguments for a tool that reads \p Prelude, which is null for host
/// code, from disk.
Strings argumentsOnDisk(Job J, Side S, const StockPrelude *Prelude);

/// Replaces \p Path atomically if it differs, and makes its folder if need be.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace cuda_tidy

#endif
