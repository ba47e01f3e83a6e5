// Finds the CUDA toolkit whose headers a command sees.

#ifndef CUDA_TIDY_COMMAND_TOOLKIT_H
#define CUDA_TIDY_COMMAND_TOOLKIT_H

#include "arch/Gpus.h"
#include "command/Command.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

struct Toolkit {
  std::string Root;
  /// The folder of cuda_runtime.h, then any that nvcc adds.
  Strings IncludeFolders;
  ToolkitVersion Version;
  /// What led to it, such as "CUDA_HOME".
  llvm::StringRef Source;
};

class ToolkitFinder {
public:
  /// \p CudaPath is the value of --cuda-path, if any.
  explicit ToolkitFinder(std::string CudaPath)
      : CudaPath(std::move(CudaPath)) {}

  /// Fails for a toolkit that is too old, as for none.
  llvm::Expected<Toolkit> find(const Command &For);

private:
  llvm::Expected<Toolkit> locate(const Command &For);
  std::optional<Toolkit> under(llvm::StringRef Root);
  std::optional<Toolkit> ofNvcc(llvm::StringRef Program);
  std::optional<Toolkit> ofWheels();

  std::string CudaPath;
  llvm::StringMap<std::optional<Toolkit>> Known;
};

} // namespace cuda_tidy

#endif
