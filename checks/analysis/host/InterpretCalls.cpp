#include "analysis/code/FrameworkNames.h"
#include "analysis/code/KernelArguments.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Interpreter.h"
#include "analysis/host/LastError.h"
#include "analysis/host/Wrappers.h"
#include "analysis/link/Link.h"
#include "analysis/value/Launches.h"
#include "arch/RemovedApis.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

std::optional<int64_t> Interpreter::integer(const Expr *E) const {
  return E ? U.get<Values>().integer(F, {E, {}}) : std::nullopt;
}

Address Interpreter::allocate(const Expr &Site, Allocator By,
                              std::optional<int64_t> Bytes) {
  Region Block{Region::Allocation, &Site};
  Block.In = &F;
  Block.By = By;
  Block.Memory = spaceOf(By);
  Block.Bytes = Bytes;
  const Address Start = All.get(Block);
  Now.forget(*Start.Base);
  return Start;
}

void Interpreter::release(const Expr &At, const Expr &Pointer, Allocator By) {
  Event Release{Event::HostRelease, &At, {{valueOf(&Pointer), &Pointer}}};
  Release.Releases = By;
  emit(std::move(Release));
}

/// The variable or field that \p Argument hands over, by address or reference.
static const Expr *placePassedIn(const Expr &Argument) {
  const Expr *E = Argument.IgnoreParenCasts();
  if (const auto *Taken = dyn_cast<UnaryOperator>(E);
      Taken && Taken->getOpcode() == UO_AddrOf)
    return Taken->getSubExpr();
  return Argument.isGLValue() ? E : nullptr;
}

void Interpreter::forgetArgument(const Expr &Argument) {
  const Address Target = valueOf(&Argument);
  const QualType Type = Argument.isGLValue()
                            ? Argument.getType()
                            : Argument.getType()->getPointeeType();
  if (!Target.Base || Target.isNull() || Type.isNull() ||
      Type.isConstQualified())
    return;
  const Expr *Place = placePassedIn(Argument);
  if (Place && !isa<ArraySubscriptExpr>(Place->IgnoreParens()))
    return forgetObject(Target, Place->getType());
  const QualType Written =
      Argument.IgnoreParenCasts()->getType()->getPointeeType();
  if (Written.isNull() || !Written->isArithmeticType())
    Now.forget(*Target.Base);
}

Address Interpreter::callUnknown(const Invocation &Call, Effects Has) {
  for (const Expr *Argument : Call.Arguments)
    forgetArgument(*Argument);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (Call.This.Base && Method && !Method->isConst())
    forgetObject(Call.This, Method->getFunctionObjectParameterType());
  // Only the user's code can name the user's variables.
  if (Has.LastError >= Effects::MayRead)
    Now.forgetShared();
  if (Has.any())
    emit({Event::Step, &Call.At, {}, Has});
  const QualType Type = Call.At.getType();
  if (Call.At.isGLValue() || holdsAddress(Type))
    return All.get({Region::Opaque, &Call.At});
  return Type->isRecordType() ? temporary(Call.At) : Address();
}

/// Clang converts none of the operands of \p E, so they still name objects.
Address Interpreter::evaluateErroneous(const Expr &E) {
  const std::optional<StringRef> Callee = calleeAsWritten(E);
  // Those take their arguments by value, and leave the last error alone.
  const bool IsRemovedApi = Callee && findRemovedApi(*Callee);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const Expr *Target =
      Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  for (const Stmt *Child : E.children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || Operand->getType().isNull())
      continue;
    if (Operand == Target)
      access(valueOf(Operand), *Operand, /*Writes=*/true);
    if (Operand == Target ||
        (Callee && !(IsRemovedApi && Operand->isGLValue())))
      forgetArgument(*Operand);
    if (!IsRemovedApi)
      escape(valueOf(Operand));
  }
  if (isa<CUDAKernelCallExpr>(E) ||
      (Callee && !IsRemovedApi && findApi(*Callee)))
    Others.noteGap(F, GapCause::CompileError);
  if (Callee)
    callUnknown({E, nullptr, {}}, IsRemovedApi ? Effects{/*MayWait=*/true}
                                               : Effects::ofUnknownCode());
  return {};
}

Address Interpreter::invoke(const Invocation &Call, bool IsVirtual) {
  if (const std::optional<Address> Result =
          Call.Callee ? callFramework(Call) : std::nullopt)
    return *Result;
  const Function *Helper = IsVirtual ? nullptr : U.code().find(Call.Callee);
  if (Helper == &F) {
    CallsItself = true;
    const Address Result = callUnknown(Call, OwnEffects);
    Now.forgetShared();
    return Result;
  }
  const EventGraph *Seen = Helper ? Others.of(*Helper) : nullptr;
  if (Helper && !Seen && Recorded)
    Others.noteUnfollowed(F, *Helper);
  if (Seen) {
    if (readsLastErrorInOtherBuilds(U, *Helper, Helper->decl().getBeginLoc())) {
      Effects Has;
      Has.LastError = Effects::Reads;
      emit({Event::Step, &Call.At, {}, Has});
    }
    return callHelper(Call, *Helper, Seen->summary());
  }
  if (Call.Callee && !IsVirtual && !Helper &&
      (Call.Callee->isImplicit() || Call.Callee->isDefaulted() ||
       Call.Callee->getBuiltinID() ||
       !U.toolkit().isUserCode(Call.Callee->getLocation())))
    return callLibrary(Call);
  if (Call.Callee && !Helper && !IsVirtual)
    return callUndefined(Call);
  return callUnknown(Call, Effects::ofUnknownCode());
}

/// The signature of a function in another file may show that it does not wait.
Address Interpreter::callUndefined(const Invocation &Call) {
  if (Recorded)
    askForRow(Call);
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  const QualType Result = Call.At.getType();
  const bool IsGetter = Call.Arguments.empty() && Result->isPointerType() &&
                        (isStream(Result) || (Method && Method->isConst()));
  // One that is given a status reports it.
  const bool IsReporter =
      Result->isVoidType() &&
      llvm::any_of(Call.Arguments,
                   [](const Expr *E) { return libraryOf(*E) != nullptr; }) &&
      llvm::none_of(Call.Arguments,
                    [](const Expr *E) { return isStream(E->getType()); });
  Effects Has = Effects::ofUnknownCode();
  Has.MayWait = !IsGetter && !IsReporter;
  const Address Returned = callUnknown(Call, Has);
  // An object that this function cannot change gives the same pointer each
  // time.
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call.At);
  const auto *Object = dyn_cast_or_null<ParmVarDecl>(
      Member ? objectOf(*Member)->getReferencedDeclOfCallee() : nullptr);
  return IsGetter && Object && Call.This.isExact() &&
                 Object->getType().getNonReferenceType().isConstQualified() &&
                 !Object->getType()->isPointerType()
             ? All.get({Region::Opaque, nullptr, Call.Callee, Call.This.Base,
                        Call.This.Offset})
             : Returned;
}

/// If it matters whether a function of another file allocates or frees.
void Interpreter::askForRow(const Invocation &Call) {
  const auto MayBeSetOrFreed = [&](const Expr *Argument) {
    const Expr *Place = placePassedIn(*Argument);
    const Region *Base = valueOf(Argument).Base;
    return (Place && Place->getType()->isPointerType()) ||
           (Base && Base->What == Region::Allocation);
  };
  if (llvm::any_of(Call.Arguments, MayBeSetOrFreed))
    U.get<Link>().Wanted.insert(Call.Callee);
}

/// What \p Argument is to the kernel. Null if that is not known, as only
/// `<<<>>>` shows its conversions.
static QualType typeTakenBy(const CallExpr &Call, const FunctionDecl *Kernel,
                            size_t Index, const Expr &Argument) {
  const QualType Given = Argument.getType();
  if (isa<CUDAKernelCallExpr>(Call))
    return Given;
  if (!Kernel || Index >= Kernel->getNumParams())
    return {};
  const QualType Taken = Kernel->getParamDecl(Index)->getType();
  return (Given->isPointerType() && Taken->isPointerType()) ||
                 Kernel->getASTContext().hasSameUnqualifiedType(Given, Taken)
             ? Taken
             : QualType();
}

void Interpreter::launch(const CallExpr &Call) {
  Event Launch{Event::Launch, &Call};
  Launch.Kernel = U.get<Launches>().kernelRunBy(F, Call);
  Launch.Stream = streamOf(Call);
  for (const auto [Index, Argument] :
       llvm::enumerate(kernelArgumentsOf(F, Call))) {
    const QualType Type = typeTakenBy(Call, Launch.Kernel, Index, *Argument);
    if (Type.isNull())
      continue;
    const Address Value = valueOf(Argument);
    const auto Pass = [&, Index = Index, Argument = Argument](
                          Address Where, QualType Type, int64_t Offset) {
      const bool IsReadOnly = !Type.isNull() && Type.isConstQualified();
      Launch.Uses.push_back(
          {Where, Argument, !IsReadOnly, unsigned(Index), Offset});
    };
    if (Argument->isGLValue() && isa<CUDAKernelCallExpr>(Call))
      Pass(Value, Type, 0);
    else if (holdsAddress(Type))
      Pass(Argument->isGLValue()
               ? load(Value, *Argument, holderNamedBy(holderIn(*Argument)))
               : Value,
           Type->getPointeeType(), 0);
    else if (const std::vector<Slot> *Slots = All.slotsOf(Type))
      for (const Slot &S : *Slots)
        Pass(load(Value.plus(S.Offset), *Argument, S.Field),
             S.Field ? S.Field->getType()->getPointeeType() : QualType(),
             S.Offset);
  }
  emit(std::move(Launch));
}

Address Interpreter::streamOf(const CallExpr &Launch) {
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Launch)) {
    const CallExpr *Config = Chevrons->getConfig();
    return Config && Config->getNumArgs() == 4 ? valueOf(Config->getArg(3))
                                               : Address();
  }
  if (frameworkCalledBy(&Launch) == Framework::LaunchesByAddress)
    return handleOf(*Launch.getArg(5));
  Values &Known = U.get<Values>();
  const Operand Field = pointee(*Launch.getArg(0)).field("stream");
  if (Known.integer(F, Field) == 0)
    return All.null();
  const Expr *Named = Known.source(F, Field);
  return Named && isStream(Named->getType()) ? handleOf(*Named) : Address();
}

/// Not in `[[maybe_unused]] auto ignored = cudaGetLastError();`.
static bool isResultUsed(Unit &U, const Function &F, const CallExpr &Call) {
  const auto *Locals = dyn_cast_or_null<DeclStmt>(userOf(F, Call));
  const auto *Kept = Locals && Locals->isSingleDecl()
                         ? dyn_cast<VarDecl>(Locals->getSingleDecl())
                         : nullptr;
  if (!Kept || !Kept->getType()->isIntegralOrEnumerationType())
    return !isDropped(F, Call) && !voidCastOf(F, Call);
  return isNamedInOtherBuilds(U, F, Call.getEndLoc(), Kept->getName()) ||
         (Kept->isReferenced() &&
          llvm::any_of(
              F.statementsOf<DeclRefExpr, LambdaExpr>(), [&](const Stmt *S) {
                const auto *Name = dyn_cast<DeclRefExpr>(S);
                return !Name ||
                       (Name->getDecl() == Kept && !voidCastOf(F, *Name));
              }));
}

Address Interpreter::callWrapper(const Invocation &Call,
                                 const ApiFunction &Row) {
  const Address Returned =
      callUnknown(Call, Row.MayDoMore ? Effects::ofUnknownCode() : Effects());
  const Address Allocated = callApi(cast<CallExpr>(Call.At), Row);
  return Allocated.Base ? Allocated : Returned;
}

/// Returns what is allocated, if no parameter takes it.
Address Interpreter::callApi(const CallExpr &Call, const ApiFunction &Api) {
  Event E{Event::ApiCall, &Call};
  E.Api = &Api;
  const Expr *Stream = E.argument(Role::Stream);
  const auto Use = [&](std::optional<unsigned> Index, bool MayWrite) {
    if (Index)
      E.Uses.push_back(
          {valueOf(Call.getArg(*Index)), Call.getArg(*Index), MayWrite});
  };
  Address Allocated;
  switch (Api.Does) {
  case Action::Allocates:
    if (const Expr *Result = E.argument(Role::Result))
      access(valueOf(Result), *Result, /*Writes=*/true);
    Allocated = allocate(Call, Api.Memory, integer(E.argument(Role::Bytes)));
    if (const Expr *Result = E.argument(Role::Result))
      store(valueOf(Result), std::exchange(Allocated, {}));
    E.Has.MayWait = !Stream;
    break;
  case Action::Frees:
    Use(Api.find(Role::Pointer), /*MayWrite=*/true);
    E.Releases = Api.Memory;
    E.Has.MayWait = !Stream;
    if (Stream)
      E.Stream = valueOf(Stream);
    break;
  case Action::Registers:
    Use(Api.find(Role::Pointer), /*MayWrite=*/false);
    break;
  case Action::Copies:
  case Action::Fills:
    Use(Api.destination(), /*MayWrite=*/true);
    Use(Api.source(), /*MayWrite=*/false);
    forgetArgument(*E.Uses.front().Written);
    E.Stream = Stream ? valueOf(Stream) : All.null();
    // A fill returns before it is done, even with no stream.
    E.Has.MayWait = !Stream && Api.Does == Action::Copies;
    break;
  case Action::CreatesStream: {
    const Expr *Flags = E.argument(Role::Flags);
    Region Made{Region::Stream, &Call};
    Made.In = &F;
    // Flags that are not known may be these too.
    Made.IsBlocking = !Flags || integer(Flags).value_or(0) == 0;
    E.Uses.push_back({All.get(Made), E.argument(Role::Result)});
    store(valueOf(E.Uses.front().Written), E.Uses.front().Where);
    break;
  }
  case Action::Waits:
  case Action::Polls:
    E.Has.MayWait = true;
    break;
  case Action::OrdersStreams:
    E.Has.OrdersStreams = true;
    break;
  case Action::BeginsCapture:
  case Action::EndsCapture:
    // Captured work does not run here, so nothing is ordered against it.
    E.Has.MayWait = true;
    E.Has.Capture = Api.Does == Action::BeginsCapture ? Effects::Begins
                    : isResultUsed(U, F, Call)        ? Effects::EndsChecked
                                                      : Effects::EndsUnchecked;
    callUnknown({Call, nullptr, {Call.getArgs(), Call.getNumArgs()}}, E.Has);
    return {};
  case Action::TakesLastError:
  case Action::PeeksAtLastError:
    if (isResultUsed(U, F, Call))
      E.Has.LastError = Effects::Reads;
    else if (Api.Does == Action::TakesLastError)
      E.Has.LastError = Effects::Clears;
    break;
  case Action::Launches:
    E.What = Event::Launch;
    // With no parameter for it, any stream may be meant.
    E.Stream = Stream ? valueOf(Stream) : All.get({Region::Opaque, &Call});
    break;
  case Action::ChecksLastError:
    E.Has = {/*MayWait=*/true, false, Effects::Reads};
    break;
  case Action::ChecksStatus:
    E.Has = Effects::ofUnknownCode();
    break;
  case Action::Probes:
  case Action::Returns:
    callUnknown({Call, nullptr, {Call.getArgs(), Call.getNumArgs()}}, {});
    return {};
  }
  emit(std::move(E));
  return Allocated;
}

Address Interpreter::evaluateCall(const CallExpr &Call) {
  if (isa<CUDAKernelCallExpr>(Call) || launchesByFunction(&Call)) {
    launch(Call);
    return {};
  }
  Invocation Bound{Call, Call.getDirectCallee(), explicitArguments(Call)};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Bound.Callee);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    Bound.This = valueOf(Member->getImplicitObjectArgument());
  else if (Bound.Arguments.size() < Call.getNumArgs())
    Bound.This = valueOf(Call.getArg(0));
  if (Method && Method->isTrivial() && Bound.Arguments.size() == 1) {
    const Expr &From = *Bound.Arguments.front();
    access(valueOf(&From), From, /*Writes=*/false);
    access(Bound.This, Call, /*Writes=*/true);
    assign(Bound.This, Call.getType(), From);
    return Bound.This;
  }

  Address Result;
  if (const ApiFunction *Api = apiOf(Call, U.toolkit()))
    callApi(Call, *Api);
  else if (const ApiFunction *Row = U.get<Wrappers>().of(Call))
    Result = callWrapper(Bound, *Row);
  else
    Result = invoke(Bound, Method && Method->isVirtual());
  for (const Expr *Argument : Bound.Arguments)
    if (const Expr *Place = Recorded ? placePassedIn(*Argument) : nullptr) {
      const Address Where = valueOf(Place);
      const auto Stored =
          llvm::find_if(llvm::reverse(JustStored),
                        [&](const auto &S) { return S.first == Where; });
      noteStored(*Place,
                 Stored != JustStored.rend()
                     ? Stored->second
                     : Now.load(Where, holderNamedBy(holderIn(*Place))));
    }
  return Result;
}

Address Interpreter::construct(const CXXConstructExpr &Call) {
  const CXXConstructorDecl &Constructor = *Call.getConstructor();
  if (Constructor.isCopyOrMoveConstructor() && Call.getNumArgs() > 0 &&
      (Constructor.isTrivial() || Call.isElidable())) {
    access(valueOf(Call.getArg(0)), *Call.getArg(0), /*Writes=*/false);
    return valueOf(Call.getArg(0));
  }
  const Address Object = temporary(Call);
  const Invocation Bound{
      Call, &Constructor, {Call.getArgs(), Call.getNumArgs()}, Object};
  if (const std::optional<Address> Handle = callHandle(Bound))
    return *Handle;
  // The object may keep what it is given, and write to it later.
  for (const Expr *Argument : Bound.Arguments)
    escape(valueOf(Argument));
  if (!Constructor.isTrivial())
    invoke(Bound, /*IsVirtual=*/false);
  return Object;
}

Effects Interpreter::effectsOfDestroying(QualType Type, unsigned Depth) {
  constexpr unsigned MostDepth = 4;
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  Effects Has;
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      Depth == MostDepth || isOfTorch(*Class))
    return Has;
  if (!U.toolkit().isUserCode(Class->getLocation())) {
    // A container or a smart pointer destroys what it holds.
    if (const auto *Made = dyn_cast<ClassTemplateSpecializationDecl>(Class))
      for (const TemplateArgument &Argument : Made->getTemplateArgs().asArray())
        if (Argument.getKind() == TemplateArgument::Type)
          Has.add(effectsOfDestroying(Argument.getAsType(), Depth + 1));
    return Has;
  }
  if (const CXXDestructorDecl *Written = Class->getDestructor();
      Written && Written->isUserProvided()) {
    const Function *Body = U.code().find(Written);
    const EventGraph *Seen = Body ? Others.of(*Body) : nullptr;
    if (!Seen)
      return Effects::ofUnknownCode();
    for (const Event &E : Seen->summary().Events)
      Has.add(E.Has);
    // A guard that throws the last error away is not there to report it.
    if (Has.LastError < Effects::Reads &&
        llvm::any_of(
            Seen->events(),
            [](const Event &E) { return E.Has.LastError == Effects::Clears; }))
      Has.LastError = Effects::Leaves;
  }
  for (const FieldDecl *Field : Class->fields())
    Has.add(effectsOfDestroying(Field->getType(), Depth + 1));
  for (const CXXBaseSpecifier &Base : Class->bases())
    Has.add(effectsOfDestroying(Base.getType(), Depth + 1));
  return Has;
}

void Interpreter::destroy(const VarDecl &Variable) {
  const QualType Type = Variable.getType().getNonReferenceType();
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && U.toolkit().isUserCode(Class->getLocation()))
    Now.forgetShared();
  emit({Event::Step, nullptr, {}, effectsOfDestroying(Type)});
}

} // namespace cuda_tidy
