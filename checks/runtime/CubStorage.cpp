#include "runtime/CubStorage.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/LastError.h"
#include "analysis/host/LocalResources.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {

const Event *repeatedSizing(Unit &U, const EventGraph &Own,
                            const Event &Second) {
  const auto TextOf = [&](const Event &E) {
    return E.What == Event::Algorithm && !E.Inner
               ? U.edits().text(E.At->getSourceRange())
               : "";
  };
  const Event *First = nullptr;
  for (const Event &E : Own.events()) {
    if (TextOf(E).empty())
      continue;
    if (E.Stream &&
        E.call().getDirectCallee() == Second.call().getDirectCallee() &&
        E.In->position(E.At) > E.In->position(Second.At))
      return nullptr;
    if (TextOf(E) != TextOf(Second))
      continue;
    if (E.Stream)
      return nullptr;
    First = First ? First : &E;
  }
  return First && First != &Second &&
                 alwaysPrecedes(*Second.In, *First->At, *Second.At)
             ? First
             : nullptr;
}

/// The variable that has the size of the storage, if \p E is a call of CUB.
static const VarDecl *bytesOf(const Event &E) {
  return E.What == Event::Algorithm && !E.Inner &&
                 frameworkCalledBy(E.At) == Framework::DeviceAlgorithm &&
                 E.call().getNumArgs() > 1
             ? variableIn(*E.call().getArg(1))
             : nullptr;
}

/// Whether the same algorithm runs, and then another sizing replaces \p Bytes,
/// before anything has read it.
static bool isIgnoredByWork(Unit &U, const Event &Sizing,
                            const VarDecl &Bytes) {
  const Function &F = *Sizing.In;
  const Event *Again = nullptr, *Work = nullptr;
  const auto IsBetween = [&](const Stmt *S, const Event *End) {
    return F.position(S) > F.position(Sizing.At) && !F.encloses(Sizing.At, S) &&
           (!End || F.position(S) < F.position(End->At));
  };
  for (const Event &E : U.get<EventGraphs>().of(F)->events())
    if (E.What == Event::Algorithm && !E.Inner) {
      if (!E.Stream && bytesOf(E) == &Bytes && IsBetween(E.At, Again))
        Again = &E;
      if (E.Stream &&
          E.call().getDirectCallee() == Sizing.call().getDirectCallee() &&
          IsBetween(E.At, Work))
        Work = &E;
    }
  return Again && Work && IsBetween(Work->At, Again) &&
         !isInLoop(F, Sizing.At) && alwaysPrecedes(F, *Sizing.At, *Work->At) &&
         U.get<Nests>().covers({&F, Again->At}, {&F, Sizing.At}) &&
         llvm::none_of(U.get<Nests>().all<DeclRefExpr>(outermostOf(F)),
                       [&](const Use &Name) {
                         return variableIn(*Name.At) == &Bytes &&
                                (Name.In != &F || IsBetween(Name.At, Again) ||
                                 isa_and_nonnull<UnaryOperator, DeclStmt>(
                                     F.parent(Name.At)));
                       });
}

bool isVainSizing(Unit &U, const Event &Sizing) {
  const VarDecl *Bytes = bytesOf(Sizing);
  const Function &F = *Sizing.In;
  if (!Bytes || !Bytes->isLocalVarDecl() || !Bytes->hasLocalStorage() ||
      Bytes->getType()->isReferenceType() || F.hasErrors() ||
      !F.statementsOf<GotoStmt>().empty() ||
      isNamedInOtherBuilds(U, F, Sizing.At->getEndLoc(), Bytes->getName()))
    return false;
  if (isIgnoredByWork(U, Sizing, *Bytes))
    return true;
  // In a loop, what comes before the call comes after it too.
  const Stmt *Start = &withLoopsAround(F, *Sizing.At);
  // A pointer or a reference from before may read it too.
  return llvm::none_of(
      U.get<Nests>().all<DeclRefExpr>(outermostOf(F)), [&](const Use &Name) {
        return variableIn(*Name.At) == Bytes &&
               (Name.In != &F ||
                (!F.encloses(Sizing.At, Name.At) &&
                 (F.position(Name.At) > F.position(Start) ||
                  isa_and_nonnull<UnaryOperator, DeclStmt, InitListExpr>(
                      F.parent(Name.At)))));
      });
}

/// Whether \p Name is all of the size of an allocation, a vector or a tensor.
static bool sizesStorage(Unit &U, const Function &F, const Stmt *Name) {
  const Stmt *User = F.parent(Name);
  while (isa_and_nonnull<CastExpr, ParenExpr, MaterializeTemporaryExpr>(User))
    User = F.parent(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const ApiFunction *Api = Call ? apiOf(*Call, U.toolkit()) : nullptr;
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(User);
  // An object that takes it as it is may keep a reference.
  return (Made && F.parent(Name) != User) ||
         isa_and_nonnull<InitListExpr>(User) ||
         (Api && Api->Does == Action::Allocates);
}

const Expr *allocationBeforeSizing(Unit &U, const EventGraph &Own,
                                   const Event &Work) {
  const VarDecl *Bytes = bytesOf(Work);
  const Function &F = *Work.In;
  if (!Bytes || !Bytes->isLocalVarDecl() || !Bytes->hasLocalStorage() ||
      !Bytes->hasInit() || !isNullPointer(*Bytes->getInit(), U.context()) ||
      isNamedInOtherBuilds(U, F, Bytes->getLocation(), Bytes->getName()))
    return nullptr;
  SmallVector<const Expr *> Names;
  for (const auto [In, Name] : U.get<Nests>().all<DeclRefExpr>(outermostOf(F)))
    if (variableIn(*Name) == Bytes) {
      if (In != &F)
        return nullptr;
      if ((F.position(Name) < F.position(Work.At) ||
           F.encloses(Work.At, Name)) &&
          !F.encloses(Work.call().getArg(1), Name))
        Names.push_back(Name);
    }
  const auto IsSizing = [&](const Event &E) {
    return !E.Stream && bytesOf(E) == Bytes && F.encloses(E.At, Names.back());
  };
  // A later round of a loop would allocate the size of the first.
  return Names.size() == 2 && sizesStorage(U, F, Names.front()) &&
                 !isInLoop(F, Names.front()) &&
                 llvm::any_of(Own.events(), IsSizing)
             ? Names.front()
             : nullptr;
}

const Event *ignoredSizing(Unit &U, const EventGraph &Own, const Event &Work) {
  const VarDecl *Bytes = bytesOf(Work);
  const Function &F = *Work.In;
  SmallVector<const Event *> Earlier;
  for (const Event &E : Own.events())
    if (Bytes && bytesOf(E) == Bytes && F.position(E.At) < F.position(Work.At))
      Earlier.push_back(&E);
  if (Earlier.size() < 3)
    return nullptr;
  llvm::sort(Earlier, [&](const Event *A, const Event *B) {
    return F.position(A->At) < F.position(B->At);
  });
  const Event &First = *Earlier.front(), &Other = *Earlier.end()[-2],
              &Sizing = *Earlier.back();
  const auto StorageOf = [&](const Event &E) {
    return U.edits().text(E.call().getArg(0)->getSourceRange());
  };
  // The algorithms of one class, such as DeviceScan, often need the same.
  const auto ClassOf = [](const Event &E) {
    return E.call().getDirectCallee()->getDeclContext();
  };
  const auto IsBefore = [&](const Stmt *A, const Stmt *B) {
    return F.position(A) < F.position(B);
  };
  unsigned Allocations = 0;
  for (const auto [In, Name] : U.get<Nests>().all<DeclRefExpr>(F)) {
    const VarDecl *Variable = variableIn(*Name);
    const auto IsSizeOf = [&, Name = Name](const Event *E) {
      return F.encloses(E->call().getArg(1), Name);
    };
    if (!Variable ||
        (Variable != Bytes && !mentions(Work.call().getArg(0), *Variable)))
      continue;
    if (In != &F)
      return nullptr;
    if (!IsBefore(Name, Work.At) || llvm::any_of(Earlier, IsSizeOf))
      continue;
    // The storage may grow wherever it, or the size, is named again.
    if (Variable == Bytes
            ? !sizesStorage(U, F, Name) || !IsBefore(Name, Earlier[1]->At)
            : IsBefore(Other.At, Name) && !F.encloses(Other.At, Name) &&
                  !F.encloses(Sizing.At, Name))
      return nullptr;
    Allocations += Variable == Bytes;
  }
  return Allocations == 1 && !First.Stream && Earlier[1]->Stream &&
                 Other.Stream && !Sizing.Stream &&
                 ClassOf(Sizing) == ClassOf(Work) &&
                 ClassOf(First) != ClassOf(Work) && !StorageOf(Work).empty() &&
                 StorageOf(Other) == StorageOf(Work) &&
                 alwaysPrecedes(F, *Sizing.At, *Work.At)
             ? &Sizing
             : nullptr;
}

} // namespace cuda_tidy
