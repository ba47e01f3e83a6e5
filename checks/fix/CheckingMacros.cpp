#include "fix/CheckingMacros.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/preprocessor/RawTokens.h"
#include "fix/Scopes.h"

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
    Seen.Places.push_back(SM.getExpansionLoc(Written));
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

/// Whether a macro that an option names is meant for the statuses of \p For.
bool CheckingMacros::suits(StringRef Name, const Stmt &At, const Library &For) {
  if (const auto Seen = ByName.find(Name);
      Seen != ByName.end() && Seen->second.Libraries.contains(&For))
    return true;
  if (!macroAt(U, Name, At.getBeginLoc()))
    return For.isRuntime();
  const MacroBody Body = MacroBody::inEveryBuild(U, Name, At.getBeginLoc())[0];
  for (const Library &Other : allLibraries())
    for (const auto &Used : Body.Names)
      if (Used.back() == Other.Success || Used.back() == Other.StatusType)
        return &Other == &For;
  return For.isRuntime() && !ByName.count(Name);
}

/// What keeps \p Argument from being one argument of \p Body, or null.
static const char *clashWith(StringRef Argument, const MacroBody &Body,
                             const LangOptions &Language) {
  const std::string Text = Argument.str();
  Lexer Source({}, Language, Text.data(), Text.data(),
               Text.data() + Text.size());
  int Depth = 0;
  for (RawToken Tok; Source.LexFromRawLexer(Tok), !Tok.isEnd();) {
    Depth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    if (Tok.is(tok::hash))
      return "cannot take a call that holds a directive";
    if (Tok.is(tok::comma) && Depth == 0 && !Body.IsVariadic)
      return "would split the call at a comma";
    if (llvm::is_contained(Body.Locals, Tok.name()))
      return "declares a name that the call uses";
  }
  return nullptr;
}

/// Whether every build and every includer that compiles \p At has the macro,
/// and what it needs.
bool CheckingMacros::isAlwaysDefined(StringRef Name, const Uses &Seen,
                                     const Function &F, const Stmt &At) {
  const SourceLocation Here = U.sources().getExpansionLoc(At.getBeginLoc());
  const MacroInfo *Macro = macroAt(U, Name, Here);
  if (!Macro)
    return false;
  InactiveCode &Inactive = U.get<InactiveCode>();
  const SourceLocation Home = Macro->getDefinitionLoc();
  // A use that is compiled whenever the new one is shows that it must be there.
  if (llvm::any_of(Seen.Places, [&](SourceLocation Used) {
        return U.sources().isWrittenInSameFile(Used, Here) &&
               Inactive.conditionsOf(Used, Here).empty();
      }))
    return true;
  const MacroBody Body = MacroBody::inEveryBuild(U, Name, Here).front();
  const auto IsConditional = [&](ArrayRef<StringRef> Needed) {
    return llvm::any_of(lookUp(U, F, At, Needed), [&](const NamedDecl *D) {
      return !Inactive.conditionsOf(D->getLocation(), Here).empty();
    });
  };
  return U.headers().alwaysSees(Here, Home) &&
         !U.sources().isWrittenInCommandLineFile(Home) &&
         Inactive.isAlwaysDefined(Name, *Macro, Here) &&
         llvm::none_of(Body.Names, IsConditional);
}

/// Whether \p F returns a number that it computes, such as a count. Its callers
/// would take an error's code for one.
static bool returnsNumber(Unit &U, const Function &F) {
  return F.decl().getReturnType()->isBuiltinType() && !F.decl().isMain() &&
         llvm::any_of(F.statementsOf<ReturnStmt>(), [&](const Stmt *Exit) {
           const Expr *Value = cast<ReturnStmt>(Exit)->getRetValue();
           return Value && !Value->isEvaluatable(U.context()) &&
                  !libraryOf(*Value->IgnoreParenCasts());
         });
}

/// What keeps \p Body from standing at \p At; empty if nothing does.
std::string CheckingMacros::obstacleTo(const MacroBody &Body, const Uses &Seen,
                                       const Function &F, const Stmt &At,
                                       const Library &For, bool IsOwnBuild) {
  if (!Body.EvaluatesOnce)
    return "does not evaluate one call exactly once";
  if (Body.Leaks)
    return "declares, assigns or jumps outside its own body";

  const FunctionDecl &Decl = F.decl();
  const FunctionDecl *Pattern = Decl.getTemplateInstantiationPattern();
  const QualType Result = (Pattern ? *Pattern : Decl).getReturnType();
  if ((Body.ReturnsNothing && !Result->isVoidType()) ||
      (Body.ReturnsValue &&
       !Seen.ReturnTypes.contains(Result.getCanonicalType().getTypePtr()) &&
       !(Body.ReturnsOwnLocal && libraryOf(Result) == &For)))
    return "returns what this function does not";
  if (Body.ReturnsValue && !Seen.Functions.contains(&F) && returnsNumber(U, F))
    return "returns a status, and this function a result";
  if (Body.ReturnsOwnLocal && Result->isBooleanType())
    return "returns a failure's status, which this function makes 'true'";
  const auto *Signature = Decl.getType()->getAs<FunctionProtoType>();
  if (Body.Throws &&
      (isa<CXXDestructorDecl>(Decl) ||
       (Signature && Signature->hasExceptionSpec() &&
        !isUnresolvedExceptionSpec(Signature->getExceptionSpecType()) &&
        Signature->isNothrow())))
    return "throws, and this function must not";
  if ((Body.Throws || Body.ReturnsNothing || Body.ReturnsValue) &&
      U.edits().text(Decl.getBody()->getSourceRange()).contains("pragma omp"))
    return "may not leave an OpenMP region";
  for (const auto &Needed : Body.Names) {
    // A local of that name is the one meant only if the function says so.
    const Scope Found = scopeOf(U, F, At, Needed);
    // Another build declares what its own macro needs at file scope.
    const auto IsLocalIn = [&](const Function *User) {
      return scopeOf(U, *User, *User->statements().back(), Needed) ==
             Scope::LocalOrMember;
    };
    const bool IsMissing =
        Found == Scope::Undeclared && (IsOwnBuild || Seen.Functions.empty() ||
                                       llvm::any_of(Seen.Functions, IsLocalIn));
    if (IsMissing ||
        (Found == Scope::LocalOrMember && !Seen.Functions.contains(&F)))
      return "needs '" + llvm::join(Needed, "::") +
             "', which is missing or hidden here";
  }
  return "";
}

CheckingMacros::Choice
CheckingMacros::tryMacro(const Function &F, const Stmt &At, const Library &For,
                         StringRef Argument, StringRef Name) {
  const auto Refuse = [&](const Twine &Why) {
    return Choice{"", ("'" + Name + "' " + Why).str()};
  };
  const SourceLocation Here = U.sources().getExpansionLoc(At.getBeginLoc());
  static const Uses Unused;
  const Uses &Seen = ByName.count(Name) ? ByName[Name] : Unused;
  if (!isAlwaysDefined(Name, Seen, F, At))
    return Refuse(macroAt(U, Name, Here) ? "is not defined here in every build"
                                         : "is not defined here");
  if (Seen.Discards)
    return Refuse("discards the status");
  Choice Result{Name, ""};
  for (const auto [Index, Body] :
       llvm::enumerate(MacroBody::inEveryBuild(U, Name, Here))) {
    std::string Obstacle = obstacleTo(Body, Seen, F, At, For, Index == 0);
    if (const char *Clash =
            clashWith(Argument, Body, U.context().getLangOpts());
        Clash && Obstacle.empty())
      Obstacle = Clash;
    if (!Obstacle.empty())
      return Refuse(Obstacle + (Index == 0 ? "" : " in another build"));
    Result.NeedsBlock |= !Body.IsOneStatement;
  }
  return Result;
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
