#include "analysis/code/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cuda_tidy {

void walk(const Stmt *Root, llvm::function_ref<bool(const Stmt &)> Visit) {
  SmallVector<const Stmt *> Pending{Root};
  while (!Pending.empty())
    if (const Stmt *S = Pending.pop_back_val(); S && Visit(*S))
      llvm::append_range(Pending, S->children());
}

ArrayRef<const Expr *> explicitArguments(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getCalleeDecl());
  const bool HasObject = isa<CXXOperatorCallExpr>(Call) && Method &&
                         !Method->isExplicitObjectMemberFunction();
  return ArrayRef(Call.getArgs(), Call.getNumArgs()).drop_front(HasObject);
}

std::optional<StringRef> calleeAsWritten(const Expr &E) {
  if (isa<CXXConstructExpr, CXXUnresolvedConstructExpr>(E))
    return "";
  if (!isa<CallExpr, RecoveryExpr>(E) || E.children().empty())
    return std::nullopt;
  // Both hold the callee first. A missing member leaves only its object.
  const Expr *First = cast<Expr>(*E.child_begin())->IgnoreParenImpCasts();
  // The arguments of a constructor that clang has rejected.
  if (First->getType().isNull())
    return "";
  const IdentifierInfo *Name = nullptr;
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(First))
    Name = Lookup->getName().getAsIdentifierInfo();
  else if (const auto *Known = dyn_cast<DeclRefExpr>(First);
           Known && isa<FunctionDecl>(Known->getDecl()))
    Name = Known->getDecl()->getIdentifier();
  else if (isa<RecoveryExpr>(E) && !First->getType()->isPlaceholderType() &&
           llvm::hasSingleElement(E.children()))
    return std::nullopt;
  return Name ? Name->getName() : "";
}

QualType innerTypeOf(const Type &Type) {
  if (const QualType Next = Type.getLocallyUnqualifiedSingleStepDesugaredType();
      Next.getTypePtr() != &Type)
    return Next;
  if (const auto *Array = dyn_cast<ArrayType>(&Type))
    return Array->getElementType();
  if (const auto *Signature = dyn_cast<FunctionType>(&Type))
    return Signature->getReturnType();
  return Type.getPointeeType();
}

bool isOfThis(const MemberExpr &Member) {
  return isa<CXXThisExpr>(Member.getBase()->IgnoreParenImpCasts());
}

bool nameOnePlace(const Expr &A, const Expr &B) {
  const Expr *First = A.IgnoreParenCasts(), *Second = B.IgnoreParenCasts();
  if (First->getStmtClass() != Second->getStmtClass())
    return false;
  if (const auto *Field = dyn_cast<MemberExpr>(First))
    return Field->getMemberDecl() ==
               cast<MemberExpr>(Second)->getMemberDecl() &&
           // Two bases may each have the field.
           Field->getQualifier() == cast<MemberExpr>(Second)->getQualifier() &&
           nameOnePlace(*Field->getBase(),
                        *cast<MemberExpr>(Second)->getBase());
  const auto *Name = dyn_cast<DeclRefExpr>(First);
  return Name ? declaresSameEntity(Name->getDecl(),
                                   cast<DeclRefExpr>(Second)->getDecl())
              : isa<CXXThisExpr>(First);
}

bool areSpelledAlike(const Expr &A, const Expr &B, const ASTContext &Context) {
  llvm::FoldingSetNodeID OfA, OfB;
  A.IgnoreParenCasts()->Profile(OfA, Context, /*Canonical=*/true);
  B.IgnoreParenCasts()->Profile(OfB, Context, /*Canonical=*/true);
  return OfA == OfB;
}

const Stmt *loopAround(const Function &F, const Stmt &S) {
  const Stmt *Loop = &S;
  while (Loop && !isLoop(Loop))
    Loop = F.statementAround(Loop);
  return Loop;
}

bool isInLoop(const Function &F, const Stmt *S) {
  for (; S; S = F.parent(S))
    if (isLoop(S) && !(isa<DoStmt>(S) && S->getBeginLoc().isMacroID()))
      return true;
  return false;
}

const Stmt &withLoopsAround(const Function &F, const Stmt &S) {
  const Stmt *Whole = &S;
  for (const Stmt *Outer = &S; Outer; Outer = F.statementAround(Outer))
    Whole = isLoop(Outer) ? Outer : Whole;
  return *Whole;
}

bool isNullPointer(const Expr &E, ASTContext &Context) {
  return E.IgnoreParenCasts()->isNullPointerConstant(
      Context, Expr::NPC_ValueDependentIsNotNull);
}

std::optional<int64_t> sizeOf(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || Type->isIncompleteType() || Type->isDependentType() ||
      Type->isFunctionType() || Type->isPlaceholderType() ||
      Type->isUndeducedType() || !Type->isConstantSizeType())
    return std::nullopt;
  if (const auto *Record = Context.getBaseElementType(Type)->getAsRecordDecl();
      Record && Record->isInvalidDecl())
    return std::nullopt;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

const Expr *addressedBy(const Expr &Argument) {
  const auto *Taken = dyn_cast<UnaryOperator>(Argument.IgnoreParenCasts());
  return Taken && Taken->getOpcode() == UO_AddrOf
             ? Taken->getSubExpr()->IgnoreParens()
             : nullptr;
}

bool keepsItsInitialValue(const VarDecl &Variable) {
  // The host can overwrite a __constant__ variable, const or not.
  const auto *Memory = Variable.getAttr<CUDAConstantAttr>();
  return Variable.getType().isConstQualified() && !isa<ParmVarDecl>(Variable) &&
         (!Memory || Memory->isImplicit());
}

} // namespace cuda_tidy
