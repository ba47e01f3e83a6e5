// The calls whose status nobody reads.

#ifndef CUDA_TIDY_RUNTIME_LOSTSTATUSES_H
#define CUDA_TIDY_RUNTIME_LOSTSTATUSES_H

#include "analysis/host/LastError.h"

namespace cuda_tidy {

struct LostStatus {
  const clang::CallExpr *Call;
  /// Where it is put and never read; null if it is dropped at once.
  const clang::VarDecl *Variable = nullptr;
  /// What would show that the failure is seen through the last error.
  Clause Unless = {};
};

std::vector<LostStatus> lostStatuses(Unit &U, const Function &F,
                                     const EventGraph &Own, LastError &Reads);

} // namespace cuda_tidy

#endif
