// Gives the toolkit back the names and headers that a release removed, so that
// the code around their uses compiles and can be judged.

#ifndef CUDA_TIDY_PARSE_REMOVEDNAMES_H
#define CUDA_TIDY_PARSE_REMOVEDNAMES_H

#include "arch/RemovedApis.h"
#include "parse/Frontend.h"

namespace cuda_tidy {

/// The rows that can be supplied for the \p Error that misses \p Name: a
/// header, a field of cudaDeviceProp, a name with an exact replacement, or one
/// that RemovedApis.cuh declares.
llvm::SmallVector<const RemovedApi *> standInsFor(llvm::StringRef Name,
                                                  llvm::StringRef Error);

/// Has \p Compiler find the headers among \p Names, and read RemovedApis.cuh.
void supplyRemovedFiles(llvm::ArrayRef<const RemovedApi *> Names,
                        Frontend &Clang, clang::CompilerInstance &Compiler);

/// Declares the others as the toolkit's headers are parsed.
std::unique_ptr<clang::ASTConsumer>
declareRemovedNames(llvm::ArrayRef<const RemovedApi *> Names);

} // namespace cuda_tidy

#endif
