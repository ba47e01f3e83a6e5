// What the checks that ask the thread analysis share.

#ifndef CUDA_TIDY_THREADS_THREADCHECK_H
#define CUDA_TIDY_THREADS_THREADCHECK_H

#include "CudaCheck.h"
#include "threads/Races.h"

namespace cuda_tidy {

/// "5", or "(5, 1)" in a block of two dimensions.
std::string threadName(unsigned Thread, const BlockShape &Shape);

/// "4", or "(4, 2)" if the others are not \p Usual.
std::string tupleOf(const std::array<unsigned, 3> &Sides, unsigned Usual);

/// Where to report \p Access: for one inside an overloaded operator, at the use
/// of the operator.
clang::SourceLocation writtenAt(const Step &Access);

/// "reads", "writes" or "updates".
llvm::StringRef verbOf(const Step &Access);

class ThreadCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

protected:
  bool needsLaunch() const override { return true; }

  virtual void checkThreads(Unit &U, const Pass &P) = 0;

  /// The targets that certainly run \p S as this pass sees its program.
  static TargetList targetsOf(const Pass &P, const Program &Code,
                              const Step &S);

  /// Points at the calls that lead from the kernel to \p In.
  void noteCalls(const Frame &In);

  /// Points at the condition of \p Branch, and at why it differs.
  void noteDifference(const Step &Branch, llvm::StringRef Among);

  /// Says what of \p Shape no launch has given.
  void noteAssumptions(const Program &Code, const BlockShape &Shape);

  /// Says that a simulation has chosen the index, which comes from data.
  void noteDataIndex(const Step &Access);

  /// Points at the earlier access, and names two threads that collide.
  void noteOtherAccess(const Race &R);

private:
  /// Passes over the host's parse of a CUDA file. The targets' parses have its
  /// host code too.
  void checkUnit(Unit &U, const Pass &P) final;
};

} // namespace cuda_tidy

#endif
