#include "analysis/device/SharedMemory.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

bool isShared(const VarDecl &Variable) {
  // The driver spells it so for a type with a constructor, which clang refuses.
  const auto *Note = Variable.getAttr<AnnotateAttr>();
  return !Variable.isInvalidDecl() &&
         (Variable.hasAttr<CUDASharedAttr>() ||
          (Note && Note->getAnnotation() == "__shared__"));
}

static const VarDecl *sharedVariable(const Stmt *S) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(S);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && isShared(*Variable) ? Variable : nullptr;
}

static bool mentionsThread(const Stmt &Root) {
  SmallVector<const Stmt *> Pending{&Root};
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    llvm::append_range(Pending, S->children());
    if (const auto *Hidden = dyn_cast<OpaqueValueExpr>(S))
      Pending.push_back(Hidden->getSourceExpr());
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable && Variable->getName() == "threadIdx")
      return true;
    if (Variable && Seen.insert(Variable).second)
      Pending.push_back(Variable->getInit());
  }
  return false;
}

/// A condition on parameters or on the block's size may be the very reason why
/// a launch needs no memory.
SharedMemory::SharedMemory(Unit &U)
    : U(U), Avoiding([&U](const Function &F, const Guard &G) {
        return !U.get<Values>().integer(F, {G.Condition, {}}) &&
               !mentionsThread(*G.Condition);
      }) {}

/// Only an access counts, as a pointer may be handed on and never used.
static bool accessesDynamic(Values &Known, const Function &F, const Stmt &S) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(&S);
  if (!Element || isa_and_nonnull<UnaryOperator>(F.parent(&S)))
    return false;
  const Expr *Base = Known.source(F, {Element->getBase(), {}});
  while (const auto *Offset = dyn_cast_or_null<BinaryOperator>(Base))
    Base = Known.source(F, {Offset->getLHS(), {}});
  const VarDecl *Variable = sharedVariable(Base);
  return Variable && Variable->hasExternalStorage() &&
         Variable->getType()->isIncompleteArrayType();
}

/// Whether \p Name only leads to a place that is assigned. The optimiser
/// removes a variable that has no other use.
static bool isOnlyStored(const Function &F, const Expr &Name) {
  const Stmt *Place = &Name, *User = F.parent(Place);
  for (; isa_and_nonnull<ParenExpr, ImplicitCastExpr, ArraySubscriptExpr,
                         MemberExpr>(User);
       Place = std::exchange(User, F.parent(User)))
    if (const auto *Cast = dyn_cast<CastExpr>(User);
        Cast && Cast->getCastKind() == CK_LValueToRValue)
      return false;
  const auto *Store = dyn_cast_or_null<BinaryOperator>(User);
  return Store && Store->getOpcode() == BO_Assign && Store->getLHS() == Place &&
         !Store->getType().isVolatileQualified();
}

SharedUse SharedMemory::collect(const Function &Kernel) {
  Values &Facts = U.get<Values>();
  const bool IsOptimised = !U.preprocessor().isMacroDefined("__CUDACC_DEBUG__");
  SharedUse Use;
  // Each function, and whether every launch reaches it.
  SmallVector<std::pair<const Function *, bool>> Pending{{&Kernel, true}};
  llvm::SmallDenseMap<const Function *, bool> Seen{{&Kernel, true}};
  while (!Pending.empty()) {
    const auto [F, IsCertain] = Pending.pop_back_val();
    for (const Stmt *S :
         F->statementsOf<CallExpr, DeclRefExpr, ArraySubscriptExpr>()) {
      const auto *Call = dyn_cast<CallExpr>(S);
      const Function *Callee = Call && !isa<CUDAKernelCallExpr>(Call)
                                   ? U.code().find(Call->getDirectCallee())
                                   : nullptr;
      const VarDecl *Variable = sharedVariable(S);
      const bool IsNewStatic =
          Variable && !Variable->hasExternalStorage() &&
          !Use.Static.contains(Variable) &&
          !(IsOptimised && isOnlyStored(*F, *cast<Expr>(S)));
      const bool IsAccess =
          IsCertain && !Use.DynamicAccess && accessesDynamic(Facts, *F, *S);
      const bool IsSurelyCalled = Callee && IsCertain && !Seen.lookup(Callee) &&
                                  !Avoiding.finds(*F, *S);
      const bool IsNewCall =
          IsSurelyCalled || (Callee && !Seen.contains(Callee));
      if ((!IsNewStatic && !IsAccess && !IsNewCall) || Facts.isDead(*F, *S))
        continue;
      if (Callee) {
        Seen[Callee] = IsSurelyCalled;
        Pending.emplace_back(Callee, IsSurelyCalled);
      } else if (IsNewStatic) {
        Use.Static.insert(Variable);
        Use.StaticBytes +=
            U.context().getTypeSizeInChars(Variable->getType()).getQuantity();
        Use.Variation |= U.conditionals().touching(Variable->getSourceRange());
      } else if (!Avoiding.finds(*F, *S)) {
        Use.DynamicAccess = cast<Expr>(S);
      }
      Use.Variation |= U.dependence().of(*F, *S);
    }
  }
  return Use;
}

SharedUse SharedMemory::of(const Function &Kernel) {
  if (!Known.contains(&Kernel))
    Known.try_emplace(&Kernel, collect(Kernel));
  return Known.lookup(&Kernel);
}

} // namespace cuda_tidy
