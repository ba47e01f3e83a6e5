// Two threads of a grid at one element of global memory, in no order.

#ifndef CUDA_TIDY_THREADS_GLOBALRACES_H
#define CUDA_TIDY_THREADS_GLOBALRACES_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

struct GlobalAccess {
  const Step *By;
  uint16_t Thread;
  /// Along x: 0 or 1.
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
};

/// Whether every launch of the kernel has more than one block.
bool hasSeveralBlocks(Unit &U, const Program &Code);

/// At most one for each variable.
std::vector<GlobalRace> globalRacesOf(Unit &U, const Program &Code);

} // namespace cuda_tidy

#endif
