// cuda-stream-mismatch: work on the default stream that shares memory with work
// on another stream, with no wait between them; and work on a tensor's data
// that is not on PyTorch's current stream.
//
//   cudaMemsetAsync(n, 0, sizeof(int));
//   count<<<1, 32, 0, stream>>>(n);

#include "analysis/code/KernelArguments.h"
#include "analysis/code/Reads.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/LocalResources.h"
#include "analysis/link/Link.h"
#include "fix/Scopes.h"
#include "models/Harmless.h"
#include "runtime/KernelAccess.h"
#include "runtime/RuntimeCheck.h"
#include "runtime/StrayWork.h"
#include "runtime/StreamFix.h"
#include "runtime/TensorStreams.h"

using namespace clang;

namespace cuda_tidy {
namespace {

bool testsStream(const Function &, const Guard &G) {
  const Expr *E = G.Condition->IgnoreParenImpCasts();
  return isStream(E->getType()) ||
         llvm::any_of(E->children(), [](const Stmt *S) {
           const auto *Operand = dyn_cast_or_null<Expr>(S);
           return Operand &&
                  isStream(Operand->IgnoreParenImpCasts()->getType());
         });
}

class StreamMismatchCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkEvent(Unit &U, const EventGraph &Own, const Event &First) override;
  bool isOnOwnStream(Unit &U, const Event &E) const;
  bool areUnordered(Unit &U, const Event &A, const Event &B) const;
  void reportPair(Unit &U, const Event &Stray, const Event &Other);
  void checkSideStreams(Unit &U, const EventGraph &Own, const Event &First);
  void checkTensorWork(Unit &U, bool NeedsCallers);
  void checkChoiceOfStreams(Unit &U, const Function &F);
  void checkGivenStream(Unit &U, const EventGraph &Own, const Event &Work);
  void checkRecord(Unit &U, const Function &F, const EventGraph &Own,
                   const CallExpr &Record);

  bool IsPerThread = false;
  bool MakesBlocking = false;
  /// The fields in which this file creates such a stream.
  llvm::DenseSet<const Decl *> BlockingFields;
  GuardSearch StreamTests{testsStream};
};

} // namespace

constexpr StringRef BlockingKey = "blocking";

/// That the run's files make streams, and the default stream waits for them
/// all.
static Clause allStreamsAreBlocking() {
  Clause Result{"", false, {{BlockingKey.str(), "", false, true}}};
  // These never hold. They have a shard ask for the files that make streams.
  for (const StringRef Name : callsThatCreateStreams())
    Result.AnyOf.push_back({Name.str(), Name.str(), false, true});
  return Result;
}

void StreamMismatchCheck::checkUnit(Unit &U, const Pass &P) {
  bool MakesOthers = false;
  IsPerThread =
      U.preprocessor().isMacroDefined("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    for (const Event &E : Own->events())
      if (E.does(Action::CreatesStream) && !E.Inner) {
        const bool IsBlocking = E.Uses.front().Where.Base->IsBlocking;
        (IsBlocking ? MakesBlocking : MakesOthers) = true;
        if (!IsBlocking)
          continue;
        walk(E.At, [&](const Stmt &S) {
          if (const auto *Member = dyn_cast<MemberExpr>(&S))
            BlockingFields.insert(Member->getMemberDecl());
          return true;
        });
      }
  if (MakesBlocking || MakesOthers)
    U.get<Link>().Clauses.push_back({BlockingKey.str(), !MakesOthers});
  usePass(U, P);
  // A place gets one finding, so those that other files may take back come
  // last.
  checkTensorWork(U, /*NeedsCallers=*/false);
  RuntimeCheck::checkUnit(U, P);
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost()) {
    for (const Event &E : Own->events())
      checkGivenStream(U, *Own, E);
    for (const CallExpr *Record : recordsOnIdleStream(U, *F, *Own))
      checkRecord(U, *F, *Own, *Record);
  }
  checkTensorWork(U, /*NeedsCallers=*/true);
}

/// Memory that no parameter leads to may be the code's own, and no tensor's.
static bool usesNoParameter(const Event &E) {
  return !E.Uses.empty() && llvm::none_of(E.Uses, [](const MemoryUse &Use) {
    const Region *Root = Use.Where.Base;
    while (Root && Root->What == Region::Given)
      Root = Root->Parent;
    return Root && isa_and_nonnull<ParmVarDecl>(Root->Decl);
  });
}

void StreamMismatchCheck::checkTensorWork(Unit &U, bool NeedsCallers) {
  if (!U.get<Tensors>().isExtension())
    return;
  TensorStreams &Streams = U.get<TensorStreams>();
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    for (const Event &E : Own->events()) {
      const std::optional<Clause> Unless = Streams.doubtAbout(E);
      if (!Unless || Unless->AnyOf.empty() == NeedsCallers ||
          StreamTests.finds(*F, *E.At))
        continue;
      const bool IsOnSide = !E.Stream->isNull();
      const Fix Edits = IsOnSide ? Fix() : Streams.moveToCurrent(E);
      const bool IsOnNote =
          !Edits.edits().empty() && Streams.mustStayWithOthers(E);
      if (!IsOnSide && !NeedsCallers && Streams.followsOtherFile(E))
        objectToFixes("'" + nameOf(&outermostOf(*F).decl()) +
                      "' goes on with the default stream after a call into "
                      "another file");
      if (!reportOnce(E,
                      describe(E) +
                          (NeedsCallers && usesNoParameter(E)
                               ? " works beside a tensor's data on "
                               : " uses a tensor's data on ") +
                          (IsOnSide ? "a stream that does not wait for"
                                    : "the default stream, and not on") +
                          " PyTorch's current stream",
                      IsOnNote ? Fix() : Edits))
        continue;
      // What stays on the default stream would no longer wait for what moves.
      if (!IsOnSide)
        countAs({"the extension works on the default stream", /*MostApart=*/25,
                 /*IsFixedWhole=*/true});
      if (NeedsCallers) {
        takeBackIf(*F, *E.At, *Unless);
        note(outermostOf(*F).decl().getLocation(),
             "a caller passes the data of a tensor to this function");
      }
      if (IsOnNote)
        suggest(E.At->getBeginLoc(),
                "pass the current stream, and move the work that this is "
                "ordered with too",
                Edits);
    }
  if (!NeedsCallers)
    return;
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    checkChoiceOfStreams(U, *F);
  Streams.tellOtherFiles();
}

/// Whether \p Static is a stream that is neither renewed nor compared.
static bool isKeptStream(Unit &U, const Function &F, const VarDecl &Static) {
  Nests &Text = U.get<Nests>();
  const auto MayRenew = [&](const Use &Name) {
    return variableIn(*Name.At) == &Static && !isOnlyRead(*Name.In, *Name.At);
  };
  const auto Compares = [&](const Use &Place) {
    const auto *Own = dyn_cast<CXXOperatorCallExpr>(Place.At);
    const auto *Plain = dyn_cast<BinaryOperator>(Place.At);
    return ((Own && Own->isComparisonOp()) ||
            (Plain && Plain->isComparisonOp())) &&
           llvm::any_of(Place.At->children(), [&](const Stmt *Side) {
             return variableIn(*cast<Expr>(Side)) == &Static;
           });
  };
  return (isStream(Static.getType()) ||
          frameworkOf(Static.getType()) == Framework::StreamClass) &&
         llvm::none_of(Text.all<DeclRefExpr>(F), MayRenew) &&
         llvm::none_of(Text.all<BinaryOperator, CallExpr>(F), Compares);
}

void StreamMismatchCheck::checkChoiceOfStreams(Unit &U, const Function &F) {
  TensorStreams &Streams = U.get<TensorStreams>();
  bool HasOwnHandle = false;
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    if (Streams.passes({&F, &Call}, Framework::DefaultStream))
      reportOnce(F, Call,
                 "this call is given the default stream for a tensor's data, "
                 "and not PyTorch's current stream");
    else if (Streams.passes({&F, &Call}, Framework::PoolStream))
      reportOnce(F, Call,
                 "this call is given a side stream for a tensor's data, which "
                 "does not wait for PyTorch's current stream");
    else if (!HasOwnHandle && Streams.usesOwnHandle({&F, &Call}))
      HasOwnHandle = reportOnce(
          F, Call,
          "this handle is given no stream, so it uses a tensor's data on "
          "the default stream, and not on PyTorch's current stream");
  }
  for (const Stmt *S : F.statementsOf<DeclStmt>())
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Kept = dyn_cast<VarDecl>(D);
          Kept && Kept->isStaticLocal() && Kept->getInit() &&
          Kept->isReferenced() && isKeptStream(U, F, *Kept) &&
          frameworkCalledBy(U.get<Tensors>().streamBehind(
              {&F, Kept->getInit()})) == Framework::CurrentStream)
        reportOnce(F, *Kept->getInit(),
                   "'" + Kept->getName() +
                       "' keeps the stream of the first call, "
                       "which need not be the current one later");
}

/// Whether both may run in one call of their function.
static bool runTogether(Unit &U, const Event &A, const Event &B) {
  return U.get<EventGraphs>().runTogether(*A.In, *A.At, *B.At) &&
         !U.get<Values>().isDead(*A.In, *A.At) &&
         !U.get<Values>().isDead(*A.In, *B.At);
}

static bool isOnDefaultStream(const Event &E) {
  return E.Stream && E.Stream->isNull();
}

/// Whether \p E is on a stream that the default stream may not wait for.
bool StreamMismatchCheck::isOnOwnStream(Unit &U, const Event &E) const {
  if (!E.Stream || !E.Stream->Base || E.Stream->isNull())
    return false;
  if (IsPerThread)
    return true;
  // The legacy default stream waits for a stream from cudaStreamCreate.
  if (const Region *Made = U.get<Origins>().of(*E.Stream))
    return !Made->IsBlocking;
  // A stream of unknown origin is assumed to be blocking if this file creates
  // such streams, unless only callers in other files supply it.
  const Region *Root = E.Stream->Base;
  while (Root->What == Region::Given)
    Root = Root->Parent;
  return !MakesBlocking ||
         (E.In->uses().empty() && isa_and_nonnull<ParmVarDecl>(Root->Decl) &&
          !BlockingFields.contains(E.Stream->Base->Decl));
}

void StreamMismatchCheck::checkGivenStream(Unit &U, const EventGraph &Own,
                                           const Event &Work) {
  const ParmVarDecl *Given = streamIgnoredBy(U, Own, Work);
  if (!Given)
    return;
  // A function that does use the stream may overlap two pieces of work.
  const bool IsPedantic = llvm::any_of(Own.events(), [](const Event &E) {
    return E.Stream && !E.Stream->isNull();
  });
  if ((IsPedantic && !isStrict()) ||
      (MakesBlocking && !IsPerThread &&
       !outermostOf(*Work.In).uses().empty()) ||
      StreamTests.finds(*Work.In, *Work.At) ||
      !reportOnce(Work, describe(Work) +
                            " is on the default stream, though the caller "
                            "gives '" +
                            Given->getName() + "' for the work"))
    return;
  if (IsPedantic)
    notePedantic("the two streams may be meant to overlap");
  if (const Fix Edits = passStream(U, Work, Given->getName());
      !Edits.edits().empty() && !Work.In->enclosing() &&
      resolvesTo(U, *Work.In, *Work.At, Given->getName(), *Given))
    suggest(Work.At->getBeginLoc(), "pass '" + Given->getName() + "'", Edits);
}

void StreamMismatchCheck::checkRecord(Unit &U, const Function &F,
                                      const EventGraph &Own,
                                      const CallExpr &Record) {
  const Event *Last = Own.endOf(Record);
  if (!Last || Last->Has.MayWait || StreamTests.finds(F, Record))
    return;
  const Event *Work = llvm::find_if(Own.events(), [&](const Event &E) {
    return isOnOwnStream(U, E) && F.position(E.At) < F.position(&Record) &&
           U.get<EventGraphs>().runTogether(F, *E.At, Record) &&
           (&E == Last ||
            !following(
                 Own, E, [&](const Event &Next) { return &Next == Last; },
                 [](const Event &Next) { return Next.Has.MayWait; })
                 .empty());
  });
  if (Work != Own.events().end() &&
      reportOnce(F, Record,
                 "this event is recorded on the default stream, and so does "
                 "not wait for the work before it"))
    note(Work->At->getBeginLoc(), "that work is on another stream");
}

/// Whether \p A and \p B launch one kernel with different integers, which may
/// select disjoint parts of the memory: `k(v, 0)` and `k(v, half)`.
static bool splitWork(Unit &U, const Event &A, const Event &B) {
  if (A.What != Event::Launch || A.kernel() != B.kernel() ||
      (!A.kernel() && A.call().getCalleeDecl() != B.call().getCalleeDecl()))
    return false;
  const auto Changes = [&](const Expr &Argument) {
    const VarDecl *Variable = variableIn(Argument);
    return Variable && A.In == B.In &&
           llvm::any_of(
               U.get<Values>().changesOf(*Variable), [&](const Stmt *Change) {
                 return A.In->position(A.At) < A.In->position(Change) &&
                        A.In->position(Change) < A.In->position(B.At);
               });
  };
  return llvm::any_of(llvm::zip(kernelArgumentsOf(*A.source().In, A.call()),
                                kernelArgumentsOf(*B.source().In, B.call())),
                      [&](const auto &Pair) {
                        const auto [X, Y] = Pair;
                        return X->getType()->isIntegerType() &&
                               (Changes(*X) ||
                                U.edits().text(X->getSourceRange()) !=
                                    U.edits().text(Y->getSourceRange()));
                      });
}

static bool shareMemory(Unit &U, const Event &A, const Event &B) {
  KernelAccess &Kernels = U.get<KernelAccess>();
  return llvm::any_of(A.Uses, [&](const MemoryUse &X) {
    return X.Where.isExact() && !X.Where.isNull() &&
           llvm::any_of(B.Uses, [&](const MemoryUse &Y) {
             return X.Where == Y.Where &&
                    (Kernels.writes(A, X) || Kernels.writes(B, Y));
           });
  });
}

bool StreamMismatchCheck::areUnordered(Unit &U, const Event &A,
                                       const Event &B) const {
  return isOnDefaultStream(A) != isOnDefaultStream(B) && B.Stream &&
         shareMemory(U, A, B) && !splitWork(U, A, B) &&
         isOnOwnStream(U, isOnDefaultStream(A) ? B : A);
}

void StreamMismatchCheck::reportPair(Unit &U, const Event &Stray,
                                     const Event &Other) {
  // Under a test such as `if (stream == 0)`, both may be the default stream.
  if (StreamTests.finds(*Stray.In, *Stray.At) ||
      !reportOnce(Stray,
                  describe(Stray) +
                      " is on the default stream, but work on another "
                      "stream uses the same memory, with no wait between"))
    return;
  if (!IsPerThread && !U.get<Tensors>().isExtension() &&
      !U.get<Origins>().of(*Other.Stream) && !MakesBlocking)
    takeBackIf(*Stray.In, *Stray.At, allStreamsAreBlocking());
  note(Other.At->getBeginLoc(), "the other stream is used here");
  if (const Fix Edits = passStreamOf(U, Other, Stray); !Edits.edits().empty())
    suggest(Stray.At->getBeginLoc(),
            "pass '" + U.edits().text(streamArgument(Other)->getSourceRange()) +
                "'",
            Edits);
}

/// `cudaMemset` waits if the host can see the memory.
static bool mayWait(Unit &U, const Event &E) {
  return E.Has.MayWait ||
         (E.does(Action::Fills) && !E.argument(Role::Stream) &&
          llvm::is_contained({Space::Pinned, Space::Managed},
                             U.get<Origins>().spaceOf(E.Uses.front().Where)));
}

/// Whether \p Copy may return before its data have arrived, as `cudaMemcpy`
/// does within the device and from pageable memory.
static bool returnsEarly(Unit &U, const Event &Copy) {
  constexpr int64_t HostToDevice = 1, DeviceToDevice = 3;
  if (!Copy.does(Action::Copies) || Copy.Api->IsWrapper)
    return false;
  const std::optional<int64_t> Kind = U.get<Values>().integer(
      *Copy.source().In, {Copy.argument(Role::Kind), {}});
  return Kind == DeviceToDevice ||
         (Kind == HostToDevice &&
          U.get<Origins>().spaceOf(Copy.Uses.back().Where) == Space::Pageable);
}

/// Whether the function knows which stream of its own \p E is on. An object has
/// two fields for streams so that they can differ.
static bool isOnMadeStream(const Event &E) {
  if (!E.Stream || !E.Stream->isExact())
    return false;
  const Region &Stream = *E.Stream->Base;
  return Stream.What == Region::Stream ||
         (Stream.What == Region::Given &&
          isa_and_nonnull<FieldDecl>(Stream.Decl) &&
          isStream(Stream.Decl->getType()));
}

/// The local array and the constant index of `streams[1]`.
static std::optional<std::pair<const VarDecl *, int64_t>>
slotOfStream(Unit &U, const Event &E) {
  const Expr *Written = E.Stream && !E.Inner ? streamArgument(E) : nullptr;
  const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(
      Written ? Written->IgnoreParenCasts() : nullptr);
  const VarDecl *Table = Element ? variableIn(*Element->getBase()) : nullptr;
  const auto Index =
      Table && Table->isLocalVarDecl() && Table->getType()->isArrayType() &&
              !Table->hasInit()
          ? U.get<Values>().integer(*E.In, {Element->getIdx(), {}})
          : std::nullopt;
  return Index ? std::optional(std::pair(Table, *Index)) : std::nullopt;
}

/// Two objects may share their streams.
static bool areSureToDiffer(const Region &A, const Region &B) {
  return A.What == Region::Stream || B.What == Region::Stream ||
         A.Parent == B.Parent;
}

static bool areOnTwoMadeStreams(Unit &U, const Event &A, const Event &B) {
  if (isOnMadeStream(A) && isOnMadeStream(B))
    return A.Stream->Base != B.Stream->Base &&
           areSureToDiffer(*A.Stream->Base, *B.Stream->Base);
  // The caller cannot give a stream that the function makes.
  if (isOnMadeStream(A) && A.Stream->Base->What == Region::Stream &&
      !A.Stream->Base->IsBlocking && A.Stream->Base->Site &&
      B.Stream->isExact() && B.Stream->Base->What == Region::Given)
    return isa_and_nonnull<ParmVarDecl>(B.Stream->Base->Parent->Decl);
  const auto OfA = slotOfStream(U, A), OfB = slotOfStream(U, B);
  return OfA && OfB && OfA->first == OfB->first && OfA->second != OfB->second &&
         llvm::any_of(localResourcesOf(U, *A.In), [&](const LocalResource &R) {
           return R.Variable == OfA->first && !R.Escapes;
         });
}

/// Whether \p Second reads what \p First writes on another stream. Two kernels
/// that both write a buffer often share it out between them.
static bool needsResultOf(Unit &U, const Event &First, const Event &Second) {
  KernelAccess &Kernels = U.get<KernelAccess>();
  return Second.Stream &&
         llvm::any_of(
             First.Uses,
             [&](const MemoryUse &X) {
               return X.Where.isExact() && !X.Where.isNull() &&
                      Kernels.writes(First, X) &&
                      llvm::any_of(Second.Uses, [&](const MemoryUse &Y) {
                        return X.Where == Y.Where &&
                               (Second.What == Event::Launch
                                    ? Kernels.find(Second, Y) &&
                                          (First.What != Event::Launch ||
                                           !Kernels.writes(Second, Y))
                                    : !Y.MayWrite) &&
                               !Kernels.takesOffset(First, X) &&
                               !Kernels.takesOffset(Second, Y);
                      });
             }) &&
         areOnTwoMadeStreams(U, First, Second);
}

/// Whether \p Wait is for an event whose every record comes before \p Work.
static bool waitsForEarlierWork(Unit &U, const Event &Wait, const Event &Work) {
  const Function &F = *Wait.In;
  const VarDecl *Awaited = !Wait.Inner && Wait.does(Action::OrdersStreams) &&
                                   Wait.call().getNumArgs() > 1
                               ? variableIn(*Wait.call().getArg(1))
                               : nullptr;
  if (!Awaited || U.get<Values>().ownerOf(*Awaited) != &F ||
      Awaited->getType()->isReferenceType() ||
      (!isa<ParmVarDecl>(Awaited) && Awaited->getInit() &&
       !isNullPointer(*Awaited->getInit(), U.context())) ||
      isInLoop(F, Wait.At) || isInLoop(F, Work.At))
    return false;
  bool IsRecorded = false;
  for (const Stmt *S : F.statementsOf<DeclRefExpr>()) {
    if (cast<DeclRefExpr>(S)->getDecl() != Awaited || F.encloses(Wait.At, S) ||
        F.position(S) > F.position(Wait.At))
      continue;
    const Stmt *User = userOf(F, *cast<Expr>(S));
    const auto *Call = dyn_cast_or_null<CallExpr>(
        isa_and_nonnull<UnaryOperator>(User) ? userOf(F, *cast<Expr>(User))
                                             : User);
    if (!Call || apiName(*Call, U.toolkit()).empty() ||
        F.position(S) > F.position(Work.At))
      return false;
    IsRecorded |=
        harmlessKindOf(nameOf(Call->getDirectCallee())) == Harmless::EventUse &&
        User == Call;
  }
  return IsRecorded;
}

void StreamMismatchCheck::checkSideStreams(Unit &U, const EventGraph &Own,
                                           const Event &First) {
  for (const Event *Second : following(
           Own, First,
           [&](const Event &E) { return needsResultOf(U, First, E); },
           // Work on the default stream orders those that are blocking.
           [&](const Event &E) {
             return mayWait(U, E) || isOnDefaultStream(E) ||
                    (E.Has.OrdersStreams && !waitsForEarlierWork(U, E, First));
           }))
    if (!(Second->At == First.At && First.Inner &&
          needsResultOf(U, *First.Inner, *Second->Inner)) &&
        runTogether(U, First, *Second) &&
        reportOnce(*Second, describe(*Second) +
                                " needs what another stream writes, "
                                "with no event or wait between"))
      note(First.At->getBeginLoc(), "the other stream writes it here");
}

void StreamMismatchCheck::checkEvent(Unit &U, const EventGraph &Own,
                                     const Event &First) {
  if ((isOnMadeStream(First) || slotOfStream(U, First)) && !mayWait(U, First))
    checkSideStreams(U, Own, First);
  const bool IsSynchronous = First.Stream && mayWait(U, First);
  if (!First.Stream || (IsSynchronous && !returnsEarly(U, First)))
    return;
  for (const Event *Second : following(
           Own, First,
           [&](const Event &E) {
             // The window is short, so this takes a stream that is known not to
             // wait.
             return areUnordered(U, First, E) &&
                    (!IsSynchronous || U.get<Origins>().of(*E.Stream));
           },
           [&](const Event &E) {
             return mayWait(U, E) || E.Has.OrdersStreams;
           })) {
    // A pair inside one helper is reported there, unless it takes the arguments
    // of this call to show it. Calls under separate conditions may exclude each
    // other.
    if ((Second->At == First.At && First.Inner &&
         areUnordered(U, *First.Inner, *Second->Inner)) ||
        !runTogether(U, First, *Second))
      continue;
    if (isOnDefaultStream(First))
      return reportPair(U, First, *Second);
    reportPair(U, *Second, First);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createStreamMismatchCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<StreamMismatchCheck>(Name, Context);
}

} // namespace cuda_tidy
