// Spares clang the host code of libraries, at which no CUDA check looks.

#ifndef CUDA_TIDY_PARSE_LIBRARYCODE_H
#define CUDA_TIDY_PARSE_LIBRARYCODE_H

#include "analysis/code/Unit.h"
#include "clang/AST/ASTConsumer.h"

namespace cuda_tidy {

using NameTest = std::function<bool(llvm::StringRef)>;

/// Leaves a library's host templates uninstantiated, unless they may lead back
/// to a template of the user's. Under `SkipFunctionBodies`, also skips a
/// library's plain host functions, until there is code of the user's that might
/// break them.
std::unique_ptr<clang::ASTConsumer> skipLibraryCode(Unit &U,
                                                    NameTest IsCalledByLibrary);

} // namespace cuda_tidy

#endif
