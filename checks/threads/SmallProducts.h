// Tells a widening that shows that large sizes are meant from one that does
// not.

#ifndef CUDA_TIDY_THREADS_SMALLPRODUCTS_H
#define CUDA_TIDY_THREADS_SMALLPRODUCTS_H

#include "analysis/device/Program.h"

namespace cuda_tidy {

constexpr const char *NotMeantLarge =
    "nothing shows that billions of elements are meant";

/// Whether \p T is a sum or a product with `blockIdx` or `gridDim` in it.
bool countsBlocks(const Term &T, unsigned Depth = 0);

/// Why the 32-bit \p Products, which \p Cast widens, are unlikely to wrap; or
/// null.
const char *
whyProductsAreSmall(Unit &U, const Function &F, const clang::CastExpr &Cast,
                    llvm::ArrayRef<const clang::BinaryOperator *> Products);

} // namespace cuda_tidy

#endif
