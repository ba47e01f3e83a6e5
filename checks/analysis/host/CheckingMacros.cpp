#include "analysis/host/CheckingMacros.h"
#include "analysis/RawTokens.h"
#include "analysis/Scopes.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/MacroBody.h"

using namespace clang;

namespace cuda_tidy {

StringRef macroAround(const Expr &E, Unit &U) {
  const SourceManager &SM = U.sources();
  if (!SM.isMacroArgExpansion(E.getEndLoc()))
    return "";
  const LangOptions &Language = U.context().getLangOpts();
  const CharSourceRange Use = SM.getExpansionRange(E.getEndLoc());
  RawTokens Start(Use.getBegin(), SM, Language);
  RawTokens End(SM.getFileLoc(E.getEndLoc()), SM, Language);
  const StringRef Name = Start.next().name();
  End.next();
  return Start.next().is(tok::l_paren) &&
                 Start.next().getLocation() == SM.getFileLoc(E.getBeginLoc()) &&
                 End.next().getLocation() == Use.getEnd()
             ? Name
             : "";
}

/// Whether the macro's use around \p Status stands as a statement, and not as a
/// test whose result somebody has to look at.
static bool isUsedAsStatement(const Function &F, const Expr &Status,
                              const SourceManager &SM) {
  const SourceLocation Use = SM.getExpansionLoc(Status.getEndLoc());
  const Stmt *Whole = &Status;
  for (const Stmt *Outer; (Outer = F.parent(Whole)) &&
                          SM.getExpansionLoc(Outer->getBeginLoc()) == Use &&
                          SM.getExpansionLoc(Outer->getEndLoc()) == Use;)
    Whole = Outer;
  return isStatement(F, *Whole);
}

void CheckingMacros::addUses(const Function &F) {
  const SourceManager &SM = U.sources();

  llvm::DenseSet<SourceLocation> Counted;
  for (const Stmt *S : F.statementsOf<CallExpr, DeclRefExpr>()) {
    const auto &Status = *cast<Expr>(S);
    const Library *Of = libraryOf(Status.getType());
    const StringRef Name = Of ? macroAround(Status, U) : "";
    if (Name.empty() || !isUsedAsStatement(F, Status, SM))
      continue;
    Uses &Seen = ByName[Name];
    const SourceLocation Written = SM.getFileLoc(Status.getEndLoc());
    Seen.Discards |= voidCastOf(F, Status) != nullptr;
    Seen.Count[{SM.getFileID(Written), Of}] += Counted.insert(Written).second;
    Seen.Libraries.insert(Of);
    Seen.Functions.insert(&F);
    Seen.ReturnTypes.insert(
        F.decl().getReturnType().getCanonicalType().getTypePtr());
    Checked.insert(&Status);
  }
}

CheckingMacros::CheckingMacros(Unit &U) : U(U) {
  for (const Function &F : U.code().functions())
    if (F.runsOnHost())
      addUses(F);
}

static const MacroInfo *macroAt(Unit &U, StringRef Name, const Stmt &At) {
  Preprocessor &PP = U.preprocessor();
  return PP
      .getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name),
                               U.sources().getExpansionLoc(At.getBeginLoc()))
      .getMacroInfo();
}

/// Whether a macro that an option names is meant for the statuses of \p For.
bool CheckingMacros::suits(StringRef Name, const Stmt &At, const Library &For) {
  if (const auto Seen = ByName.find(Name);
      Seen != ByName.end() && Seen->second.Libraries.contains(&For))
    return true;
  const MacroInfo *Macro = macroAt(U, Name, At);
  if (!Macro)
    return For.isRuntime();
  const MacroBody Body(U, *Macro,
                       U.sources().getExpansionLoc(At.getBeginLoc()));
  for (const Library &Other : allLibraries())
    for (const auto &Used : Body.Names)
      if (Used.back() == Other.Success || Used.back() == Other.StatusType)
        return &Other == &For;
  return For.isRuntime() && !ByName.count(Name);
}

/// Whether a header that uses \p Macro at \p At gets it from itself or from
/// what it includes, and so has it whoever includes the header.
static bool isOwnMacro(const MacroInfo &Macro, SourceLocation At,
                       const SourceManager &SM) {
  SourceLocation From = Macro.getDefinitionLoc();
  while (From.isValid() && SM.getFileID(From) != SM.getFileID(At))
    From = SM.getIncludeLoc(SM.getFileID(From));
  return From.isValid() || SM.isInMainFile(At);
}

/// What keeps \p Argument from being one argument of \p Body, or null.
static const char *clashWith(StringRef Argument, const MacroBody &Body,
                             const MacroInfo &Macro,
                             const LangOptions &Language) {
  const std::string Text = Argument.str();
  Lexer Source({}, Language, Text.data(), Text.data(),
               Text.data() + Text.size());
  int Depth = 0;
  for (RawToken Tok; Source.LexFromRawLexer(Tok), !Tok.isEnd();) {
    Depth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    if (Tok.is(tok::hash))
      return "cannot take a call that holds a directive";
    if (Tok.is(tok::comma) && Depth == 0 && !Macro.isVariadic())
      return "would split the call at a comma";
    if (llvm::is_contained(Body.Locals, Tok.name()))
      return "declares a name that the call uses";
  }
  return nullptr;
}

CheckingMacros::Choice
CheckingMacros::tryMacro(const Function &F, const Stmt &At, const Library &For,
                         StringRef Argument, StringRef Name) {
  const auto Refuse = [&](const Twine &Why) {
    return Choice{"", ("'" + Name + "' " + Why).str()};
  };
  const SourceManager &SM = U.sources();
  const SourceLocation Here = SM.getExpansionLoc(At.getBeginLoc());
  const MacroInfo *Macro = macroAt(U, Name, At);
  static const Uses Unused;
  const Uses &Seen = ByName.count(Name) ? ByName[Name] : Unused;
  if (!Macro || (!Seen.Count.contains({SM.getFileID(Here), &For}) &&
                 !isOwnMacro(*Macro, Here, SM)))
    return Refuse("is not defined here");
  const MacroBody Body(U, *Macro, Here);
  if (Seen.Discards)
    return Refuse("discards the status");
  if (!Body.EvaluatesOnce)
    return Refuse("does not evaluate one call exactly once");
  if (Body.Leaks)
    return Refuse("declares, assigns or jumps outside its own body");

  const FunctionDecl &Decl = F.decl();
  const FunctionDecl *Pattern = Decl.getTemplateInstantiationPattern();
  const QualType Result = (Pattern ? *Pattern : Decl).getReturnType();
  if ((Body.ReturnsNothing && !Result->isVoidType()) ||
      (Body.ReturnsValue &&
       !Seen.ReturnTypes.contains(Result.getCanonicalType().getTypePtr()) &&
       !(Body.ReturnsOwnLocal && libraryOf(Result) == &For)))
    return Refuse("returns what this function does not");
  const auto *Signature = Decl.getType()->getAs<FunctionProtoType>();
  if (Body.Throws &&
      (isa<CXXDestructorDecl>(Decl) ||
       (Signature && Signature->hasExceptionSpec() &&
        !isUnresolvedExceptionSpec(Signature->getExceptionSpecType()) &&
        Signature->isNothrow())))
    return Refuse("throws, and this function must not");
  if ((Body.Throws || Body.ReturnsNothing || Body.ReturnsValue) &&
      U.edits().text(Decl.getBody()->getSourceRange()).contains("pragma omp"))
    return Refuse("may not leave an OpenMP region");
  for (const auto &Needed : Body.Names) {
    // A local of that name is the one meant only if the function says so.
    const Scope Found = scopeOf(U, F, At, Needed);
    if (Found == Scope::Undeclared ||
        (Found == Scope::LocalOrMember && !Seen.Functions.contains(&F)))
      return Refuse("needs '" + llvm::join(Needed, "::") +
                    "', which is missing or hidden here");
  }
  if (const char *Clash =
          clashWith(Argument, Body, *Macro, U.context().getLangOpts()))
    return Refuse(Clash);
  return {Name, "", !Body.IsOneStatement};
}

CheckingMacros::Choice CheckingMacros::choose(const Function &F, const Stmt &At,
                                              const Library &For,
                                              StringRef Argument,
                                              ArrayRef<StringRef> Named) {
  SmallVector<StringRef> Candidates;
  for (const StringRef Name : Named)
    if (suits(Name, At, For))
      Candidates.push_back(Name);
  if (Candidates.empty()) {
    const SourceManager &SM = U.sources();
    const FileID File = SM.getFileID(SM.getExpansionLoc(At.getBeginLoc()));
    const auto Count = [&](StringRef Name) {
      return ByName[Name].Count.lookup({File, &For});
    };
    llvm::copy_if(llvm::make_first_range(ByName),
                  std::back_inserter(Candidates), Count);
    llvm::sort(Candidates, [&](StringRef A, StringRef B) {
      return std::pair(Count(B), A) < std::pair(Count(A), B);
    });
  }
  std::optional<Choice> First;
  for (const StringRef Name : Candidates) {
    Choice Tried = tryMacro(F, At, For, Argument, Name);
    if (!Tried.Name.empty())
      return Tried;
    First = First.value_or(std::move(Tried));
  }
  return First.value_or(Choice{"", ("the file uses no macro that checks " +
                                    For.Title + "; CheckMacro can name one")
                                       .str()});
}

} // namespace cuda_tidy
