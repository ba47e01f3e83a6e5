// Whether the text of a project shows that a fix would harm a file which it
// does not change.

#ifndef CUDA_TIDY_LINK_HAZARDS_H
#define CUDA_TIDY_LINK_HAZARDS_H

#include "link/Includers.h"
#include "run/Finding.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

class Hazards {
public:
  /// Why the fix of \p F may do so; empty if it cannot. The files in \p Read
  /// have been analysed.
  std::string of(const Finding &F, Includers &OnDisk,
                 const llvm::StringSet<> &Read);

private:
  /// Whether \p File has \p Name with the pattern \p After behind it, and does
  /// not define a function of that name for itself.
  bool usesForeign(const std::string &File, llvm::StringRef Name,
                   llvm::StringRef After);

  llvm::StringMap<bool> Foreign;
};

} // namespace cuda_tidy

#endif
