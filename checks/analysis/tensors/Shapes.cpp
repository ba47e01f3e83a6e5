#include "analysis/tensors/Shapes.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

SmallVector<const Expr *> listedIn(const Expr &Sizes) {
  for (const Expr *E = &Sizes;;) {
    E = E->IgnoreImplicit();
    if (const auto *List = dyn_cast<InitListExpr>(E))
      return SmallVector<const Expr *>(List->inits());
    if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
      E = List->getSubExpr();
    else if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
             Made && Made->getNumArgs() == 1)
      E = Made->getArg(0);
    else
      return SmallVector<const Expr *>(E->getType()->isIntegerType(), E);
  }
}

SmallVector<const Expr *> extentsOf(Unit &U, Use Tensor) {
  Tensors &All = U.get<Tensors>();
  for (unsigned Step = 0; Step < budget::TensorDepth && Tensor.At; ++Step) {
    const VarDecl *Variable = variableIn(*Tensor.At);
    if (Variable && !All.keepsItsShape(*Variable))
      return {};
    const std::optional<Use> Source = All.sourceOf(Tensor);
    const auto *Call = Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
    const Framework Does = frameworkCalledBy(Call);
    // `randint(10, {n})` and `tensor({1, 2})` start with no shape.
    if (createsDense(Does) && Call->getNumArgs() > 0 &&
        frameworkRow("at::empty",
                     Call->getDirectCallee()->getParamDecl(0)->getName()) ==
            Framework::Shape)
      return listedIn(*Call->getArg(0));
    for (const Use &Asked : Variable ? All.callsOn(*Variable) : ArrayRef<Use>())
      if (frameworkCalledBy(Asked.At) == Framework::Count)
        return {Asked.At};
    if (!createsLike(Does) && Does != Framework::MakesDense)
      return {};
    Tensor = {Source->In, operandOf(*Call)};
  }
  return {};
}

bool measures(Unit &U, const Use &Count, const Use &Pointer, int64_t Stride) {
  const std::optional<DataUse> Data = U.get<Tensors>().dataBehind(Pointer);
  const VarDecl *Tensor = Data ? Data->variable() : nullptr;
  const Term *Size = &U.get<Values>().term(*Count.In, {Count.At, {}}).uncast();
  if (Size->Kind == Op::Divide && Size->Operands[1]->constant() == Stride &&
      frameworkCalledBy(Size->Operands[0]->uncast().Origin) == Framework::Count)
    Size = &Size->Operands[0]->uncast();
  return Tensor && U.get<Tensors>().keepsItsShape(*Tensor) &&
         llvm::all_of(operandsOf(Op::Multiply, *Size), [&](const Term *Factor) {
           const Framework Does = frameworkCalledBy(Factor->Origin);
           return (Does == Framework::Count || Does == Framework::Extent) &&
                  variableIn(*objectOf(*cast<CallExpr>(Factor->Origin))) ==
                      Tensor;
         });
}

/// Whether \p Name may let something set the elements of its tensor. It does
/// not if it only asks for the shape or the place, or leaves with the tensor.
static bool mayUseElements(const Use &Name) {
  const Stmt *User = Name.In->parent(Name.At);
  while (isa_and_nonnull<ImplicitCastExpr, MemberExpr>(User))
    User = Name.In->parent(User);
  const Stmt *Whole = User;
  // In `return fill(t);`, the tensor is an argument.
  const auto TakesIt = [](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && Call->getDirectCallee() &&
           !Call->getDirectCallee()->isInStdNamespace();
  };
  while (isa_and_nonnull<Expr>(Whole) && !TakesIt(Whole))
    Whole = Name.In->parent(Whole);
  return !isa_and_nonnull<LambdaExpr>(User) &&
         !(isa_and_nonnull<ReturnStmt>(Whole) && !Name.In->enclosing()) &&
         !llvm::is_contained({Framework::Count, Framework::Extent,
                              Framework::Rank, Framework::Describes,
                              Framework::DeviceOf, Framework::Stride,
                              Framework::TestsForCuda, Framework::TestsDensity},
                             frameworkCalledBy(User));
}

static SourceLocation placeInFile(Unit &U, const Expr &E) {
  return U.sources().getFileLoc(E.getBeginLoc());
}

std::optional<Use> firstUseOfElements(Unit &U, const Function &F,
                                      ArrayRef<const Decl *> Variables,
                                      const Expr *After) {
  std::optional<Use> First;
  for (const Use &Name : U.get<Nests>().all<DeclRefExpr>(F))
    if (llvm::is_contained(Variables, cast<DeclRefExpr>(Name.At)->getDecl()) &&
        (!After || placeInFile(U, *After) < placeInFile(U, *Name.At)) &&
        mayUseElements(Name) &&
        (!First || placeInFile(U, *Name.At) < placeInFile(U, *First->At)))
      First = Name;
  return First;
}

SourceLocation endOfEarlierCode(Unit &U, Use Call) {
  SourceLocation End = Call.At->getEndLoc();
  for (; Call.In; Call = U.get<Nests>().placeOf(*Call.In)) {
    // A lambda that has a name may run later than it is written.
    if (isa<LambdaExpr>(Call.At) &&
        isa_and_nonnull<DeclStmt>(userOf(*Call.In, *Call.At)))
      return outermostOf(*Call.In).decl().getBody()->getEndLoc();
    if (isInLoop(*Call.In, Call.At))
      End = withLoopsAround(*Call.In, *Call.At).getEndLoc();
  }
  return End;
}

const CallExpr *freshMakerOf(Unit &U, const Use &Name, SourceLocation Until,
                             bool (*IsWanted)(Framework)) {
  const VarDecl *Variable = variableIn(*Name.At);
  const std::optional<Use> Value = Variable && Variable->hasLocalStorage()
                                       ? U.get<Tensors>().valueOf(Name)
                                       : std::nullopt;
  if (!Value || !Value->At)
    return nullptr;
  const auto *Made = dyn_cast<CallExpr>(plainTensor(*Value->At));
  if (frameworkCalledBy(Made) == Framework::MakesDense && operandOf(*Made))
    Made = dyn_cast<CallExpr>(plainTensor(*operandOf(*Made)));
  if (!IsWanted(frameworkCalledBy(Made)))
    return nullptr;
  const SourceLocation Own = placeInFile(U, *Name.At);
  for (const Use &Other :
       U.get<Nests>().all<DeclRefExpr>(outermostOf(*Name.In))) {
    const SourceLocation At = placeInFile(U, *Other.At);
    // A dispatch repeats the same text in a lambda for each type.
    const bool IsSame =
        Other.At == Name.At || (At == Own && Other.In != Name.In);
    const auto *Set =
        dyn_cast_or_null<CXXOperatorCallExpr>(Other.In->parent(Other.At));
    const bool IsSet = Set && Set->getOperator() == OO_Equal &&
                       Other.In == Value->In &&
                       Other.In->encloses(Set->getArg(1), Made);
    if (cast<DeclRefExpr>(Other.At)->getDecl() == Variable && !IsSame &&
        !IsSet && At <= std::max(Own, U.sources().getFileLoc(Until)) &&
        mayUseElements(Other))
      return nullptr;
  }
  return Made;
}

} // namespace cuda_tidy
