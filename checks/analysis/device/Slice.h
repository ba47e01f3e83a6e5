// The part of a program that decides some of its steps.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_SLICE_H
#define CUDA_TIDY_ANALYSIS_DEVICE_SLICE_H

#include "analysis/device/Program.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_tidy {

/// A backward slice: the wanted steps, the terms that they read, and the
/// branches and loops that those come from. Most of a kernel computes data,
/// and is in no slice.
class Slice {
public:
  Slice(const Program &Code, llvm::function_ref<bool(const Step &)> IsWanted);

  bool contains(const Step &S) const { return Steps[&S - Code.Steps.data()]; }
  bool contains(const Term &T) const { return Values[T.Number]; }

  /// Why one of its terms is unknown, if the lowering gave up on it.
  GapCause lost() const { return Lost; }

private:
  const Program &Code;
  llvm::BitVector Steps, Values;
  GapCause Lost = GapCause::None;
};

} // namespace cuda_tidy

#endif
