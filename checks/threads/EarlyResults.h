// A result of the whole grid that is used while other threads may still work on
// it.

#ifndef CUDA_TIDY_THREADS_EARLYRESULTS_H
#define CUDA_TIDY_THREADS_EARLYRESULTS_H

#include "analysis/device/Accesses.h"

namespace cuda_tidy {

/// One thread counts its block as done, so that the last block can go on, while
/// other threads of the block may still be at work, or that block may not see
/// the work yet.
struct EarlyCount {
  const Step *Count, *Work;
  enum { Barrier, Fence } Lacks;
};

std::optional<EarlyCount> earlyCountIn(const Program &Code);

/// A plain read of an element that other threads update with atomics.
struct EarlyRead {
  const Step *Read, *Update;
  const clang::ValueDecl *Holder;
  /// Whether it comes after the update and is stored, as a result would be.
  /// Otherwise it may only save an atomic that would change nothing.
  bool IsOfResult;
};

/// At most one for each variable.
std::vector<EarlyRead> earlyReadsIn(const Program &Code, bool HasSeveralBlocks);

/// Whether \p S may take a lock or wait for a flag, after which threads run in
/// an order that is not modelled.
bool mayWaitForOthers(const Step &S);

/// `*total = atomicAdd(count, 1) + 1;`, where the last store need not be that
/// of the last ticket.
std::optional<Access> storedTicketIn(const Program &Code);

} // namespace cuda_tidy

#endif
