// Which text other files may compile too, and what a header is sure to see.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_HEADERS_H
#define CUDA_TIDY_ANALYSIS_BUILDS_HEADERS_H

#include "analysis/code/ToolkitHeaders.h"
#include "clang/Lex/PPCallbacks.h"

namespace cuda_tidy {

/// Whether \p Path lacks the extension of a source file.
bool isHeaderName(llvm::StringRef Path);

class Headers : public clang::PPCallbacks {
public:
  Headers(clang::Preprocessor &PP, const ToolkitHeaders &)
      : SM(PP.getSourceManager()) {}

  /// Whether \p Loc is in an included file, or in a header that is parsed
  /// alone.
  bool isShared(clang::SourceLocation Loc) const;

  /// Whether the file of \p Use holds or includes \p Declared, and so sees it
  /// whoever includes that file.
  bool alwaysSees(clang::SourceLocation Use,
                  clang::SourceLocation Declared) const;

  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &,
                          llvm::StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;

private:
  const clang::FileEntry *fileOf(clang::SourceLocation Loc) const;

  const clang::SourceManager &SM;
  /// Holds the includes that a guard made idle as well.
  llvm::DenseMap<const clang::FileEntry *,
                 llvm::SmallVector<const clang::FileEntry *>>
      Included;
};

} // namespace cuda_tidy

#endif
