#include "analysis/builds/InactiveUses.h"
#include "analysis/builds/TypeVariation.h"
#include "analysis/code/Names.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

using Templates = llvm::StringMap<SmallVector<SourceRange, 1>>;

static void addTemplates(const Decl &D, Templates &ByName) {
  const auto *Member = dyn_cast<CXXMethodDecl>(&D);
  if (const auto *Template = dyn_cast<TemplateDecl>(&D))
    ByName[nameOf(Template)].push_back(D.getSourceRange());
  // A member that is defined outside its class template.
  if (Member && Member->isTemplated())
    ByName[nameOf(Member->getParent())].push_back(D.getSourceRange());
  if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(D))
    for (const Decl *Inner : cast<DeclContext>(&D)->decls())
      addTemplates(*Inner, ByName);
}

/// Whether \p M is in a branch that another pass or a CUDA file compiles, and
/// so speaks for.
static bool isTakenElsewhere(Unit &U, const InactiveCode::Mention &M) {
  RawTokens Condition(M.In->ChainBegin, U.sources(), U.context().getLangOpts());
  Condition.next();
  for (RawToken Tok = Condition.next(); !Tok.isAtStartOfLine() && !Tok.isEnd();
       Tok = Condition.next())
    if (Tok.name() == "__CUDACC__" || Tok.name() == "__NVCC__")
      return !U.context().getLangOpts().CUDA;
  return any(M.In->Condition & Varies::ByPass);
}

std::vector<SourceRange> templatesOfOtherBuilds(Unit &U) {
  const InactiveCode &Inactive = U.get<InactiveCode>();
  Templates ByName;
  for (const Decl *D : U.code().topLevel())
    addTemplates(*D, ByName);
  ByName.erase("");

  std::vector<SourceRange> Found;
  const auto Take = [&](StringRef Name) {
    if (const auto Named = ByName.find(Name); Named != ByName.end())
      llvm::append_range(Found, std::exchange(Named->second, {}));
  };
  for (const StringRef Name : ByName.keys())
    if (llvm::any_of(Inactive.mentionsOf(Name), [&](const auto &M) {
          return !M.namesPrecision() && !isTakenElsewhere(U, M);
        }))
      Take(Name);
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    RawTokens Text(U.sources().getExpansionRange(Found[Next]).getAsRange(),
                   U.sources(), U.context().getLangOpts());
    for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next())
      Take(Tok.name());
  }

  // Only the double fixes write a template's parameter.
  for (const Function &F : U.code().functions()) {
    if (!F.hasDoubles() || !isSharedTemplate(U, F))
      continue;
    TypeVariation Arguments(U, F, F.decl().getBodyRBrace());
    Arguments.addArgumentsOfCallers();
    if (!Arguments.onlySwitchesPrecision())
      Found.push_back(F.decl().getSourceRange());
  }
  return Found;
}

} // namespace cuda_tidy
