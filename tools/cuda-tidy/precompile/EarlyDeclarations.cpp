#include "precompile/EarlyDeclarations.h"
#include "precompile/NamesUsed.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p F needs an object of a class of the user's, which no library has
/// and nothing converts to.
static bool needsUsersClass(const FunctionDecl &F) {
  return llvm::any_of(F.parameters(), [](const ParmVarDecl *Parameter) {
    const CXXRecordDecl *Class =
        Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
    return !Parameter->hasDefaultArg() && Class && Class->hasDefinition() &&
           !Class->getCanonicalDecl()->isFromASTFile() &&
           !isa<ClassTemplateSpecializationDecl>(Class) &&
           llvm::none_of(Class->decls(), [](const Decl *Member) {
             const auto *Constructor =
                 dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
             return isa<ConstructorUsingShadowDecl>(Member) ||
                    (Constructor && !Constructor->isCopyOrMoveConstructor() &&
                     Constructor->isConvertingConstructor(
                         /*AllowExplicit=*/false) &&
                     Constructor->getNumParams() > 0 &&
                     Constructor->getMinRequiredArguments() < 2);
           });
  });
}

/// The libraries compile alone, so each name in them finds something. A lookup
/// gets as far as the user's name only if it ends at a library's own in the
/// same scope, or at none, as a call may that its arguments resolve.
static bool mayMeetName(const NamedDecl &D, ArrayRef<Layer> Later) {
  if (!D.getDeclName())
    return false;
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  const bool IsOutOfReach = Function && needsUsersClass(*Function);
  if (IsOutOfReach && !D.getIdentifier())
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
  return (IsNamed(/*AsCallee=*/true) && !IsOutOfReach && !isa<TagDecl>(D)) ||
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
