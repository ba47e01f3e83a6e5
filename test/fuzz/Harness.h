// What the fuzzers share.

#ifndef CUDA_TIDY_TEST_FUZZ_HARNESS_H
#define CUDA_TIDY_TEST_FUZZ_HARNESS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

/// Each harness defines this. Returns whether the parser accepted \p Input.
bool parseInput(llvm::StringRef Input);

/// Writes a file in a folder that is removed at the end, and returns its path.
std::string scratchFile(llvm::StringRef Name, llvm::StringRef Text);

/// Aborts unless \p Holds.
void require(bool Holds, llvm::StringRef Property);

} // namespace cuda_tidy

#endif
