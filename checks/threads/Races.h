// Accesses to shared memory by two threads, with no barrier between them.

#ifndef CUDA_TIDY_THREADS_RACES_H
#define CUDA_TIDY_THREADS_RACES_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

struct Race {
  const Program *In;
  const Step *Earlier, *Later;
  unsigned EarlierThread, LaterThread;
  const clang::VarDecl *Variable;
  BlockShape Shape;
  /// Within a warp and through `volatile`, which was sound before 7.0.
  bool AssumesLockstep;
  /// The one of the two whose element the data pick, or null.
  const Step *ByData;
  /// As in `s[t] = s[t ^ 1]`: lanes that run in step all read before any
  /// writes.
  bool IsOrderedInStep = false;
};

class Races {
public:
  explicit Races(Unit &U);

  /// One for each missing barrier, not for each pair of accesses.
  llvm::ArrayRef<Race> all() const;

private:
  std::vector<Race> racesOf(const Program &Code);

  Unit &U;
  std::vector<Race> All;
  std::vector<Gap> Unfinished;
};

/// The statement before which a barrier would end \p R, if it is in the kernel
/// itself and all threads get there.
const clang::Stmt *placeForBarrier(const Race &R);

} // namespace cuda_tidy

#endif
