#include "portability/removed-api/FunctorBaseFix.h"
#include "fix/JoinKeys.h"
#include "portability/removed-api/ParsedNames.h"

using namespace clang;

namespace cuda_tidy {

/// The base gives a class these typedefs, and nothing else.
static void requireUnusedTypedefs(Unit &U, const CXXRecordDecl &Class, Fix &F) {
  const ArrayRef<TextToken> Code = U.get<RemovedUses>().source().code();
  for (TokenInText W{Code, 0}; W.At < Code.size(); ++W.At) {
    const bool IsTypedef =
        llvm::is_contained({"result_type", "argument_type",
                            "first_argument_type", "second_argument_type"},
                           W->Text);
    if ((IsTypedef && (W.near(-1).is("::") ||
                       Class.getBraceRange().fullyContains(W->Loc))) ||
        W->is("not1") || W->is("not2"))
      return F.decline("'" + W->Text + "' may need the base's typedefs");
  }
}

/// Thrust's transform_iterator, and the algorithms that are made of it, convert
/// what the functor returns to the base's result type.
static void requireSameResult(Unit &U, const CXXRecordDecl &Class,
                              QualType Promised, Fix &F) {
  if (llvm::none_of(U.get<RemovedUses>().source().code(),
                    [](auto &W) { return W.Text.contains("transform_"); }))
    return;
  for (const NamedDecl *Operator :
       Class.lookup(U.context().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const FunctionDecl *Call = Operator->getAsFunction();
        !Call || !ASTContext::hasSameUnqualifiedType(
                     Call->getReturnType().getNonReferenceType(),
                     Promised.getNonReferenceType()))
      F.decline("the base names another result type than the functor returns");
}

Fix dropFunctorBase(Unit &U, const RemovedUse &Use) {
  Fix F;
  const auto [Class, Type] = U.get<ParsedNames>().Bases.lookup(Use.Name->Loc);
  if (!Class || Type.getNumArgs() == 0) {
    F.decline("this is not the base of a class that compiles");
    return F;
  }
  requireUnusedTypedefs(U, *Class, F);
  for (const CXXConstructorDecl *Constructor : Class->ctors())
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->isWritten() && Each->isBaseInitializer() &&
          ASTContext::hasSameType(QualType(Each->getBaseClass(), 0),
                                  Type.getType()))
        F.decline("a constructor initialises the base");
  if (U.headers().isShared(Use.Name->Loc)) {
    F.holdBack("other files may need the base's typedefs");
    F.joinBy(keyOfText(U, Use.Name->Loc));
  }
  if (const TemplateArgument Result =
          Type.getArgLoc(Type.getNumArgs() - 1).getArgument();
      Result.getKind() == TemplateArgument::Type)
    requireSameResult(U, *Class, Result.getAsType(), F);

  TokenInText Before = Use.Name.qualifier().moved(-1), After = Use.Name;
  while (llvm::is_contained({"public", "protected", "private", "virtual"},
                            Before.near(0).Text))
    --Before.At;
  const SourceLocation End = U.sources().getFileLoc(Type.getRAngleLoc());
  while (After.At < After.Text.size() && After->Use <= End)
    ++After.At;
  if (Use.Name->Loc != Use.Name->Use ||
      Before.near(0).Loc != Before.near(0).Use ||
      !(After.near(0).is(",") || After.near(0).is("{"))) {
    F.decline("a macro writes the list of bases");
    return F;
  }
  // `: Base, Other` keeps its colon; `: Other, Base` loses its comma.
  if (After->is(","))
    U.edits().remove(F, {Before.near(1).Use, After->Use});
  else
    U.edits().remove(F, {Before->Loc, After.near(-1).Use});
  return F;
}

} // namespace cuda_tidy
