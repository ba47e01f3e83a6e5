#include "arch/Limits.h"
#include "llvm/ADT/StringExtras.h"

namespace cuda_tidy {

Limits limitsOf(Target T, ToolkitVersion Toolkit) {
  const Gpu &Row = gpuOf(T);
  Limits Result;
#define LAUNCH(From, Threads, BX, BY, BZ, GX, GY, GZ, Parameters)              \
  if (Row.CC >= (From))                                                        \
    Result = {Threads, {BX, BY, BZ}, {GX, GY, GZ}, Parameters};
#define SHARED(From, Default, OptIn)                                           \
  if (Row.CC >= (From))                                                        \
    std::tie(Result.DefaultShared, Result.OptInShared) =                       \
        std::pair(Default, OptIn);
#define TEXTURE(...)
#include "arch/Limits.def"

  constexpr uint64_t ParametersBefore121 = 4096;
  if (Row.nearestToolkit(Toolkit) < ToolkitVersion(12, 1))
    Result.ParameterBytes =
        std::min(Result.ParameterBytes, ParametersBefore121);
  // Code for one GPU or family may declare all that it has.
  Result.StaticShared = T.Suffix ? Result.OptInShared : Result.DefaultShared;
  return Result;
}

const Limits &commonLimits() {
  static const Limits Most =
      limitsOf(defaultTarget(newestToolkit()), newestToolkit());
  return Most;
}

llvm::ArrayRef<ArrayKind> allArrayKinds() {
  using K = ArrayKind;
  static constexpr K All[] = {K::Line,          K::Plane,        K::Volume,
                              K::LayeredLine,   K::LayeredPlane, K::Cubemap,
                              K::LayeredCubemap};
  return All;
}

llvm::StringRef arrayKindName(ArrayKind Kind) {
  constexpr llvm::StringRef Names[] = {"1D",
                                       "2D",
                                       "3D",
                                       "1D layered",
                                       "2D layered",
                                       "cubemap",
                                       "layered cubemap"};
  return Names[static_cast<size_t>(Kind)];
}

llvm::SmallVector<Extent, 2> arrayEnvelopes(Target T, ArrayKind Kind) {
  struct Row {
    Capability From, To;
    ArrayKind Kind;
    Extent Largest;
  };
  static constexpr Row Rows[] = {
#define LAUNCH(...)
#define SHARED(...)
#define TEXTURE(From, To, Kind, ...) {From, To, ArrayKind::Kind, {__VA_ARGS__}},
#include "arch/Limits.def"
  };
  llvm::SmallVector<Extent, 2> Envelopes;
  for (const Row &R : Rows)
    if (R.Kind == Kind && R.From <= gpuOf(T).CC && gpuOf(T).CC <= R.To)
      Envelopes.push_back(R.Largest);
  return Envelopes;
}

std::string extentNames(llvm::ArrayRef<Extent> Extents) {
  llvm::SmallVector<std::string> Names;
  for (const Extent &E : Extents) {
    llvm::SmallVector<std::string> Sides;
    for (const uint64_t Side : E)
      if (Side != 0)
        Sides.push_back(std::to_string(Side));
    Names.push_back(llvm::join(Sides, "x"));
  }
  return llvm::join(Names, " or ");
}

} // namespace cuda_tidy
