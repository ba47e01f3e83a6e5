#include "runtime/DestroyedHandles.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/LocalResources.h"
#include "analysis/value/Launches.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p Call, which is a library's, can reach the user's objects or run
/// the user's code. A template, such as `std::function` or `std::thread`, can.
static bool mayReachObjects(Unit &U, const CallExpr &Call) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  if (U.toolkit().contains(Callee.getLocation()) ||
      Callee.getOverloadedOperator() == OO_LessLess)
    return false;
  return Callee.isTemplateInstantiation() ||
         llvm::any_of(Call.arguments(), [&](const Expr *Argument) {
           const CXXRecordDecl *Object = Argument->IgnoreParenCasts()
                                             ->getType()
                                             ->getPointeeCXXRecordDecl();
           return Object && U.toolkit().isUserCode(Object->getLocation());
         });
}

/// Whether \p S, a call or a construction, can set a field or a global variable
/// of the type \p Handle. The helper of a checking macro cannot.
static bool maySet(Unit &U, const Stmt &S, QualType Handle,
                   unsigned Depth = 0) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call
                                   ? Call->getDirectCallee()
                                   : cast<CXXConstructExpr>(S).getConstructor();
  if (isa<CUDAKernelCallExpr>(S))
    return false;
  // `*session = other` sets all its fields.
  if (Callee && Callee->isTrivial())
    return Call && Depth > 0;
  if (Callee && !U.toolkit().isUserCode(Callee->getLocation()))
    return Call && mayReachObjects(U, *Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const Function *Helper = U.code().find(Callee);
  if (!Helper || Depth == 2 || (Method && Method->isVirtual()))
    return true;
  return llvm::any_of(
      Helper
          ->statementsOf<MemberExpr, DeclRefExpr, CallExpr, CXXConstructExpr>(),
      [&](const Stmt *Inner) {
        if (isa<CallExpr, CXXConstructExpr>(Inner))
          return maySet(U, *Inner, Handle, Depth + 1);
        const auto &E = *cast<Expr>(Inner);
        // A texture's handle is an integer.
        return E.isLValue() && !E.getType()->isFunctionType() &&
               (!E.getType()->isArithmeticType() ||
                U.context().hasSameUnqualifiedType(E.getType(), Handle)) &&
               !isOnlyRead(*Helper, E);
      });
}

/// Holds for `job` in `job.count`, where \p Path leads to another field.
static bool isOtherField(const Function &F, const Expr &Object,
                         ArrayRef<const ValueDecl *> Path) {
  const auto *Field = dyn_cast_or_null<MemberExpr>(userOf(F, Object));
  return Field && isa<FieldDecl>(Field->getMemberDecl()) &&
         !llvm::is_contained(Path, Field->getMemberDecl());
}

/// The name in \p F for \p Handle, which the \p Helper of \p Call reaches by a
/// parameter or by its object; or null.
static const Expr *callersNameOf(const Function &F, const CallExpr &Call,
                                 const Function &Helper, const Expr &Handle) {
  const auto *Field = dyn_cast<MemberExpr>(&Handle);
  const Expr *Root = Field ? Field->getBase()->IgnoreParenImpCasts() : &Handle;
  const Expr *Given = isa<CXXThisExpr>(Root) ? objectOf(Call) : nullptr;
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper.decl().parameters(), explicitArguments(Call)))
    if (isa<DeclRefExpr>(Root) && variableIn(*Root) == Parameter)
      Given =
          addressedBy(*Argument) && Field ? addressedBy(*Argument) : Argument;
  if (!Given || !Field)
    return Given ? Given->IgnoreParenImpCasts() : nullptr;
  Given = Given->IgnoreParenImpCasts();
  for (const Stmt *S : F.statementsOf<MemberExpr>()) {
    const auto *Own = cast<MemberExpr>(S);
    const Expr &Base = *Own->getBase()->IgnoreParenImpCasts();
    if (Own->getMemberDecl() == Field->getMemberDecl() &&
        (isa<CXXThisExpr>(Given) ? isa<CXXThisExpr>(Base)
                                 : nameOnePlace(Base, *Given)))
      return Own;
  }
  return nullptr;
}

static const Expr *handleGivenTo(Unit &U, const CallExpr &Call) {
  return Call.getNumArgs() == 1 && destroysHandle(apiName(Call, U.toolkit()))
             ? Call.getArg(0)->IgnoreParenImpCasts()
             : nullptr;
}

SmallVector<const Expr *, 1> handlesDestroyedBy(Unit &U, const Function &F,
                                                const CallExpr &Call) {
  if (const Expr *Handle = handleGivenTo(U, Call))
    return {Handle};
  SmallVector<const Expr *, 1> Found;
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper || Helper->runsOnDevice() || Helper->enclosing() ||
      !Helper->statementsOf<ReturnStmt, GotoStmt, SwitchStmt, CXXTryStmt>()
           .empty())
    return Found;
  for (const Stmt *S : Helper->statementsOf<CallExpr>())
    if (const Expr *Handle = handleGivenTo(U, *cast<CallExpr>(S));
        Handle && !isInLoop(*Helper, S) && !hasGuard(*Helper, *S) &&
        !maySet(U, Call, Handle->getType()))
      if (const Expr *Own = callersNameOf(F, Call, *Helper, *Handle))
        Found.push_back(Own);
  return Found;
}

const CallExpr *useAfterDestruction(Unit &U, const Function &F,
                                    const CallExpr &Release,
                                    const Expr &Handle) {
  const Expr *Destroyed = &Handle;
  // The handle's own name, and those of the objects that it is in.
  SmallVector<const ValueDecl *, 2> Path;
  const Expr *Root = Destroyed;
  for (; const auto *Field = dyn_cast<MemberExpr>(Root);
       Root = Field->getBase()->IgnoreParenImpCasts())
    Path.push_back(Field->getMemberDecl());
  // Another member of a union may set it.
  if (llvm::any_of(Path, [](const ValueDecl *Field) {
        const auto *Owner = dyn_cast<RecordDecl>(Field->getDeclContext());
        return Owner && Owner->isUnion();
      }))
    return nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(Root);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const bool IsLocal = Variable && U.get<Values>().ownerOf(*Variable) == &F;
  if (Variable ? Variable->hasLocalStorage() && !IsLocal
               : !isa<CXXThisExpr>(Root))
    return nullptr;
  // A lambda may set it at any time.
  if (IsLocal && llvm::any_of(U.get<Values>().changesOf(*Variable),
                              llvm::IsaPred<LambdaExpr>))
    return nullptr;
  const bool IsPrivate =
      IsLocal && Path.empty() && !Variable->getType()->isReferenceType();
  if (Variable)
    Path.push_back(Variable);
  for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr, CXXThisExpr,
                                      CallExpr, CXXConstructExpr>()) {
    if (F.position(S) < F.position(&Release) || F.encloses(&Release, S))
      continue;
    if (!isa<DeclRefExpr, MemberExpr>(S)) {
      // `new (this) Session` and `std::thread(open, this)` hand the object on.
      if (!IsPrivate &&
          (isa<CXXThisExpr>(S)
               ? !isa_and_nonnull<MemberExpr>(userOf(F, *cast<Expr>(S)))
               : maySet(U, *S, Destroyed->getType())))
        return nullptr;
      continue;
    }
    const auto &Place = *cast<Expr>(S);
    // A handle of that type may be set through another name.
    if ((llvm::is_contained(Path, Place.getReferencedDeclOfCallee())
             ? !isOtherField(F, Place, Path)
             : !IsPrivate && U.context().hasSameUnqualifiedType(
                                 Place.getType(), Destroyed->getType())) &&
        !isOnlyRead(F, Place))
      return nullptr;
    if (!nameOnePlace(Place, *Destroyed))
      continue;
    const auto *Later = dyn_cast_or_null<CallExpr>(userOf(F, *cast<Expr>(S)));
    if (const auto *Launch =
            dyn_cast_or_null<CUDAKernelCallExpr>(F.parent(Later)))
      Later = Launch;
    if (Later &&
        (isa<CUDAKernelCallExpr>(Later) ||
         !apiName(*Later, U.toolkit()).empty()) &&
        alwaysPrecedes(F, Release, *Later))
      return Later;
  }
  return nullptr;
}

} // namespace cuda_tidy
