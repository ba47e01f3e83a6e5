// The sizes of a host function as numbers, for one choice of its counts.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_HOSTNUMBERS_H
#define CUDA_TIDY_ANALYSIS_VALUE_HOSTNUMBERS_H

#include "analysis/value/Values.h"
#include "llvm/ADT/FoldingSet.h"

namespace cuda_tidy {

/// Whether \p T is a count that comes from outside: a variable, a field, an
/// element, or a call such as `x.size(0)` that is given no other count.
bool isCount(const Term &T);

/// Whether \p T is read from a field or a global, which any function may set.
bool isFieldOrGlobal(Unit &U, const Term &T);

/// Gives one number to every count that is not known. Counts that the program
/// keeps equal then stay so.
class HostNumbers {
public:
  /// With a \p Count of 0, only constants are known.
  HostNumbers(Unit &U, const Function &F, int64_t Count)
      : U(U), F(F), Count(Count) {}

  /// Only a value that \p MayChoose gives counts their number. Others may use
  /// those counts, but no new ones, whose relation to them is not known.
  std::optional<int64_t> of(const Operand &Value, bool MayChoose = false);

  std::optional<int64_t> of(const Term &T, bool MayChoose = false) {
    Steps = 0;
    return evaluate(T, MayChoose);
  }

  /// Sets any part of a size to \p Number.
  void fix(const Term &Part, int64_t Number) { Parts[&Part] = Number; }

  /// Sets \p Value to \p Number, if it is a count that allows it.
  bool fix(const Operand &Value, int64_t Number);

  /// Whether both are one value, though each use of a field, a global or
  /// `v.size()` has a term of its own.
  bool areSame(const Term &A, const Term &B) {
    return &A == &B || (isCount(A) && isCount(B) && keyOf(A) == keyOf(B));
  }

  /// Whether a parameter has the value that its callers in sight give it. Under
  /// `if (size == 16)`, it need not.
  bool TrustsCallers = true;

  size_t chosen() const { return Chosen.size(); }

  /// Whether the function or a caller tests a remainder that the chosen counts
  /// may leave, as `assert(n % 256 == 0)` does for 1000.
  bool testsRemainder(unsigned Callers = 2);

private:
  std::optional<int64_t> evaluate(const Term &T, bool MayChoose);
  std::optional<int64_t> ofCount(const Term &T, bool MayChoose);
  llvm::FoldingSetNodeID keyOf(const Term &T);
  void addVersion(const Term &T, llvm::FoldingSetNodeID &Key);
  bool mayBeAnything(const Term &T);
  bool staysTheSame(const clang::Expr &E);

  Unit &U;
  const Function &F;
  int64_t Count;
  std::map<llvm::FoldingSetNodeID, const Term *> Chosen;
  std::map<llvm::FoldingSetNodeID, int64_t> Fixed;
  llvm::SmallDenseMap<const Term *, int64_t> Parts;
  unsigned Steps = 0;
};

/// Whether \p Size holds a quotient that is rounded up, also by a helper, or is
/// rounded up by a mask.
bool isRoundedUp(Unit &U, const Term &Size, unsigned Depth = 0);

/// Each `%` and `&` of \p F that may test a count.
llvm::SmallVector<const clang::BinaryOperator *>
remainderTestsOf(const Function &F);

/// Whether \p F or a caller may allow only some values of \p Count, by a test
/// such as `assert(n <= 4096)` or `w == h`, or by one of its remainder.
bool mayBeRestricted(Unit &U, const Function &F, const Operand &Count);

/// Holds for `params`, `*params` and `*this`, if the function was itself given
/// that struct.
bool isCallersStruct(const clang::Expr *Argument);

/// The \p Field of \p Struct. One of a caller's struct has a number only where
/// \p F names it.
Operand fieldOf(const Function &F, const Operand &Struct,
                const clang::ValueDecl &Field);

} // namespace cuda_tidy

#endif
