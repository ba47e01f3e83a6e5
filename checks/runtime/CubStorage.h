// CUB's algorithms are called twice: for the size of their storage, and then to
// work.

#ifndef CUDA_TIDY_RUNTIME_CUBSTORAGE_H
#define CUDA_TIDY_RUNTIME_CUBSTORAGE_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// The earlier call that \p Second repeats with no storage again; or null.
const Event *repeatedSizing(Unit &U, const EventGraph &Own,
                            const Event &Second);

/// Whether \p Sizing has no storage, and nothing reads the size that it gives.
bool isVainSizing(Unit &U, const Event &Sizing);

/// The call that asks how much storage \p Work needs, if nothing reads the
/// answer and the storage was made for another algorithm; or null.
const Event *ignoredSizing(Unit &U, const EventGraph &Own, const Event &Work);

/// Where the storage of \p Work is made while its size is still 0, if no code
/// reads the size that CUB gives afterwards. Else null.
const clang::Expr *allocationBeforeSizing(Unit &U, const EventGraph &Own,
                                          const Event &Work);

} // namespace cuda_tidy

#endif
