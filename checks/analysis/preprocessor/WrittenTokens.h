// The user's text as this pass compiles it, for what an error drops from the
// AST.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_WRITTENTOKENS_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_WRITTENTOKENS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct WrittenToken {
  /// Empty for a literal.
  llvm::StringRef Text;
  /// In a file: the macro's use, for a token of its body.
  clang::SourceLocation Loc;
};

/// File by file, without directives and skipped branches. A macro of the user's
/// gives its body. Arguments are left out, as a macro may discard them, except
/// those of the toolkit's attributes.
std::vector<WrittenToken> writtenTokens(Unit &U);

/// The user's files, once for each time that the preprocessor entered them.
llvm::ArrayRef<clang::FileID> userFiles(Unit &U);

} // namespace cuda_tidy

#endif
