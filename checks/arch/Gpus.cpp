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
  TargetList All = allTargets();
  llvm::erase_if(All, [](Target T) { return T.Suffix == 'f'; });
  return All;
}

TargetList allTargets() {
  TargetList All;
  for (const Gpu &Row : allGpus()) {
    All.push_back({Row.CC});
    for (const char Suffix : Row.Suffixes)
      All.push_back({Row.CC, Suffix});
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

/// CUDA 13 renamed 10.1 to 11.0.
static Capability currentName(Capability CC) { return CC == 101 ? 110 : CC; }

static bool isLaterInFamily(Capability CC, Capability Earlier) {
  return currentName(CC) / 10 == currentName(Earlier) / 10 &&
         currentName(CC) >= currentName(Earlier);
}

const Gpu &gpuOf(Target T) {
  if (const Gpu *Own = findGpu(T.CC))
    return *Own;
  for (const Gpu &Row : llvm::reverse(allGpus()))
    if (isLaterInFamily(T.CC, Row.CC))
      return Row;
  return allGpus().back();
}

bool isNewerThanTable(Target T) {
  constexpr Capability FirstFamily = 100;
  return T.CC > FirstFamily && !findGpu(T.CC);
}

bool hasFeaturesOf(Target T, Target Named) {
  if (Named.Suffix == 'f')
    return T.Suffix && isLaterInFamily(T.CC, Named.CC);
  return T.Suffix == Named.Suffix && currentName(gpuOf(T).CC) == Named.CC;
}

ToolkitVersion newestToolkit() { return ToolkitVersion(13, 5); }

Target defaultTarget(ToolkitVersion Toolkit) {
  return {Toolkit.getMajor() >= 13 ? 75U : 52U};
}

Target successorOf(Target T) {
  if (!gpuOf(T).LastToolkit)
    return T;
  // 10.1 has only been given a new number.
  if (T.CC == 101)
    return {110, T.Suffix};
  return defaultTarget(newestToolkit());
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
