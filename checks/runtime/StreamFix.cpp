#include "runtime/StreamFix.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "fix/Scopes.h"

using namespace clang;

namespace cuda_tidy {

const Expr *streamArgument(const Event &E) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E.call());
  if (E.isLaunchByFunction())
    return frameworkCalledBy(&E.call()) == Framework::LaunchesByAddress
               ? E.call().getArg(5)
               : nullptr;
  if (E.What == Event::Algorithm)
    for (const Expr *Argument : E.call().arguments())
      if (isStream(Argument->getType()))
        return Argument;
  return Launch ? Launch->getConfig()->getArg(3) : E.argument(Role::Stream);
}

/// Whether \p Stream means the same stream if it is written at \p Stray.
static bool meansTheSameAt(Unit &U, const Event &Stray, const Expr &Stream) {
  const Function &F = *Stray.In;
  const auto [First, Last] =
      std::minmax({F.position(Stray.At), F.position(&Stream)});
  bool Result = !Stream.HasSideEffects(U.context(), false);
  walk(&Stream, [&, First = First, Last = Last](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || Name->hasQualifier())
      return true;
    Result &= resolvesTo(U, F, *Stray.At, Variable->getName(), *Variable);
    // A write between the two may create the stream, or change an index.
    for (const Stmt *Change : U.get<Values>().writesIn(F).changesOf(*Variable))
      Result &= F.position(Change) < First || F.position(Change) > Last ||
                F.encloses(&Stream, Change);
    return true;
  });
  // The stream may be destroyed between the two.
  for (const Stmt *S : F.statementsOf<CallExpr>())
    if (F.position(S) > First && F.position(S) < Last &&
        llvm::is_contained<StringRef>({"cudaStreamDestroy", "cuStreamDestroy"},
                                      apiName(*cast<CallExpr>(S), U.toolkit())))
      return false;
  return Result &&
         !U.get<InactiveCode>().mentions("cudaStreamDestroy",
                                         F.decl().getSourceRange()) &&
         U.get<InactiveCode>()
             .conditionsOf(Stream.getBeginLoc(), Stray.At->getBeginLoc())
             .empty();
}

Fix passStream(Unit &U, const Event &Stray, StringRef Stream) {
  Fix Edits = Fix::ofCheckedCall();
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Stray.At);
  const CallExpr &Call = Launch ? *Launch->getConfig() : Stray.call();
  const Expr *Written = streamArgument(Stray);
  if (Written && !isa<CXXDefaultArgExpr>(Written)) {
    U.edits().replace(Edits, Written->getSourceRange(), Stream);
    return Edits;
  }
  // Only a fill is made asynchronous, as the host may rely on a blocking copy.
  if (!Written && (!Stray.does(Action::Fills) || Stray.Api->IsWrapper ||
                   U.edits().text(Call.getBeginLoc()) != Stray.Api->Name))
    return Edits;
  U.edits().requireOneBranch(Edits, Stray.At->getSourceRange());
  if (!Written) {
    U.edits().surround(Edits, Call.getBeginLoc(), "", "Async");
    requireLibraryName(U, *Stray.In, Call, Stray.Api->Name.str() + "Async",
                       Edits);
  }
  std::string Added = (", " + Stream).str();
  // Reversed, the iterators of arguments() would refer to temporaries.
  for (const Expr *Argument : llvm::reverse(explicitArguments(Call))) {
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

/// Whether a blocking copy counts on the default stream to come after \p Stray.
static bool ordersLaterCopy(Unit &U, const Event &Stray) {
  const EventGraph::Search Copies =
      U.get<EventGraphs>().of(*Stray.In)->following(
          Stray,
          [](const Event &E) {
            return E.does(Action::Copies) && !E.argument(Role::Stream);
          },
          [](const Event &E) { return E.Has.MayWait; });
  return !Copies.IsComplete || !Copies.Found.empty();
}

Fix passStreamOf(Unit &U, const Event &Other, const Event &Stray) {
  if (!streamArgument(Other))
    return {};
  const Expr &Stream = *streamArgument(Other);
  const StringRef Text = U.edits().text(Stream.getSourceRange());
  if (Other.Inner || Stray.Inner || Text.empty() ||
      !meansTheSameAt(U, Stray, Stream) || ordersLaterCopy(U, Stray) ||
      llvm::any_of(U.get<EventGraphs>().of(*Stray.In)->events(),
                   [&](const Event &E) {
                     return E.does(Action::CreatesStream) && &E > &Stray &&
                            E.Uses.front().Where == Other.Stream;
                   }))
    return {};
  return passStream(U, Stray, Text);
}

} // namespace cuda_tidy
