#include "run/InactiveNames.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "run/Spans.h"

using namespace clang;

namespace cuda_tidy {

InactiveNames::InactiveNames(Unit &U, Frontend &Clang) {
  const SourceManager &SM = U.sources();
  const InactiveCode &Inactive = U.get<InactiveCode>();
  for (const StringRef Name : Inactive.names())
    if (!U.context().Idents.get(Name).isKeyword(U.context().getLangOpts()))
      Names.try_emplace(Name);
  for (const Function &F : U.code().functions()) {
    const SourceRange Text =
        SM.getExpansionRange(F.decl().getSourceRange()).getAsRange();
    for (const Decl *D : F.decl().decls()) {
      const auto Found = Names.find(nameOf(dyn_cast<VarDecl>(D)));
      if (Found == Names.end())
        continue;
      Span Whole = toSpan(Clang, SM, Text.getBegin());
      Whole.Length = toSpan(Clang, SM, Text.getEnd()).Offset - Whole.Offset;
      Found->second.push_back({Whole, Inactive.mentions(Found->first(), Text)});
    }
  }
}

StringRef InactiveNames::concerning(const Finding &F) const {
  const Span &At = F.Main.Where;
  SmallVector<StringRef> Parts;
  StringRef(F.Main.Text).split(Parts, '\'');
  for (const auto [Index, Part] : llvm::enumerate(Parts)) {
    const auto Found = Names.find(Part);
    if (Index % 2 == 0 || Found == Names.end())
      continue;
    const auto Own = llvm::find_if(Found->second, [&](const Local &L) {
      return L.Function.File == At.File &&
             At.Offset - L.Function.Offset <= L.Function.Length;
    });
    if (Own == Found->second.end() || Own->IsNamedThere)
      return Found->first();
  }
  return "";
}

} // namespace cuda_tidy
