// Finds the uses of removed APIs, whether or not the toolkit still has them.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_REMOVEDUSES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_REMOVEDUSES_H

#include "analysis/preprocessor/Variants.h"
#include "arch/RemovedApis.h"

namespace cuda_tidy {

/// A token among its neighbours.
struct TokenInText {
  llvm::ArrayRef<TextToken> Text;
  size_t At;

  /// The token \p Steps after it; an empty one outside the text.
  TextToken near(std::ptrdiff_t Steps) const {
    return At + Steps < Text.size() ? Text[At + Steps] : TextToken{"", {}, {}};
  }
  TokenInText moved(std::ptrdiff_t Steps) const { return {Text, At + Steps}; }
  const TextToken *operator->() const { return &Text[At]; }

  /// The first token of the qualified name that it ends.
  TokenInText qualifier() const;
};

struct RemovedUse {
  const RemovedApi *Api;
  /// With the user's macros expanded.
  TokenInText Name;
};

/// Tokens find the candidates, as errors leave holes in the AST. What the AST
/// does hold overrules them. Uses that a version test keeps from the release
/// concerned are left out.
class RemovedUses {
public:
  explicit RemovedUses(Unit &U);

  llvm::ArrayRef<RemovedUse> all() const { return Uses; }

  /// The uses in branches that this parse left out, and that a build with a
  /// new toolkit may take.
  std::vector<RemovedUse> inactive(Unit &U) const;

  /// These exist if there is any use.
  const Variants &source() const { return *Source; }
  llvm::ArrayRef<TextToken> expandedCode() const { return Texts.front(); }

private:
  void addUses(Unit &U, unsigned B, ToolkitVersion Release);

  std::optional<Variants> Source;
  /// The code of each build.
  std::deque<Words> Texts;
  /// Where device code calls `cudaDeviceSynchronize`.
  llvm::DenseSet<clang::SourceLocation> DeviceWaits;
  std::vector<RemovedUse> Uses;
};

} // namespace cuda_tidy

#endif
