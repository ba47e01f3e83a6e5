// Follows the preprocessor from the user's files into libraries and back.

#ifndef CUDA_TIDY_PRECOMPILE_LIBRARYENTRIES_H
#define CUDA_TIDY_PRECOMPILE_LIBRARYENTRIES_H

#include "analysis/code/ToolkitHeaders.h"

namespace cuda_tidy {

/// A library is the toolkit or a system header, with all that it includes.
class LibraryEntries : public clang::PPCallbacks {
public:
  bool isInLibrary() const { return Root.isValid(); }

  void InclusionDirective(clang::SourceLocation Hash,
                          const clang::Token &Keyword, llvm::StringRef Name,
                          bool IsAngled, clang::CharSourceRange,
                          clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) final {
    if (isInLibrary())
      return;
    ++Latest.Ordinal;
    Latest.Hash = Hash;
    Latest.Text =
        (IsAngled ? "#include <" + Name + ">\n" : "#include \"" + Name + "\"\n")
            .str();
    Latest.IsPlain = Keyword.getIdentifierInfo()->isStr("include");
    readDirective();
  }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Previous, clang::SourceLocation) final {
    if (Reason == LexedFileChangeReason::ExitFile) {
      if (isInLibrary() && Previous == Root) {
        Root = {};
        leftLibrary();
      }
      return;
    }
    const clang::OptionalFileEntryRef Ref = SM.getFileEntryRefForID(File);
    if (!Ref || File == SM.getMainFileID())
      return;
    const bool IsLibrary = isSystem(Kind) || Toolkit.contains(*Ref);
    if (!isInLibrary() && IsLibrary) {
      Root = File;
      enteredLibrary(File);
    }
    if (isInLibrary())
      enteredFileOfLibrary(File, IsLibrary);
  }

protected:
  LibraryEntries(clang::Preprocessor &PP, const ToolkitHeaders &Toolkit)
      : PP(PP), SM(PP.getSourceManager()), Toolkit(Toolkit) {}

  /// An include directive outside any library.
  struct Directive {
    /// Counts such directives from 1, alike in every parse of a pass.
    unsigned Ordinal = 0;
    clang::SourceLocation Hash;
    std::string Text;
    /// Not `#include_next`, `#import` or `-imacros`.
    bool IsPlain = false;
  };

  virtual void readDirective() {}
  virtual void enteredLibrary(clang::FileID File) = 0;
  virtual void enteredFileOfLibrary(clang::FileID, bool /*IsLibrarysOwn*/) {}
  virtual void leftLibrary() {}

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  const ToolkitHeaders &Toolkit;
  Directive Latest;

private:
  clang::FileID Root;
};

} // namespace cuda_tidy

#endif
