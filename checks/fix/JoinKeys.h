// Keys under which the findings of several files join their fixes.

#ifndef CUDA_TIDY_FIX_JOINKEYS_H
#define CUDA_TIDY_FIX_JOINKEYS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The same in each unit that reads the line of \p Loc.
inline std::string keyOfText(Unit &U, clang::SourceLocation Loc) {
  const clang::SourceManager &SM = U.sources();
  Loc = SM.getSpellingLoc(Loc);
  const auto File = SM.getFileEntryRefForID(SM.getFileID(Loc));
  return ((File ? SM.getFileManager().getCanonicalName(*File) : "") + ":" +
          llvm::Twine(SM.getSpellingLineNumber(Loc)))
      .str();
}

} // namespace cuda_tidy

#endif
