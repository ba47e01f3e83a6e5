#include "run/NoLints.h"
#include "run/Spans.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {

bool NoLints::HandleComment(Preprocessor &PP, SourceRange Comment) {
  constexpr StringRef Word = "NOLINT";
  const SourceManager &SM = PP.getSourceManager();
  const StringRef Text = Lexer::getSourceText(
      CharSourceRange::getCharRange(Comment), SM, PP.getLangOpts());
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1)) {
    StringRef Rest = Text.drop_front(At + Word.size());
    const StringRef Kind = Rest.take_while(llvm::isAlpha);
    Rest = Rest.drop_front(Kind.size());
    if (!Rest.consume_front("(") || !Rest.contains(')'))
      continue;
    const SourceLocation Loc = Comment.getBegin().getLocWithOffset(At);
    const unsigned Line = SM.getSpellingLineNumber(Loc) + (Kind == "NEXTLINE");
    const StringRef Globs = Rest.split(')').first;
    if (Kind == "BEGIN")
      Open.push_back(All.size());
    // Clang-tidy itself refuses pairs that do not match.
    if (Kind == "END" && !Open.empty())
      All[Open.pop_back_val()].LastLine = Line;
    else if (Kind.empty() || Kind == "NEXTLINE" || Kind == "BEGIN")
      All.push_back({Loc, Globs, Line, Line});
  }
  return false;
}

static bool isInTemplate(const Decl &D, SourceLocation Loc,
                         const SourceManager &SM) {
  const SourceRange Whole =
      SM.getExpansionRange(D.getSourceRange()).getAsRange();
  if (Whole.isInvalid() ||
      !SM.isPointWithin(Loc, Whole.getBegin(), Whole.getEnd()))
    return false;
  const auto *Scope = dyn_cast<DeclContext>(&D);
  return D.isTemplated() || D.isTemplateDecl() ||
         (Scope && llvm::any_of(Scope->decls(), [&](const Decl *Member) {
            return isInTemplate(*Member, Loc, SM);
          }));
}

std::vector<NoLint> NoLints::take(Unit &U, Frontend &Clang) {
  const SourceManager &SM = U.sources();
  std::vector<NoLint> Found;
  const auto HoldsInactiveCode = [&](const Directive &Each) {
    return llvm::any_of(U.conditionals().inactiveBranches(), [&](auto &Branch) {
      const SourceLocation Start = Branch.Range.getBegin();
      return SM.isWrittenInSameFile(Start, Each.Loc) && Each.Loc < Start &&
             SM.getSpellingLineNumber(Start) < Each.LastLine;
    });
  };
  // An end in an inactive branch is not seen.
  for (const size_t Index : Open)
    All[Index].Globs = "";
  for (const Directive &Each : All) {
    if (!Each.Globs.contains("cuda-") || !U.toolkit().isUserCode(Each.Loc) ||
        HoldsInactiveCode(Each) ||
        (U.code().around({Each.Loc, Each.Loc}).empty() &&
         llvm::any_of(U.code().topLevel(), [&](const Decl *D) {
           return isInTemplate(*D, Each.Loc, SM);
         })))
      continue;
    for (const StringRef Glob : llvm::split(Each.Globs, ','))
      if (Glob.trim().starts_with("cuda-"))
        Found.push_back({toSpan(Clang, SM, Each.Loc), Glob.trim().str(),
                         Each.FirstLine, Each.LastLine});
  }
  return Found;
}

} // namespace cuda_tidy
