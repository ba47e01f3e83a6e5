// Whether a tensor is sure to be contiguous.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_DENSITY_H
#define CUDA_TIDY_ANALYSIS_TENSORS_DENSITY_H

#include "analysis/link/Question.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

/// What a tensor takes its layout from. It is empty if the tensor is dense, if
/// the code minds its strides, or if nothing is known.
struct Layout {
  const clang::ParmVarDecl *Parameter = nullptr;
  /// A call such as `t.transpose(0, 1)`.
  const clang::CallExpr *View = nullptr;
  /// A call on the way that keeps the order of the dimensions in a new tensor.
  const clang::CallExpr *Copy = nullptr;
};

/// "Each caller gives a contiguous tensor for that parameter."
class Density : public CallerQuestion {
public:
  explicit Density(Unit &U) : CallerQuestion(U, "dense") {}

  Layout layoutOf(Use Tensor);

  /// Holds if \p Tensor is dense. With \p TrustsPython, so is any tensor that
  /// Python gives, unless a function on its way takes care of most others.
  Clause isDense(const Layout &Tensor, bool TrustsPython);

  /// Where the function of \p Parameter takes care of another tensor's layout,
  /// if it does so for most. Else null.
  const clang::Expr *careBeside(const clang::ParmVarDecl &Parameter);

private:
  bool isAssumed(const clang::FunctionDecl &Decl, unsigned Variant) override;
  Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                unsigned Variant) override;
  Clause atBinding(std::optional<PythonClaim> Calls, unsigned Variant) override;
  llvm::SmallVector<unsigned>
  variantsOf(const clang::FunctionDecl &Callee) override;

  const clang::Expr *findTest(const clang::VarDecl &Tensor,
                              const Use *At = nullptr, unsigned Depth = 0);
  Layout layoutOfAny(const Use &Name);
  bool isMinded(const clang::VarDecl &Tensor, const Use &At);
};

} // namespace cuda_tidy

#endif
