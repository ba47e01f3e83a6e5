#include "run/Differences.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
#include "run/LibraryUses.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cuda_tidy {

bool Differences::add(const Differences &More) {
  bool IsNew =
      More.ReadsTargetNumber && !std::exchange(ReadsTargetNumber, true);
  for (const std::string &Header : More.Headers)
    if (!llvm::is_contained(Headers, Header)) {
      Headers.push_back(Header);
      IsNew = true;
    }
  return IsNew;
}

bool TargetNumbers::read(const Token &Tok) {
  if (std::exchange(WasArgument, false) &&
      !Tok.isOneOf(tok::comma, tok::r_paren)) {
    Arguments.pop_back();
    ++Operands;
  }
  const tok::TokenKind Before = std::exchange(Previous, Tok.getKind());
  if (Tok.isNot(tok::numeric_constant) || !Tok.getLocation().isMacroID())
    return false;
  Preprocessor &PP = U.preprocessor();
  const MacroInfo *Macro =
      PP.getMacroInfo(PP.getIdentifierInfo("__CUDA_ARCH__"));
  if (!Macro || Macro->getNumTokens() != 1 ||
      Macro->tokens()[0].getLocation() !=
          U.sources().getSpellingLoc(Tok.getLocation()) ||
      !U.toolkit().isUserCode(Tok.getLocation()))
    return false;
  WasArgument = Before == tok::comma || Before == tok::l_paren;
  if (WasArgument)
    Arguments.push_back(Tok.getLocation());
  Operands += !WasArgument;
  return true;
}

namespace {

/// Finds the numbers and parameters whose value reaches `printf` and nothing
/// else.
class PrintedValues : public DynamicRecursiveASTVisitor {
public:
  explicit PrintedValues(Unit &U, unsigned Depth = 0) : U(U), Depth(Depth) {}

  /// Those that are asked about, and have not been seen to be printed.
  llvm::DenseSet<SourceLocation> Open;

private:
  bool VisitCallExpr(CallExpr *Call) override {
    for (const auto [Index, Argument] : llvm::enumerate(Call->arguments()))
      if (const Expr *Value = Argument->IgnoreParenImpCasts();
          isOpen(*Value) && onlyPrints(*Call, Index))
        Open.erase(Value->getExprLoc());
    return true;
  }

  bool VisitCastExpr(CastExpr *Cast) override {
    if (const Expr *Value = Cast->getSubExpr()->IgnoreParenImpCasts();
        Cast->getCastKind() == CK_ToVoid && isOpen(*Value))
      Open.erase(Value->getExprLoc());
    return true;
  }

  bool isOpen(const Expr &Value) const {
    return isa<IntegerLiteral, DeclRefExpr>(Value) &&
           Open.contains(Value.getExprLoc());
  }

  bool onlyPrints(const CallExpr &Call, unsigned Index) const {
    if (const auto *Names = dyn_cast<UnresolvedLookupExpr>(Call.getCallee()))
      return Names->getNumDecls() > 0 &&
             llvm::all_of(Names->decls(), [&](const NamedDecl *Each) {
               return onlyPrints(Each->getUnderlyingDecl()->getAsFunction(),
                                 Index);
             });
    return !isa<CXXOperatorCallExpr>(Call) &&
           onlyPrints(Call.getDirectCallee(), Index);
  }

  bool onlyPrints(const FunctionDecl *Callee, unsigned Index) const {
    if (!Callee || !U.toolkit().isUserCode(Callee->getLocation()))
      return Callee && nameOf(Callee) == "printf";
    const Function *F = U.code().find(Callee);
    if (!F || Callee->isConstexpr() || Index >= Callee->getNumParams() ||
        Depth == budget::CallerDepth || isa<CXXMethodDecl>(Callee))
      return false;
    const ParmVarDecl *Parameter = F->decl().getParamDecl(Index);
    PrintedValues Inner(U, Depth + 1);
    for (const Stmt *S : F->statementsOf<DeclRefExpr>())
      if (cast<DeclRefExpr>(S)->getDecl() == Parameter)
        Inner.Open.insert(cast<Expr>(S)->getExprLoc());
    Inner.TraverseStmt(F->decl().getBody());
    return Inner.Open.empty() && Parameter->getType()->isIntegerType() &&
           U.context().getIntWidth(Parameter->getType()) >= 32;
  }

  Unit &U;
  unsigned Depth;
};

} // namespace

Differences differencesIn(Unit &U, const TargetNumbers &Numbers) {
  Differences Found{headersThatMatter(U)};
  if (!Numbers.Arguments.empty()) {
    PrintedValues Printed(U);
    Printed.Open.insert_range(Numbers.Arguments);
    for (const Decl *D : U.code().topLevel())
      Printed.TraverseDecl(const_cast<Decl *>(D));
    Found.ReadsTargetNumber = !Printed.Open.empty();
  }
  return Found;
}

} // namespace cuda_tidy
