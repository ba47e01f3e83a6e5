// What the checks that compare a value with each target's limit share.

#ifndef CUDA_TIDY_LIMITS_LIMITCHECK_H
#define CUDA_TIDY_LIMITS_LIMITCHECK_H

#include "CudaCheck.h"
#include "arch/Limits.h"

namespace cuda_tidy {

class LimitCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

protected:
  using LimitOf = llvm::function_ref<uint64_t(const Limits &)>;

  /// Reports "<Subject>, over the limit of N" once for each limit that \p Value
  /// passes among \p Targets. Returns whether it did.
  bool reportExcess(const Pass &P, clang::SourceLocation Loc,
                    const llvm::Twine &Subject, uint64_t Value,
                    llvm::ArrayRef<Target> Targets, LimitOf Limit);
  bool reportExcess(clang::SourceLocation Loc, const llvm::Twine &Subject,
                    uint64_t Value, llvm::ArrayRef<Target> Targets,
                    llvm::function_ref<uint64_t(Target)> Limit);
};

/// The GPUs that a call of the CUDA API or a launch has to suit.
TargetList targetsOfCall(Unit &U, const Pass &P, const Function &F,
                         const clang::Stmt &Call);

/// Whether \p F reads the capability or the limits of the GPU that it runs on,
/// and so may keep a large request from the GPUs that would refuse it.
bool asksTheDevice(Unit &U, const Function &F);

} // namespace cuda_tidy

#endif
