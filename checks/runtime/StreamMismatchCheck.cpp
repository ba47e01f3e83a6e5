// cuda-stream-mismatch: work on the default stream, among work on another.

#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class StreamMismatchCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkEvent(Unit &U, const Flow &Own, const Event &First) override;
  bool isOnOwnStream(Unit &U, const Event &E) const;
  bool areUnordered(Unit &U, const Event &A, const Event &B) const;
  void reportPair(Unit &U, const Event &Stray, const Event &Other);

  bool IsPerThread = false;
  bool MakesBlocking = false, MakesNonBlocking = false;
};

} // namespace

void StreamMismatchCheck::checkUnit(Unit &U, const Pass &P) {
  IsPerThread =
      U.preprocessor().isMacroDefined("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  for (const auto &[F, Own] : U.get<Flows>().onHost())
    for (const Event &E : Own->events())
      if (E.does(Action::CreatesStream) && !E.Inner)
        (E.Uses.front().Where.Base->IsBlocking ? MakesBlocking
                                               : MakesNonBlocking) = true;
  RuntimeCheck::checkUnit(U, P);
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
  if (const Region *Made = U.get<Origins>().of(*E.Stream))
    return !Made->IsBlocking;
  // Callers in other files may pass any stream.
  const Region &Given = *E.Stream->Base;
  if (Given.What == Region::Given && E.In->uses().empty() &&
      isa_and_nonnull<ParmVarDecl>(Given.Parent->Decl))
    return true;
  return !MakesBlocking || MakesNonBlocking;
}

static bool shareMemory(const Event &A, const Event &B) {
  return llvm::any_of(A.Uses, [&](const MemoryUse &X) {
    return X.Where.isExact() && !X.Where.isNull() &&
           llvm::any_of(B.Uses, [&](const MemoryUse &Y) {
             return X.Where == Y.Where && (X.MayWrite || Y.MayWrite);
           });
  });
}

bool StreamMismatchCheck::areUnordered(Unit &U, const Event &A,
                                       const Event &B) const {
  return isOnDefaultStream(A) != isOnDefaultStream(B) && B.Stream &&
         shareMemory(A, B) && isOnOwnStream(U, isOnDefaultStream(A) ? B : A);
}

static const Expr *streamArgument(const Event &E) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E.call());
  return Launch ? Launch->getConfig()->getArg(3) : E.argument(Role::Stream);
}

static Fix passStream(Unit &U, const Event &Stray, StringRef Stream) {
  Fix Edits = Fix::ofCheckedCall();
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Stray.At);
  const CallExpr &Call = Launch ? *Launch->getConfig() : Stray.call();
  const Expr *Written = streamArgument(Stray);
  if (Written && !isa<CXXDefaultArgExpr>(Written)) {
    U.edits().replace(Edits, Written->getSourceRange(), Stream);
    return Edits;
  }
  // The host may rely on a copy that waits.
  if (!Written && (!Stray.does(Action::Fills) ||
                   U.edits().text(Call.getBeginLoc()) != Stray.Api->Name))
    return Edits;
  if (!Written)
    U.edits().surround(Edits, Call.getBeginLoc(), "", "Async");
  std::string Added = (", " + Stream).str();
  for (const Expr *Argument : llvm::reverse(Call.arguments())) {
    if (!isa<CXXDefaultArgExpr>(Argument)) {
      U.edits().surround(Edits, Argument->getSourceRange(), "", Added);
      break;
    }
    if (Argument == Written)
      continue;
    if (!Launch)
      Edits.decline("other arguments are left to their defaults");
    Added.insert(0, ", 0");
  }
  return Edits;
}

void StreamMismatchCheck::reportPair(Unit &U, const Event &Stray,
                                     const Event &Other) {
  if (!reportOnce(Stray,
                  describe(Stray) +
                      " is on the default stream, but work on another "
                      "stream uses the same memory, with no wait between"))
    return;
  note(Other.At->getBeginLoc(), "the other stream is used here");
  const StringRef Stream =
      Other.Inner || Stray.Inner
          ? ""
          : U.edits().text(streamArgument(Other)->getSourceRange());
  if (const Fix Edits = Stream.empty() ? Fix() : passStream(U, Stray, Stream);
      !Edits.edits().empty())
    suggest(Stray.At->getBeginLoc(), "pass '" + Stream + "'", Edits);
}

void StreamMismatchCheck::checkEvent(Unit &U, const Flow &Own,
                                     const Event &First) {
  if (!First.Stream || First.Has.MayWait)
    return;
  for (const Event *Second : Own.following(
           First, [&](const Event &E) { return areUnordered(U, First, E); },
           [](const Event &E) {
             return E.Has.MayWait || E.Has.OrdersStreams;
           })) {
    // A helper that holds both has been told, unless its arguments decide.
    if ((Second->At == First.At && First.Inner &&
         areUnordered(U, *First.Inner, *Second->Inner)) ||
        !U.get<Flows>().runTogether(*First.In, *First.At, *Second->At) ||
        U.get<Values>().isDead(*First.In, *First.At) ||
        U.get<Values>().isDead(*First.In, *Second->At))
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
