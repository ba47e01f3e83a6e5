#include "analysis/host/ApiCalls.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Launches.h"
#include "arch/RemovedApis.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cuda_tidy {

const ApiFunction *apiOf(const CallExpr &Call, const ToolkitHeaders &Toolkit) {
  const StringRef Name = apiName(Call, Toolkit);
  if (Name.empty())
    return nullptr;
  const RemovedApi *Old = findRemovedApi(Name);
  return findApi(Old && !Old->Replacement.empty() ? Old->Replacement : Name,
                 Call.getNumArgs());
}

/// Several status types are unnamed enumerations, so the first value tells.
static const Library *libraryOf(const EnumDecl *Values) {
  if (!Values || Values->enumerators().empty())
    return nullptr;
  const StringRef First = Values->enumerator_begin()->getName();
  const Library *Found = llvm::find_if(
      allLibraries(), [&](const Library &L) { return L.Success == First; });
  return Found == allLibraries().end() ? nullptr : Found;
}

const Library *libraryOf(QualType Type) {
  return Type.isNull()
             ? nullptr
             : libraryOf(dyn_cast_or_null<EnumDecl>(Type->getAsTagDecl()));
}

const Library *libraryOf(const Expr &Value) {
  const Expr *Plain = Value.IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Plain);
      Name && isa<EnumConstantDecl>(Name->getDecl()))
    return libraryOf(dyn_cast<EnumDecl>(Name->getDecl()->getDeclContext()));
  return libraryOf(Plain->getType());
}

bool takesStatus(const FunctionDecl &Callee) {
  return llvm::any_of(Callee.parameters(), [](const ParmVarDecl *P) {
    return libraryOf(P->getType().getNonReferenceType());
  });
}

const Library *statusReturnedBy(const FunctionDecl *Callee) {
  const Library *Returned =
      Callee ? libraryOf(Callee->getReturnType()) : nullptr;
  return Returned && !takesStatus(*Callee) ? Returned : nullptr;
}

bool isStream(QualType Type) {
  const RecordDecl *Record = Type->isPointerType()
                                 ? Type->getPointeeType()->getAsRecordDecl()
                                 : nullptr;
  return Record && Record->getName() == "CUstream_st";
}

bool namesStream(const Expr &Argument, ASTContext &Context) {
  // A launch takes it as `void *`.
  return isStream(Argument.IgnoreImpCasts()->getType()) &&
         !isa<CXXDefaultArgExpr>(Argument) && !isNullPointer(Argument, Context);
}

const Stmt *userOf(const Function &F, const Expr &E) {
  const Stmt *User = F.parent(&E);
  while (isa_and_nonnull<ParenExpr, FullExpr, ImplicitCastExpr,
                         MaterializeTemporaryExpr>(User))
    User = F.parent(User);
  return User;
}

bool isStatement(const Function &F, const Stmt &S) {
  const Stmt *Own = &S, *Outer = F.parent(Own);
  for (; isa_and_nonnull<FullExpr>(Outer); Outer = F.parent(Own))
    Own = Outer;
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Outer))
    return Own != Block->body_back() ||
           !isa_and_nonnull<StmtExpr>(F.parent(Block));
  if (const auto *If = dyn_cast_or_null<IfStmt>(Outer))
    return Own == If->getThen() || Own == If->getElse();
  if (const auto *Do = dyn_cast_or_null<DoStmt>(Outer))
    return Own == Do->getBody();
  // The body of each of these is its last child.
  const Stmt *Last = nullptr;
  if (isa_and_nonnull<ForStmt, WhileStmt, CXXForRangeStmt, SwitchCase,
                      LabelStmt, AttributedStmt>(Outer))
    for (const Stmt *Child : Outer->children())
      Last = Child;
  return Own == Last;
}

const CastExpr *voidCastOf(const Function &F, const Expr &E) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(userOf(F, E));
  return Cast && Cast->getCastKind() == CK_ToVoid ? Cast : nullptr;
}

bool isDropped(const Function &F, const Expr &E) {
  for (const Stmt *Own = &E; !isStatement(F, *Own);) {
    const Stmt *Outer = F.parent(Own);
    if (const auto *For = dyn_cast_or_null<ForStmt>(Outer))
      return Own == For->getInit() || Own == For->getInc();
    const auto *Comma = dyn_cast_or_null<BinaryOperator>(Outer);
    const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Outer);
    if (Comma && Comma->isCommaOp() && Own == Comma->getLHS())
      return true;
    if (!(Comma && Comma->isCommaOp()) &&
        !(Choice && Own != Choice->getCond()) &&
        !isa_and_nonnull<ParenExpr, FullExpr, CXXBindTemporaryExpr>(Outer) &&
        !(isa_and_nonnull<CastExpr>(Outer) &&
          cast<CastExpr>(Outer)->getCastKind() == CK_ConstructorConversion))
      return false;
    Own = Outer;
  }
  return true;
}

} // namespace cuda_tidy
