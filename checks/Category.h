// What a finding means for the program.

#ifndef CUDA_TIDY_CATEGORY_H
#define CUDA_TIDY_CATEGORY_H

#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

/// Worst first.
enum class Category : uint8_t {
  Build,
  WrongResult,
  UnnoticedFailure,
  Slow,
  Pedantic,
  /// Of a check that is not ours.
  Other
};

struct CategoryNames {
  /// For programs, and for people.
  llvm::StringRef Id, Title;
};

constexpr CategoryNames AllCategories[] = {
    {"build", "will not build or launch"},
    {"wrong-result", "wrong result"},
    {"unnoticed-failure", "unnoticed failure"},
    {"slow", "slow"},
    {"pedantic", "pedantic"},
    {"other", "other checks"}};

inline const CategoryNames &namesOf(Category C) {
  return AllCategories[unsigned(C)];
}

/// That of the findings of \p Check, but for those with a pedantic note.
inline Category categoryOfCheck(llvm::StringRef Check) {
#define CUDA_CHECK(Class, Name, Kind)                                          \
  if (Check == (Name))                                                         \
    return Category::Kind;
#include "Checks.def"
  return Category::Other;
}

/// Starts the note that makes a finding pedantic, and says why it is.
constexpr llvm::StringLiteral PedanticPrefix = "pedantic: ";

} // namespace cuda_tidy

#endif
