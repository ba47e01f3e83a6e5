#include "runtime/TensorStreams.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Origins.h"
#include "fix/TorchIdioms.h"
#include "models/Handles.h"
#include "models/Harmless.h"
#include "runtime/StreamFix.h"

using namespace clang;

namespace cuda_tidy {

static bool waitsItself(Unit &U, const CallExpr &Call) {
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  return Api ? Api->Does == Action::Waits
             : llvm::is_contained({Framework::Waits, Framework::ToHost},
                                  frameworkCalledBy(&Call));
}

/// Whether \p Call makes a stream wait for another, or makes it the current
/// one.
static bool joinsStreams(Unit &U, const CallExpr &Call) {
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  return Api ? Api->Does == Action::OrdersStreams
             : llvm::is_contained(
                   {Framework::OrdersStreams, Framework::SetsStream},
                   frameworkCalledBy(&Call));
}

static bool isWork(const CallExpr &Call) {
  return isa<CUDAKernelCallExpr>(Call) || libraryOf(Call.getType()) ||
         llvm::is_contained(
             {Framework::PolicyAlgorithm, Framework::DefaultStream},
             frameworkCalledBy(&Call));
}

TensorStreams::TensorStreams(Unit &U) : CallerQuestion(U, "stream") {
  const auto Calling = [&](auto IsWanted) {
    return functionsReaching(U, [&](const Function &F) {
      return llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
        return IsWanted(*cast<CallExpr>(S));
      });
    });
  };
  Waiting = Calling([&](const CallExpr &Call) {
    return waitsItself(U, Call) || joinsStreams(U, Call);
  });
  Working = Calling(isWork);
}

/// Whether \p Call puts work on another stream than the default one.
static bool worksElsewhere(Unit &U, const CallExpr &Call) {
  const Framework Does = frameworkCalledBy(&Call);
  return Does == Framework::Creates || Does == Framework::CreatesLike ||
         createsZeros(Does) || Does == Framework::Computes ||
         llvm::any_of(Call.arguments(), [&](const Expr *Argument) {
           return namesStream(*Argument, U.context());
         });
}

/// Whether a wait parts \p Work from other streams' work before it and, unless
/// it waits itself, after it.
bool TensorStreams::isFenced(const Use &Work, bool IsOnSide, bool IsBlocking) {
  Nests &Text = U.get<Nests>();
  struct Nearest {
    std::optional<Use> Call;
    bool IsWait = false;
  } Before, After;
  for (const Use &Place : Text.all<CallExpr>(outermostOf(*Work.In))) {
    const auto &Call = *cast<CallExpr>(Place.At);
    const FunctionDecl *Callee = Call.getDirectCallee();
    const Function *Helper = U.code().find(Callee);
    // One in another file that is given a stream may join it.
    const bool MayJoin =
        IsOnSide && Callee && !Callee->isDefined() &&
        U.toolkit().isUserCode(Callee->getLocation()) &&
        !isa<CUDAKernelCallExpr>(Call) &&
        llvm::any_of(Call.arguments(), [](const Expr *Argument) {
          return isStream(Argument->getType()) ||
                 frameworkOf(Argument->getType()) == Framework::StreamClass;
        });
    const bool IsWait = waitsItself(U, Call) || joinsStreams(U, Call) ||
                        MayJoin ||
                        (Waiting.contains(Helper) && !Helper->enclosing());
    if (Work.In->encloses(Work.At, Place.At) ||
        !(IsWait || (!IsOnSide && worksElsewhere(U, Call))))
      continue;
    if (Text.precedes(Place, Work)) {
      if (!Before.Call || Text.precedes(*Before.Call, Place))
        Before = {Place, IsWait};
    } else if (!After.Call || Text.precedes(Place, *After.Call)) {
      After = {Place, IsWait};
    }
  }
  // A later call may join a side stream.
  return Before.IsWait && (After.IsWait || IsBlocking || IsOnSide);
}

/// Whether a pointer may come in by a parameter of \p Decl.
static bool takesPointers(const FunctionDecl &Decl) {
  return llvm::any_of(Decl.parameters(), [](const ParmVarDecl *Parameter) {
    const QualType Type = Parameter->getType().getNonReferenceType();
    return Type->isPointerType() ? !isStream(Type)
                                 : Type->isRecordType() && !isTensor(Type);
  });
}

Clause TensorStreams::hasNoTensorData(const Function &F) {
  const Function &Outermost = outermostOf(F);
  if (U.get<Tensors>().deviceDataOf(Outermost))
    return {};
  return takesPointers(Outermost.decl())
             ? Clause{"", false, {about(Outermost.decl())}}
             : Clause{"", true};
}

Clause TensorStreams::atCall(const Function &Caller, const CallExpr &Call,
                             unsigned) {
  const Function *Callee = U.code().find(Call.getDirectCallee());
  // The callee may wait at its end.
  return isFenced({&Caller, &Call}, /*IsOnSide=*/false,
                  !Callee || Waiting.contains(Callee))
             ? Clause{"", true}
             : hasNoTensorData(Caller);
}

SmallVector<unsigned> TensorStreams::variantsOf(const FunctionDecl &Callee) {
  return SmallVector<unsigned>(takesPointers(Callee), 0);
}

/// Whether \p E is on the default stream, or on one that the code has made.
static bool isOffCurrentStream(Unit &U, const Event &E) {
  return E.Stream && E.Releases == Allocator::None &&
         (E.Stream->isNull() || U.get<Origins>().of(*E.Stream));
}

/// Holds for `thrust::fill(thrust::device, v.begin(), v.end(), 0)`.
static bool worksOnVectorsAlone(const Stmt *Algorithm) {
  bool HasOther = frameworkCalledBy(Algorithm) != Framework::PolicyAlgorithm;
  walk(Algorithm, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      HasOther |= !Name->getType()->isArithmeticType() &&
                  !Name->getType()->isFunctionType() &&
                  frameworkOf(Name->getType()) != Framework::VectorClass &&
                  frameworkOf(Name->getDecl()) == Framework::None;
    return !HasOther;
  });
  return !HasOther;
}

std::optional<Clause> TensorStreams::doubtAbout(const Event &E) {
  // Work in a helper is judged there, unless its caller picks the stream.
  if (!isOffCurrentStream(U, E) || (E.Inner && isOffCurrentStream(U, *E.Inner)))
    return std::nullopt;
  bool HasTensor = false,
       MayHaveTensor = E.Uses.empty() && !worksOnVectorsAlone(E.At);
  for (const MemoryUse &Use : E.Uses) {
    const Region *Origin = U.get<Origins>().of(Use.Where);
    HasTensor |= Origin && Origin->What == Region::Tensor &&
                 Origin->Memory != Space::Pageable;
    MayHaveTensor |= !Origin && !Use.Where.isNull();
  }
  const bool IsOnSide = !E.Stream->isNull();
  const auto IsStreamGuard = [](const Use &Made) {
    return frameworkOf(Made.At->getType()) == Framework::StreamGuardClass;
  };
  // The caller cannot wait for a stream that the function takes from the pool.
  // Nothing makes `cudaStreamPerThread`, so no caller has prepared it.
  const Expr *Made = IsOnSide ? U.get<Origins>().of(*E.Stream)->Site : nullptr;
  const bool MayBeJoinedByCaller =
      Made && frameworkCalledBy(Made) != Framework::PoolStream;
  // Only a kernel is likely to work on whatever its function was given.
  if (!(HasTensor || (MayHaveTensor && !MayBeJoinedByCaller && !E.Api)) ||
      isFenced({E.In, E.At}, IsOnSide, E.Has.MayWait) ||
      llvm::any_of(U.get<Nests>().all<CXXConstructExpr>(outermostOf(*E.In)),
                   IsStreamGuard))
    return std::nullopt;
  const Clause Unless = HasTensor ? Clause() : hasNoTensorData(*E.In);
  return holds(Unless) ? std::nullopt : std::optional(Unless);
}

/// Whether the function of \p Work could join a side stream with the current
/// one, or have another file do so.
static bool mayJoinSideStream(Unit &U, const Use &Work) {
  const SourceManager &SM = U.sources();
  return llvm::any_of(
      U.get<Nests>().all<CallExpr, CXXConstructExpr>(outermostOf(*Work.In)),
      [&](const Use &Each) {
        const auto *Call = dyn_cast<CallExpr>(Each.At);
        const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
        return frameworkOf(Callee) == Framework::CurrentStream ||
               frameworkOf(Each.At->getType()) == Framework::StreamGuardClass ||
               (Callee && !Callee->isDefined() &&
                U.toolkit().isUserCode(Callee->getLocation()) &&
                SM.getSpellingLoc(Call->getEndLoc()) !=
                    SM.getSpellingLoc(Work.At->getEndLoc()) &&
                llvm::any_of(Call->arguments(), [](const Expr *E) {
                  return isStream(E->getType()) ||
                         frameworkOf(E->getType()) == Framework::StreamClass;
                }));
      });
}

bool TensorStreams::passes(const Use &Place, Framework Stream) {
  const auto &Call = *cast<CallExpr>(Place.At);
  const FunctionDecl *Callee = Call.getDirectCallee();
  Tensors &All = U.get<Tensors>();
  return Callee && !Callee->isDefined() && !isOfTorch(*Callee) &&
         U.toolkit().isUserCode(Callee->getLocation()) &&
         llvm::any_of(Call.arguments(),
                      [&](const Expr *Argument) {
                        return frameworkCalledBy(All.streamBehind(
                                   {Place.In, Argument})) == Stream;
                      }) &&
         All.deviceDataOf(outermostOf(*Place.In)) &&
         (Stream == Framework::DefaultStream
              ? !isFenced(Place, /*IsOnSide=*/false, /*IsBlocking=*/true)
              : !Waiting.contains(&outermostOf(*Place.In)) &&
                    !mayJoinSideStream(U, Place));
}

/// Whether \p F makes \p Handle, and only gives it to calls of its library that
/// take no stream.
static bool staysOnDefaultStream(Unit &U, const Function &F,
                                 const VarDecl &Handle) {
  bool IsMade = false;
  for (const auto [In, At] : U.get<Nests>().all<DeclRefExpr>(F)) {
    const Stmt *User = In->parent(At);
    if (variableIn(*At) != &Handle || isa_and_nonnull<LambdaExpr>(User))
      continue;
    while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(User))
      User = In->parent(User);
    // `if (!handle)` guards its making.
    if (isa_and_nonnull<IfStmt>(User))
      continue;
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    const StringRef Name = Call ? apiName(*Call, U.toolkit()) : "";
    if (Name.empty() || llvm::any_of(Call->arguments(), [](const Expr *E) {
          return isStream(E->getType());
        }))
      return false;
    IsMade |= handleMakerNamed(Name).HasStream;
  }
  return IsMade;
}

/// Whether \p Call gives a result to the host, as a query of a size does. It
/// returns only when that is there.
static bool answersHost(const CallExpr &Call) {
  return llvm::any_of(Call.arguments(), [](const Expr *Argument) {
    const auto *Taken = dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
    return Taken && Taken->getOpcode() == UO_AddrOf &&
           !Argument->getType()->getPointeeType().isConstQualified();
  });
}

/// Whether \p F waits, or thinks of the default stream.
static bool mayOrderStreams(Unit &U, const Function &F) {
  return llvm::any_of(U.get<Nests>().all<CallExpr>(F), [&](const Use &Place) {
    const auto &Call = *cast<CallExpr>(Place.At);
    return waitsItself(U, Call) || joinsStreams(U, Call) ||
           frameworkCalledBy(&Call) == Framework::DefaultStream;
  });
}

bool TensorStreams::usesOwnHandle(const Use &Place) {
  const auto &Call = *cast<CallExpr>(Place.At);
  const Library *Of = statusReturnedBy(Call.getDirectCallee());
  const VarDecl *Handle =
      Of && !Of->isRuntime() && !Of->isDriver() && Call.getNumArgs() > 1
          ? variableIn(*Call.getArg(0))
          : nullptr;
  const auto IsData = [&](const Expr *Argument) {
    return Argument->getType()->isPointerType() &&
           U.get<Tensors>().dataBehind({Place.In, Argument});
  };
  return Handle && Handle->isLocalVarDecl() &&
         llvm::any_of(Call.arguments(), IsData) &&
         staysOnDefaultStream(U, outermostOf(*Place.In), *Handle) &&
         !answersHost(Call) && !mayOrderStreams(U, outermostOf(*Place.In)) &&
         !isFenced(Place, /*IsOnSide=*/false, /*IsBlocking=*/true);
}

/// Whether \p E takes a stream, and names none or a plain 0.
static bool isMovable(Unit &U, const Event &E) {
  const Expr *Written = streamArgument(E);
  return !E.Inner && (!Written || isa<CXXDefaultArgExpr>(Written) ||
                      isNullPointer(*Written, U.context()));
}

Fix TensorStreams::moveToCurrent(const Event &E) {
  Fix Edits =
      isMovable(U, E) ? passStream(U, E, TorchStream.Name.str() + "()") : Fix();
  if (!Edits.edits().empty())
    requireIdiom(U, *E.In, *E.At, TorchStream, Edits);
  return Edits;
}

/// Whether a caller in sight, however indirect, has GPU work beside that call.
bool TensorStreams::hasWorkingCaller(const Function &F) {
  llvm::SmallSetVector<const Function *, 8> Chain;
  Chain.insert(&F);
  for (size_t At = 0; At < Chain.size(); ++At)
    for (const Use &By : Chain[At]->uses())
      if (callAt(By))
        Chain.insert(&outermostOf(*By.In));
  for (const Function *Caller : llvm::drop_begin(Chain))
    for (const Use &Place : U.get<Nests>().all<CallExpr>(*Caller)) {
      const auto &Call = *cast<CallExpr>(Place.At);
      const Function *Helper = U.code().find(Call.getDirectCallee());
      if (isWork(Call) || (Working.contains(Helper) && !Helper->enclosing() &&
                           !Chain.contains(Helper)))
        return true;
    }
  return false;
}

bool TensorStreams::followsOtherFile(const Event &E) {
  Nests &Text = U.get<Nests>();
  return llvm::any_of(Text.all<CallExpr>(outermostOf(*E.In)), [&](Use Place) {
    const FunctionDecl *Callee = cast<CallExpr>(Place.At)->getDirectCallee();
    return Callee && !Callee->isDefined() && !isOfTorch(*Callee) &&
           U.toolkit().isUserCode(Callee->getLocation()) &&
           handlesTensors(*Callee) && Text.precedes(Place, {E.In, E.At});
  });
}

bool TensorStreams::mustStayWithOthers(const Event &E) {
  const Function &Outermost = outermostOf(*E.In);
  // The caller of a plain launcher may go on with the default stream.
  if (!handlesTensors(Outermost.decl()))
    return true;
  if (hasWorkingCaller(Outermost))
    return true;
  return llvm::any_of(U.get<Nests>().all<CallExpr>(Outermost), [&](Use Place) {
    const auto &Call = *cast<CallExpr>(Place.At);
    const FunctionDecl *Callee = Call.getDirectCallee();
    const Function *Helper = U.code().find(Callee);
    const EventGraph *Own = U.get<EventGraphs>().of(*Place.In);
    const Event *End = Own ? Own->endOf(Call) : nullptr;
    if (!Own || !Callee || frameworkOf(Callee) == Framework::DefaultStream)
      return true;
    if (End && End->At == &Call && End->Stream && !End->Inner)
      return End->Stream->isNull() &&
             (!doubtAbout(*End) || moveToCurrent(*End).edits().empty());
    if (const ApiFunction *Api = apiOf(Call, U.toolkit()))
      return Api->find(Role::Stream).has_value();
    if (Helper)
      return Working.contains(Helper) && !Helper->enclosing();
    if (libraryOf(Call.getType()))
      return !llvm::is_contained({Harmless::Query, Harmless::Hint},
                                 harmlessKindOf(nameOf(Callee))) &&
             !llvm::is_contained(
                 {Framework::SetsDevice, Framework::DeviceAlgorithm},
                 frameworkOf(Callee)) &&
             !isa_and_nonnull<CUDAKernelCallExpr>(Place.In->parent(&Call));
    return frameworkOf(Callee) == Framework::PolicyAlgorithm ||
           (U.toolkit().isUserCode(Callee->getLocation()) &&
            !Callee->isImplicit() && !isOfTorch(*Callee));
  });
}

} // namespace cuda_tidy
