#include "precompile/EarlyDeclarations.h"
#include "precompile/NamesUsed.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace cuda_tidy {

/// The libraries compile alone, so each name in them finds something. A lookup
/// gets as far as the user's name only if it ends at a library's own in the
/// same scope, or at none, as a call may that its arguments resolve.
static bool mayMeetName(const NamedDecl &D, ArrayRef<Layer> Later) {
  if (!D.getDeclName())
    return false;
  // An operator, a using-directive, or a member that is defined out of line.
  if (!D.getIdentifier() || D.getDeclContext() != D.getLexicalDeclContext())
    return !isa<CXXMethodDecl>(D) ||
           cast<CXXMethodDecl>(D).getParent()->isFromASTFile();
  const auto IsNamed = [&](bool AsCallee) {
    return llvm::any_of(Later, [&](const Layer &Each) {
      return usesMacro(Each.Names.Bytes, macroKey(D.getName(), AsCallee));
    });
  };
  const auto IsLibrarys = [](const NamedDecl *Other) {
    return Other->getCanonicalDecl()->isFromASTFile();
  };
  // A namespace of the library's may be opened again, under any name within.
  return IsNamed(/*AsCallee=*/true) ||
         ((IsNamed(/*AsCallee=*/false) || isa<NamespaceDecl>(D)) &&
          llvm::any_of(D.getTranslationUnitDecl()->lookup(D.getDeclName()),
                       IsLibrarys));
}

bool mayBeFoundBy(const Decl &D, ArrayRef<Layer> Later) {
  if (const auto *Named = dyn_cast<NamedDecl>(&D);
      Named && mayMeetName(*Named, Later))
    return true;
  // `extern "C"`, an enumeration and some namespaces show their names outside.
  const auto *Scope = dyn_cast<DeclContext>(&D);
  const auto *Space = dyn_cast<NamespaceDecl>(&D);
  const bool ShowsNames =
      Space ? Space->isInline() || Space->isAnonymousNamespace()
            : Scope && Scope->isTransparentContext();
  return ShowsNames && llvm::any_of(Scope->decls(), [&](const Decl *Member) {
           return !Member->isImplicit() && mayBeFoundBy(*Member, Later);
         });
}

} // namespace cuda_tidy
