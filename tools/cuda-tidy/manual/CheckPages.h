// The pages of docs/checks, as compiled into the program.

#ifndef CUDA_TIDY_MANUAL_CHECKPAGES_H
#define CUDA_TIDY_MANUAL_CHECKPAGES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace cuda_tidy {

struct CheckPage {
  llvm::StringRef Check;
  llvm::StringRef Markdown;

  /// For a reader who has no other pages beside it.
  std::string withoutRelativeLinks() const;
  /// The first sentence, as plain text; the name if the page opens with a
  /// table.
  std::string summary() const;
};

llvm::ArrayRef<CheckPage> checkPages();

/// Null unless \p Check is one of ours.
const CheckPage *pageOf(llvm::StringRef Check);

/// Where LLVM documents \p Check; none if it is not from one of LLVM's modules.
std::optional<std::string> stockCheckUrl(llvm::StringRef Check);

} // namespace cuda_tidy

#endif
