// Barriers that only some threads of a block reach.

#ifndef CUDA_TIDY_THREADS_DIVERGENCE_H
#define CUDA_TIDY_THREADS_DIVERGENCE_H

#include "analysis/device/Simulator.h"

namespace cuda_tidy {

/// How a branch keeps threads from a step.
enum class Control : uint8_t {
  /// The step is inside the `if`, or the loop.
  Encloses,
  /// By `break` or `continue`, in a loop around the step.
  Jumps,
  /// The threads are gone by then.
  Returns
};

Control controlOf(const Step &Branch, const Step &Controlled);

struct DivergentBarrier {
  const Step *Barrier, *Branch;
  Control How;
  BlockShape Shape = {};
};

/// One for each barrier, with the outermost branch that is not a return if
/// there is one.
std::vector<DivergentBarrier> divergentBarriers(Unit &U, const Program &Code);

/// A barrier of the grid that only some blocks reach, if there is one.
std::optional<DivergentBarrier> skippedGridBarrierIn(const Program &Code);

/// Where the thread's index, or another source of difference, enters \p Value.
const Term *sourceOfDifference(const Term &Value);

} // namespace cuda_tidy

#endif
