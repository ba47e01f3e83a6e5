// CMake's targets, and the flags that they give to their sources.

#ifndef CUDA_TIDY_PROJECT_STATED_CMAKETARGETS_H
#define CUDA_TIDY_PROJECT_STATED_CMAKETARGETS_H

#include "project/stated/CMakeText.h"
#include "project/stated/Stated.h"
#include <map>

namespace cuda_tidy {

/// Lists, as CMake has them, with their generator expressions.
struct CMakeUsage {
  Strings Folders, SystemFolders, Definitions, Options, Features, Libraries;
};

struct CMakeDirectory {
  std::string Source, Binary;
  /// For all of its targets.
  CMakeUsage Usage;
  /// As they are at its end.
  BuildVariables Variables;
};

struct CMakeTarget {
  const CMakeDirectory *In = nullptr;
  Strings Sources;
  /// For its own sources, and for the targets that link it.
  CMakeUsage Own, Interface;
  BuildVariables Properties;
  /// `cuda_add_library` and the like take these as they are at the call.
  std::optional<std::pair<BuildVariables, CMakeUsage>> OfFindCuda;
  /// Whether only running CMake would tell if it is made.
  bool IsOptional = false;
  /// A later target has a higher one.
  unsigned Number = 0;
};

/// By name. An alias is a target that links the real one.
using CMakeTargets = std::map<std::string, CMakeTarget>;

/// Adds those that the \p Properties of a target or a source give.
void addPropertyFlags(const BuildVariables &Properties,
                      llvm::StringRef Directory, StatedFlags &Flags);

/// The flags of the sources of \p T in \p Language: CUDA, CXX or C.
StatedFlags flagsOf(const CMakeTarget &T, llvm::StringRef Language,
                    const CMakeTargets &All);

} // namespace cuda_tidy

#endif
