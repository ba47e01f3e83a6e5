// Look-ups in the table of built-in functions.

#ifndef CUDA_TIDY_MODELS_BUILTINS_H
#define CUDA_TIDY_MODELS_BUILTINS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

enum class BuiltinRole : uint8_t {
  None,

  /// Of the whole block.
  Barrier,
  // These three take a mask of lanes first.
  Shuffle,
  Vote,
  WarpCollective,
  MasklessShuffle,
  MasklessVote,
  // The lanes of a warp do these together.
  MatrixLoad,
  MatrixStore,
  MatrixMultiply,
  /// For the threads of the group that it is given.
  GroupWait,
  /// Orders threads or their copies in a way that is not followed.
  OtherWait,

  /// Other blocks see the writes in front of it before those behind it.
  GridFence,
  /// For the kernel in front, which a launch may let this one overlap.
  WaitForKernel,
  /// Makes a group, or tells of one.
  GroupQuery,
  // Through the first argument.
  Load,
  Store,
  /// To shared memory: the destination, the source and the bytes.
  StartsCopy,
  // These two work on the state of one of cuRAND's generators.
  Draw,
  Seed,
  /// Between a pointer and its number in shared memory.
  ConvertsAddress,
  Minimum,
  Maximum,
  Multiply,
  /// Another host thread may act before it returns.
  HostWait
};

/// \p Namespace is the outermost one.
BuiltinRole builtinNamed(llvm::StringRef Name, llvm::StringRef Namespace = "");

inline bool involvesOtherThreads(BuiltinRole R) {
  return BuiltinRole::Barrier <= R && R <= BuiltinRole::OtherWait;
}
inline bool takesMask(BuiltinRole R) {
  return BuiltinRole::Shuffle <= R && R <= BuiltinRole::WarpCollective;
}
inline bool isShuffle(BuiltinRole R) {
  return R == BuiltinRole::Shuffle || R == BuiltinRole::MasklessShuffle;
}
inline bool isMatrixCall(BuiltinRole R) {
  return BuiltinRole::MatrixLoad <= R && R <= BuiltinRole::MatrixMultiply;
}

} // namespace cuda_tidy

#endif
