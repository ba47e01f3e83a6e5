#include "runtime/DestroyedHandles.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/LocalResources.h"
#include "analysis/value/Launches.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p Call runs code of the user's that can set a field or a global
/// variable. The helper of a checking macro cannot.
static bool maySetHandles(Unit &U, const CallExpr &Call, unsigned Depth = 0) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (isa<CUDAKernelCallExpr>(Call))
    return false;
  // A `std::function` hides the user's code.
  if (Callee && !U.toolkit().isUserCode(Callee->getLocation()))
    return Callee->getOverloadedOperator() == OO_Call;
  const Function *Helper = U.code().find(Callee);
  return !Helper || Depth == 2 ||
         llvm::any_of(Helper->statementsOf<MemberExpr, DeclRefExpr, CallExpr>(),
                      [&](const Stmt *S) {
                        const auto *Inner = dyn_cast<CallExpr>(S);
                        const auto &E = *cast<Expr>(S);
                        return Inner ? maySetHandles(U, *Inner, Depth + 1)
                                     : E.isLValue() &&
                                           !E.getType()->isFunctionType() &&
                                           !E.getType()->isArithmeticType() &&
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

const CallExpr *useAfterDestruction(Unit &U, const Function &F,
                                    const CallExpr &Release) {
  const Expr *Destroyed = Release.getArg(0)->IgnoreParenImpCasts();
  // The handle's own name, and those of the objects that it is in.
  SmallVector<const ValueDecl *, 2> Path;
  const Expr *Root = Destroyed;
  for (; const auto *Field = dyn_cast<MemberExpr>(Root);
       Root = Field->getBase()->IgnoreParenImpCasts())
    Path.push_back(Field->getMemberDecl());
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
  for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr, CallExpr>()) {
    if (F.position(S) < F.position(&Release) || F.encloses(&Release, S))
      continue;
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      if (!IsPrivate && maySetHandles(U, *Call))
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
