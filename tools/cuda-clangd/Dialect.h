// Makes one of clangd's parses read nvcc's dialect.

#ifndef CUDA_TIDY_CLANGD_DIALECT_H
#define CUDA_TIDY_CLANGD_DIALECT_H

#include "clang/Frontend/CompilerInstance.h"

namespace cuda_tidy {

/// Shows nvcc's macros and hides the errors that nvcc does not give. Returns
/// what installNvccMacros does, or null if nvcc does not build the file.
clang::PPCallbacks *enterDialect(clang::CompilerInstance &Compiler);

/// Puts what is wrong with the file's command on its first line.
void reportCommandProblem(clang::CompilerInstance &Compiler);

/// Shows \p Text at the top of the main file.
void reportAtStart(clang::CompilerInstance &Compiler,
                   clang::DiagnosticsEngine::Level Level, llvm::StringRef Text);

} // namespace cuda_tidy

#endif
