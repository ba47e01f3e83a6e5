#include "analysis/builds/SplitStatements.h"
#include "analysis/builds/InactiveCode.h"

using namespace clang;

namespace cuda_tidy {

void requireWholeStatement(Unit &U, const Function &F, const Expr &E,
                           Fix &Edits) {
  const SourceManager &SM = U.sources();
  if (U.get<InactiveCode>().branchesIn(F.decl().getSourceRange()).empty())
    return;
  const Stmt *Whole = &E;
  while (isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(F.parent(Whole)))
    Whole = F.parent(Whole);
  // An operand may follow the last that this build has, before the `;` or `)`.
  RawTokens Rest(SM.getExpansionRange(Whole->getEndLoc()).getEnd(), SM,
                 U.context().getLangOpts());
  const RawToken Last = Rest.next();
  const bool GoesOn = Last.isNot(tok::semi) && Rest.next().startsDirective();
  U.edits().requireOneBranch(
      Edits, {Whole->getBeginLoc(),
              GoesOn ? Rest.next().getEndLoc() : Last.getLocation()});
}

/// The last token of \p Branch outside its directives, or null.
static const RawToken *lastOfCode(ArrayRef<RawToken> Branch) {
  const RawToken *Last = nullptr;
  bool IsInDirective = true;
  for (const RawToken &Tok : Branch) {
    if (Tok.isAtStartOfLine())
      IsInDirective = Tok.startsDirective();
    if (!IsInDirective)
      Last = &Tok;
  }
  return Last;
}

/// The tokens that other builds have just before \p S, where this one has none.
static SmallVector<const RawToken *> otherLeads(Unit &U, const Function &F,
                                                const Stmt &S) {
  const InactiveCode &Inactive = U.get<InactiveCode>();
  const Stmt *Inner = &S;
  while (F.parent(Inner) && F.parent(Inner)->getBeginLoc().isValid() &&
         U.sources().getExpansionLoc(F.parent(Inner)->getBeginLoc()) ==
             U.sources().getExpansionLoc(S.getBeginLoc()))
    Inner = F.parent(Inner);
  const Stmt *Outer = F.parent(Inner);
  if (!Outer || Inactive.branchesIn(Outer->getSourceRange()).empty())
    return {};
  SourceLocation Before = Outer->getBeginLoc();
  for (const Stmt *Sibling : Outer->children()) {
    if (Sibling == Inner)
      break;
    if (Sibling)
      Before = Sibling->getEndLoc();
  }
  SmallVector<const RawToken *> Leads;
  for (const ArrayRef<RawToken> Branch :
       Inactive.branchesIn({Before, S.getBeginLoc()}))
    if (const RawToken *Last = lastOfCode(Branch);
        Last &&
        !Last->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::colon))
      Leads.push_back(Last);
  return Leads;
}

void requireOwnStatement(Unit &U, const Function &F, const Stmt &S,
                         Fix &Edits) {
  for (const RawToken *Lead : otherLeads(U, F, S))
    if (Lead->isNot(tok::r_paren) && Lead->name() != "else")
      Edits.decline("the preprocessor chooses a part of this code");
}

bool isInBlock(Unit &U, const Function &F, const Stmt &S) {
  const Stmt *Outer = F.parent(&S);
  while (isa_and_nonnull<FullExpr, SwitchCase, LabelStmt>(Outer))
    Outer = F.parent(Outer);
  return isa_and_nonnull<CompoundStmt>(Outer) && otherLeads(U, F, S).empty();
}

} // namespace cuda_tidy
