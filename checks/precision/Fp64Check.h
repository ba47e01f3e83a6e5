// What the two double checks share. An expression belongs to one of them, by
// its origin.

#ifndef CUDA_TIDY_PRECISION_FP64CHECK_H
#define CUDA_TIDY_PRECISION_FP64CHECK_H

#include "CudaCheck.h"
#include "precision/FloatSpelling.h"

namespace cuda_tidy {

class Fp64Check : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

protected:
  /// Reports the accidents that are this check's, each with its fix.
  void checkUnit(Unit &U, const Pass &P) override;

  virtual bool reports(Unit &U, const Occurrence &O) const = 0;
  virtual std::string describe(Unit &U, const DoubleExpression &E) const = 0;

  /// Whether \p E computes in FP64 though nothing asks for it.
  static bool isAccident(Unit &U, const DoubleExpression &E);

private:
  void noteCost(clang::SourceLocation Loc, llvm::ArrayRef<Target> Targets);
};

} // namespace cuda_tidy

#endif
