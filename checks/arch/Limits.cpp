#include "arch/Limits.h"
#include "llvm/ADT/StringExtras.h"

namespace cuda_tidy {

namespace {

struct SharedRow {
  Capability From;
  uint64_t Default, OptIn, Oversized = 0;
};

} // namespace

static const SharedRow &sharedRowOf(Target T) {
  static constexpr SharedRow Rows[] = {
#define LAUNCH(...)
#define SHARED(...) {__VA_ARGS__},
#define TEXTURE(...)
#include "arch/Limits.def"
  };
  return *llvm::find_if(llvm::reverse(Rows), [&](const SharedRow &Row) {
    return Row.From <= gpuOf(T).CC;
  });
}

/// From CUDA 13, code for one GPU alone may declare all that an opt-in gives.
/// Of the earlier releases, 12.4 to 12.6 let sm_90a declare a part of that.
static uint64_t staticShared(Target T, ToolkitVersion Toolkit) {
  const SharedRow &Row = sharedRowOf(T);
  if (T.Suffix != 'a')
    return Row.Default;
  if (Toolkit >= ToolkitVersion(13, 0))
    return Row.OptIn;
  constexpr uint64_t Part = 167936;
  return Toolkit >= ToolkitVersion(12, 4) && Toolkit <= ToolkitVersion(12, 6)
             ? Part
             : Row.Default;
}

Limits limitsOf(Target T, ToolkitVersion Toolkit) {
  const Gpu &Row = gpuOf(T);
  Limits Result;
#define LAUNCH(From, Threads, BX, BY, BZ, GX, GY, GZ, Parameters)              \
  if (Row.CC >= (From))                                                        \
    Result = {Threads, {BX, BY, BZ}, {GX, GY, GZ}, Parameters};
#define SHARED(...)
#define TEXTURE(...)
#include "arch/Limits.def"

  constexpr uint64_t ParametersBefore121 = 4096;
  if (Row.nearestToolkit(Toolkit) < ToolkitVersion(12, 1))
    Result.ParameterBytes =
        std::min(Result.ParameterBytes, ParametersBefore121);
  Result.StaticShared = staticShared(T, Row.nearestToolkit(Toolkit));
  Result.DefaultShared = sharedRowOf(T).Default;
  Result.OptInShared = sharedRowOf(T).OptIn;
  return Result;
}

uint64_t oversizedShared(Target T) {
  return std::max(sharedRowOf(T).OptIn, sharedRowOf(T).Oversized);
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
