// The user's Python environment, and the flags that PyTorch adds to an
// extension.

#ifndef CUDA_TIDY_PROJECT_TORCH_H
#define CUDA_TIDY_PROJECT_TORCH_H

#include "project/stated/Stated.h"

namespace cuda_tidy {

class PythonEnvironment {
public:
  /// Takes the environment that is active, and then the one of this program.
  PythonEnvironment();

  /// The `include` folder of the first package that has \p Header, as torch and
  /// pybind11 have one; empty if there is none.
  std::string folderOf(llvm::StringRef Header) const;

  /// The folder of Python.h; empty if there is none.
  const std::string &pythonFolder() const { return Python; }

  /// Such as "2.9"; empty if PyTorch's headers are not there.
  const std::string &torchVersion() const { return TorchVersion; }

  /// Adds PyTorch's include folders, and the standard that they need.
  void addTorchHeaders(StatedFlags &Flags) const;

private:
  Strings PackageFolders;
  std::string Python, Torch, TorchVersion;
};

/// Adds the macros and switches of `CUDAExtension`.
void addExtensionFlags(bool IsCuda, StatedFlags &Flags);

/// \p List is written as TORCH_CUDA_ARCH_LIST is. False if it holds a name that
/// is no target.
bool addTorchTargets(llvm::StringRef List, StatedFlags &Flags);

} // namespace cuda_tidy

#endif
