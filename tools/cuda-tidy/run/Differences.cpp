#include "run/Differences.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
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

/// Asks what each name in the user's code depends on.
struct NameVisitor : DynamicRecursiveASTVisitor {
  explicit NameVisitor(Unit &U) : Meaning(U.conditionals(), U.toolkit()) {
    ShouldVisitTemplateInstantiations = true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    Meaning.ofDecl(*Name->getDecl());
    return true;
  }
  bool VisitMemberExpr(MemberExpr *Member) override {
    Meaning.ofDecl(*Member->getMemberDecl());
    return true;
  }
  bool VisitTypeLoc(TypeLoc Written) override {
    Meaning.ofType(Written.getType());
    // A class, and its layout.
    if (const RecordDecl *Class = Written.getType()->getAsRecordDecl();
        Class && Classes.insert(Class).second) {
      Meaning.ofDecl(*Class);
      for (const FieldDecl *Field : Class->fields())
        Meaning.ofDecl(*Field);
    }
    return true;
  }
  Dependence Meaning;
  llvm::DenseSet<const Decl *> Classes;
};

} // namespace

static void traverseUserCode(Unit &U, DynamicRecursiveASTVisitor &Visitor) {
  for (const Decl *D : U.code().topLevel())
    Visitor.TraverseDecl(const_cast<Decl *>(D));
}

Differences differencesIn(Unit &U, const TargetNumbers &Numbers) {
  Differences Found;
  if (!Numbers.Arguments.empty()) {
    PrintedValues Printed(U);
    Printed.Open.insert_range(Numbers.Arguments);
    traverseUserCode(U, Printed);
    Found.ReadsTargetNumber = !Printed.Open.empty();
  }
  if (U.conditionals().libraryTests().empty())
    return Found;
  NameVisitor Names(U);
  traverseUserCode(U, Names);
  for (const SourceLocation Cause : Names.Meaning.causes())
    if (!U.toolkit().isUserCode(Cause))
      Found.add({{U.sources()
                      .getFilename(U.sources().getExpansionLoc(Cause))
                      .str()}});
  return Found;
}

} // namespace cuda_tidy
