#include "runtime/CubStorage.h"
#include "analysis/code/Names.h"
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
    if (TextOf(E).empty() || TextOf(E) != TextOf(Second))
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

/// How often \p Variable is named between the two calls.
static size_t mentionsBetween(const Event &First, const Event &Last,
                              const Decl *Variable) {
  const Function &F = *First.In;
  return llvm::count_if(F.statementsOf<DeclRefExpr>(), [&](const Stmt *Name) {
    return cast<DeclRefExpr>(Name)->getDecl() == Variable &&
           F.position(Name) > F.position(First.At) &&
           F.position(Name) < F.position(Last.At) &&
           !F.encloses(First.At, Name);
  });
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
  const auto NameOf = [](const Event &E) {
    return nameOf(E.call().getDirectCallee());
  };
  // The storage or the size is named where the storage grows.
  const auto MayGrow = [&](const Stmt *Name) {
    const Decl *Variable = cast<DeclRefExpr>(Name)->getDecl();
    return (Variable == Bytes || F.encloses(Work.call().getArg(0), Name)) &&
           (mentionsBetween(Other, Sizing, Variable) > 0 ||
            mentionsBetween(Sizing, Work, Variable) > 0);
  };
  // Storage that is made without the first size is some workspace for all.
  return !First.Stream && Other.Stream && !Sizing.Stream &&
                 NameOf(Sizing) == NameOf(Work) &&
                 NameOf(First) != NameOf(Work) && !StorageOf(Work).empty() &&
                 StorageOf(Other) == StorageOf(Work) &&
                 alwaysPrecedes(F, *Sizing.At, *Work.At) &&
                 mentionsBetween(First, *Earlier[1], Bytes) == 1 &&
                 llvm::none_of(F.statementsOf<DeclRefExpr>(), MayGrow)
             ? &Sizing
             : nullptr;
}

} // namespace cuda_tidy
