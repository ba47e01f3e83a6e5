// Expands Make's variables and text functions. `$(shell)` is unknown.

#ifndef CUDA_TIDY_PROJECT_STATED_MAKETEXT_H
#define CUDA_TIDY_PROJECT_STATED_MAKETEXT_H

#include "project/stated/Branches.h"

namespace cuda_tidy {

class MakeText {
public:
  MakeText(std::string Directory, ReadingBudget &Budget)
      : Directory(std::move(Directory)), Budget(Budget) {}

  std::string expand(llvm::StringRef Text);
  /// Unexpanded. The environment's, if the Makefile has not set it.
  std::optional<std::string> definitionOf(llvm::StringRef Name) const;

  const std::string Directory;
  /// Unexpanded.
  BuildVariables Variables;
  /// Reads the argument of `$(eval)`.
  std::function<void(llvm::StringRef)> Evaluate;

private:
  std::string reference(llvm::StringRef Text);
  std::optional<std::string> control(llvm::StringRef Function,
                                     llvm::ArrayRef<llvm::StringRef> Arguments);
  std::string apply(llvm::StringRef Function, Strings Arguments) const;
  std::string applyToWord(llvm::StringRef Function,
                          llvm::ArrayRef<std::string> Arguments,
                          llvm::StringRef Word) const;

  ReadingBudget &Budget;
  unsigned Depth = 0;
};

/// \p Text as the definition of a variable that expands to it.
std::string quotedForMake(llvm::StringRef Text);

Strings wordsOfMake(llvm::StringRef Text);

/// The first of \p Chars outside all brackets, or npos.
size_t findOutsideBrackets(llvm::StringRef Text, llvm::StringRef Chars);

/// What the `%` of \p Pattern stands for in \p Word, if that matches.
std::optional<llvm::StringRef> stemOf(llvm::StringRef Pattern,
                                      llvm::StringRef Word);
std::string withStem(llvm::StringRef Pattern, llvm::StringRef Stem);

} // namespace cuda_tidy

#endif
