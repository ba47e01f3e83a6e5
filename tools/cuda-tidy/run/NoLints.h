// Collects the NOLINT comments that name a CUDA check.

#ifndef CUDA_TIDY_RUN_NOLINTS_H
#define CUDA_TIDY_RUN_NOLINTS_H

#include "analysis/code/Unit.h"
#include "parse/Frontend.h"
#include "run/Finding.h"
#include "clang/Lex/Preprocessor.h"

namespace cuda_tidy {

/// The preprocessor shows it no comment of an inactive branch. Clang-tidy's own
/// parser of these comments is private.
class NoLints : public clang::CommentHandler {
public:
  bool HandleComment(clang::Preprocessor &PP,
                     clang::SourceRange Comment) override;

  /// Leaves out those in templates that this unit does not instantiate.
  std::vector<NoLint> take(Unit &U, Frontend &Clang);

private:
  struct Directive {
    clang::SourceLocation Loc;
    llvm::StringRef Globs;
    unsigned FirstLine, LastLine;
  };
  std::vector<Directive> All;
  /// The indices of the NOLINTBEGINs that have no end yet.
  llvm::SmallVector<size_t> Open;
};

} // namespace cuda_tidy

#endif
