// What a value is known to be, through locals, struct fields and arithmetic.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_VALUES_H
#define CUDA_TIDY_ANALYSIS_VALUE_VALUES_H

#include "analysis/code/GuardSearch.h"
#include "analysis/code/LocalWrites.h"
#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// An expression, or a field of it: `config` with the path `blockDim.x`.
struct Operand {
  const clang::Expr *E = nullptr;
  FieldPath Path;

  Operand field(llvm::StringRef Name) const {
    Operand Inner = *this;
    Inner.Path.push_back(Name);
    return Inner;
  }
};

/// Anything that cannot be proved is unknown.
class Values {
public:
  explicit Values(Unit &U);

  std::optional<int64_t> integer(const Function &F, const Operand &Of);

  /// The expression that computed \p Of, behind copies and casts. Null if it
  /// was never written out, as for a field that `= {}` zeroes.
  const clang::Expr *source(const Function &F, const Operand &Of);

  /// The variable that \p Of is a copy of, or null.
  const clang::ValueDecl *variable(const Function &F, const Operand &Of);

  const LocalWrites &writesIn(const Function &F);

  /// Whether a known condition keeps \p S from running.
  bool isDead(const Function &F, const clang::Stmt &S);

private:
  struct Origin {
    const clang::Expr *E = nullptr;
    bool IsZero = false;
  };

  struct Evaluated {
    std::optional<llvm::APSInt> Value;
    bool IsTooDeep = false;
  };

  Origin trace(const Function &F, Operand Of, bool ThroughCasts);
  std::optional<Operand> throughVariable(const Function &F,
                                         const clang::DeclRefExpr &Use,
                                         const FieldPath &Path, bool &IsZero);
  std::optional<llvm::APSInt> evaluate(const Function &F, const Operand &Of);
  std::optional<llvm::APSInt> compute(const Function &F, const clang::Expr &E);
  std::optional<llvm::APSInt> computeBinary(const Function &F,
                                            const clang::BinaryOperator &E);

  Unit &U;
  GuardSearch Failing;
  llvm::DenseMap<const Function *, std::unique_ptr<LocalWrites>> Writes;
  llvm::DenseMap<std::pair<const Function *, const clang::Expr *>, Evaluated>
      Known;
  /// How many evaluations wait for an operand.
  unsigned Depth = 0;
  /// Whether only the limit on that keeps the latest value unknown.
  bool IsTooDeep = false;
};

} // namespace cuda_tidy

#endif
