#include "analysis/threads/Program.h"
#include "analysis/Names.h"
#include "analysis/SharedMemory.h"
#include "analysis/threads/Lowering.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

/// Tuned kernels come in hundreds of instantiations, which differ in sizes.
constexpr size_t MostInstantiations = 8;

const Stmt *Step::siteIn(const Frame *Outer) const {
  const Stmt *Site = At;
  for (const Frame *F = In; F; Site = F->Call, F = F->Caller)
    if (F == Outer)
      return Site;
  return nullptr;
}

bool Program::has(Step::Kind What) const {
  return llvm::any_of(Steps, [&](const Step &S) { return S.What == What; });
}

SmallVector<const Step *> Program::controlsOf(const Step &S) const {
  SmallVector<const Term *> Pending{S.Guard};
  for (auto Loop = S.Around; Loop; Loop = Steps[*Loop].Around)
    Pending.push_back(Steps[*Loop].Guard);
  SmallVector<const Step *> Found;
  llvm::SmallPtrSet<const Term *, 16> Seen;
  while (!Pending.empty()) {
    const Term *T = Pending.pop_back_val();
    if (!T || !Seen.insert(T).second)
      continue;
    if (T->Kind == Op::Branch)
      Found.push_back(&Steps[T->Value]);
    else
      llvm::append_range(Pending, T->Operands);
  }
  llvm::sort(Found);
  return Found;
}

const Program *Programs::of(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  if (IsNew)
    Entry->second = Lowering(U).lower(F);
  return Entry->second.get();
}

static bool cooperatesItself(const Function &F) {
  return llvm::any_of(F.statementsOf<DeclRefExpr, MemberExpr>(), [](auto *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const ValueDecl *Named =
        Name ? Name->getDecl() : cast<MemberExpr>(S)->getMemberDecl();
    if (const auto *Variable = dyn_cast<VarDecl>(Named))
      return isShared(*Variable);
    return nameOf(Named).contains("sync");
  });
}

ArrayRef<const Program *> Programs::cooperative() {
  if (Cooperative)
    return *Cooperative;
  llvm::DenseSet<const Function *> Cooperating;
  SmallVector<const Function *> Pending;
  for (const Function &F : U.code().functions())
    if (F.runsOnDevice() && cooperatesItself(F))
      Pending.push_back(&F);
  while (!Pending.empty())
    if (const Function *F = Pending.pop_back_val();
        F->runsOnDevice() && Cooperating.insert(F).second) {
      for (const Use &Place : F->uses())
        Pending.push_back(Place.In);
      if (F->enclosing())
        Pending.push_back(F->enclosing());
    }

  llvm::MapVector<SourceLocation, SmallVector<const Function *>> ByText;
  for (const Function &F : U.code().functions())
    if (Cooperating.contains(&F) && (F.decl().hasAttr<CUDAGlobalAttr>() ||
                                     (F.uses().empty() && !F.enclosing())))
      ByText[F.decl().getBody()->getBeginLoc()].push_back(&F);
  Cooperative.emplace();
  for (const auto &[Text, Alike] : ByText) {
    const size_t Count = std::min(Alike.size(), MostInstantiations);
    for (size_t I = 0; I < Count; ++I)
      if (const Program *Lowered = of(*Alike[I * Alike.size() / Count]))
        Cooperative->push_back(Lowered);
  }
  return *Cooperative;
}

} // namespace cuda_tidy
