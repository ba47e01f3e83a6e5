// Memory that is cleared for a kernel. Adding to zeros differs from assigning
// only where two updates meet, so it shows that the author expects them to.

#ifndef CUDA_TIDY_THREADS_ZEROEDOUTPUTS_H
#define CUDA_TIDY_THREADS_ZEROEDOUTPUTS_H

#include "analysis/link/Question.h"

namespace cuda_tidy {

/// "No call gives new zeros for that parameter."
class ZeroedOutputs : public CallerQuestion {
public:
  explicit ZeroedOutputs(Unit &U) : CallerQuestion(U, "zeroed") {}

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return true;
  }
  Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                unsigned Index) override;
  Clause atBinding(std::optional<PythonClaim>, unsigned) override {
    return {"", true};
  }
  llvm::SmallVector<unsigned>
  variantsOf(const clang::FunctionDecl &Callee) override;
};

} // namespace cuda_tidy

#endif
