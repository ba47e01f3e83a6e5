// Finds the expressions that nvcc computes in double, and what makes them so.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_DOUBLEEXPRESSIONS_H
#define CUDA_TIDY_ANALYSIS_VALUE_DOUBLEEXPRESSIONS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// A largest connected piece of double arithmetic.
struct DoubleExpression {
  struct Node {
    enum Kind : uint8_t {
      /// A double literal or a named double constant.
      Constant,
      /// Double by declaration or by cast.
      Declared,
      /// A float or an integer that is converted to double.
      Widened,
      /// Parentheses, a sign or a reference binding: no arithmetic.
      Transparent,
      Arithmetic,
      Select,
      MathCall,
      /// A call of the user's that takes its precision from its arguments.
      GenericCall,
    };
    const clang::Expr *E;
    Kind What;
    /// Whether the value is known while compiling.
    bool IsFolded = false;
    /// Indices into Nodes.
    llvm::SmallVector<unsigned, 2> Operands;
  };

  /// What becomes of the result.
  enum class Sink : uint8_t {
    Float,
    Half,
    Integer,
    Ordering,
    Equality,
    /// The type of an `auto` variable or return value.
    Deduced,
    KeptAsDouble
  };

  /// Parents come first; the root is Nodes[0].
  std::vector<Node> Nodes;
  Sink Result = Sink::KeptAsDouble;
  /// The type that receives the result, as the source names it.
  clang::QualType ResultType;

  /// What brings double in when no declaration does: the first constant, or
  /// else the first math call that is double by itself. Null if there is none.
  const clang::Expr *Origin = nullptr;
  /// The `auto` variable that this constant makes a double, if only floats go
  /// into it and come out of it.
  const clang::VarDecl *Accumulator = nullptr;

  bool startsAtCall() const {
    return llvm::isa_and_nonnull<clang::CallExpr>(Origin);
  }

  /// Whether a declaration or a cast asks for double.
  bool isOnPurpose() const;

  /// Whether any of it is left to compute at run time.
  bool computesAtRunTime() const;
};

std::vector<DoubleExpression> findDoubleExpressions(Unit &U, const Function &F);

/// Long double counts, as it is double on the device.
bool isDouble(clang::QualType Type);

/// `__half` or `__nv_bfloat16`.
bool isHalf(clang::QualType Type);

/// Whether \p Type is a class like `c10::Half`, which converts to float alone.
bool standsForFloat(clang::QualType Type);

/// The value of a constant arithmetic expression.
std::optional<double> constantValue(const clang::Expr &E,
                                    const clang::ASTContext &Context);

} // namespace cuda_tidy

#endif
