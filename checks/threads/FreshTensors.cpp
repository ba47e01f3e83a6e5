#include "threads/FreshTensors.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Keepers.h"
#include "analysis/tensors/Shapes.h"

using namespace clang;

namespace cuda_tidy {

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

bool isOnlyUse(Unit &U, const Launch &L, const DataUse &Data,
               const VarDecl *Pointer) {
  const Function &Whole = outermostOf(*L.In);
  const auto Names = [&](const Expr *Argument) {
    return Pointer && mentions(Argument, *Pointer);
  };
  const auto IsLaterUse = [&](const Use &Name) {
    return cast<DeclRefExpr>(Name.At)->getDecl() == Pointer &&
           U.get<Nests>().precedes({L.In, L.Call}, Name) &&
           !L.In->encloses(L.Call, Name.At);
  };
  // Another round, or a caller in C++, may set the rest.
  for (Use Place{L.In, L.Call}; Place.In;
       Place = U.get<Nests>().placeOf(*Place.In))
    if (isInLoop(*Place.In, Place.At))
      return false;
  return llvm::none_of(Whole.uses(), callAt) &&
         llvm::count_if(L.Arguments, Names) <= 1 &&
         llvm::none_of(U.get<Nests>().all<DeclRefExpr>(Whole), IsLaterUse) &&
         freshMakerOf(U, {Data.In, Data.name()},
                      Whole.decl().getBody()->getEndLoc(), createsUnset);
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
