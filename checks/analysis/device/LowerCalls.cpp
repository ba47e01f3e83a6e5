#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Cooperation.h"
#include "analysis/device/LibraryBodies.h"
#include "analysis/device/Lowering.h"
#include "analysis/value/LaunchFacts.h"
#include "arch/Atomics.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_tidy {

const Term *Lowering::launchIndex(StringRef Name, int64_t Axis,
                                  const Expr &At) {
  const std::optional<Op> Kind = launchIndexNamed(Name);
  if (!Kind || Axis < 0 || Axis > 2)
    return nullptr;
  Term *Value = Pool.make(*Kind, IndexWidth, {}, Axis);
  Value->Origin = &At;
  return Value;
}

/// Leaves the origin off the higher axes, which the code may not know of.
const Term *Lowering::threadRank(const Expr &At) {
  const Term *Rank = Pool.make(Op::ThreadIndex, IndexWidth, {}, 2);
  for (const int64_t Axis : {1, 0})
    Rank = Pool.binary(
        Op::Add,
        Axis == 0 ? launchIndex("threadIdx", 0, At)
                  : Pool.make(Op::ThreadIndex, IndexWidth, {}, Axis),
        Pool.binary(Op::Multiply, Rank,
                    Pool.make(Op::BlockSize, IndexWidth, {}, Axis)));
  return Rank;
}

const Term *Lowering::opaque(const Expr &Call, bool MayWait,
                             ArrayRef<const Expr *> Arguments) {
  const bool GivesHalves = Call.isPRValue() && holdsHalves(Call.getType());
  // A library's floating-point result varies with its input, as fabsf's does.
  // `__low2half` drops a part of it.
  const bool TakesPart = llvm::any_of(Arguments, [&](const Expr *Argument) {
    return holdsHalves(Argument->getType()) &&
           sizeOf(Argument->getType()) == 4 &&
           !(GivesHalves && sizeOf(Call.getType()) == 4);
  });
  const Op Kind =
      (Call.getType()->isRealFloatingType() || GivesHalves) && !TakesPart
          ? Op::Derived
          : Op::Part;
  const Term *Inputs = Pool.constant(0, IndexWidth);
  for (const Expr *Argument : Arguments) {
    const Term *Value = valueOf(Argument);
    const QualType Type = Argument->getType();
    const QualType Pointee =
        Argument->isGLValue() ? Type : Type->getPointeeType();
    if (holdsHalves(Type) && !MayWait &&
        (Argument->isPRValue() || Type.isConstQualified())) {
      Value = halvesAt(Value, Type, *Argument);
    } else if (Argument->isGLValue() && Type.isConstQualified() && !MayWait) {
      Value = load(Value, Type, *Argument);
    } else if (!Pointee.isNull() && !Pointee.isConstQualified()) {
      forget(Value);
      MayWait |= Value->MayBeShared;
    }
    Inputs = Pool.make(Kind, {}, {Inputs, Value});
  }
  if (MayWait)
    addStep(Step::Unseen, &Call);
  if (GivesHalves && !MayWait && !Arguments.empty()) {
    const Term *Object = newLocal();
    overwrite(Object, Pool.make(Kind, {}, {Inputs}, Pool.all().size()));
    return Object;
  }
  // With no arguments, it reads some state: a clock, or the lane's number.
  if (MayWait || Arguments.empty() || Call.isGLValue() ||
      !Call.getType()->isScalarType() || Call.getType()->isPointerType())
    return unknown(Call);
  return Pool.make(Kind, widthOf(Call.getType()), {Inputs}, Pool.all().size());
}

bool Lowering::isRunning(const Function &F) const {
  for (const Frame *Outer = &Active->Self; Outer; Outer = Outer->Caller)
    if (Outer->Runs == &F)
      return true;
  return false;
}

/// The parameters of \p Callee are bound already.
const Term *Lowering::enter(const Function &Callee, const Stmt &Call,
                            const Term *This) {
  if (isRunning(Callee))
    return skipCall(Callee, Call, This, GapCause::Recursion);
  if (Active->Self.Depth == budget::InlineDepth)
    return skipCall(Callee, Call, This, GapCause::CallDepth);
  if (Pool.all().size() > budget::InlinedTerms)
    return skipCall(Callee, Call, This, GapCause::Size);
  const auto [Loops, Cause] = U.get<LoopTrees>().of(Callee);
  return Loops ? runFunction(Callee, *Loops, &Call, This)
               : skipCall(Callee, Call, This, Cause);
}

void Lowering::destroy(const Term *Object, QualType Type, const Stmt &At) {
  const CXXRecordDecl *Class =
      Context.getBaseElementType(Type)->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor() ||
      !U.toolkit().isUserCode(Class->getLocation()))
    return;
  // One element stands for an array.
  if (Type->isArrayType())
    Object = Pool.binary(Op::Add, Object, Pool.unknown(PointerWidth));
  const CXXDestructorDecl *Own = Class->getDestructor();
  if (const Function *Body = U.code().find(Own))
    enter(*Body, At, Object);
  else if (Own && Own->isUserProvided())
    addStep(Step::Unseen, &At);
  if (Class->isUnion())
    return;
  const auto Fields = llvm::to_vector(Class->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    destroy(fieldOf(Object, *Field), Field->getType(), At);
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    destroy(Pool.binary(Op::Add, Object, Pool.unknown(PointerWidth)),
            Base.getType(), At);
}

static bool isEmptyClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->isEmpty();
}

/// Whether all that \p Callee computes is in the type of its result, as in
/// `constexpr Int<8> size(const Tile &)`. Most calls in CuTe are such.
static bool computesOnlyType(const FunctionDecl &Callee) {
  const auto IsWritable = [](QualType Pointee) {
    return !Pointee.isNull() && !Pointee.isConstQualified() &&
           !isEmptyClass(Pointee);
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const QualType Object = Method && Method->isImplicitObjectMemberFunction()
                              ? Method->getThisType()->getPointeeType()
                              : QualType();
  return Callee.isConstexpr() &&
         isEmptyClass(isa<CXXConstructorDecl>(Callee)
                          ? Object
                          : Callee.getReturnType().getNonReferenceType()) &&
         !IsWritable(Object) &&
         llvm::none_of(Callee.parameters(), [&](const ParmVarDecl *Parameter) {
           return IsWritable(Parameter->getType()->getPointeeType());
         });
}

const Term *Lowering::follow(const FunctionDecl *Callee, const Expr &Call,
                             const Term *This,
                             ArrayRef<const Expr *> Arguments) {
  const Function *Body = U.code().find(Callee);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Body || (Method && Method->isVirtual()))
    return nullptr;
  if (computesOnlyType(*Callee) && !Body->enclosing() &&
      !U.get<Cooperation>().isSeenIn(*Body))
    return newLocal();
  if (This && Method && !Method->isConst())
    escape(This);
  // A recursive call must leave the caller its own parameters.
  SmallVector<const Term *> Shadowed;
  for (const auto [Parameter, Argument] :
       llvm::zip(Body->decl().parameters(), Arguments)) {
    Shadowed.push_back(Addresses.lookup(Parameter));
    bind(*Parameter, valueOf(Argument));
  }
  auto Captured = Copies.lookup(Method ? Method->getParent() : nullptr);
  const auto SwapCaptured = [&] {
    for (auto &[Variable, Place] : Captured)
      std::swap(Addresses[Variable], Place);
  };
  SwapCaptured();
  const Term *Result =
      enter(*Body, Call, This ? This : Pool.unknown(PointerWidth));
  SwapCaptured();
  if (isRunning(*Body))
    for (const auto [Parameter, Place] :
         llvm::zip(Body->decl().parameters(), Shadowed))
      Addresses[Parameter] = Place;
  return Result;
}

/// For a constructor that the compiler wrote, only the steps of those of the
/// bases and members count. What they store is unknown.
void Lowering::constructParts(const CXXConstructorDecl &Whole, const Expr &At) {
  for (const CXXCtorInitializer *Part : Whole.inits()) {
    const auto *Made =
        dyn_cast<CXXConstructExpr>(Part->getInit()->IgnoreImplicit());
    const CXXConstructorDecl *Own = Made ? Made->getConstructor() : nullptr;
    if (!Own || !U.toolkit().isUserCode(Own->getLocation()))
      continue;
    if (!follow(Own, At, newLocal(), {Made->getArgs(), Made->getNumArgs()}))
      constructParts(*Own, At);
  }
}

const Term *Lowering::construct(const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  const ArrayRef Arguments(E.getArgs(), E.getNumArgs());
  if (E.isElidable())
    return valueOf(Arguments[0]);
  const Term *From = Arguments.empty() ? nullptr : valueOf(Arguments[0]);
  const Term *Object = newLocal();
  const bool IsLibrarys = !U.toolkit().isUserCode(Constructor.getLocation());
  if (Constructor.isCopyOrMoveConstructor() &&
      (Constructor.isDefaulted() || IsLibrarys))
    copyObject(Object, From, E.getType(), E, *Arguments[0]);
  else if (isCollective(frameworkOf(Constructor.getParent())))
    set({Object->Value, 0}, storageOf(E));
  else if (Constructor.isDefaulted() && !Constructor.isTrivial() &&
           !IsLibrarys && !U.code().find(&Constructor))
    constructParts(Constructor, E);
  else if (IsLibrarys && holdsHalves(E.getType()) && From)
    return opaque(E, /*MayWait=*/false, Arguments);
  else if (!Constructor.isTrivial() &&
           !follow(&Constructor, E, Object, Arguments))
    opaque(E, !IsLibrarys && !Constructor.isDefaulted(), Arguments);
  return Object;
}

/// A call of cuRAND's. Null if the state is the thread's own, or is a Mersenne
/// twister's, which the threads of a block share by design.
const Term *Lowering::generatorCall(const CallExpr &Call, bool Draws) {
  const auto State = llvm::find_if(Call.arguments(), [](const Expr *Argument) {
    return Argument->getType()->getPointeeCXXRecordDecl();
  });
  if (State == Call.arg_end() || valueOf(*State)->MayBeLocal ||
      nameOf((*State)->getType()->getPointeeCXXRecordDecl()) ==
          "curandStateMtgp32")
    return nullptr;
  const QualType Type = (*State)->getType()->getPointeeType();
  const Term *Next =
      Draws ? load(valueOf(*State), Type, Call) : Pool.constant(0, IndexWidth);
  for (const Expr *Argument : Call.arguments())
    if (!Argument->getType()->isPointerType())
      Next = Pool.make(Op::Derived, {}, {Next, valueOf(Argument)});
  Next = Pool.make(Op::Derived, {}, {Next}, Pool.all().size());
  access(Step::Write, valueOf(*State), Type, Call, Next);
  return Call.getType()->isRealFloatingType() ? Next : unknown(Call);
}

/// `make_int2(x, y)` takes the fields in order. Null for another call.
const Term *Lowering::makeVector(const CallExpr &Call) {
  const RecordDecl *Vector = Call.getType()->getAsRecordDecl();
  if (Vector && Call.getNumArgs() > 0 && !holdsHalves(Call.getType()) &&
      llvm::all_of(Call.arguments(), [](const Expr *Argument) {
        return Argument->getType()->isRealFloatingType();
      })) {
    const Term *Parts = nullptr, *Object = newLocal();
    for (const Expr *Argument : Call.arguments())
      Parts = Pool.make(Op::Derived, {}, {valueOf(Argument), Parts},
                        Pool.all().size());
    RealVectors[Object] = Parts;
    return Object;
  }
  if (!Vector || llvm::range_size(Vector->fields()) != Call.getNumArgs() ||
      !llvm::all_of(Vector->fields(),
                    [](const FieldDecl *Field) {
                      return Field->getType()->isIntegerType();
                    }) ||
      holdsHalves(Call.getType()))
    return nullptr;
  const Term *Object = newLocal();
  for (const auto [Field, Value] :
       llvm::zip(Vector->fields(), Call.arguments()))
    store(fieldOf(Object, *Field), Field->getType(), valueOf(Value), *Value);
  return Object;
}

/// `h = 1.f` and `h += x`, which a library's operator does for a half.
const Term *Lowering::updateHalf(const CXXOperatorCallExpr &Call) {
  const Expr &Left = *Call.getArg(0), &Right = *Call.getArg(1);
  const Term *Place = valueOf(&Left), *Value = valueOf(&Right);
  if (holdsHalves(Right.getType()))
    Value = halvesAt(Value, Right.getType(), Right);
  else if (Right.isGLValue())
    Value = load(Value, Right.getType(), Right);
  const Term *Old = Call.getOperator() == OO_Equal
                        ? nullptr
                        : halvesAt(Place, Left.getType(), Left);
  forget(Place);
  access(Step::Write, Place, Left.getType(), Left,
         Pool.make(Op::Derived, {}, {Value, Old}, Pool.all().size()));
  return Place;
}

/// Null for a function that is none of the toolkit's built-in ones.
const Term *Lowering::intrinsic(const CallExpr &Call, StringRef Name) {
  const Width Type = widthOf(Call.getType());
  const unsigned Count = Call.getNumArgs();
  const auto Argument = [&](unsigned I) { return valueOf(Call.getArg(I)); };
  const BuiltinRole Does = builtinNamed(Name);
  if (Does == BuiltinRole::Barrier) {
    addStep(Step::Barrier, &Call);
    return Pool.make(Op::Uniform, Type);
  }
  if (takesMask(Does)) {
    const Term *Mask = Count > 0 ? Argument(0) : Pool.constant(-1, IndexWidth);
    const Term *Sent = Count > 1 ? Argument(1) : nullptr;
    Step &Added = addStep(Step::WarpCall, &Call);
    Added.Subject = Mask;
    Added.Value = Sent;
    if (Does == BuiltinRole::Vote)
      return Pool.make(Op::Vote, Type, {Sent});
    if (Name == "__shfl_sync" && Count == 4 && Argument(2)->constant() &&
        Argument(3)->constant() == WarpSize)
      return Pool.make(Op::Broadcast, Type, {Sent});
    return Sent && isShuffle(Does) && Type.Bits > 0
               ? Pool.make(Op::Part, Type, {Sent}, Pool.all().size())
               : unknown(Call);
  }
  const QualType Pointee =
      Count > 0 ? Call.getArg(0)->getType()->getPointeeType() : QualType();
  if (const auto Atomic = AtomicFunction::named(Name);
      Atomic && !Pointee.isNull()) {
    access(Step::Atomic, Argument(0), Pointee, Call);
    if (Atomic->Op != AtomicOp::Add && Atomic->Op != AtomicOp::Inc)
      return unknown(Call);
    Term *AtomicResult = Pool.make(Op::AtomicResult, Type);
    AtomicResult->Origin = &Call;
    return Type.Bits > 0 ? AtomicResult : unknown(Call);
  }
  if (Does == BuiltinRole::Load && Call.getType()->isScalarType())
    return load(Argument(0), Pointee, Call);
  if (Does == BuiltinRole::Load && Count == 1 &&
      Call.getType()->isRecordType()) {
    const Term *Vector = newLocal();
    copyObject(Vector, Argument(0), Pointee, Call, Call);
    return Vector;
  }
  if (Does == BuiltinRole::Store && Count == 2) {
    access(Step::Write, Argument(0), Pointee, Call,
           Call.getArg(1)->getType()->isScalarType() ? Argument(1) : nullptr);
    return unknown(Call);
  }
  if (Does == BuiltinRole::StartsCopy && Count == 4 &&
      Argument(3)->constant() == 0) {
    const unsigned Bytes = Argument(2)->constant().value_or(0);
    accessBytes(Step::Read, Argument(1), Bytes, Call, Always);
    if (accessBytes(Step::Write, Argument(0), Bytes, Call, Always))
      return unknown(Call);
  }
  if (Does == BuiltinRole::Draw || Does == BuiltinRole::Seed)
    return generatorCall(Call, Does == BuiltinRole::Draw);
  if (Name.starts_with("make_") &&
      U.toolkit().contains(Call.getDirectCallee()->getLocation()))
    return makeVector(Call);
  if (Does == BuiltinRole::ConvertsAddress && Count == 1)
    return Pool.cast(Argument(0), Type);
  if (Name == "__builtin_expect")
    return Argument(0);
  const Op Kind = Does == BuiltinRole::Minimum    ? Op::Minimum
                  : Does == BuiltinRole::Maximum  ? Op::Maximum
                  : Does == BuiltinRole::Multiply ? Op::Multiply
                                                  : Op::Unknown;
  if (Kind == Op::Unknown || Count != 2 || !Call.isPRValue() || Type.Bits == 0)
    return nullptr;
  return Pool.binary(Kind, Pool.cast(Argument(0), Type),
                     Pool.cast(Argument(1), Type));
}

/// Whether \p Kernel has launches, and each has only an `x`.
static bool hasOneAxis(Unit &U, const Function &Kernel) {
  const ArrayRef<LaunchFacts> All = Kernel.decl().hasAttr<CUDAGlobalAttr>()
                                        ? U.get<KernelLaunches>().of(Kernel)
                                        : ArrayRef<LaunchFacts>();
  return !All.empty() && llvm::all_of(All, [](const LaunchFacts &L) {
    return llvm::all_of(llvm::concat<const Fact>(llvm::drop_begin(L.Grid),
                                                 llvm::drop_begin(L.Block)),
                        [](const Fact &Side) { return Side.exact() == 1; });
  });
}

/// A function of cooperative groups. Only the type tells what \p Group is.
const Term *Lowering::groupCall(const CallExpr &Call, StringRef Name,
                                const Expr *Group) {
  const CXXRecordDecl *Class =
      Group ? Group->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl()
            : nullptr;
  const bool IsBlock = nameOf(Class) == "thread_block";
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  const int64_t TileSize =
      nameOf(Tile) == "thread_block_tile"
          ? Tile->getTemplateArgs()[0].getAsIntegral().getExtValue()
          : 0;
  const Term *Size = Pool.constant(TileSize, IndexWidth);
  const auto Threads = [&] {
    const Term *All = launchIndex("blockDim", 0, Call);
    for (const int64_t Axis : {1, 2})
      All = Pool.binary(Op::Multiply, All,
                        Pool.make(Op::BlockSize, IndexWidth, {}, Axis));
    return All;
  };
  const Term *Value = nullptr;
  if (Name == "thread_rank" && (IsBlock || TileSize))
    Value = IsBlock ? threadRank(Call)
                    : Pool.binary(Op::Remainder, threadRank(Call), Size);
  else if ((Name == "size" || Name == "num_threads") && (IsBlock || TileSize))
    Value = IsBlock ? Threads() : Size;
  else if ((Name == "meta_group_rank" || Name == "meta_group_size") &&
           TileSize >= WarpSize)
    Value = Pool.binary(
        Op::Divide, Name == "meta_group_rank" ? threadRank(Call) : Threads(),
        Size);
  else if (nameOf(Class) == "grid_group" && hasOneAxis(U, Out->root()) &&
           llvm::is_contained({"thread_rank", "size", "num_threads"}, Name)) {
    const auto Wide = [&](StringRef Index) {
      return Pool.cast(launchIndex(Index, 0, Call), widthOf(Call.getType()));
    };
    const bool IsRank = Name == "thread_rank";
    Value = Pool.binary(Op::Multiply, Wide(IsRank ? "blockIdx" : "gridDim"),
                        Wide("blockDim"));
    Value = IsRank ? Pool.binary(Op::Add, Value, Wide("threadIdx")) : Value;
  }
  if (Value)
    return Pool.cast(Value, widthOf(Call.getType()));

  const StringRef Vector = llvm::StringSwitch<StringRef>(Name)
                               .Case("thread_index", "threadIdx")
                               .Case("group_index", "blockIdx")
                               .Case("group_dim", "blockDim")
                               .Case("dim_threads", "blockDim")
                               .Default("");
  if (IsBlock && !Vector.empty()) {
    const Term *Object = newLocal();
    for (const int Axis : {0, 1, 2})
      set({Object->Value, Axis * 4}, launchIndex(Vector, Axis, Call));
    return Object;
  }
  const BuiltinRole Does = builtinNamed(Name, "cooperative_groups");
  // One with no name is an operator, such as a conversion to `thread_group`.
  if (Does == BuiltinRole::GroupQuery || Name.empty())
    return unknown(Call);
  if (Does == BuiltinRole::GroupWait && IsBlock) {
    addStep(Step::Barrier, &Call);
    return unknown(Call);
  }
  // It waits for the block too, and then for what no simulation follows.
  if (Does == BuiltinRole::GroupWait &&
      llvm::is_contained({"grid_group", "cluster_group"}, nameOf(Class)))
    addStep(Step::Barrier, &Call).IsOfGrid = nameOf(Class) == "grid_group";
  const bool IsInWarp = (TileSize > 0 && TileSize <= WarpSize) ||
                        nameOf(Class) == "coalesced_group";
  opaque(Call, !IsInWarp, ArrayRef(Call.getArgs(), Call.getNumArgs()));
  if (IsInWarp)
    addStep(Step::WarpCall, &Call);
  return unknown(Call);
}

void Lowering::markOrdering(const Synchronisation &Has) {
  if (Has.HasGridFence)
    Out->GridFences.push_back(Out->Steps.size());
  if (Has.WaitsForKernel)
    Out->KernelWaits.push_back(Out->Steps.size());
}

const Term *Lowering::call(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const StringRef Name = nameOf(Callee);
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  const Expr *Object = nullptr;
  if (const auto *Member =
          dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParenImpCasts());
      Member && Method)
    Object = Member->getBase();
  else if (Arguments.size() < Call.getNumArgs())
    Object = Call.getArg(0);
  // Clang's own threadIdx.x.
  if (Method && Name.starts_with("__fetch_builtin_"))
    if (const Term *Builtin = launchIndex(
            nameOf(Method->getParent()).rsplit('_').first.rsplit('_').second,
            Name.back() - 'x', Call))
      return Builtin;

  const bool IsLibrarys =
      Callee && (Callee->getBuiltinID() != 0 ||
                 !U.toolkit().isUserCode(Callee->getLocation()));
  if (Object && Call.isGLValue() && Arguments.size() == 1 &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator()) &&
      (IsLibrarys || Method->isDefaulted())) {
    copyObject(valueOf(Object), valueOf(Arguments[0]), Call.getType(), *Object,
               *Arguments[0]);
    return valueOf(Object);
  }
  if (const auto *Update = dyn_cast<CXXOperatorCallExpr>(&Call);
      Update && IsLibrarys && Update->isAssignmentOp() &&
      holdsHalves(Call.getArg(0)->getType()))
    return updateHalf(*Update);
  if (Callee && Callee->isConstexpr() &&
      llvm::all_of(Arguments, [&](const Expr *Argument) {
        return Argument->isGLValue() || valueOf(Argument)->constant();
      }))
    if (const Term *Constant = constantOf(Call))
      return Constant;
  if (isa<CUDAKernelCallExpr>(Call))
    return unknown(Call);
  if (const Term *Result = frameworkCall(Call, Object))
    return Result;
  if (const Term *Result =
          follow(Callee, Call, Object ? valueOf(Object) : nullptr, Arguments))
    return Result;

  const StringRef Library = IsLibrarys ? outermostNamespace(*Callee) : "";
  if (Library == "cooperative_groups")
    return groupCall(Call, Name,
                     Object || Arguments.empty() ? Object : Arguments[0]);
  if (const BuiltinRole Does = builtinNamed(Name, Library);
      IsLibrarys && isMatrixCall(Does)) {
    // Of a matrix, the first element stands for all.
    for (const Expr *Argument : Arguments)
      if (const QualType Element = Argument->getType()->getPointeeType();
          !Element.isNull())
        access(Does == BuiltinRole::MatrixLoad ? Step::Read : Step::Write,
               valueOf(Argument), Element, Call);
    addStep(Step::WarpCall, &Call);
    return unknown(Call);
  }
  if (IsLibrarys && Library.empty() && !Method)
    if (const Term *Result = intrinsic(Call, Name))
      return Result;
  if (Library == "std" && Arguments.size() == 1 &&
      (Name == "move" || Name == "forward"))
    return valueOf(Arguments[0]);

  SmallVector<const Expr *> All(Arguments);
  if (Object && Method->isInstance())
    All.push_back(Object);
  // An object may hold a pointer to shared memory, as a tile does.
  const bool MayWait =
      mayWaitUnseen(U, Callee) || (!Library.empty() && Library != "std" &&
                                   llvm::any_of(All, [&](const Expr *Argument) {
                                     return valueOf(Argument)->MayBeLocal &&
                                            leadsToShared(valueOf(Argument));
                                   }));
  const Term *Result = opaque(Call, MayWait, All);
  const Synchronisation Has =
      MayWait ? Synchronisation() : U.get<LibraryBodies>().of(Callee);
  markOrdering(Has);
  if (Has.HasWarpCall)
    addStep(Step::WarpCall, &Call);
  return Has.HasWarpCall || Has.ReadsState ? unknown(Call) : Result;
}

} // namespace cuda_tidy
