// What the data of a kernel decide: the element that a thread uses, whether it
// does, and the value that it stores.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_DATAINDICES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_DATAINDICES_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

/// The part of an index by which the data pick one element, as `v[i] % 48` does
/// in `bins[v[i] % 48]`. A simulation chooses its value. Null if there is none,
/// or if it is where a thread's own elements start, as in `a[first[b] + t]`.
const Term *dataIndexOf(const Access &A);

/// The vote by which the lanes of a warp number the slots that \p A writes, and
/// the part of the index that it gives; or two nulls.
std::pair<const Term *, const Term *> votedIndexOf(const Access &A);

/// Whether \p T may be another in each thread, even of one warp.
bool variesByThread(const Term &T);

/// Whether an index from data may be another in each thread, as those of a list
/// of slots are. A byte, a remainder or a rounded real repeats.
/// Within one block, 16 bits are enough for that.
bool mayBeUnique(const Term &Index, bool InBlock = false);

/// Whether what \p Write stores is computed from what \p Read has loaded.
bool storesResultOf(const Step &Write, const Step &Read);

/// Whether \p Write keeps the least or the greatest of its element and a value
/// of another item than the one that \p Index picks. Several such values are
/// then meant to meet in one element.
bool keepsExtreme(const Step &Write, const Term &Index);

/// Whether \p S moves a generator of random numbers on.
bool isDraw(const Step &S);

/// Whether \p Write adds a constant to what it has read, as `++bins[b]` does.
bool isCounting(const Step &Write);

/// Whether the tests on data before \p S let many threads pass, as `v[i] > 0`
/// does. One such as `key[i] == wanted` may single out a thread, though not if
/// \p S counts them.
bool isForManyThreads(const Program &Code, const Step &S, bool Counts);

/// Whether the threads \p A and \p B store different values at \p Write.
bool storeDifferently(const Step &Write, const BlockShape &Shape, unsigned A,
                      unsigned B);

} // namespace cuda_tidy

#endif
