// The shared memory mode of a launch, which an attribute of the launch or of
// its kernel sets. Unless it is the default, an opt-in by size is ignored.

#ifndef CUDA_TIDY_LIMITS_SHAREDMODES_H
#define CUDA_TIDY_LIMITS_SHAREDMODES_H

#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// From the least memory to the most.
enum class SharedMode : uint8_t { Portable, Default, NonPortable, Oversized };

class SharedModes {
public:
  explicit SharedModes(Unit &U);

  /// The most generous mode that \p L may have.
  SharedMode of(const Launch &L) const;

private:
  struct Setting {
    const Function *In;
    const clang::CallExpr *Call;
    SharedMode Mode;
  };

  std::optional<SharedMode> ofKernel(const Launch &L) const;
  std::optional<SharedMode> ofAttributes(const Launch &L) const;

  Unit &U;
  bool ToolkitHasModes;
  /// Null stands for the kernels that are not known.
  llvm::DenseMap<const clang::FunctionDecl *, llvm::SmallVector<Setting, 1>>
      ByKernel;
};

} // namespace cuda_tidy

#endif
