// The value of one expression, through locals, struct fields and arithmetic.
// Values.cpp follows the copies, and ValueTerms.cpp builds the terms.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_VALUES_H
#define CUDA_TIDY_ANALYSIS_VALUE_VALUES_H

#include "analysis/code/GuardSearch.h"
#include "analysis/code/LocalWrites.h"
#include "analysis/value/Term.h"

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

  /// Built on first use. Two sizes that are computed alike from the same values
  /// have the same term.
  const Term &term(const Function &F, const Operand &Of);

  std::optional<int64_t> integer(const Function &F, const Operand &Of);

  /// The expression that computed \p Of, behind copies and casts. Null if it
  /// was never written out, as for a field that `= {}` zeroes.
  const clang::Expr *source(const Function &F, const Operand &Of);

  /// The variable that \p Of is a copy of, or null.
  const clang::ValueDecl *variable(const Function &F, const Operand &Of);

  const LocalWrites &writesIn(const Function &F);

  /// Where its own function may change \p Variable, after its initialiser.
  llvm::ArrayRef<const clang::Stmt *>
  changesOf(const clang::VarDecl &Variable) {
    return writesIn(*ownerOf(Variable)).changesOf(Variable);
  }

  /// The function whose local or parameter \p Variable is, or null.
  const Function *ownerOf(const clang::VarDecl &Variable);

  /// Whether a known condition keeps \p S from running.
  bool isDead(const Function &F, const clang::Stmt &S);

private:
  struct Origin {
    const clang::Expr *E = nullptr;
    bool IsZero = false;
    /// With no expression: the call that returns the struct, and the field.
    Operand Returned = {};
  };

  /// A real number that is a quotient of integers.
  struct Ratio {
    const Term *Dividend, *Divisor;
  };

  Origin trace(const Function &F, Operand Of, bool ThroughCasts);
  const LocalWrites::Write *reaching(const Function &F,
                                     const clang::DeclRefExpr &Use,
                                     const FieldPath &Path);
  std::optional<Operand> throughVariable(const Function &F,
                                         const clang::DeclRefExpr &Use,
                                         const FieldPath &Path, bool &IsZero);

  const Term *build(const Function &F, const clang::Expr &E);
  const Term *ofCast(const Function &F, const clang::CastExpr &E);
  const Term *ofName(const Function &F, const clang::DeclRefExpr &Name);
  const Term *ofCall(const Function &F, const clang::CallExpr &Call);
  const Term *afterCondition(const Function &F, const clang::DeclRefExpr &Name);
  /// The caller's term for each parameter and term of a helper.
  using Substitutes = llvm::DenseMap<const void *, const Term *>;
  const Term *substitute(const Term &T, Substitutes &Known);
  const Term *ofReturnedField(const Function &F, const Operand &Of);
  const Term *opaque(const Function &F, const clang::Expr &E);
  std::optional<Ratio> ratioOf(const Function &F, const clang::Expr &E);
  const Term *combine(const Term *Result,
                      llvm::ArrayRef<const Term *> Operands);
  const Term *apply(Op Kind, const Term *Left, const Term *Right) {
    return combine(Pool.binary(Kind, Left, Right), {Left, Right});
  }
  const Term *convert(const Term *From, Width To) {
    return combine(Pool.cast(From, To), From);
  }
  const Term *number(int64_t Value) {
    return combine(Pool.constant(Value, PointerWidth), {});
  }

  Unit &U;
  GuardSearch Failing;
  llvm::DenseMap<const Function *, std::unique_ptr<LocalWrites>> Writes;
  Terms Pool;
  llvm::DenseMap<std::pair<const Function *, const clang::Expr *>, const Term *>
      Known;
  /// The first term of each form.
  std::map<std::tuple<Op, unsigned, int64_t, const void *, Assumption, Varies,
                      std::array<const Term *, 3>>,
           const Term *>
      Shared;
  llvm::SmallPtrSet<const Function *, 4> Entered;
  /// How many terms wait for an operand.
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
