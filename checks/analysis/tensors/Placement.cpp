// Where a tensor lies: on a GPU, or in pageable memory.

#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/Values.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

static bool mayNameDevice(QualType Type) {
  if (frameworkOf(Type) != Framework::TensorHolder || isTensor(Type))
    return frameworkOf(Type) == Framework::Placement;
  const TemplateArgument &Held = cast<ClassTemplateSpecializationDecl>(
                                     Type.getNonReferenceType()->getAsTagDecl())
                                     ->getTemplateArgs()[0];
  return Held.getKind() == TemplateArgument::Type &&
         mayNameDevice(Held.getAsType());
}

/// As in `Device("cuda:1")`.
static bool isText(QualType Type) {
  return Type->isPointerType() || Type->isArrayType() ||
         nameOf(Type->getAsRecordDecl()) == "basic_string";
}

static Space spaceOfKind(Framework Kind) {
  return Kind == Framework::CudaDevice  ? Space::Device
         : Kind == Framework::CpuDevice ? Space::Pageable
                                        : Space::Unknown;
}

/// Of `kCUDA` and `kCPU`; none for anything else.
static std::optional<Space> spaceOfConstant(const Expr &E,
                                            const ASTContext &Context) {
  const auto *Kinds = dyn_cast_or_null<EnumDecl>(E.getType()->getAsTagDecl());
  Expr::EvalResult Value;
  if (!Kinds || E.isValueDependent() || !E.EvaluateAsInt(Value, Context))
    return std::nullopt;
  for (const EnumConstantDecl *Kind : Kinds->enumerators())
    if (llvm::APSInt::isSameValue(Kind->getInitVal(), Value.Val.getInt()))
      return spaceOfKind(frameworkOf(Kind));
  return std::nullopt;
}

/// None if \p Options says nothing of a device, as `dtype(kInt)` does.
std::optional<Space> Tensors::spaceNamedBy(const Use &Options, const Use &At) {
  const Expr &Written = *plainTensor(*Options.At);
  if (!mayNameDevice(Written.getType()))
    return std::nullopt;
  if (const std::optional<Space> Constant =
          spaceOfConstant(Written, U.context()))
    return Constant;
  const std::optional<Use> Source = sourceOf(Options);
  if (!Source || Depth == budget::TensorDepth)
    return Space::Unknown;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  SmallVector<const Expr *> Parts;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Source->At)) {
    llvm::append_range(Parts, Made->arguments());
  } else if (const auto *Call = dyn_cast<CallExpr>(Source->At);
             Call && Call->getDirectCallee() &&
             isOfTorch(*Call->getDirectCallee()) &&
             frameworkCalledBy(Call) != Framework::Pins) {
    if (const Expr *Tensor = operandOf(*Call))
      return spaceOf({Source->In, Tensor}, At);
    llvm::append_range(Parts, explicitArguments(*Call));
    if (const Space Stated = spaceOfKind(frameworkCalledBy(Call));
        Stated != Space::Unknown)
      return Stated;
    const Expr *Object = objectOf(*Call);
    // `stream.device()` and `options.device_index(0)` name a device though no
    // argument does.
    const auto IsPlace = [](const Expr *E) {
      return mayNameDevice(E->getType());
    };
    if (frameworkCalledBy(Call) != Framework::KeepsDevice &&
        (Parts.empty() ? !Object || !IsPlace(Object)
                       : llvm::none_of(Parts, IsPlace)))
      return Space::Unknown;
    if (Object)
      Parts.push_back(Object);
  } else {
    return spaceOfConstant(*Source->At, U.context()).value_or(Space::Unknown);
  }
  std::optional<Space> Named;
  for (const Expr *Part : Parts) {
    const std::optional<Space> OfPart =
        isText(Part->getType()) ? Space::Unknown
                                : spaceNamedBy({Source->In, Part}, At);
    // In `pinned_memory(true).device(kCPU)`, the last word is not all.
    if (!Named || (Named == Space::Pageable && OfPart == Space::Unknown))
      Named = OfPart;
  }
  return Named;
}

/// The `other` of `t.to(other)`, whose device the result takes; or null.
static const Expr *modelOf(const CallExpr &Call) {
  return frameworkCalledBy(&Call) == Framework::Converts && objectOf(Call) &&
                 Call.getNumArgs() > 0 && isTensor(Call.getArg(0)->getType())
             ? Call.getArg(0)
             : nullptr;
}

/// Holds after `std::get<0>(both) = other`.
static bool isAssignedInParts(Nests &Text, const Function &F,
                              const VarDecl *Tuple) {
  return Tuple &&
         llvm::any_of(Text.all<CallExpr>(outermostOf(F)), [&](const Use &Each) {
           const auto *Set = dyn_cast<CXXOperatorCallExpr>(Each.At);
           return Set && Set->getOperator() == OO_Equal &&
                  mentions(Set->getArg(0), *Tuple);
         });
}

Space Tensors::spaceOfResult(const Use &Made, const Use &At) {
  const auto *Call = dyn_cast<CallExpr>(Made.At);
  const Framework Does = frameworkCalledBy(Call);
  // The tensors that one operation returns lie together.
  if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      Callee && Callee->isInStdNamespace() && nameOf(Callee) == "get" &&
      Call->getNumArgs() == 1)
    return isAssignedInParts(Text, *Made.In, variableIn(*Call->getArg(0)))
               ? Space::Unknown
               : spaceOf({Made.In, Call->getArg(0)}, At);
  if (Does < Framework::MakesDense || Does > Framework::Computes)
    return Space::Unknown;
  if (Does == Framework::ToDevice)
    return Space::Device;
  std::optional<Space> Named;
  for (const Expr *Argument : explicitArguments(*Call)) {
    Named = Named ? Named : spaceNamedBy({Made.In, Argument}, At);
    // The long forms take `pin_memory`, and `non_blocking` pins a copy.
    if (Named == Space::Pageable && !isa<CXXDefaultArgExpr>(Argument) &&
        !mayNameDevice(Argument->getType()) &&
        (Argument->getType()->isBooleanType() ||
         frameworkOf(Argument->getType()) == Framework::TensorHolder))
      return Space::Unknown;
  }
  if (Named || Does == Framework::ToHost)
    return Named.value_or(Space::Pageable);
  const Expr *Operand = operandOf(*Call);
  // The tensors of `cat({a, b})` lie together.
  if (!Operand && Does == Framework::Computes && Call->getNumArgs() > 0)
    for (const Expr *Listed : listedIn(*Call->getArg(0)))
      if (isTensor(Listed->getType()) &&
          spaceOf({Made.In, Listed}, At) == Space::Device)
        return Space::Device;
  if (!Operand)
    return createsDense(Does) ? Space::Pageable : Space::Unknown;
  const Space OfFirst =
      spaceOf({Made.In, modelOf(*Call) ? modelOf(*Call) : Operand}, At);
  // A scalar on the CPU may be combined with a tensor anywhere.
  const auto MayBeElsewhere = [&](const Expr *Other) {
    return Other != Operand && isTensor(Other->getType()) &&
           spaceOf({Made.In, Other}, At) != Space::Pageable;
  };
  return OfFirst == Space::Pageable && Does == Framework::Computes &&
                 llvm::any_of(Call->arguments(), MayBeElsewhere)
             ? Space::Unknown
             : OfFirst;
}

/// Whether \p Condition, if it is \p Value, says that \p Tensor is on a GPU.
static bool showsGpu(const Expr &Condition, bool Value, const VarDecl &Tensor) {
  const Expr *E = Condition.IgnoreParenCasts()->IgnoreImplicit();
  const auto IsOfTensor = [&](const Expr *Asked) {
    while (const auto *Step = dyn_cast_or_null<CXXMemberCallExpr>(
               Asked ? plainTensor(*Asked) : nullptr)) {
      Asked = objectOf(*Step);
      if (frameworkCalledBy(Step) == Framework::DeviceOf)
        break;
    }
    return Asked && variableIn(*Asked) == &Tensor;
  };
  if (const auto *Not = dyn_cast<UnaryOperator>(E))
    return Not->getOpcode() == UO_LNot &&
           showsGpu(*Not->getSubExpr(), !Value, Tensor);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    if (Binary->getOpcode() == (Value ? BO_LAnd : BO_LOr))
      return showsGpu(*Binary->getLHS(), Value, Tensor) ||
             showsGpu(*Binary->getRHS(), Value, Tensor);
    return Binary->getOpcode() == (Value ? BO_EQ : BO_NE) &&
           spaceOfConstant(*Binary->getRHS(), Tensor.getASTContext()) ==
               Space::Device &&
           IsOfTensor(Binary->getLHS());
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  if (Call && Call->getBuiltinCallee() == Builtin::BI__builtin_expect)
    return showsGpu(*Call->getArg(0), Value, Tensor);
  return Value && frameworkCalledBy(Call) == Framework::TestsForCuda &&
         IsOfTensor(objectOf(*Call));
}

/// Where a kernel is given what \p Data takes, at once or through a variable.
static SmallVector<Use> launchesGiven(Unit &U, const Use &Data) {
  const auto IsLaunched = [](const Use &Value) {
    return isa_and_nonnull<CUDAKernelCallExpr>(
        Value.In->parent(&carrierOf(Value)));
  };
  if (IsLaunched(Data))
    return {Data};
  SmallVector<Use> Found;
  if (const ValueDecl *Holder = holderOf({Data.In, &carrierOf(Data)}))
    for (const Use &Name : U.get<Nests>().all<DeclRefExpr>(*Data.In))
      if (variableIn(*Name.At) == Holder && IsLaunched(Name) &&
          U.get<Tensors>().sourceOf(Name).value_or(Name).At == Data.At)
        Found.push_back(Name);
  return Found;
}

static bool testsPlace(const Stmt *Call) {
  const Framework Does = frameworkCalledBy(Call);
  return Does == Framework::TestsForHost || Does == Framework::TestsForCuda;
}

/// Whether the function of \p At allows for \p Tensor to be pinned.
static bool mayBePinned(Unit &U, const VarDecl &Tensor, const Use &At) {
  return llvm::any_of(
      U.get<Nests>().all<CallExpr>(outermostOf(*At.In)), [&](const Use &Place) {
        const auto &Call = *cast<CallExpr>(Place.At);
        const Function *Helper = U.code().find(Call.getDirectCallee());
        const ApiFunction *Api = apiOf(Call, U.toolkit());
        if (frameworkCalledBy(&Call) == Framework::Pins ||
            (Api && Api->Does == Action::Registers))
          return !isa<ParmVarDecl>(Tensor) || mentions(&Call, Tensor);
        return (testsPlace(&Call) ||
                (Helper &&
                 llvm::any_of(Helper->statementsOf<CallExpr>(), testsPlace))) &&
               mentions(&Call, Tensor);
      });
}

/// Whether a kernel is given the data whenever \p At runs. They are those of a
/// parameter, or of a tensor that is made beside one.
bool Tensors::isLaunchedOn(const VarDecl &Variable, const Use &At) {
  const VarDecl *Given =
      isa<ParmVarDecl>(Variable) || !Variable.getInit()
          ? dyn_cast<ParmVarDecl>(&Variable)
          : parameterBehind(
                {U.get<Values>().ownerOf(Variable), Variable.getInit()});
  if (!Given || mayBePinned(U, *Given, At) ||
      (Given != &Variable && mayBePinned(U, Variable, At)))
    return false;
  return llvm::any_of(callsOn(Variable), [&](const Use &Data) {
    if (!givesData(effectOf(Data.At)))
      return false;
    // After `t = t.to(device)`, the kernel gets another tensor.
    const std::optional<Use> Value =
        valueOf({Data.In, plainTensor(*operandOf(*cast<CallExpr>(Data.At)))});
    return Value && (!Value->At || Value->At == Variable.getInit()) &&
           llvm::any_of(launchesGiven(U, Data), [&](const Use &Given) {
             return Text.covers(Given, At) &&
                    (Text.precedes(Given, At) || Text.covers(At, Given));
           });
  });
}

/// By a test on the way to \p At, or by a guard that takes only a GPU.
bool Tensors::isShownOnGpu(const VarDecl &Variable, const Use &At) {
  for (Use Place = At; Place.In; Place = Text.placeOf(*Place.In))
    if (GuardSearch([&](const Function &, const Guard &G) {
          return showsGpu(*G.Condition, G.MustBe, Variable);
        }).finds(*Place.In, *Place.At))
      return true;
  for (const Use &Call : Text.all<CallExpr>(outermostOf(*At.In)))
    if (frameworkCalledBy(Call.At) == Framework::RequiresCuda &&
        Text.governs(Call, At) && mentions(Call.At, Variable))
      return true;
  return llvm::any_of(callsOn(Variable), [&](const Use &Call) {
    if (frameworkCalledBy(Call.At) != Framework::DeviceOf)
      return false;
    const Stmt *User = Call.At;
    while (isa_and_nonnull<Expr>(User) &&
           frameworkOf(cast<Expr>(User)->getType()) !=
               Framework::CudaGuardClass)
      User = Call.In->parent(User);
    return isa_and_nonnull<Expr>(User) && Text.governs(Call, At);
  });
}

Space Tensors::spaceOf(const Use &Tensor, const Use &At) {
  if (Depth == budget::TensorDepth)
    return Space::Unknown;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Use Plain{Tensor.In, plainTensor(*Tensor.At)};
  const VarDecl *Variable = variableIn(*Plain.At);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Plain.At)) {
    const Space OfFirst = spaceOf({Plain.In, Choice->getTrueExpr()}, At);
    return OfFirst == spaceOf({Plain.In, Choice->getFalseExpr()}, At)
               ? OfFirst
               : Space::Unknown;
  }
  if (!Variable)
    return spaceOfResult(Plain, At);
  const std::optional<Use> Value = valueOf(Plain);
  if (const std::optional<Use> Possible =
          Value ? std::nullopt : valueOnOnePath(Plain))
    return spaceOf(*Possible, At) == Space::Pageable ? Space::Pageable
                                                     : Space::Unknown;
  const Space Known = Value && Value->At ? spaceOf(*Value, At) : Space::Unknown;
  // A test of the variable may have been of an earlier value.
  return Known == Space::Unknown && Value &&
                 (!Value->At || Value->At == Variable->getInit()) &&
                 (isShownOnGpu(*Variable, At) || isLaunchedOn(*Variable, At))
             ? Space::Device
             : Known;
}

/// The tensor whose device \p Options names, as in `t.options().dtype(kInt)`.
static std::optional<Use> tensorNamedBy(Tensors &All, const Use &Options) {
  const std::optional<Use> Source = All.sourceOf(Options);
  const auto *Call = Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
  if (frameworkCalledBy(Call) == Framework::DeviceOf && operandOf(*Call))
    return Use{Source->In, operandOf(*Call)};
  if (!Source || !mayNameDevice(Source->At->getType()))
    return std::nullopt;
  SmallVector<const Expr *> Parts;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Source->At))
    llvm::append_range(Parts, Made->arguments());
  if (Call)
    llvm::append_range(Parts, Call->arguments());
  if (Call && objectOf(*Call))
    Parts.push_back(objectOf(*Call));
  for (const Expr *Part : Parts)
    if (mayNameDevice(plainTensor(*Part)->getType()))
      return tensorNamedBy(All, {Source->In, Part});
  return std::nullopt;
}

const ParmVarDecl *Tensors::parameterBehind(Use Tensor) {
  for (unsigned Step = 0; Step < budget::ValueDepth; ++Step) {
    const std::optional<Use> Source = sourceOf(Tensor);
    const auto *Call = Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
    if (!Call)
      return dyn_cast_or_null<ParmVarDecl>(
          variableIn(*Source.value_or(Tensor).At));
    const Framework Does = frameworkCalledBy(Call);
    if (Does < Framework::MakesDense || Does > Framework::Computes ||
        Does == Framework::ToHost || Does == Framework::ToDevice)
      return nullptr;
    std::optional<Use> Next;
    for (const Expr *Argument : Call->arguments())
      if (!Next && spaceNamedBy({Source->In, Argument}, *Source)) {
        Next = tensorNamedBy(*this, {Source->In, Argument});
        if (!Next)
          return nullptr;
      }
    if (const Expr *Other = modelOf(*Call))
      Next = {Source->In, Other};
    if (!Next && !operandOf(*Call))
      return nullptr;
    Tensor = Next.value_or(Use{Source->In, operandOf(*Call)});
  }
  return nullptr;
}

} // namespace cuda_tidy
