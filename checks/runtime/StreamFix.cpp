#include "runtime/StreamFix.h"
#include "analysis/Scopes.h"
#include "analysis/Syntax.h"

using namespace clang;

namespace cuda_tidy {

const Expr *streamArgument(const Event &E) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E.call());
  return Launch ? Launch->getConfig()->getArg(3) : E.argument(Role::Stream);
}

static bool isVisibleAt(Unit &U, const Event &Place, const Stmt &Text) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Text);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (Variable && Variable->isLocalVarDecl())
    return scopeOf(U, *Place.In, *Place.At, Variable->getName()) ==
           Scope::LocalOrMember;
  return llvm::all_of(Text.children(), [&](const Stmt *Part) {
    return !Part || isVisibleAt(U, Place, *Part);
  });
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

Fix passStreamOf(Unit &U, const Event &Other, const Event &Stray) {
  const Expr &Stream = *streamArgument(Other);
  const StringRef Text = U.edits().text(Stream.getSourceRange());
  if (Other.Inner || Stray.Inner || Text.empty() ||
      !isVisibleAt(U, Stray, Stream))
    return {};
  return passStream(U, Stray, Text);
}

} // namespace cuda_tidy
