#include "threads/FreshFields.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LastError.h"
#include "analysis/host/LocalResources.h"

using namespace clang;

namespace cuda_tidy {

/// Any function of the user's may reach a field or a global, and so may any
/// kernel. One that is given a status only checks that.
static bool mayBeSetBetween(Unit &U, const FreshField &Fresh, const Launch &L) {
  const Function &F = *L.In;
  const auto MaySet = [&](const Stmt &S) {
    if (isa<DeclRefExpr, MemberExpr>(S))
      return cast<Expr>(S).getReferencedDeclOfCallee() == Fresh.Holder;
    const auto *Made = dyn_cast<CXXConstructExpr>(&S);
    const FunctionDecl *Callee =
        Made ? Made->getConstructor() : cast<CallExpr>(S).getDirectCallee();
    return !Callee ||
           llvm::any_of(
               U.get<Launches>().all(),
               [&](const Launch &Other) { return Other.Call == &S; }) ||
           (U.toolkit().isUserCode(Callee->getLocation()) &&
            !Callee->isTrivial() && !takesStatus(*Callee));
  };
  return llvm::any_of(
      F.statementsOf<DeclRefExpr, MemberExpr, CallExpr, CXXConstructExpr>(),
      [&](const Stmt *S) {
        return F.position(Fresh.Made) < F.position(S) &&
               F.position(S) < F.position(L.Call) &&
               !F.encloses(Fresh.Made, S) && MaySet(*S);
      });
}

SmallVector<FreshField, 1> freshFieldsOf(Unit &U, const Launch &L) {
  const Function &F = *L.In;
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call || L.Arguments.empty() ||
      U.get<EventGraphs>().branchAround(F, *L.Call))
    return {};
  SmallVector<FreshField, 1> Found;
  for (const MemoryUse &Given : Start->Uses) {
    const Region *Block = Given.Where.isExact() ? Given.Where.Base : nullptr;
    const auto *Holder = dyn_cast_or_null<ValueDecl>(
        Given.Written->IgnoreParenCasts()->getReferencedDeclOfCallee());
    const auto *Variable = dyn_cast_or_null<VarDecl>(Holder);
    if (!Block || Block->What != Region::Allocation || Block->Original ||
        Block->Memory != Space::Device || !Holder ||
        !Holder->getType()->isPointerType() ||
        (Variable && Variable->hasLocalStorage()))
      continue;
    const auto UsesBlock = [&](const MemoryUse &Use) {
      return Use.Where.Base == Block;
    };
    // An alias may fill it first, and a launch that a fill follows only warms
    // up.
    const auto MayFill = [&](const Event &E) {
      return (E.does(Action::Fills) ||
              (&E < Start && !E.does(Action::Allocates) &&
               E.What != Event::Step)) &&
             llvm::any_of(E.Uses, UsesBlock);
    };
    const FreshField Fresh{Holder, dyn_cast<CallExpr>(Block->Site),
                           Given.Parameter};
    if (Fresh.Made && apiOf(*Fresh.Made, U.toolkit()) &&
        llvm::count_if(Start->Uses, UsesBlock) == 1 &&
        llvm::none_of(Own->events(), MayFill) &&
        alwaysPrecedes(F, *Fresh.Made, *L.Call) &&
        !mayBeSetBetween(U, Fresh, L) &&
        !isNamedInOtherBuilds(U, F, Fresh.Made->getEndLoc(), Holder->getName()))
      Found.push_back(Fresh);
  }
  return Found;
}

} // namespace cuda_tidy
