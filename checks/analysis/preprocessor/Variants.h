// The user's source as other builds would preprocess it.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_VARIANTS_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_VARIANTS_H

#include "analysis/code/Unit.h"
#include "llvm/ADT/SmallBitVector.h"
#include <map>

namespace cuda_tidy {

struct Chain;

/// The macros that set one build apart; no value means undefined. All builds
/// of a Variants name the same macros.
using Build = llvm::StringMap<std::optional<int64_t>>;

/// A token as written, or as a macro delivers it.
struct TextToken {
  llvm::StringRef Text;
  clang::SourceLocation Loc;
  /// Where it enters the code: Loc, unless it is from the body of a macro.
  clang::SourceLocation Use;
  /// The innermost chains around Loc and around Use.
  const Chain *In = nullptr, *UsedIn = nullptr;
  /// Whether the real parse read the text at Use.
  bool IsRead = false;
  /// The number of tokens of code before it, if it is written in code.
  unsigned Position = 0;

  bool is(llvm::StringRef Other) const { return Text == Other; }
  bool isName() const {
    return !Text.empty() && clang::isAsciiIdentifierStart(Text.front(), true) &&
           clang::isAsciiIdentifierContinue(Text.back(), true);
  }
};
using Words = std::vector<TextToken>;

/// The index of the bracket that closes the one at \p Open, or the size.
size_t closingBracket(llvm::ArrayRef<TextToken> Text, size_t Open);

/// \p Text, cut at each \p Separator outside brackets.
llvm::SmallVector<llvm::ArrayRef<TextToken>>
splitAt(llvm::ArrayRef<TextToken> Text, llvm::StringRef Separator);

/// One of a build's macros compared with a number.
struct Comparison {
  TextToken Macro, Operator, Number;
};

/// From an `#if` to its `#endif`.
struct Chain {
  struct Branch {
    /// The `#`.
    clang::SourceLocation Loc;
    Words Condition;
    /// The builds that choose it, should they reach the chain.
    llvm::SmallBitVector Chosen;
    llvm::SmallVector<Comparison, 0> Comparisons;
    /// Its code, as indices among all the tokens.
    size_t Begin = 0, End = 0;
  };

  clang::SourceRange Range;
  const Chain *Outer = nullptr;
  llvm::SmallVector<Branch, 2> Branches;
  llvm::SmallBitVector Reached;
  /// The builds in which an undefined macro of the build stood for 0 in a
  /// comparison that mattered.
  llvm::SmallBitVector ComparesUndefined;

  /// Null if \p B takes no branch.
  const Branch *choice(unsigned B) const;
  /// Whether the builds choose differently.
  bool varies() const;
};

/// Replays the directives of the user's files for several builds at once, so
/// that every pass reaches the same answers. Files that the real parse did not
/// include stay unknown.
class Variants {
public:
  Variants(Unit &U, std::vector<Build> Builds);

  const std::deque<Chain> &chains() const { return Chains; }

  /// All text outside directives, unexpanded, whichever build reads it.
  llvm::ArrayRef<TextToken> code() const { return Code; }
  llvm::ArrayRef<TextToken> code(const Chain::Branch &B) const {
    return code().slice(B.Begin, B.End - B.Begin);
  }
  bool isReached(size_t Index) const { return Readers[Index].any(); }

  /// What build \p B makes of the code in \p Range, or of all of it, with the
  /// user's macros expanded.
  Words read(unsigned B, clang::SourceRange Range = {}) const;

  /// A `#define` or `#undef`; or an `#include`, whose Name is the header's.
  struct Directive {
    TextToken Name;
    std::optional<llvm::SmallVector<llvm::StringRef, 2>> Parameters;
    Words Body;
    bool IsDefined = true;
    llvm::SmallBitVector Reached;
    /// The number of tokens of code before it.
    size_t Position = 0;
  };
  const llvm::StringMap<std::vector<Directive>> &macros() const {
    return Macros;
  }
  llvm::ArrayRef<Directive> includes() const { return Includes; }

private:
  struct Expansion;
  struct State {
    Chain *In = nullptr;
    llvm::SmallBitVector Reached;
    bool IsRead = true;
  };

  void scan(clang::FileID File, State Now);
  void addMacro(llvm::ArrayRef<TextToken> Line, const State &Now);
  void addBranch(clang::SourceLocation Hash, llvm::ArrayRef<TextToken> Line,
                 const State &Outer, State &Now);
  std::optional<Directive> definition(llvm::StringRef Name, Expansion &E) const;
  void expand(llvm::ArrayRef<TextToken> Text, Expansion &E, Words &Out) const;

  Unit &U;
  std::vector<Build> Builds;
  /// The user's files, by the place of their `#include`.
  std::map<clang::SourceLocation, clang::FileID> Included;
  std::deque<Chain> Chains;
  Words Code;
  std::vector<llvm::SmallBitVector> Readers;
  llvm::StringMap<std::vector<Directive>> Macros;
  std::vector<Directive> Includes;
};

} // namespace cuda_tidy

#endif
