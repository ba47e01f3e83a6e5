// Makes text of a user's bytes and paths, for formats that demand Unicode.

#ifndef CUDA_TIDY_FORMATS_TEXT_H
#define CUDA_TIDY_FORMATS_TEXT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

/// A byte that is not part of a UTF-8 character is read as Latin-1.
std::string asUtf8(llvm::StringRef Bytes);

/// The number of code points in asUtf8(Bytes).
unsigned countCharacters(llvm::StringRef Bytes);

/// \p Text with %XX for each byte that \p IsSpecial picks, and for '%'.
std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> IsSpecial);

std::string percentDecoded(llvm::StringRef Text);

/// \p File as seen from \p Folder, with ".." if need be. Both are absolute.
std::string relativePath(const std::string &File, const std::string &Folder);

} // namespace cuda_tidy

#endif
