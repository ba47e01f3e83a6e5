// Changes to the text that clang reads, which the user never sees.

#ifndef CUDA_TIDY_PARSE_PATCHES_H
#define CUDA_TIDY_PARSE_PATCHES_H

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PreprocessorOptions.h"
#include <map>

namespace cuda_tidy {

/// It is in each patch that would harm the user's file if a fix copied it.
constexpr llvm::StringLiteral PatchMark = "__cuda_tidy_";

class Patches {
public:
  /// \p Offset counts in the text that is being parsed. The patch takes effect
  /// in the next parse.
  void add(const clang::SourceManager &SM, clang::FileID File, size_t Offset,
           size_t Length, llvm::StringRef Text);

  /// Takes in the patches that were added; false if none of them is new.
  bool commit();

  void applyTo(clang::PreprocessorOptions &Options) const;

  /// Maps an offset in the patched text of \p Path back to the user's.
  unsigned originalOffset(llvm::StringRef Path, unsigned Offset) const;

  /// Whether the byte at \p Offset in the patched text is a patch's.
  bool isInPatch(llvm::StringRef Path, unsigned Offset) const {
    return originalOffset(Path, Offset) == originalOffset(Path, Offset + 1);
  }

  /// The text of \p Path before patching, if it is patched.
  std::optional<llvm::StringRef> originalText(llvm::StringRef Path) const;

private:
  struct Patch {
    size_t Length;
    std::string Text;
  };
  struct PatchedFile {
    std::string Original;
    std::map<size_t, Patch> Active, Added;
  };
  /// By the name under which clang opened the file.
  std::map<std::string, PatchedFile, std::less<>> Files;
};

} // namespace cuda_tidy

#endif
