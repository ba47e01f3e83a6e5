// The first or last entry of a row of a sparse matrix or a graph, read with no
// test that the row has one.

#ifndef CUDA_TIDY_THREADS_EMPTYROWS_H
#define CUDA_TIDY_THREADS_EMPTYROWS_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

struct RowEnd {
  const Step *By;
  /// The read of the row's other bound.
  const Step *Other;
  bool IsLast;
  /// Whether that bound serves nothing, so that its test was forgotten. Else
  /// the data may have no empty rows.
  bool IsOtherUnused;
};

/// `list[begin]` or `list[end - 1]`, where the bounds are `offsets[row]` and
/// `offsets[row + 1]`.
std::optional<RowEnd> untestedRowEndIn(Unit &U, const Program &Code);

} // namespace cuda_tidy

#endif
