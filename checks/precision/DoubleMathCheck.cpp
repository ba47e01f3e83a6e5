// cuda-double-math: a math call that computes in FP64 in device code although
// no double is written.
//
//   __device__ float square(float x) { return pow(x, 2); }

#include "analysis/value/MathCalls.h"
#include "precision/Fp64Check.h"
#include "precision/Fp64Uses.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class DoubleMathCheck : public Fp64Check {
public:
  using Fp64Check::Fp64Check;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  bool reports(Unit &, const Occurrence &O) const override {
    // cuda-double-literal reports what a constant makes double.
    return O.Expression.startsAtCall();
  }
  std::string describe(Unit &U, const DoubleExpression &E) const override;
  void reportUse(Unit &U, const Function &F, const Fp64Use &Found);
};

} // namespace

std::string DoubleMathCheck::describe(Unit &U,
                                      const DoubleExpression &E) const {
  const auto &Call = *cast<CallExpr>(E.Origin);
  const std::string Name =
      "'" + Call.getDirectCallee()->getNameAsString() + "'";
  return asMathCall(Call, U.toolkit())->IsDoubleOnly
             ? Name +
                   " has no float overload, and moves this arithmetic to FP64"
             : "an integer argument of " + Name +
                   " moves this arithmetic to FP64";
}

void DoubleMathCheck::reportUse(Unit &U, const Function &F,
                                const Fp64Use &Found) {
  constexpr llvm::StringLiteral Names[] = {"conversion", "load", "call",
                                           "arithmetic"};
  report(Found.At->getExprLoc(),
         "FP64 " + Names[Found.What] + " in device code");
  if (const ValueDecl *Source = Found.Source) {
    const FunctionDecl *Callee = Source->getAsFunction();
    const QualType Type = Callee ? Callee->getReturnType() : Source->getType();
    note(Source->getLocation(),
         "'" + Source->getNameAsString() + "' is declared here " +
             (Callee ? "to return '" : "as '") +
             Type.getAsString(U.context().getPrintingPolicy()) + "'");
  }
  notePedantic("a declaration or a cast asks for double");
  noteInstantiation(F.decl());
}

void DoubleMathCheck::checkUnit(Unit &U, const Pass &P) {
  Fp64Check::checkUnit(U, P);
  if (!isStrict())
    return;
  // Strict adds intended FP64, and skips what either check reports anyway.
  const auto IsReported = [&](const DoubleExpression &E) {
    return isAccident(U, E);
  };
  llvm::DenseSet<SourceLocation> Seen;
  for (const Function &F : U.code().functions())
    if (F.runsOnDevice())
      for (const Fp64Use &Found : findFp64Uses(U, F, IsReported))
        if (!P.targetsAt(F, *Found.At).empty() &&
            Seen.insert(U.sources().getFileLoc(Found.Whole->getBeginLoc()))
                .second)
          reportUse(U, F, Found);
}

std::unique_ptr<tidy::ClangTidyCheck>
createDoubleMathCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<DoubleMathCheck>(Name, Context);
}

} // namespace cuda_tidy
