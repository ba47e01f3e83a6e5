// Python's lines and tokens, and the conditions that a setup.py commonly tests.

#ifndef CUDA_TIDY_PROJECT_STATED_PYTHONTEXT_H
#define CUDA_TIDY_PROJECT_STATED_PYTHONTEXT_H

#include "project/stated/Branches.h"

namespace cuda_tidy {

struct PythonToken {
  /// Of a string, without its quotes. A name includes its dots.
  std::string Text;
  bool IsString = false;

  bool is(llvm::StringRef Word) const { return !IsString && Text == Word; }
};

using PythonTokens = llvm::ArrayRef<PythonToken>;

/// A statement, or the head of a block without its colon.
struct PythonLine {
  size_t Indent = 0;
  std::vector<PythonToken> Tokens;
};

/// An f-string's fields become UnknownText.
std::vector<PythonLine> parsePython(llvm::StringRef Text);

/// The tokens before and after the first \p Word outside all brackets. The
/// second are none if there is no such word.
std::pair<PythonTokens, std::optional<PythonTokens>>
splitAt(PythonTokens Tokens, llvm::StringRef Word);

/// The items of \p Tokens that commas separate. There is at least one.
llvm::SmallVector<PythonTokens> commaItems(PythonTokens Tokens);

/// The value of a test or of a string on Linux with CUDA, where anything false
/// is empty. It holds UnknownText for any other expression.
std::string pythonValue(PythonTokens Expression,
                        const BuildVariables &Variables, unsigned Depth = 0);

inline Truth truthOf(llvm::StringRef Value) {
  return isUnknown(Value) ? Truth() : !Value.empty();
}

} // namespace cuda_tidy

#endif
