// A statement of a Python module, and what is known of tensors when it runs.

#ifndef CUDA_TIDY_LINK_PYTHONPLACE_H
#define CUDA_TIDY_LINK_PYTHONPLACE_H

#include "project/stated/PythonText.h"

namespace cuda_tidy {

struct PythonPlace {
  llvm::ArrayRef<PythonLine> Module;
  size_t At;

  PythonTokens tokens() const { return Module[At].Tokens; }

  /// Whether the code, or autograd, has chosen the current device.
  bool hasDeviceSet() const;

  bool isInAutogradFunction() const;

  /// Whether the expression \p Tensor is sure to be contiguous.
  bool isDense(PythonTokens Tensor) const {
    unsigned Steps = 0;
    return isDense(Tensor, Steps);
  }

  /// Whether \p Tensor is a parameter of autograd's `backward`, as it came.
  bool isGradient(PythonTokens Tensor) const;

private:
  bool isInBackward() const;
  bool isDense(PythonTokens Tensor, unsigned &Steps) const;
  /// The head of the nearest block around it that starts with \p Keyword.
  std::optional<PythonPlace> around(llvm::StringRef Keyword) const;
  bool isDenseName(llvm::StringRef Name, unsigned &Steps) const;
  bool isSavedDense(size_t Index, unsigned &Steps) const;
};

} // namespace cuda_tidy

#endif
