#include "analysis/device/LoopTree.h"
#include "analysis/code/Cfgs.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Reads.h"
#include "clang/Analysis/Analyses/Dominators.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

bool LoopTree::contains(const Region &R, const CFGBlock *B) const {
  for (const Region *Around = placeOf(B).In; Around; Around = Around->Outer)
    if (Around == &R)
      return true;
  return false;
}

/// Reverse post-order, with the first successor first, as in the source.
static std::vector<const CFGBlock *> inOrder(const CFG &Graph) {
  std::vector<const CFGBlock *> Order;
  llvm::BitVector Seen(Graph.getNumBlockIDs());
  SmallVector<std::pair<const CFGBlock *, unsigned>> Path{
      {&Graph.getEntry(), Graph.getEntry().succ_size()}};
  while (!Path.empty()) {
    auto &[Block, Left] = Path.back();
    if (Left == 0) {
      Order.push_back(Block);
      Path.pop_back();
    } else if (const CFGBlock *Next = Block->succ_begin()[--Left];
               Next && !Seen.test(Next->getBlockID())) {
      Seen.set(Next->getBlockID());
      Path.emplace_back(Next, Next->succ_size());
    }
  }
  std::reverse(Order.begin(), Order.end());
  return Order;
}

/// False if a cycle has two entries. Outer headers come first, so the region
/// that claims a block last is its innermost.
static bool findLoops(LoopTree &Loops, ArrayRef<const CFGBlock *> Order,
                      CFGDomTree &Dominators) {
  std::vector<unsigned> Position(Loops.Places.size());
  for (const auto [I, B] : llvm::enumerate(Order)) {
    Position[B->getBlockID()] = I;
    Loops.Places[B->getBlockID()].In = &Loops.Regions.front();
  }
  for (const CFGBlock *Header : Order) {
    SmallVector<const CFGBlock *> Pending;
    for (const CFGBlock *From : Header->preds())
      if (From && Loops.placeOf(From).In &&
          Position[From->getBlockID()] >= Position[Header->getBlockID()]) {
        if (!Dominators.dominates(Header, From))
          return false;
        Pending.push_back(From);
      }
    LoopTree::Region *&In = Loops.Places[Header->getBlockID()].In;
    In->Blocks.push_back(Header);
    if (Pending.empty())
      continue;
    LoopTree::Region &Loop = Loops.Regions.emplace_back();
    Loop.Outer = std::exchange(In, &Loop);
    Loop.Blocks.push_back(Header);
    while (!Pending.empty())
      if (const CFGBlock *B = Pending.pop_back_val();
          B && Loops.placeOf(B).In && Loops.placeOf(B).In != &Loop) {
        Loops.Places[B->getBlockID()].In = &Loop;
        Pending.append(B->pred_begin(), B->pred_end());
      }
  }
  return true;
}

/// `a[i]` changes no accessor, though its operator is not const.
static bool isIndexedAccessor(const Function &F, const Expr &Name) {
  const Stmt *User = F.parent(&Name);
  while (isa_and_nonnull<ImplicitCastExpr>(User))
    User = F.parent(User);
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(User);
  return Call && Call->getOperator() == OO_Subscript &&
         frameworkOf(Name.getType()) == Framework::AccessorClass;
}

static void findTouched(LoopTree &Loops, const Function &F, const CFGBlock &B) {
  for (const CFGElement &Element : B) {
    const auto S = Element.getAs<CFGStmt>();
    const auto *Name = S ? dyn_cast<DeclRefExpr>(S->getStmt()) : nullptr;
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !Variable->hasLocalStorage() || isOnlyRead(F, *Name) ||
        isIndexedAccessor(F, *Name))
      continue;
    for (auto *R = Loops.placeOf(&B).In; R->Outer; R = R->Outer)
      R->Touched.insert(Variable);
  }
}

/// Whether \p Name is loaded or assigned on the spot, so that nothing keeps its
/// address.
static bool isPlainUse(const Function &F, const DeclRefExpr &Name) {
  const Stmt *User = F.parent(&Name);
  if (const auto *Load = dyn_cast_or_null<ImplicitCastExpr>(User))
    return Load->getCastKind() == CK_LValueToRValue;
  const auto *Store = dyn_cast_or_null<BinaryOperator>(User);
  return Store && Store->isAssignmentOp() &&
         isa_and_nonnull<CompoundStmt>(F.parent(Store));
}

/// Each branch copies the locals, so a long function must shed those that it is
/// done with.
static void findDead(LoopTree &Loops, const Function &F,
                     ArrayRef<const CFGBlock *> Order) {
  const ArrayRef Top = Loops.Regions.front().Blocks;
  llvm::DenseMap<const CFGBlock *, size_t> Index;
  for (const auto [I, B] : llvm::enumerate(Top))
    Index[B] = I;
  llvm::MapVector<const VarDecl *, size_t> LastUse;
  for (const CFGBlock *B : Order) {
    const CFGBlock *Outermost = B;
    for (const auto *R = Loops.placeOf(B).In; R->Outer; R = R->Outer)
      Outermost = R->header();
    for (const CFGElement &Element : *B) {
      const auto S = Element.getAs<CFGStmt>();
      const auto *Name = S ? dyn_cast<DeclRefExpr>(S->getStmt()) : nullptr;
      const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      // A lambda names a constant without capturing it, and keeps its own
      // captures from call to call.
      if (!Local || Local->isInitCapture() ||
          Local->getDeclContext() != &F.decl() || !Local->hasLocalStorage() ||
          !Local->getType()->isScalarType() ||
          Local->isUsableInConstantExpressions(Local->getASTContext()))
        continue;
      size_t &Last = LastUse[Local];
      Last = std::max(Last, isPlainUse(F, *Name) ? Index.lookup(Outermost)
                                                 : Top.size());
    }
  }
  for (const auto &[Local, Last] : LastUse)
    if (Last + 1 < Top.size())
      Loops.Places[Top[Last + 1]->getBlockID()].Dead.push_back(Local);
}

static std::unique_ptr<LoopTree> build(Unit &U, const Function &F) {
  auto Loops = std::make_unique<LoopTree>();
  Loops->Graph = U.get<Cfgs>().of(F);
  if (!Loops->Graph)
    return nullptr;
  Loops->Variation = U.conditionals().touching(F.decl().getSourceRange());
  Loops->Regions.emplace_back();
  Loops->Places.resize(Loops->Graph->getNumBlockIDs());
  const std::vector<const CFGBlock *> Order = inOrder(*Loops->Graph);
  CFGDomTree Before(Loops->Graph);
  CFGPostDomTree After(Loops->Graph);
  if (!findLoops(*Loops, Order, Before))
    return nullptr;
  for (const CFGBlock *B : Order) {
    LoopTree::Place &Here = Loops->Places[B->getBlockID()];
    if (Here.In->Outer)
      findTouched(*Loops, F, *B);
    if (Here.In->header() == B)
      continue;
    const auto *Earlier = Before.getBase().getNode(B)->getIDom();
    while (Loops->placeOf(Earlier->getBlock()).In != Here.In)
      Earlier = Earlier->getIDom();
    if (After.dominates(B, Earlier->getBlock()))
      Here.ControlEquivalent = Earlier->getBlock();
  }
  findDead(*Loops, F, Order);
  return Loops;
}

std::pair<const LoopTree *, GapCause> LoopTrees::of(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  if (IsNew)
    Entry->second = build(U, F);
  return {Entry->second.get(), Entry->second         ? GapCause::None
                               : F.isTooDeepForCfg() ? GapCause::Nesting
                                                     : GapCause::JumpIntoLoop};
}

} // namespace cuda_tidy
