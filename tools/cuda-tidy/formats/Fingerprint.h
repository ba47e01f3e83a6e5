// Names a finding in a way that outlasts edits elsewhere. Baselines and code
// scanning services store the result, so the recipe must never change.

#ifndef CUDA_TIDY_FORMATS_FINGERPRINT_H
#define CUDA_TIDY_FORMATS_FINGERPRINT_H

#include "formats/SourceLines.h"

namespace cuda_tidy {

struct Fingerprint {
  /// Covers the check, the file's relative path, the line without white space
  /// and the place in it. Not the message, which varies with the targets.
  std::string Hash;
  /// Which of the file's equal lines it is on, from 1. Lines without a finding
  /// count, so that shards agree.
  unsigned Copy = 1;
  /// Which of the check's messages at this place it is, from 1.
  unsigned Variant = 1;

  /// "HASH:COPY", with ".VARIANT" from the second on.
  std::string text() const;
};

/// One for each of \p Findings. Paths are taken from \p Root.
std::vector<Fingerprint> fingerprintsOf(llvm::ArrayRef<Finding> Findings,
                                        const std::string &Root,
                                        SourceLines &Sources);

/// A hash of \p Lines that white space and the encoding do not change.
std::string hashOfCode(llvm::ArrayRef<llvm::StringRef> Lines);

/// Without the aliases that clang-tidy adds.
inline llvm::StringRef checkOf(const Finding &F) {
  return llvm::StringRef(F.Check).split(',').first;
}

} // namespace cuda_tidy

#endif
