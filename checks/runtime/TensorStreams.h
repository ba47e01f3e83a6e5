// Work on a tensor's data that is not ordered with PyTorch's own, which goes to
// the current stream.

#ifndef CUDA_TIDY_RUNTIME_TENSORSTREAMS_H
#define CUDA_TIDY_RUNTIME_TENSORSTREAMS_H

#include "analysis/host/EventGraphs.h"
#include "analysis/link/Question.h"
#include "analysis/tensors/Tensors.h"

namespace cuda_tidy {

/// "No caller gives the function a tensor's data."
class TensorStreams : public CallerQuestion {
public:
  explicit TensorStreams(Unit &U);

  /// None if \p E is in order. Else what would take the finding back; it has no
  /// premise if the function takes the data itself.
  std::optional<Clause> doubtAbout(const Event &E);

  /// Whether \p Call hands PyTorch's default \p Stream, or one from the pool,
  /// to a function of another file, in a function that takes a tensor's data
  /// and does not wait.
  bool passes(const Use &Call, Framework Stream);

  /// Whether the call at \p Place has a library work on a tensor's data, with a
  /// handle that the function makes and gives no stream.
  bool usesOwnHandle(const Use &Place);

  /// Moves \p E, which is on the default stream, to the current one.
  Fix moveToCurrent(const Event &E);

  /// Whether its function has other work that counts on the default stream.
  bool mustStayWithOthers(const Event &E);

  /// Whether \p E comes after a call of an operator in another file. Moving
  /// that operator's work alone would let the two race.
  bool followsOtherFile(const Event &E);

private:
  bool isAssumed(const clang::FunctionDecl &, unsigned) override {
    return true;
  }
  Clause atCall(const Function &Caller, const clang::CallExpr &Call,
                unsigned) override;
  Clause atBinding(std::optional<PythonClaim>, unsigned) override {
    return {"", true};
  }
  llvm::SmallVector<unsigned>
  variantsOf(const clang::FunctionDecl &Callee) override;

  bool isFenced(const Use &Work, bool IsOnSide, bool IsBlocking);
  bool hasWorkingCaller(const Function &F);
  Clause hasNoTensorData(const Function &F);

  llvm::DenseSet<const Function *> Waiting, Working;
};

} // namespace cuda_tidy

#endif
