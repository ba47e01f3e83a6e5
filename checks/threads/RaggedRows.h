// Vector accesses to rows of any length. Only the first row is aligned then.

#ifndef CUDA_TIDY_THREADS_RAGGEDROWS_H
#define CUDA_TIDY_THREADS_RAGGEDROWS_H

#include "analysis/device/Accesses.h"

namespace cuda_tidy {

struct RaggedRow {
  const clang::VarDecl *Length;
  /// Handles the elements behind the last whole vector, which shows that the
  /// length need not be a multiple of the vector's.
  const Step *Tail;
};

/// For \p Wide, which is among \p All and needs \p Alignment.
std::optional<RaggedRow> raggedRowOf(Unit &U, const Program &Code,
                                     const Access &Wide, int64_t Alignment,
                                     llvm::ArrayRef<Access> All);

} // namespace cuda_tidy

#endif
