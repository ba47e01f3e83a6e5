// Two threads of a grid at one element of global memory, in no order.

#ifndef CUDA_TIDY_THREADS_GLOBALRACES_H
#define CUDA_TIDY_THREADS_GLOBALRACES_H

#include "analysis/device/Simulator.h"
#include "analysis/host/Aliases.h"

namespace cuda_tidy {

struct GlobalAccess {
  const Step *By;
  uint16_t Thread;
  /// Its place among the blocks of the race.
  uint8_t Block;
};

struct GlobalRace {
  GlobalAccess Earlier, Later;
  /// The parameter, the field or the variable that the memory is reached by.
  const clang::ValueDecl *Holder;
  BlockShape Shape;
  enum Kind : uint8_t {
    Plain,
    /// Both threads read the element, change it and write it back.
    Update,
    /// Both store a value of their own.
    Store
  };
  Kind What;
  /// The one of the two whose element the data pick, or null.
  const Step *ByData;
  /// Whether the data may well keep the threads apart, as a permutation does.
  bool MayBeByDesign;
  /// The indices of the blocks that were run.
  llvm::SmallVector<std::array<unsigned, 3>> Blocks = {};
  /// That of the witness, if it took one.
  int64_t Count = 0;
};

/// Whether every launch of the kernel may have more than one block along \p
/// Axis.
bool hasSeveralBlocks(Unit &U, const Program &Code, unsigned Axis = 0);

/// At most one for each variable. \p IsInLockstep is whether every target runs
/// the lanes of a warp in step.
std::vector<GlobalRace> globalRacesOf(Unit &U, const Program &Code,
                                      bool IsInLockstep);

/// A race between the two parameters that \p Alias gives one pointer.
std::optional<GlobalRace> raceThrough(Unit &U, const Program &Code,
                                      const AliasedLaunch &Alias);

} // namespace cuda_tidy

#endif
