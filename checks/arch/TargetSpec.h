// A list of targets as people write it for nvcc, CMake and PyTorch.

#ifndef CUDA_TIDY_ARCH_TARGETSPEC_H
#define CUDA_TIDY_ARCH_TARGETSPEC_H

#include "arch/Gpus.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace cuda_tidy {

/// Parsed, but not yet resolved: `all` and `native` depend on the toolkit.
class TargetSpec {
public:
  /// The error names the first entry that is not a target.
  static llvm::Expected<TargetSpec> parse(llvm::StringRef Text);

  bool empty() const { return Named.empty() && !All && !AllMajor && !Native; }

  TargetList resolve(ToolkitVersion Toolkit) const;

  /// What the user should hear, once, about how the list was understood.
  std::vector<std::string> remarks(ToolkitVersion Toolkit) const;

private:
  TargetList Named;
  bool All = false;
  bool AllMajor = false;
  bool Native = false;
};

/// A line for each of \p Targets that is newer than the table.
std::vector<std::string> remarksOnNewer(llvm::ArrayRef<Target> Targets);

} // namespace cuda_tidy

#endif
