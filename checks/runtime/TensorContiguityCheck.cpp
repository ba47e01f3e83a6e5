// cuda-tensor-contiguity: a tensor that may have any strides is indexed as if
// it were dense.
//
//   TORCH_CHECK(a.is_contiguous());
//   add<<<grid, block>>>(a.data_ptr<float>(), b.data_ptr<float>(), n);

#include "analysis/code/Names.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Density.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class TensorContiguityCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkData(Unit &U, const DataUse &Data);
  void checkLostResult(Unit &U, const DataUse &Data);

  /// One test mends all uses of a parameter.
  llvm::DenseSet<SourceLocation> Causes;
};

} // namespace

static std::string calleeName(const CallExpr &Call) {
  return ("'" + nameOf(Call.getDirectCallee()) + "'").str();
}

void TensorContiguityCheck::checkData(Unit &U, const DataUse &Data) {
  Density &Dense = U.get<Density>();
  const Layout Is = Dense.layoutOf(Data.tensor());
  if (!Is.Parameter && !Is.View)
    return;
  const Usage Used = U.get<PointerFlow>().of({Data.In, Data.Call});
  const Expr *Care = Is.Parameter ? Dense.careBeside(*Is.Parameter) : nullptr;
  // Python's wrapper makes the outputs itself, and so makes them dense. A
  // function that copies its inputs counts on no wrapper.
  if (!Used.IsIndexed ||
      (!isStrict() && Is.Parameter && !Is.Copy && !Used.IsRead &&
       frameworkCalledBy(Care) != Framework::MakesDense))
    return;
  const Clause Unless = Dense.isDense(Is, /*TrustsPython=*/!isStrict());
  const SourceLocation Cause = U.sources().getFileLoc(
      Is.View ? Is.View->getExprLoc() : Is.Parameter->getLocation());
  if (Dense.holds(Unless) || Causes.contains(Cause))
    return;
  const std::string Name = Is.View
                               ? "the result of " + calleeName(*Is.View)
                               : "'" + Is.Parameter->getNameAsString() + "'";
  if (!reportOnce(*Data.In, *Data.Call,
                  Is.Copy ? "this tensor is indexed as if dense, but it has "
                            "the layout of " +
                                Name + ", which need not be contiguous"
                          : Name + " is indexed as if dense, but need not be "
                                   "contiguous"))
    return;
  Causes.insert(Cause);
  takeBackIf(*Data.In, *Data.Call, Unless);
  if (Is.Copy)
    note(Is.Copy->getExprLoc(),
         calleeName(*Is.Copy) + " keeps the order of the dimensions");
  if (Is.View)
    note(Cause, "this changes only the strides");
  else if (Care)
    note(Care->getExprLoc(), "the function takes care of a layout here");
  else
    note(Cause, "neither the function nor all of its callers test it");
}

/// In `out.contiguous().data_ptr()`, a kernel may write a copy that nothing
/// keeps.
void TensorContiguityCheck::checkLostResult(Unit &U, const DataUse &Data) {
  const auto *Copy = dyn_cast<CallExpr>(plainTensor(*Data.tensor().At));
  if (frameworkCalledBy(Copy) != Framework::MakesDense || !Data.name())
    return;
  Density &Dense = U.get<Density>();
  const Layout Is = Dense.layoutOf({Data.In, Data.name()});
  if (!Is.View && !(Is.Parameter && (Is.Copy || isStrict())))
    return;
  const Clause Unless = Dense.isDense(Is, /*TrustsPython=*/!isStrict());
  if (!U.get<PointerFlow>().of({Data.In, Data.Call}).IsAssigned ||
      Dense.holds(Unless) ||
      !reportOnce(
          *Data.In, *Data.Call,
          "if '" + Data.name()->getDecl()->getName() +
              "' is not contiguous, the results go to a copy and are lost"))
    return;
  countAs({"the extension writes its results through 'contiguous'",
           /*MostApart=*/10});
  takeBackIf(*Data.In, *Data.Call, Unless);
  if (Is.View)
    note(Is.View->getExprLoc(), "this changes only the strides");
  else if (Is.Copy)
    note(Is.Copy->getExprLoc(), calleeName(*Is.Copy) +
                                    " keeps the order of the dimensions of '" +
                                    Is.Parameter->getName() + "'");
}

void TensorContiguityCheck::checkUnit(Unit &U, const Pass &P) {
  Tensors &All = U.get<Tensors>();
  if (!All.isExtension())
    return;
  usePass(U, P);
  U.get<Density>().AsksPython = !isStrict();
  for (const Function &F : U.code().functions())
    if (!F.enclosing())
      for (const DataUse &Data : All.dataIn(F))
        // An accessor has the strides.
        if (frameworkCalledBy(Data.Call) == Framework::Data) {
          checkData(U, Data);
          checkLostResult(U, Data);
        }
  U.get<Density>().tellOtherFiles();
}

std::unique_ptr<tidy::ClangTidyCheck>
createTensorContiguityCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<TensorContiguityCheck>(Name, Context);
}

} // namespace cuda_tidy
