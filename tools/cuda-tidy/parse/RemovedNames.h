// Gives the toolkit back the names that a release removed, so that the code
// around their uses compiles and can be judged.

#ifndef CUDA_TIDY_PARSE_REMOVEDNAMES_H
#define CUDA_TIDY_PARSE_REMOVEDNAMES_H

#include "arch/RemovedApis.h"
#include "clang/AST/ASTConsumer.h"

namespace cuda_tidy {

/// Whether the table knows enough of \p Api to declare it: a field of
/// cudaDeviceProp, or a name with an exact replacement.
bool canDeclare(const RemovedApi &Api);

/// Declares each of \p Names as the toolkit's headers are parsed.
std::unique_ptr<clang::ASTConsumer>
declareRemovedNames(llvm::ArrayRef<const RemovedApi *> Names);

} // namespace cuda_tidy

#endif
