// Reads declarations from tokens, for text that the pass did not parse.

#ifndef CUDA_TIDY_PORTABILITY_ARCH_MACRO_DECLARATIONTEXT_H
#define CUDA_TIDY_PORTABILITY_ARCH_MACRO_DECLARATIONTEXT_H

#include "analysis/preprocessor/Variants.h"

namespace cuda_tidy {

/// A data member, a parameter, the type behind an alias, or a constant's value.
struct Part {
  Words Text;
  llvm::StringRef Name;
  /// Without qualifiers and attributes. For a constant, its value.
  std::string Type;
  /// The bytes of an element, and the number of elements; 0 if unknown.
  uint64_t Size = 0, Count = 1;
};
using Parts = std::vector<Part>;

/// The parts of the class, kernel, alias or constant \p D as \p Text declares
/// it. None unless it does so exactly once.
std::optional<Parts> partsOf(const clang::NamedDecl &D,
                             llvm::ArrayRef<TextToken> Text);

bool haveSameTypes(const Parts &A, const Parts &B);

/// False when in doubt: a stand-in of the same size is a common idiom.
bool differInLayout(const Parts &A, const Parts &B);

} // namespace cuda_tidy

#endif
