#include "arch/Gpus.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace cuda_tidy {

bool Gpu::isSupportedBy(ToolkitVersion Toolkit) const {
  return nearestToolkit(Toolkit) == Toolkit;
}

ToolkitVersion Gpu::nearestToolkit(ToolkitVersion Toolkit) const {
  return std::max(FirstToolkit,
                  std::min(Toolkit, LastToolkit.value_or(Toolkit)));
}

llvm::ArrayRef<Gpu> allGpus() {
  using V = ToolkitVersion;
  constexpr auto Current = std::nullopt;
  constexpr int Unknown = Gpu::Unknown, NoFp64 = Gpu::NoFp64;
  static const Gpu Rows[] = {
#define GPU(...) {__VA_ARGS__},
#include "arch/Gpus.def"
  };
  return Rows;
}

TargetList targetsOfAllGpus() {
  TargetList All;
  for (const Gpu &Row : allGpus()) {
    All.push_back({Row.CC});
    if (Row.Suffixes.contains('a'))
      All.push_back({Row.CC, 'a'});
  }
  return All;
}

llvm::SmallVector<std::pair<std::string, unsigned>>
macrosOf(Target T, ToolkitVersion Toolkit) {
  llvm::SmallVector<std::pair<std::string, unsigned>> Macros{
      {"__CUDA_ARCH__", T.archMacro()}};
  if (T.Suffix == 'a')
    Macros.emplace_back("__CUDA_ARCH_FEAT_SM" + std::to_string(T.CC) + "_ALL",
                        1);
  if (Toolkit < ToolkitVersion(12, 9))
    return Macros;
  if (T.Suffix == 'a')
    Macros.emplace_back("__CUDA_ARCH_SPECIFIC__", T.archMacro());
  if (T.Suffix)
    Macros.emplace_back("__CUDA_ARCH_FAMILY_SPECIFIC__", T.archMacro());
  return Macros;
}

const Gpu *findGpu(Capability CC) {
  const Gpu *Row =
      llvm::find_if(allGpus(), [CC](const Gpu &G) { return G.CC == CC; });
  return Row == allGpus().end() ? nullptr : Row;
}

const Gpu &gpuOf(Target T) {
  const Gpu *Row = findGpu(T.CC);
  return Row ? *Row : allGpus().back();
}

bool isNewerThanTable(Target T) { return T.CC > allGpus().back().CC; }

ToolkitVersion newestToolkit() {
  ToolkitVersion Newest;
  for (const Gpu &Row : allGpus())
    Newest = std::max(Newest, Row.FirstToolkit);
  return Newest;
}

Target defaultTarget(ToolkitVersion Toolkit) {
  return {Toolkit.getMajor() >= 13 ? 75U : 52U};
}

std::optional<Target> slowestAtFp64(llvm::ArrayRef<Target> Targets) {
  std::optional<Target> Slowest;
  for (const Target T : Targets) {
    const int Divisor = gpuOf(T).Fp64Divisor;
    if (Divisor == Gpu::NoFp64)
      return T;
    if (Divisor > (Slowest ? gpuOf(*Slowest).Fp64Divisor : Gpu::Unknown))
      Slowest = T;
  }
  return Slowest;
}

} // namespace cuda_tidy
