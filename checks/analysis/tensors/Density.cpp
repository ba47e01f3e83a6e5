#include "analysis/tensors/Density.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/value/Values.h"

using namespace clang;

namespace cuda_tidy {

static bool mindsLayout(const Stmt *Call) {
  return llvm::is_contained(
      {Framework::Stride, Framework::Strides, Framework::TestsDensity},
      frameworkCalledBy(Call));
}

/// A call that tests the layout of \p Tensor or reads its strides, or that has
/// a helper do so. With \p At, a later test on another path does not count.
const Expr *Density::findTest(const VarDecl &Tensor, const Use *At,
                              unsigned Depth) {
  const Function *Owner = U.get<Values>().ownerOf(Tensor);
  if (!Owner || Depth > budget::CallerDepth)
    return nullptr;
  Nests &Text = U.get<Nests>();
  const auto IsElsewhere = [&](const Use &Test) {
    return At && frameworkCalledBy(Test.At) != Framework::Stride &&
           frameworkCalledBy(Test.At) != Framework::Strides &&
           Text.precedes(*At, Test) && !Text.covers(*At, Test) &&
           !Test.In->encloses(Test.At, At->At);
  };
  for (const Use &Place : U.get<Tensors>().callsOn(Tensor)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    if (IsElsewhere(Place))
      continue;
    if (mindsLayout(&Call))
      return &Call;
    if (const Function *Helper = U.code().find(Call.getDirectCallee()))
      for (const auto [Parameter, Argument] :
           llvm::zip(Helper->decl().parameters(), explicitArguments(Call)))
        if (variableIn(*Argument) == &Tensor &&
            findTest(*Parameter, nullptr, Depth + 1))
          return &Call;
  }
  for (const auto [In, Test] : Text.all<CallExpr>(*Owner)) {
    if (!mindsLayout(Test) || IsElsewhere({In, Test}))
      continue;
    const Expr *Object = objectOf(*cast<CallExpr>(Test));
    const VarDecl *Alias = Object ? variableIn(*Object) : nullptr;
    // `auto a = maybe_a.value();`
    if (Alias && Alias->getInit() && variableIn(*Alias->getInit()) == &Tensor)
      return Test;
    if (frameworkCalledBy(Test) != Framework::TestsDensity)
      continue;
    // `checkAllContiguous(c, {a, b})`, and `for (auto &t : {a, b})`
    const Stmt *List = Test;
    for (const Stmt *S = Test; S; S = In->parent(S))
      if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S))
        List = Loop->getRangeInit();
    if (const VarDecl *Named = variableIn(*cast<Expr>(List));
        Named && Named->getInit())
      List = Named->getInit();
    if (mentions(List, Tensor))
      return Test;
  }
  return nullptr;
}

/// Whether the code tests the layout of \p Tensor, or may have it tested in
/// another file before \p At.
bool Density::isMinded(const VarDecl &Tensor, const Use &At) {
  return findTest(Tensor, &At) ||
         llvm::any_of(U.get<Tensors>().callsOn(Tensor), [&](const Use &Call) {
           const FunctionDecl *Callee =
               cast<CallExpr>(Call.At)->getDirectCallee();
           return Callee && !Callee->isDefined() && !isOfTorch(*Callee) &&
                  U.toolkit().isUserCode(Callee->getLocation()) &&
                  U.get<Nests>().governs(Call, At) &&
                  !Call.In->encloses(Call.At, At.At);
         });
}

/// Whether \p Call is told which layout to give its result.
static bool namesLayout(const CallExpr &Call) {
  return llvm::any_of(Call.arguments(), [](const Expr *Argument) {
    bool IsFound = false;
    if (!isa<CXXDefaultArgExpr>(Argument))
      walk(Argument, [&](const Stmt &S) {
        const auto *E = dyn_cast<Expr>(&S);
        IsFound |= E && frameworkOf(E->getType()) == Framework::MemoryFormat;
        return !IsFound;
      });
    return IsFound;
  });
}

/// Whether the code compares the dimensions of \p Tensor with 1, which has only
/// one order.
static bool isVector(Unit &U, const VarDecl &Tensor) {
  return llvm::any_of(U.get<Tensors>().callsOn(Tensor), [&](const Use &Call) {
    const auto *Test =
        dyn_cast_or_null<BinaryOperator>(Call.In->parent(Call.At));
    return frameworkCalledBy(Call.At) == Framework::Rank && Test &&
           Test->isEqualityOp() &&
           U.get<Values>().integer(*Call.In, {Test->getRHS(), {}}) == 1;
  });
}

/// The first of the values of \p Name that may not be dense.
Layout Density::layoutOfAny(const Use &Name) {
  for (const Use &Choice : U.get<Tensors>().choicesOf(Name))
    if (const Layout Found = layoutOf(Choice); Found.Parameter || Found.View)
      return Found;
  return {};
}

Layout Density::layoutOf(Use Tensor) {
  const Use At = Tensor;
  Layout Found;
  bool IsReshaped = false;
  for (unsigned Step = 0; Step < budget::TensorDepth; ++Step) {
    Tensor.At = plainTensor(*Tensor.At);
    if (const VarDecl *Variable = variableIn(*Tensor.At)) {
      const std::optional<Use> Value = U.get<Tensors>().valueOf(Tensor);
      if (!Value)
        return Step == 0 && !isMinded(*Variable, At) ? layoutOfAny(Tensor)
                                                     : Layout();
      // A tensor that is tested to be dense has views that are not.
      if (const auto *Test =
              dyn_cast_or_null<CallExpr>(findTest(*Variable, &At));
          frameworkCalledBy(Test) == Framework::TestsDensity &&
          objectOf(*Test) && variableIn(*objectOf(*Test)) == Variable &&
          !namesLayout(*Test))
        return {nullptr, Found.View};
      if (isMinded(*Variable, At) || (Found.Copy && isVector(U, *Variable)))
        return {};
      if (!Value->At) {
        if (!Found.View)
          Found.Parameter = cast<ParmVarDecl>(Variable);
        return Found;
      }
      Tensor = *Value;
      continue;
    }
    const auto *Call = dyn_cast<CallExpr>(Tensor.At);
    const Framework Does = frameworkCalledBy(Call);
    const Expr *Operand = Call ? operandOf(*Call) : nullptr;
    // Those may copy a view that is not dense.
    if (Framework::Slices <= Does && Does <= Framework::Permutes &&
        (IsReshaped || (Found.Copy && Does != Framework::Permutes)))
      return {};
    IsReshaped |= Does == Framework::Reshapes;
    if (Does == Framework::Slices && Operand) {
      // The dimension comes first after the tensor.
      const Expr *Dimension = Call->getArg(Operand == objectOf(*Call) ? 0 : 1);
      if (U.get<Values>().integer(*Tensor.In, {Dimension, {}}).value_or(0) > 0)
        return {nullptr, Call};
    } else if ((Does == Framework::Spreads || Does == Framework::Permutes) &&
               !Found.View) {
      // Its operand may be known to lie the other way round.
      Found.View = Call;
    } else if (createsLike(Does) || Does == Framework::Converts) {
      if (namesLayout(*Call))
        return {nullptr, Found.View};
      Found.Copy = Found.Copy ? Found.Copy : Call;
    } else if (Does == Framework::MakesDense || createsDense(Does)) {
      return namesLayout(*Call) ? Layout() : Layout{nullptr, Found.View};
    } else if (Does != Framework::Reshapes || Found.View) {
      return {};
    }
    if (!Operand)
      return {};
    Tensor.At = Operand;
  }
  return {};
}

/// Whether the data of \p Tensor are taken as integers, as an index's are.
static bool holdsIntegers(Unit &U, const VarDecl &Tensor) {
  return llvm::any_of(U.get<Tensors>().callsOn(Tensor),
                      [](const Use &Call) {
                        return frameworkCalledBy(Call.At) == Framework::Data;
                      }) &&
         llvm::all_of(U.get<Tensors>().callsOn(Tensor), [](const Use &Call) {
           return frameworkCalledBy(Call.At) != Framework::Data ||
                  (Call.At->getType()->isPointerType() &&
                   Call.At->getType()->getPointeeType()->isIntegerType());
         });
}

/// The `contiguous` of `t.contiguous()` or `t.view(shape).contiguous()`, where
/// \p Call is the first call; or null.
static const Expr *makingDense(const Use &Call) {
  const Expr *Step = Call.At;
  while (frameworkCalledBy(Step) == Framework::Reshapes) {
    const Stmt *Result = Step;
    while (isa_and_nonnull<MaterializeTemporaryExpr, CXXBindTemporaryExpr>(
        Call.In->parent(Result)))
      Result = Call.In->parent(Result);
    Step = methodCallOn(*Call.In, *Result);
  }
  return frameworkCalledBy(Step) == Framework::MakesDense ? Step : nullptr;
}

static bool isResult(Unit &U, const VarDecl &Tensor) {
  return llvm::any_of(U.get<Tensors>().callsOn(Tensor), [&](const Use &Call) {
    return frameworkCalledBy(Call.At) == Framework::Data &&
           U.get<PointerFlow>().of(Call).IsAssigned;
  });
}

/// Atomics and unseen code may write too, so only `const` shows an input.
static bool isInput(Unit &U, const VarDecl &Tensor) {
  return llvm::all_of(U.get<Tensors>().callsOn(Tensor), [](const Use &Call) {
    if (frameworkCalledBy(Call.At) != Framework::Data)
      return true;
    const QualType Type = carrierOf(Call).getType();
    return Type->isPointerType() && Type->getPointeeType().isConstQualified();
  });
}

const Expr *Density::careBeside(const ParmVarDecl &Parameter) {
  const Expr *First = nullptr;
  unsigned Without = 0;
  for (const ParmVarDecl *Each :
       cast<FunctionDecl>(Parameter.getDeclContext())->parameters()) {
    const auto HasStrides = [](const Use &Call) {
      return frameworkCalledBy(Call.At) == Framework::MakesAccessor;
    };
    if (!isTensor(Each->getType()) || !Each->isReferenced() ||
        (Each != &Parameter &&
         llvm::any_of(U.get<Tensors>().callsOn(*Each), HasStrides)))
      continue;
    const Expr *Care = findTest(*Each);
    // Strides are read for the tensors that are expected to have some.
    if (Care && frameworkCalledBy(Care) != Framework::TestsDensity &&
        frameworkCalledBy(Care) != Framework::None)
      continue;
    for (const Use &Call : U.get<Tensors>().callsOn(*Each))
      Care = Care ? Care : makingDense(Call);
    // The code itself doubts this one.
    if (Care && Each == &Parameter)
      return Care;
    // A library builds its indices itself, but takes values from its user.
    if (!Care && holdsIntegers(U, *Each) && !holdsIntegers(U, Parameter))
      continue;
    // No copy can stand in for a result, so the care of inputs passes it by.
    if (!Care && Each != &Parameter && isResult(U, *Each) &&
        isInput(U, Parameter))
      continue;
    // An optional tensor is often a small one, or one that the wrapper makes.
    Without += !Care && (Each == &Parameter || frameworkOf(Each->getType()) ==
                                                   Framework::TensorClass);
    First = First ? First : Care;
  }
  // Where several are left out, the author knows something about them.
  return Without == 1 ? First : nullptr;
}

/// A variant is twice the parameter's index, plus one if Python is trusted.
Clause Density::isDense(const Layout &Tensor, bool TrustsPython) {
  if (!Tensor.Parameter)
    return {"", !Tensor.View};
  const auto &Owner = *cast<FunctionDecl>(Tensor.Parameter->getDeclContext());
  TrustsPython = TrustsPython && !careBeside(*Tensor.Parameter);
  return {"",
          false,
          {about(Owner, Tensor.Parameter->getFunctionScopeIndex() * 2 +
                            TrustsPython)}};
}

static bool trustsPython(unsigned Variant) { return Variant % 2 == 1; }

Clause Density::atBinding(std::optional<PythonClaim> Calls, unsigned Variant) {
  if (!Calls || !AsksPython)
    return {"", trustsPython(Variant)};
  Calls->What = trustsPython(Variant) ? PythonClaim::GivesNoGradient
                                      : PythonClaim::GivesDense;
  Calls->Argument = Variant / 2;
  return {"", false, {Calls->asPremise()}};
}

/// A function that calls `contiguous` on a parameter counts on no caller for
/// it.
bool Density::isAssumed(const FunctionDecl &Decl, unsigned Variant) {
  const Function *F = U.code().find(&Decl);
  const auto MakesDense = [](const Use &Call) {
    return frameworkCalledBy(Call.At) == Framework::MakesDense;
  };
  return trustsPython(Variant) ||
         (mayServeOtherFiles(U, Decl) &&
          !(F && Variant / 2 < F->decl().getNumParams() &&
            llvm::any_of(
                U.get<Tensors>().callsOn(*F->decl().getParamDecl(Variant / 2)),
                MakesDense)));
}

Clause Density::atCall(const Function &Caller, const CallExpr &Call,
                       unsigned Variant) {
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  return Variant / 2 < Arguments.size()
             ? isDense(layoutOf({&Caller, Arguments[Variant / 2]}),
                       trustsPython(Variant))
             : Clause{"", true};
}

SmallVector<unsigned> Density::variantsOf(const FunctionDecl &Callee) {
  SmallVector<unsigned> All;
  for (const auto [Index, Parameter] : llvm::enumerate(Callee.parameters()))
    if (isTensor(Parameter->getType()))
      llvm::append_values(All, Index * 2, Index * 2 + 1);
  return All;
}

} // namespace cuda_tidy
