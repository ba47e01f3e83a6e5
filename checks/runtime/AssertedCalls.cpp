#include "runtime/AssertedCalls.h"
#include "analysis/host/ApiCalls.h"
#include "clang/Lex/MacroArgs.h"

using namespace clang;

namespace cuda_tidy {

const AssertedCalls &AssertedCalls::of(Preprocessor &PP) {
  auto Owned = std::make_unique<AssertedCalls>();
  const AssertedCalls &Calls = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Calls;
}

void AssertedCalls::MacroExpands(const Token &Name, const MacroDefinition &,
                                 SourceRange, const MacroArgs *Arguments) {
  if (!Arguments || Arguments->getNumMacroArguments() == 0 ||
      !Name.getIdentifierInfo()->isStr("assert"))
    return;
  bool IsMember = false;
  for (const Token *Tok = Arguments->getUnexpArgument(0); Tok->isNot(tok::eof);
       ++Tok) {
    if (Tok->is(tok::identifier) && Tok[1].is(tok::l_paren) && !IsMember)
      All.push_back({Tok->getIdentifierInfo()->getName(), Tok->getLocation()});
    IsMember = Tok->isOneOf(tok::period, tok::arrow);
  }
}

/// Whether \p Name returns a status. Headers may rename it with a macro that
/// adds a suffix, as in cuMemAlloc_v2.
static bool returnsStatus(Unit &U, StringRef Name) {
  const auto IsCall = [&](const Twine &Declared) {
    return llvm::any_of(U.context().getTranslationUnitDecl()->lookup(
                            &U.context().Idents.get(Declared.str())),
                        [](const NamedDecl *D) {
                          return statusReturnedBy(D->getAsFunction());
                        });
  };
  return IsCall(Name) || IsCall(Name + "_v2") || IsCall(Name + "_v3") ||
         IsCall(Name + "_ptds") || IsCall(Name + "_ptsz");
}

/// Where the calls are written that a macro makes outside any assert.
static llvm::DenseSet<SourceLocation>
callsOutside(Unit &U, ArrayRef<AssertedCalls::Call> Asserted) {
  const SourceManager &SM = U.sources();
  llvm::DenseSet<SourceLocation> Inside, Outside;
  for (const AssertedCalls::Call &C : Asserted)
    Inside.insert(C.Loc);
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>()) {
      SourceLocation Name = cast<CallExpr>(S)->getCallee()->getExprLoc();
      while (Name.isMacroID() && !SM.isMacroArgExpansion(Name))
        Name = SM.getImmediateMacroCallerLoc(Name);
      SourceLocation Loc = Name;
      while (Loc.isMacroID() && !Inside.contains(Loc))
        Loc = SM.getImmediateMacroCallerLoc(Loc);
      if (Name.isMacroID() && !Inside.contains(Loc))
        Outside.insert(Loc);
    }
  return Outside;
}

std::vector<AssertedCalls::Call> AssertedCalls::withEffects(Unit &U) const {
  std::vector<Call> Found;
  for (const Call &C : All) {
    const ApiFunction *Api = findApi(C.Name.split('_').first);
    if (U.toolkit().isUserCode(C.Loc) && !(Api && Api->isQuery()) &&
        !llvm::is_contained({"cudaPointerGetAttributes",
                             "cuPointerGetAttribute", "cuPointerGetAttributes"},
                            C.Name) &&
        returnsStatus(U, C.Name))
      Found.push_back(C);
  }
  if (!Found.empty())
    llvm::erase_if(Found, [&, Outside = callsOutside(U, Found)](const Call &C) {
      return Outside.contains(U.sources().getFileLoc(C.Loc));
    });
  return Found;
}

} // namespace cuda_tidy
