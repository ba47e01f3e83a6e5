// What a library's device function does to other threads, going by its source.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_LIBRARYBODIES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_LIBRARYBODIES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct Synchronisation {
  /// Whether it has a barrier for the block.
  bool HasBarrier = false;
  /// Whether it may wait in another way, or runs code that is not seen.
  bool MayWait = false;
  bool HasWarpCall = false;
  /// Whether its result may differ for equal arguments, as a thread's rank
  /// does.
  bool ReadsState = false;
  bool HasGridFence = false, WaitsForKernel = false;

  static Synchronisation ofPtx(llvm::StringRef Text);

  void add(const Synchronisation &Other) {
    HasBarrier |= Other.HasBarrier;
    MayWait |= Other.MayWait;
    HasWarpCall |= Other.HasWarpCall;
    ReadsState |= Other.ReadsState;
    HasGridFence |= Other.HasGridFence;
    WaitsForKernel |= Other.WaitsForKernel;
  }
};

class LibraryBodies {
public:
  explicit LibraryBodies(Unit &U) : U(U) {}

  /// \p Callee is null for a call through a pointer.
  Synchronisation of(const clang::FunctionDecl *Callee);

private:
  Synchronisation read(const clang::FunctionDecl &Definition);

  Unit &U;
  llvm::DenseMap<const clang::FunctionDecl *, Synchronisation> Known;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
