// What PyTorch, CUB and Thrust do with pointers and streams.

#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Interpreter.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {

/// Whether an object of \p Type stands for the one pointer at its start.
static bool isHandle(QualType Type) {
  return llvm::is_contained({Framework::AccessorClass, Framework::StreamClass,
                             Framework::DevicePointerClass},
                            frameworkOf(Type));
}

/// The pointer that \p Value is or stands for.
Address Interpreter::handleOf(const Expr &Value) {
  const Expr &Object = *Value.IgnoreParenImpCasts();
  return isHandle(Object.getType()) ||
                 (Value.isGLValue() && Value.getType()->isPointerType())
             ? load(valueOf(&Value), Value, nullptr)
             : valueOf(&Value);
}

Address Interpreter::makeHandle(const Expr &At, Address Held) {
  if (!isHandle(At.getType()))
    return Held;
  const Address Object = temporary(At);
  store(Object, Held);
  return Object;
}

/// Each tensor has one region, however often its data are asked for.
Address Interpreter::dataOf(const CallExpr &Call) {
  Tensors &Known = U.get<Tensors>();
  const Use Tensor{&F, operandOf(Call)};
  if (!Tensor.At)
    return {};
  const std::optional<Use> Source = Known.sourceOf(Tensor);
  Region Data{Region::Tensor, &Call};
  if (Source) {
    Data.Decl = variableIn(*Source->At);
    Data.Site = Data.Decl ? nullptr : Source->At;
  }
  Data.In = &F;
  Data.Memory = Known.spaceOf(Tensor, {&F, &Call});
  // What is known under one branch need not hold under another.
  Data.Offset = static_cast<int64_t>(Data.Memory);
  return All.get(Data);
}

/// The constructors, conversions and operators of such classes.
std::optional<Address> Interpreter::callHandle(const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  const Framework Class = frameworkOf(Method ? Method->getParent() : nullptr);
  if (isa<CXXConstructorDecl>(Call.Callee))
    return Class == Framework::DevicePointerClass && Call.Arguments.size() == 1
               ? std::optional(
                     makeHandle(Call.At, handleOf(*Call.Arguments[0])))
               : std::nullopt;
  const Framework Does = frameworkOf(Call.Callee);
  if (Class == Framework::StreamClass && isStream(Call.At.getType()))
    return load(Call.This, Call.At, nullptr);
  if (Class == Framework::AccessorClass &&
      Method->getOverloadedOperator() == OO_Subscript)
    return makeHandle(Call.At,
                      load(Call.This, Call.At, nullptr).plus(std::nullopt));
  const auto *Plain = cast<CallExpr>(&Call.At);
  const Expr *Operand = Method                       ? objectOf(*Plain)
                        : Call.Arguments.size() == 1 ? Call.Arguments[0]
                                                     : nullptr;
  if (Operand && Does == Framework::WrapsPointer)
    return makeHandle(Call.At, handleOf(*Operand));
  // A vector's `data` is a container's.
  if (Operand && Does == Framework::UnwrapsPointer &&
      isa<DeclRefExpr>(plainTensor(*Operand)) &&
      isHandle(plainTensor(*Operand)->getType()))
    return handleOf(*Operand);
  return std::nullopt;
}

Address Interpreter::runDeviceAlgorithm(const Invocation &Call) {
  Event Run{Event::Algorithm, &Call.At};
  // It returns the last error after each launch.
  Run.Has.LastError = Effects::MayRead;
  for (const auto [Index, Parameter, Argument] : llvm::enumerate(
           Call.Callee->parameters(),
           Call.Arguments.take_front(Call.Callee->getNumParams()))) {
    const Address Value = handleOf(*Argument);
    const QualType Type = Parameter->getType();
    const Framework Role = cubParameter(*Parameter);
    if (Role == Framework::Storage && Value.isNull()) {
      emit({Event::Algorithm, &Call.At});
      return callUnknown(Call, {});
    }
    if (isStream(Type))
      Run.Stream = Value;
    else if ((Type->isPointerType() && !Type->isFunctionPointerType() &&
              // The arrays of a histogram's channels are the host's.
              !Parameter->getOriginalType()->isArrayType()) ||
             isHandle(Type))
      Run.Uses.push_back({Value, Argument,
                          Role != Framework::Input &&
                              !(Type->isPointerType() &&
                                Type->getPointeeType().isConstQualified()),
                          unsigned(Index)});
  }
  const Address Result = callUnknown(Call, {});
  emit(std::move(Run));
  return Result;
}

/// None if it is not known where it runs.
std::optional<Address> Interpreter::runPolicyAlgorithm(const Invocation &Call) {
  if (Call.Arguments.empty() || !Context.getLangOpts().CUDA)
    return std::nullopt;
  Event Run{Event::Algorithm, &Call.At};
  Run.Stream = All.null();
  // `par(allocator).on(stream)`
  std::optional<Use> Policy =
      U.get<Tensors>().sourceOf({&F, Call.Arguments[0]});
  const Expr *Root = Policy ? Policy->At : plainTensor(*Call.Arguments[0]);
  while (const auto *Step = dyn_cast<CallExpr>(Root)) {
    if (!objectOf(*Step))
      break;
    if (frameworkCalledBy(Step) == Framework::OnStream) {
      const Address Stream = handleOf(*Step->getArg(0));
      Run.Stream = Stream.Base ? Stream : All.get({Region::Opaque, Step});
    }
    Root = plainTensor(*objectOf(*Step));
  }
  const Framework Runs = frameworkOf(variableIn(*Root));
  const bool HasPolicy =
      Runs == Framework::DevicePolicy || Runs == Framework::UnwaitingPolicy;
  bool HasOtherIterators = false;
  for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments)) {
    const QualType Type = Argument->getType();
    // Iterators are taken by value.
    if (Argument->isPRValue() &&
        ((Type->isPointerType() && !Type->isFunctionPointerType()) ||
         isHandle(Type)))
      Run.Uses.push_back(
          {handleOf(*Argument), Argument, /*MayWrite=*/false, unsigned(Index)});
    else
      HasOtherIterators |= Type->isRecordType() && Index < 2;
  }
  const auto IsWrapped = [](const MemoryUse &Use) {
    return isHandle(Use.Written->getType());
  };
  // With no policy, plain pointers are taken for the host's.
  if (!Run.Uses.empty() && llvm::none_of(Run.Uses, IsWrapped) &&
      (Runs == Framework::HostPolicy || !HasOtherIterators)) {
    access(Run.Uses[0].Where, *Run.Uses[0].Written, /*Writes=*/false);
    return std::nullopt;
  }
  if (!HasPolicy && (HasOtherIterators || Run.Uses.empty() ||
                     !llvm::all_of(Run.Uses, IsWrapped)))
    return std::nullopt;
  Run.Has = {/*MayWait=*/Runs != Framework::UnwaitingPolicy, false,
             Effects::MayRead};
  const Address Result = callUnknown(Call, {});
  emit(std::move(Run));
  return Result;
}

/// None for a function that the table does not know.
std::optional<Address> Interpreter::callFramework(const Invocation &Call) {
  if (const std::optional<Address> Handle = callHandle(Call))
    return Handle;
  const Framework Does = frameworkOf(Call.Callee);
  switch (Does) {
  case Framework::Data:
  case Framework::MakesAccessor:
    return makeHandle(Call.At, dataOf(cast<CallExpr>(Call.At)));
  case Framework::CurrentStream:
    return makeHandle(Call.At, All.get({Region::Opaque, &Call.At}));
  case Framework::DefaultStream:
    return makeHandle(Call.At, All.null());
  case Framework::PoolStream: {
    Region Side{Region::Stream, &Call.At};
    Side.In = &F;
    return makeHandle(Call.At, All.get(Side));
  }
  case Framework::OrdersStreams:
    return callUnknown(Call, {false, /*OrdersStreams=*/true});
  case Framework::ChecksStatus:
    return callUnknown(Call, {});
  case Framework::DeviceAlgorithm:
    return runDeviceAlgorithm(Call);
  case Framework::PolicyAlgorithm:
    return runPolicyAlgorithm(Call);
  default:
    break;
  }
  const auto IsCallback = [](const Expr *Argument) {
    const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
    return Class && Class->isLambda();
  };
  if ((!isOfTorch(*Call.Callee) && Does != Framework::Describes) ||
      llvm::any_of(Call.Arguments, IsCallback) || U.code().find(Call.Callee))
    return std::nullopt;
  // An operation that fails on an earlier error blames its own kernel, which is
  // no check of that error.
  const bool MayWait =
      Does == Framework::None
          ? isa<CallExpr>(Call.At) && handlesTensors(*Call.Callee)
          : Does == Framework::Waits || Does == Framework::Converts ||
                Does == Framework::ToHost || Does == Framework::ToDevice ||
                Does == Framework::Computes;
  return callUnknown(Call, {MayWait});
}

} // namespace cuda_tidy
