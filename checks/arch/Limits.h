// How large a launch, its shared memory and a texture may be on each target.

#ifndef CUDA_TIDY_ARCH_LIMITS_H
#define CUDA_TIDY_ARCH_LIMITS_H

#include "arch/Gpus.h"
#include <array>
#include <cstdint>

namespace cuda_tidy {

constexpr unsigned WarpSize = 32;

/// x, y and z; or width, height and depth.
using Extent = std::array<uint64_t, 3>;

/// Zero is unknown.
struct Limits {
  uint64_t ThreadsPerBlock = 0;
  Extent Block{}, Grid{};
  uint64_t ParameterBytes = 0;
  /// Bytes of shared memory for one block: what the compiler accepts as static,
  /// and what a launch may use in all, without an opt-in and with one.
  uint64_t StaticShared = 0, DefaultShared = 0, OptInShared = 0;
};

Limits limitsOf(Target T, ToolkitVersion Toolkit);

/// What a launch may use in all if its shared memory mode is an oversized one.
uint64_t oversizedShared(Target T);

/// For launch sizes, which every target since 3.0 shares.
const Limits &commonLimits();

enum class ArrayKind : uint8_t {
  Line,
  Plane,
  Volume,
  LayeredLine,
  LayeredPlane,
  Cubemap,
  LayeredCubemap
};

llvm::ArrayRef<ArrayKind> allArrayKinds();

/// "2D layered"
llvm::StringRef arrayKindName(ArrayKind Kind);

/// The largest arrays of that kind; empty if that is not known.
llvm::SmallVector<Extent, 2> arrayEnvelopes(Target T, ArrayKind Kind);

/// "4096x4096x4096 or 2048x2048x16384", without the sides that are zero.
std::string extentNames(llvm::ArrayRef<Extent> Extents);

} // namespace cuda_tidy

#endif
