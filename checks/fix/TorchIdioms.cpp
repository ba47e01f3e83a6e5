#include "fix/TorchIdioms.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Nests.h"
#include "fix/Includes.h"
#include "fix/Scopes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {

/// Where a library declares \p Name, if the file of \p At is sure to see that.
static SourceLocation libraryDeclaration(Unit &U, const Function &F,
                                         const Stmt &At, StringRef Name) {
  SourceLocation Declared;
  if (const MacroInfo *Macro = macroAt(U, Name, At.getBeginLoc()))
    Declared = Macro->getDefinitionLoc();
  else if (const auto Found =
               lookUp(U, F, At, llvm::to_vector(llvm::split(Name, "::")));
           !Found.empty())
    Declared = Found.front()->getLocation();
  return Declared.isValid() && !U.toolkit().isUserCode(Declared) &&
                 U.headers().alwaysSees(At.getBeginLoc(), Declared)
             ? Declared
             : SourceLocation();
}

bool seesTorch(Unit &U, const Function &F, const Stmt &At) {
  const SourceLocation Tensor = libraryDeclaration(U, F, At, TorchTensor.Name);
  // A function that names a tensor has PyTorch in each build.
  return Tensor.isValid() &&
         (handlesTensors(outermostOf(F).decl()) ||
          U.get<InactiveCode>().conditionsOf(Tensor, At.getBeginLoc()).empty());
}

void requireIdiom(Unit &U, const Function &F, const Stmt &At,
                  const Idiom &Wanted, Fix &Edits) {
  if (!seesTorch(U, F, At))
    return Edits.decline("the file does not include PyTorch's full API");
  requireLibraryName(U, F, At, Wanted.Name, Edits);
  if (const StringRef Space = Wanted.Name.split("::").first;
      Space != Wanted.Name &&
      !llvm::all_of(lookUp(U, F, At, Space), [](const NamedDecl *D) {
        return D->getDeclContext()->isTranslationUnit();
      }))
    Edits.decline("the project has its own '" + Space + "'");
  const SourceLocation Here = U.sources().getExpansionLoc(At.getBeginLoc());
  const SourceLocation Declared = libraryDeclaration(U, F, At, Wanted.Name);
  if (Declared.isInvalid() || hasIncludeAfter(U, Here) ||
      !U.get<InactiveCode>().conditionsOf(Declared, Here).empty())
    addInclude(U, Edits, Here, Wanted.Header);
}

static void requireOwnThrowing(Unit &U, const Function &F, Fix &Edits) {
  const FunctionDecl &Decl = F.decl();
  const auto *Signature = Decl.getType()->getAs<FunctionProtoType>();
  if (Decl.isExternC() || isa<CXXDestructorDecl>(Decl) || F.runsOnDevice() ||
      !Signature || Signature->hasExceptionSpec())
    Edits.decline(
        "PyTorch's check throws, and this function or a caller must not");
  if (U.edits().text(Decl.getBody()->getSourceRange()).contains("pragma omp"))
    Edits.decline("PyTorch's check may not leave an OpenMP region");
}

void requireThrowing(Unit &U, const Function &F, Fix &Edits) {
  llvm::SmallSetVector<const Function *, 8> Passed;
  Passed.insert(&F);
  for (size_t At = 0; At < Passed.size() && !Edits.isDeclined(); ++At) {
    requireOwnThrowing(U, *Passed[At], Edits);
    for (const Use &By : Passed[At]->uses())
      if (callAt(By) || isa<LambdaExpr>(By.At))
        Passed.insert(By.In);
  }
}

} // namespace cuda_tidy
