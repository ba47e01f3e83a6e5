#include "runtime/CheckFixes.h"
#include "analysis/GuardSearch.h"
#include "analysis/InsertionPoint.h"
#include "analysis/Names.h"
#include "analysis/RawTokens.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/CheckingMacros.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cuda_tidy {

bool isInBlock(const Function &F, const Stmt &S) {
  const Stmt *Outer = F.parent(&S);
  while (isa_and_nonnull<FullExpr, SwitchCase, LabelStmt>(Outer))
    Outer = F.parent(Outer);
  return isa_and_nonnull<CompoundStmt>(Outer);
}

/// Whether \p S runs because something has failed.
static bool followsFailure(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer; (Outer = F.parent(Inner));
       Inner = Outer) {
    if (isa<CXXCatchStmt>(Outer))
      return true;
    const std::optional<Guard> G = guardOfBranch(*Outer, *Inner);
    if (!G)
      continue;
    const Expr *Status = G->Condition;
    const auto *Test = dyn_cast<BinaryOperator>(Status->IgnoreParenImpCasts());
    if (Test && Test->isEqualityOp())
      Status = Test->getLHS();
    const bool TestsSuccess = Test && Test->getOpcode() == BO_EQ;
    if (libraryOf(*Status) && TestsSuccess != G->MustBe)
      return true;
  }
  return false;
}

/// Other files call such a function from their destructors.
static bool isExportedCleanUp(const FunctionDecl &Decl) {
  static constexpr StringRef Words[] = {"cleanup", "clean_up", "destroy",
                                        "free",    "release",  "shutdown"};
  const std::string Name = nameOf(&Decl).lower();
  return !Decl.getASTContext().getSourceManager().isInMainFile(
             Decl.getFirstDecl()->getLocation()) &&
         llvm::any_of(Words, [&](StringRef Word) {
           return StringRef(Name).contains(Word);
         });
}

/// A destructor, a smart pointer's deleter, or what one of them calls.
static bool mayRunAtExit(const Function &F, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 3;
  const FunctionDecl &Decl = F.decl();
  const bool IsDeleter = Decl.getNumParams() == 1 &&
                         Decl.getParamDecl(0)->getType()->isPointerType() &&
                         Decl.getOverloadedOperator() == OO_Call &&
                         llvm::all_of(F.uses(), [](const Use &By) {
                           return isa<LambdaExpr>(By.At);
                         });
  return isa<CXXDestructorDecl>(Decl) || IsDeleter || isExportedCleanUp(Decl) ||
         (Depth < MostDepth &&
          llvm::any_of(
              F.uses(),
              [&](const Use &By) { return mayRunAtExit(*By.In, Depth + 1); }));
}

const char *doubtAboutChecking(Unit &U, const Function &F, const Expr &Call) {
  if (mayRunAtExit(F))
    return "a destructor may run this after the runtime has shut down";
  if (followsFailure(F, Call) || llvm::any_of(F.uses(), [](const Use &By) {
        return followsFailure(*By.In, *By.At);
      }))
    return "after one failure, the clean-up may fail too";
  const auto *Direct = dyn_cast<CallExpr>(&Call);
  if (const ApiFunction *Api = Direct ? apiOf(*Direct, U.toolkit()) : nullptr;
      Api && (Api->Does == Action::Probes || Api->isQuery()))
    return "the program may expect this call to fail";
  return nullptr;
}

/// The semicolon of \p Call. Declines \p Edits unless the call is a plain
/// statement of a file.
static SourceLocation semicolonOf(Unit &U, const Function &F,
                                  const CallExpr &Call, Fix &Edits) {
  if (Call.getEndLoc().isMacroID() ||
      !U.edits().isInFile(Call.getSourceRange()))
    Edits.decline("it is inside a macro");
  const std::optional<Token> Next = Lexer::findNextToken(
      Call.getEndLoc(), U.sources(), U.context().getLangOpts());
  if (!isStatement(F, Call) || !Next || Next->isNot(tok::semi))
    Edits.decline("it is not a statement of its own");
  return Next ? Next->getLocation() : SourceLocation();
}

Fix checkCall(Unit &U, const Function &F, const CallExpr &Call,
              ArrayRef<StringRef> Named) {
  Fix Edits;
  const SourceLocation Semicolon = semicolonOf(U, F, Call, Edits);
  const CheckingMacros::Choice Macro = U.get<CheckingMacros>().choose(
      F, Call, *libraryOf(Call), U.edits().text(Call.getSourceRange()), Named);
  if (Macro.Name.empty())
    Edits.decline(Macro.Obstacle);
  if (Edits.isDeclined())
    return Edits;
  const bool AddsBraces = Macro.NeedsBlock && !isInBlock(F, Call);
  U.edits().wrap(Edits, Call, (AddsBraces ? "{ " : "") + Macro.Name);
  U.edits().surround(Edits, Semicolon, "", AddsBraces ? " }" : "");
  return Edits;
}

Fix checkLaunch(Unit &U, const Function &F, const CallExpr &Launch,
                ArrayRef<StringRef> Named) {
  constexpr StringRef Check = "cudaGetLastError()";
  Fix Edits;
  const SourceLocation Semicolon = semicolonOf(U, F, Launch, Edits);
  const CheckingMacros::Choice Macro =
      U.get<CheckingMacros>().choose(F, Launch, runtimeLibrary(), Check, Named);
  if (Macro.Name.empty())
    Edits.decline(Macro.Obstacle);
  if (Edits.isDeclined())
    return Edits;
  const std::string Text = (Macro.Name + "(" + Check + ");").str();
  if (!isInBlock(F, Launch)) {
    U.edits().surround(Edits, {Launch.getBeginLoc(), Semicolon}, "{ ",
                       " " + Text + " }");
    return Edits;
  }
  // A comment stays on the line of its launch.
  RawTokens Rest(Semicolon, U.sources(), U.context().getLangOpts());
  Rest.keepComments();
  RawToken Last = Rest.next(), Next = Rest.next();
  for (; Next.is(tok::comment) && !Next.isAtStartOfLine(); Next = Rest.next())
    Last = Next;
  if (Next.isAtStartOfLine())
    U.edits().surround(Edits, Last.getLocation(), "",
                       newLineLike(U, Launch.getBeginLoc()) + Text);
  else
    U.edits().surround(Edits, Semicolon, "", " " + Text);
  return Edits;
}

} // namespace cuda_tidy
