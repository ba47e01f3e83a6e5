// The `if` of a build file, whose condition may not be known.

#ifndef CUDA_TIDY_PROJECT_STATED_BRANCHES_H
#define CUDA_TIDY_PROJECT_STATED_BRANCHES_H

#include "project/Shell.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

/// None if only running the build would tell.
using Truth = std::optional<bool>;

inline Truth negation(Truth A) { return A ? Truth(!*A) : std::nullopt; }
inline Truth conjunction(Truth A, Truth B) {
  return A == false || B == false ? false : A && B ? Truth(true) : std::nullopt;
}
inline Truth disjunction(Truth A, Truth B) {
  return negation(conjunction(negation(A), negation(B)));
}

using BuildVariables = llvm::StringMap<std::string>;

/// One `if` with its `else` branches. A branch that may or may not be taken is
/// read too, for the files that it names. After it, a variable that it has
/// appended to is as before, and one that it has replaced is unknown.
class BranchChain {
public:
  explicit BranchChain(BuildVariables &Variables) : Variables(&Variables) {}

  /// Starts the next branch. False if it is not to be read.
  bool enter(Truth Condition);
  /// Ends the last branch.
  void finish();

  /// Whether the current branch may or may not be taken.
  bool isInDoubt() const { return Before.has_value(); }

private:
  void leaveBranch();

  BuildVariables *Variables;
  std::optional<BuildVariables> Before;
  Strings Replaced;
  Truth WasTaken = false;
};

/// Bounds the work on a build file, which may loop or double a text for ever.
class ReadingBudget {
public:
  static constexpr unsigned MostDepth = 64;

  /// False once it is spent.
  bool spend(size_t Bytes) {
    constexpr size_t CostOfStep = 64;
    Left -= std::min(Left, Bytes + CostOfStep);
    return Left > 0;
  }

private:
#ifdef CUDA_TIDY_LIBFUZZER
  // Inputs that loop would take nearly all of the fuzzer's time.
  size_t Left = 1'000'000;
#else
  size_t Left = 200'000'000;
#endif
};

} // namespace cuda_tidy

#endif
