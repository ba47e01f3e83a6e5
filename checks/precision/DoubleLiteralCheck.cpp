// cuda-double-literal: a double constant that moves float arithmetic to FP64 in
// device code.
//
//   __device__ float decay(float x) { return x * 0.9; }

#include "precision/Fp64Check.h"
#include "precision/Optimiser.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class DoubleLiteralCheck : public Fp64Check {
public:
  DoubleLiteralCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : Fp64Check(Name, Context), IgnoreFoldable(flag("IgnoreFoldable")) {}

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    CudaCheck::storeOptions(Map);
    storeFlag(Map, "IgnoreFoldable", IgnoreFoldable);
  }

private:
  bool reports(Unit &U, const Occurrence &O) const override {
    // cuda-double-math reports what a call makes double, as in `pow(x, 2)`.
    return !O.Expression.startsAtCall() &&
           !(IgnoreFoldable && losesItsFp64(U, *O.In, O.Expression));
  }
  std::string describe(Unit &U, const DoubleExpression &E) const override;

  const bool IgnoreFoldable;
};

} // namespace

std::string DoubleLiteralCheck::describe(Unit &U,
                                         const DoubleExpression &E) const {
  const Expr &Constant = *E.Origin;
  const StringRef Text = U.edits().text(Constant.getSourceRange());
  const std::string Subject =
      Text.empty() ? "a double constant in this macro"
      : isa<FloatingLiteral>(Constant) &&
              U.edits().isSpelledInPlace(Constant.getBeginLoc())
          ? ("double literal '" + Text + "'").str()
          : ("double constant '" + Text + "'").str();
  if (E.Accumulator)
    return Subject + " makes '" + E.Accumulator->getNameAsString() +
           "' a double, and moves its arithmetic to FP64";
  return Subject + " moves this arithmetic to FP64";
}

std::unique_ptr<tidy::ClangTidyCheck>
createDoubleLiteralCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<DoubleLiteralCheck>(Name, Context);
}

} // namespace cuda_tidy
