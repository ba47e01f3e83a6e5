// What a project's Python code makes sure of before it calls an extension.

#ifndef CUDA_TIDY_LINK_PYTHONCALLERS_H
#define CUDA_TIDY_LINK_PYTHONCALLERS_H

#include "analysis/link/Clauses.h"
#include "project/stated/PythonText.h"

namespace cuda_tidy {

class PythonCallers {
public:
  /// It reads the `.py` files below \p Project when it is first asked.
  explicit PythonCallers(std::string Project) : Project(std::move(Project)) {}

  /// Whether Python calls the function, and \p Claim is true of each call.
  bool holds(const PythonClaim &Claim);

  /// Whether any module or script gives a process or a replica its device, as
  /// `torch.cuda.set_device` and `DataParallel` do.
  bool givesEachItsDevice();

private:
  struct Module {
    std::string Text;
    /// Whether it is a part of a package. A script makes its own tensors, and
    /// says nothing of what users pass, except in an autograd function.
    bool IsShipped;
    std::optional<std::vector<PythonLine>> Lines = {};
  };

  std::vector<const Module *> modulesNaming(llvm::StringRef Name);

  std::string Project;
  std::optional<std::vector<Module>> Modules;
  std::optional<bool> SetsDevices;
};

} // namespace cuda_tidy

#endif
