#include "portability/printf/PrintfFix.h"
#include "analysis/code/Syntax.h"

using namespace clang;
using analyze_format_string::LengthModifier;

namespace cuda_tidy {

bool isUnportable(const FormatCall::Conversion &C) {
  return llvm::is_contained({LengthModifier::AsSizeT, LengthModifier::AsPtrDiff,
                             LengthModifier::AsIntMax, LengthModifier::AsChar},
                            C.Specifier.getLengthModifier().getKind());
}

/// How often macros copy \p E into \p F.
static size_t countCopies(const Expr &E, const Function &F,
                          const SourceManager &SM) {
  const auto Written = [&](const Stmt *S) {
    return std::tuple(S->getStmtClass(), SM.getFileLoc(S->getBeginLoc()),
                      SM.getFileLoc(S->getEndLoc()),
                      SM.getSpellingLoc(S->getBeginLoc()));
  };
  if (E.getBeginLoc().isFileID())
    return 1;
  return llvm::count_if(F.statements(), [&, Own = Written(&E)](const Stmt *S) {
    return S->getStmtClass() == E.getStmtClass() && Written(S) == Own;
  });
}

/// Whether the template wrote \p Value as `values...`.
static bool isPackExpansion(const Function &F, const Expr &Value) {
  const FunctionDecl *Pattern = F.decl().getTemplateInstantiationPattern();
  bool IsFound = false;
  walk(Pattern ? Pattern->getBody() : nullptr, [&](const Stmt &S) {
    IsFound |=
        isa<PackExpansionExpr>(S) && S.getBeginLoc() == Value.getBeginLoc();
    return !IsFound;
  });
  return IsFound;
}

const Expr *castableArgument(const FormatCall &Call,
                             const FormatCall::Conversion &C, Fix &F) {
  const unsigned Index = C.Specifier.getArgIndex();
  if (Index >= Call.Arguments.size() || !Call.Arguments[Index].Value ||
      !Call.Arguments[Index].KeepsType) {
    F.decline("the argument of '" + C.Text + "' cannot be cast here");
    return nullptr;
  }
  const Expr *Value = Call.Arguments[Index].Value->IgnoreImplicit();
  if (!isPackExpansion(*Call.In, *Value))
    return Value;
  F.decline("the argument of '" + C.Text + "' is part of a pack");
  return nullptr;
}

void checkMacroCopies(Unit &U, const FormatCall &Call, FormatSite Site,
                      const Expr *Value, Fix &F) {
  const size_t Calls = llvm::count_if(
      Site, [&](const FormatCall *Other) { return Other->In == Call.In; });
  if ((Value && countCopies(*Value, *Call.In, U.sources()) != Calls) ||
      countCopies(*Call.Format, *Call.In, U.sources()) > Calls)
    F.decline("a macro uses the format or its argument in another way too");
}

Fix formatFix(Unit &U, FormatSite Site,
              llvm::function_ref<void(const FormatCall &, Fix &)> Rewrite) {
  Fix Result;
  for (const FormatCall *Call : Site) {
    Fix Own;
    if (Call->IsFormatShared)
      Own.decline("the format is not a literal of this call alone");
    U.edits().requireOneBranch(Own, Call->Call->getSourceRange());
    Rewrite(*Call, Own);
    if (Own.isDeclined())
      return Own;
    if (Call == Site.front())
      Result = Own;
  }
  return Result;
}

} // namespace cuda_tidy
