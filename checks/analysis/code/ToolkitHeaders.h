// Tells the toolkit's and the compiler's headers from everybody else's.

#ifndef CUDA_TIDY_ANALYSIS_CODE_TOOLKITHEADERS_H
#define CUDA_TIDY_ANALYSIS_CODE_TOOLKITHEADERS_H

#include "arch/Gpus.h"
#include "clang/Lex/Preprocessor.h"

namespace cuda_tidy {

/// Being a system header is not enough: a library included with -isystem may
/// bring its own atomics and its own __CUDA_ARCH__ guards.
class ToolkitHeaders {
public:
  explicit ToolkitHeaders(clang::Preprocessor &PP);

  bool contains(clang::SourceLocation Loc) const;
  bool contains(clang::FileEntryRef File) const;

  /// Neither in the toolkit nor in a system header.
  bool isUserCode(clang::SourceLocation Loc) const;

  /// The toolkit's release, or the newest known if its headers are absent.
  ToolkitVersion version() const;

private:
  std::string realPath(llvm::StringRef Path) const;

  clang::Preprocessor &PP;
  llvm::SmallVector<std::string> Folders;
  mutable llvm::DenseMap<clang::FileID, bool> Known;
};

/// The body of the object-like macro \p Name, if it is a list of integers.
llvm::SmallVector<unsigned> macroIntegers(clang::Preprocessor &PP,
                                          llvm::StringRef Name);

} // namespace cuda_tidy

#endif
