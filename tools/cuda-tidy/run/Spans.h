// Takes a place in the text that clang has read to the user's own.

#ifndef CUDA_TIDY_RUN_SPANS_H
#define CUDA_TIDY_RUN_SPANS_H

#include "parse/Frontend.h"
#include "run/Finding.h"

namespace cuda_tidy {

inline Span toSpan(Frontend &Clang, llvm::StringRef File, unsigned Offset,
                   unsigned Length) {
  if (File.empty())
    return {};
  const unsigned Begin = Clang.patches().originalOffset(File, Offset);
  return {absolutePath(File, Clang.job().Compile.Directory), Begin,
          Clang.patches().originalOffset(File, Offset + Length) - Begin};
}

/// \p Loc is in a file.
inline Span toSpan(Frontend &Clang, const clang::SourceManager &SM,
                   clang::SourceLocation Loc) {
  return toSpan(Clang, SM.getFilename(Loc), SM.getFileOffset(Loc), 0);
}

} // namespace cuda_tidy

#endif
