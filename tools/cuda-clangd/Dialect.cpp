#include "Dialect.h"
#include "Translation.h"
#include "arch/TargetSpec.h"
#include "parse/NvccErrors.h"
#include "parse/NvccMacros.h"
#include "parse/RejectedExpressions.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Stands between clang and clangd's own consumer.
class Filter : public DiagnosticConsumer {
public:
  explicit Filter(DiagnosticsEngine &Engine)
      : Next(*Engine.getClient()), Owned(Engine.takeClient()) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) final {
    if (Level != DiagnosticsEngine::Note)
      IsDropping = drops(Level, Info);
    if (!IsDropping)
      Next.HandleDiagnostic(Level, Info);
  }
  void EndSourceFile() final { Next.EndSourceFile(); }

private:
  virtual bool drops(DiagnosticsEngine::Level Level,
                     const Diagnostic &Info) = 0;

  DiagnosticConsumer &Next;
  std::unique_ptr<DiagnosticConsumer> Owned;
  bool IsDropping = false;
};

/// Without a command, whatever clang says of the code is noise.
class OwnOnly : public Filter {
public:
  using Filter::Filter;

private:
  bool drops(DiagnosticsEngine::Level, const Diagnostic &Info) override {
    return Info.getID() < diag::DIAG_UPPER_LIMIT;
  }
};

/// The driver patches the text and parses again. Clangd's positions must be
/// the editor's, so here the error is dropped with those that follow from it.
class NvccErrorsOnly : public Filter {
public:
  explicit NvccErrorsOnly(CompilerInstance &Compiler)
      : Filter(Compiler.getDiagnostics()), Compiler(Compiler) {}

private:
  bool drops(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error)
      return false;
    if (isHarmlessForNvcc(Info) || isArithmeticOnVoid(Info) ||
        (Compiler.hasSema() && isInUnreadMember(Info, Compiler.getSema())) ||
        isWrongSideInRejectedFunction(Info))
      return true;
    if (Patches Unused; !patchForNvcc(Info, Unused))
      return false;
    Rejected = Info.getLocation();
    if (Info.getID() == diag::err_cuda_ovl_target)
      allowOnBothSides(
          *pointerArgument<NamedDecl>(Info, DiagnosticsEngine::ak_nameddecl)
               ->getAsFunction());
    return true;
  }

  /// Calls find the earlier declaration, as the later one was rejected.
  static void allowOnBothSides(FunctionDecl &Earlier) {
    ASTContext &Context = Earlier.getASTContext();
    if (!Earlier.hasAttr<CUDAHostAttr>())
      Earlier.addAttr(CUDAHostAttr::Create(Context));
    if (!Earlier.hasAttr<CUDADeviceAttr>())
      Earlier.addAttr(CUDADeviceAttr::Create(Context));
  }

  /// Clang takes a definition that omits `__device__` for host code.
  bool isWrongSideInRejectedFunction(const Diagnostic &Error) const {
    const FunctionDecl *Around =
        Compiler.hasSema() ? Compiler.getSema().getCurFunctionDecl() : nullptr;
    return Around && Rejected.isValid() && Around->getLocation() == Rejected &&
           llvm::is_contained<std::initializer_list<unsigned>>(
               {diag::err_ref_bad_target,
                diag::err_ovl_no_viable_function_in_call,
                diag::err_ovl_no_viable_member_function_in_call,
                diag::err_ovl_no_viable_function_in_init,
                diag::err_typecheck_invalid_operands,
                diag::err_ovl_no_viable_oper, diag::err_ovl_no_viable_subscript,
                diag::err_ovl_no_viable_object_call,
                diag::err_cuda_host_shared},
               Error.getID());
  }

  CompilerInstance &Compiler;
  SourceLocation Rejected;
};

} // namespace

PPCallbacks *enterDialect(CompilerInstance &Compiler) {
  const Translation *T = translationOf(Compiler.getInvocation());
  DiagnosticsEngine &Engine = Compiler.getDiagnostics();
  if (T && !T->Work)
    Engine.setClient(new OwnOnly(Engine));
  if (!T || !T->Work || !T->Work->Compile.IsNvcc)
    return nullptr;
  Engine.setClient(new NvccErrorsOnly(Compiler));
  return &installNvccMacros(*T->Work, Compiler.getPreprocessor());
}

void reportAtStart(CompilerInstance &Compiler, DiagnosticsEngine::Level Level,
                   StringRef Text) {
  const SourceManager &SM = Compiler.getSourceManager();
  DiagnosticsEngine &Engine = Compiler.getDiagnostics();
  Engine.Report(SM.getLocForStartOfFile(SM.getMainFileID()),
                Engine.getCustomDiagID(Level, "cuda-clangd: %0"))
      << Text;
}

void reportCommandProblem(CompilerInstance &Compiler) {
  const Translation *T = translationOf(Compiler.getInvocation());
  if (T && !T->Problem.empty())
    reportAtStart(Compiler, DiagnosticsEngine::Error, T->Problem);
  // The checks say this too, but clangd drops what has no place in the file.
  if (T && T->Work && T->Work->isCuda())
    for (const std::string &Remark : remarksOnNewer(T->Work->Targets))
      reportAtStart(Compiler, DiagnosticsEngine::Warning, Remark);
}

} // namespace cuda_tidy
