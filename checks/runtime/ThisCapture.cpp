#include "runtime/ThisCapture.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Reads.h"
#include "runtime/ByteCounts.h"

using namespace clang;

namespace cuda_tidy {

static const LambdaCapture *captureOfThis(const LambdaExpr &Lambda) {
  const LambdaCapture *Found =
      llvm::find_if(Lambda.captures(), [](const LambdaCapture &C) {
        return C.getCaptureKind() == LCK_This;
      });
  return Found == Lambda.capture_end() ? nullptr : Found;
}

static const CXXRecordDecl *classAround(const Function &F) {
  if (F.enclosing())
    return classAround(*F.enclosing());
  const auto *Method = dyn_cast<CXXMethodDecl>(&F.decl());
  return Method ? Method->getParent() : nullptr;
}

/// Whether the unit puts objects of \p Class where the GPU reaches them.
static bool mayLiveOnDevice(Unit &U, const CXXRecordDecl &Class) {
  const auto HasOwnNew = [&](const CXXRecordDecl *Of) {
    return !Of->lookup(U.context().DeclarationNames.getCXXOperatorName(OO_New))
                .empty();
  };
  if (HasOwnNew(&Class) ||
      !Class.forallBases([&](auto *Base) { return !HasOwnNew(Base); }))
    return true;
  const auto IsOfClass = [&](QualType Type) {
    const CXXRecordDecl *Other = Type->getAsCXXRecordDecl();
    return Other && Other->hasDefinition() &&
           (Other->getCanonicalDecl() == Class.getCanonicalDecl() ||
            Other->isDerivedFrom(&Class));
  };
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost()) {
    for (const Event &E : Own->events())
      if (E.does(Action::Allocates) && E.Api->Memory != Allocator::Device &&
          llvm::any_of(elementTypes(E), IsOfClass))
        return true;
    for (const Stmt *S : F->statementsOf<CXXNewExpr>())
      if (cast<CXXNewExpr>(S)->getNumPlacementArgs() > 0 &&
          IsOfClass(cast<CXXNewExpr>(S)->getAllocatedType()))
        return true;
  }
  return false;
}

/// Whether \p Lambda, or a variable that holds it, is a kernel's argument.
static bool isLaunched(Unit &U, const Function &F, const LambdaExpr &Lambda) {
  return llvm::any_of(
      U.get<EventGraphs>().of(F)->events(), [&](const Event &E) {
        return E.What == Event::Launch &&
               llvm::any_of(E.call().arguments(), [&](const Expr *Argument) {
                 return Argument->getType()->getAsCXXRecordDecl() ==
                        Lambda.getLambdaClass();
               });
      });
}

static const Event *accessThroughThis(Unit &U, const LambdaExpr &Lambda) {
  for (const Function &Body : U.code().functions()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Body.decl());
    const EventGraph *Own =
        Method && Method->getParent() == Lambda.getLambdaClass()
            ? U.get<EventGraphs>().of(Body)
            : nullptr;
    for (const Event &E : Own ? Own->events() : ArrayRef<Event>())
      if (E.What == Event::Access &&
          E.Uses.front().Where.Base->What == Region::This)
        return &E;
  }
  return nullptr;
}

const Expr *hostThisUsedBy(Unit &U, const Function &F,
                           const LambdaExpr &Lambda) {
  const auto *Side = Lambda.getCallOperator()->getAttr<CUDADeviceAttr>();
  const auto *Host = Lambda.getCallOperator()->getAttr<CUDAHostAttr>();
  const CXXRecordDecl *Class = classAround(F);
  if (!Side || Side->isImplicit() || !Class || !captureOfThis(Lambda) ||
      (Host && !isLaunched(U, F, Lambda)))
    return nullptr;
  const Event *Access = accessThroughThis(U, Lambda);
  return Access && !mayLiveOnDevice(U, *Class) ? Access->At : nullptr;
}

static bool worksOnConst(const Function &F, const Stmt *This) {
  const Stmt *User = F.parent(This);
  while (isa_and_nonnull<ImplicitCastExpr, ParenExpr>(User))
    User = F.parent(User);
  const auto *Member = dyn_cast_or_null<MemberExpr>(User);
  const auto *Method =
      Member ? dyn_cast<CXXMethodDecl>(Member->getMemberDecl()) : nullptr;
  return Method ? Method->isConst() : Member && isOnlyRead(F, *Member);
}

Fix captureCopy(Unit &U, const LambdaExpr &Lambda) {
  Fix Edits = Fix::ofCheckedCall();
  const Function *Body = U.code().find(Lambda.getCallOperator());
  const CXXRecordDecl *Class = Body ? classAround(*Body) : nullptr;
  const LambdaCapture &This = *captureOfThis(Lambda);
  // Only the bytes of the copy reach the GPU, and a destructor would run for
  // it.
  if (!Class || !Class->isTriviallyCopyable() || Class->isPolymorphic() ||
      !Class->hasSimpleCopyConstructor())
    Edits.decline("the class is not trivially copyable");
  if (!U.context().getLangOpts().CPlusPlus17)
    Edits.decline("to capture '*this' needs C++17");
  if (U.get<InactiveCode>().alters(Lambda.getSourceRange()) ||
      (Class &&
       !U.get<InactiveCode>().branchesIn(Class->getSourceRange()).empty()))
    Edits.decline("another build may have another lambda or class");
  // The copy is const.
  if (!Body ||
      !llvm::all_of(Body->statementsOf<CXXThisExpr>(), [&](const Stmt *This) {
        return worksOnConst(*Body, This);
      }))
    Edits.decline("the lambda may change the object");
  if (This.isExplicit())
    U.edits().surround(Edits, This.getLocation(), "*", "");
  else
    U.edits().surround(Edits, Lambda.getCaptureDefaultLoc(), "", ", *this");
  return Edits;
}

} // namespace cuda_tidy
