#include "threads/FreshFields.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LastError.h"
#include "analysis/host/LocalResources.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Keepers.h"
#include "analysis/tensors/Shapes.h"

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

/// Whether code that may run before \p L names the struct of \p Kept for more
/// than another field, or than to put \p Data there.
static bool mayBeUsedEarlier(Unit &U, const Keeper &Kept, const Use &Data,
                             const Launch &L) {
  const SourceManager &SM = U.sources();
  const auto *Store = dyn_cast_or_null<Expr>(Data.In->parent(&carrierOf(Data)));
  const auto IsIn = [&](const Expr *Whole, SourceLocation At) {
    return SM.isPointWithin(At, SM.getFileLoc(Whole->getBeginLoc()),
                            SM.getFileLoc(Whole->getEndLoc()));
  };
  const SourceLocation End = SM.getFileLoc(endOfEarlierCode(U, {L.In, L.Call}));
  return !Store || !isDropped(*Data.In, *Store) ||
         llvm::any_of(
             U.get<Nests>().all<DeclRefExpr>(outermostOf(*L.In)),
             [&](const Use &Name) {
               const Stmt *User = userOf(*Name.In, *Name.At);
               const auto *Member = dyn_cast_or_null<MemberExpr>(User);
               const SourceLocation At = SM.getFileLoc(Name.At->getBeginLoc());
               const bool IsOwn =
                   Name.In == Data.In && Name.In->encloses(Store, Name.At);
               const bool IsOfLaunch = Name.In == L.In
                                           ? L.In->encloses(L.Call, Name.At)
                                           : IsIn(L.Call, At);
               return variableIn(*Name.At) == Kept.Holder && At <= End &&
                      !IsOwn && !IsOfLaunch &&
                      !isa_and_nonnull<LambdaExpr>(User) &&
                      !(Member && isa<FieldDecl>(Member->getMemberDecl()) &&
                        Member->getMemberDecl() != Kept.Field);
             });
}

SmallVector<FreshTensor, 1> freshTensorsInStructsOf(Unit &U, const Launch &L) {
  SmallVector<FreshTensor, 1> Found;
  if (!L.Kernel || !U.get<Tensors>().isExtension())
    return Found;
  for (const ParmVarDecl *Parameter : L.Kernel->parameters()) {
    const Expr *Argument = L.argument(*Parameter);
    const RecordDecl *Record = Parameter->getType()->getAsRecordDecl();
    const VarDecl *Struct = Argument && Record && !Record->isInvalidDecl()
                                ? variableIn(*Argument)
                                : nullptr;
    if (!Struct || !Struct->hasLocalStorage())
      continue;
    for (const DataUse &Data : U.get<Tensors>().dataIn(outermostOf(*L.In))) {
      const Use Store{Data.In, Data.Call};
      const Keeper Kept = keeperOf(Store);
      const auto *Field = dyn_cast_or_null<FieldDecl>(Kept.Field);
      const CallExpr *Made =
          Kept.Holder == Struct && Field &&
                  Field->getParent() == Record->getDefinition() &&
                  Data.variable() &&
                  U.get<Nests>().governs(Store, {L.In, L.Call}) &&
                  !mayBeUsedEarlier(U, Kept, Store, L)
              ? freshMakerOf(U, {Data.In, Data.name()},
                             endOfEarlierCode(U, {L.In, L.Call}), createsUnset)
              : nullptr;
      if (Made)
        Found.push_back({Data, Made, Parameter->getFunctionScopeIndex(),
                         int64_t(U.context().getFieldOffset(Field) /
                                 U.context().getCharWidth())});
    }
  }
  return Found;
}

} // namespace cuda_tidy
