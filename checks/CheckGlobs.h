// What a list of globs, as in `Checks`, means for the CUDA checks.

#ifndef CUDA_TIDY_CHECKGLOBS_H
#define CUDA_TIDY_CHECKGLOBS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cuda_tidy {

/// Any CUDA check brings cuda-tidy-not-analysed with it, unless a glob that
/// starts with `-cuda-tidy` turns that off.
bool wantsGapsReported(llvm::StringRef Globs);

/// \p Globs, with cuda-tidy-not-analysed if that is wanted.
std::string withGapsReported(llvm::StringRef Globs);

/// Whether every CUDA check is off though no glob names one, as after the `-*`
/// that a C++ project's list starts with.
bool dropsCudaChecksUnawares(llvm::StringRef Globs);

/// What to tell the user then.
constexpr llvm::StringLiteral EnableChecksAdvice =
    "end the list with cuda-*, as in \"Checks: '-*,bugprone-*,cuda-*'\", or "
    "with -cuda-* if you want none";

} // namespace cuda_tidy

#endif
