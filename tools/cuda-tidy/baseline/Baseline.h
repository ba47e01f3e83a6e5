// The file of findings that a project has accepted for now.

#ifndef CUDA_TIDY_BASELINE_BASELINE_H
#define CUDA_TIDY_BASELINE_BASELINE_H

#include "llvm/Support/Error.h"
#include <set>
#include <vector>

namespace cuda_tidy {

struct Baseline {
  /// All that one check reports at one place.
  struct Entry {
    /// Relative to the baseline's folder; empty for a finding without a place.
    std::string File;
    std::string Check;
    /// For the reader alone.
    std::string Code, Message;
    /// The parts of its fingerprint.
    std::string Hash;
    unsigned Copy = 1;
    /// Hashes of the lines around it, which tell equal lines apart.
    std::string Above, Below;
  };

  /// The folder that holds the file.
  std::string Folder;
  std::vector<Entry> Entries;
  /// The sources that had findings in files that they include.
  std::set<std::string> Includers;
};

/// Fills all of \p Into but its folder.
llvm::Error parseBaseline(llvm::StringRef Text, Baseline &Into);

llvm::Expected<Baseline> readBaseline(llvm::StringRef Path);

/// Sorted, with one entry a line.
std::string baselineText(Baseline B);

} // namespace cuda_tidy

#endif
