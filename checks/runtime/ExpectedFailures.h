// Failures that a working program lives with, and that a new check would make
// fatal.

#ifndef CUDA_TIDY_RUNTIME_EXPECTEDFAILURES_H
#define CUDA_TIDY_RUNTIME_EXPECTEDFAILURES_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// Whether \p S runs because something has failed.
bool followsFailure(const Function &F, const clang::Stmt &S);

/// Why a failure of \p Call may be harmless today, and fatal once checked; or
/// null.
const char *doubtAboutChecking(Unit &U, const Function &F,
                               const clang::Expr &Call);

/// Whether the code shows that \p Call may fail in a run that goes well.
bool failsWithoutHarm(Unit &U, const Function &F, const EventGraph &Own,
                      const clang::CallExpr &Call);

} // namespace cuda_tidy

#endif
