#include "precompile/DeferredErrors.h"
#include "parse/DeferredChecks.h"
#include "parse/NvccErrors.h"
#include "clang/Basic/DiagnosticSema.h"

using namespace clang;

namespace cuda_tidy {
namespace {

struct NvccsVerdict : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level,
                        const Diagnostic &Error) override {
    IsHarmless = isHarmlessForNvcc(Error);
  }
  bool IsHarmless = false;
};

} // namespace

void listDeferredErrors(Sema &State, bool IsNvcc) {
  dropChecksOfUnemittedFunctions(State);
  // An error in the parse's own engine would keep the header from being
  // written.
  NvccsVerdict Verdict;
  DiagnosticsEngine Aside(State.Diags.getDiagnosticIDs(),
                          State.Diags.getDiagnosticOptions(), &Verdict,
                          /*ShouldOwnClient=*/false);
  Aside.setSourceManager(&State.SourceMgr);
  const auto IsError = [&](const PartialDiagnosticAt &Held) {
    const auto &[Loc, What] = Held;
    if (State.Diags.getDiagnosticLevel(What.getDiagID(), Loc) <
        DiagnosticsEngine::Error)
      return false;
    Verdict.IsHarmless = false;
    What.Emit(Aside.Report(Loc, What.getDiagID()));
    return !IsNvcc || !Verdict.IsHarmless;
  };
  for (const auto &[F, Held] : State.DeviceDeferredDiags)
    if (llvm::any_of(Held, IsError))
      State.DeclsToCheckForDeferredDiags.insert(
          const_cast<FunctionDecl *>(&*F));
}

void restoreDeferredErrors(Sema &State) {
  llvm::SmallSetVector<Decl *, 4> Listed;
  if (ExternalSemaSource *Header = State.getExternalSource())
    Header->ReadDeclsToCheckForDeferredDiags(Listed);
  for (Decl *D : Listed)
    if (const auto *F = dyn_cast<FunctionDecl>(D); F && !isEmitted(State, *F))
      State.DeviceDeferredDiags[F].emplace_back(
          F->getLocation(), State.PDiag(diag::err_unavailable) << F);
    else
      State.DeclsToCheckForDeferredDiags.insert(D);
}

} // namespace cuda_tidy
