// A plain update at an index that gives several of the grid's items one
// element, whatever the sizes are.

#ifndef CUDA_TIDY_THREADS_FOLDEDUPDATES_H
#define CUDA_TIDY_THREADS_FOLDEDUPDATES_H

#include "analysis/device/Accesses.h"

namespace cuda_tidy {

struct FoldedUpdate {
  enum Kind : uint8_t {
    /// `sums[i / columns] += x`
    Quotient,
    /// `sums[i % columns] += x`
    Remainder,
    /// `image[int(place[i])] += x`
    Rounding,
    /// `v[a[i]] += x; atomicAdd(&v[b[i]], y);`
    BesideAtomic,
    /// `while (keys[slot] != -1) slot = (slot + 1) % size; keys[slot] = key;`
    Probe,
    /// `v[to[i]] += x`, which is right if the data are a permutation.
    Scatter
  };
  Access Write;
  Kind By;
};

/// At most one for each variable.
llvm::SmallVector<FoldedUpdate, 1> foldedUpdatesIn(const Program &Code);

} // namespace cuda_tidy

#endif
