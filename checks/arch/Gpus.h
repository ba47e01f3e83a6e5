// The capability table's rows: what is known of each generation of GPU.

#ifndef CUDA_TIDY_ARCH_GPUS_H
#define CUDA_TIDY_ARCH_GPUS_H

#include "arch/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>

namespace cuda_tidy {

/// A CUDA release, as major.minor.
using ToolkitVersion = llvm::VersionTuple;

/// The two ways between a release and its CUDART_VERSION.
inline unsigned versionNumber(ToolkitVersion Toolkit) {
  return Toolkit.getMajor() * 1000 + Toolkit.getMinor().value_or(0) * 10;
}
inline ToolkitVersion toolkitNumbered(unsigned Number) {
  return ToolkitVersion(Number / 1000, Number % 1000 / 10);
}

struct Gpu {
  /// Values of Fp64Divisor that are not a rate.
  static constexpr int Unknown = 0, NoFp64 = -1;

  Capability CC;
  ToolkitVersion FirstToolkit;
  std::optional<ToolkitVersion> LastToolkit;
  llvm::StringRef Suffixes;
  int Fp64Divisor;

  bool isSupportedBy(ToolkitVersion Toolkit) const;

  /// The release nearest to \p Toolkit that can compile for this GPU.
  ToolkitVersion nearestToolkit(ToolkitVersion Toolkit) const;
};

llvm::ArrayRef<Gpu> allGpus();

/// A target for each row, and its `a` form where it has one.
TargetList targetsOfAllGpus();

/// The same, with the `f` forms.
TargetList allTargets();

/// The macros that nvcc defines in the pass for \p T.
llvm::SmallVector<std::pair<std::string, unsigned>>
macrosOf(Target T, ToolkitVersion Toolkit);

/// The row for exactly \p CC, or null.
const Gpu *findGpu(Capability CC);

/// The row that answers for \p T: its own, or else that of its nearest
/// relative, which is the last one before it in its family, or in the table.
const Gpu &gpuOf(Target T);

/// Whether \p T has no row and may be a later GPU. Families gain members after
/// the next has begun: 10.7 came after 12.1.
bool isNewerThanTable(Target T);

/// Whether \p T has the features of \p Named. Those of `sm_100f` are in each
/// target with a suffix from 10.0 to the end of its family.
bool hasFeaturesOf(Target T, Target Named);

/// The latest release that the table knows.
ToolkitVersion newestToolkit();

/// From 7.0 on, each lane of a warp has a program counter of its own.
inline bool runsWarpInStep(Target T) { return T.CC < 70; }

/// What nvcc compiles for when it is given no architecture.
Target defaultTarget(ToolkitVersion Toolkit);

/// \p T if the newest toolkit compiles for it, else the next GPU that it has.
Target successorOf(Target T);

/// The target that pays most for FP64, or none if no rate is known.
std::optional<Target> slowestAtFp64(llvm::ArrayRef<Target> Targets);

} // namespace cuda_tidy

#endif
