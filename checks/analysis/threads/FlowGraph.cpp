#include "analysis/threads/FlowGraph.h"
#include "analysis/Reads.h"
#include "clang/Analysis/Analyses/Dominators.h"

using namespace clang;

namespace cuda_tidy {

bool FlowGraph::contains(const Region &R, const CFGBlock *B) const {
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
static bool findLoops(FlowGraph &Flow, ArrayRef<const CFGBlock *> Order,
                      CFGDomTree &Dominators) {
  std::vector<unsigned> Position(Flow.Places.size());
  for (const auto [I, B] : llvm::enumerate(Order)) {
    Position[B->getBlockID()] = I;
    Flow.Places[B->getBlockID()].In = &Flow.Regions.front();
  }
  for (const CFGBlock *Header : Order) {
    SmallVector<const CFGBlock *> Pending;
    for (const CFGBlock *From : Header->preds())
      if (From && Flow.placeOf(From).In &&
          Position[From->getBlockID()] >= Position[Header->getBlockID()]) {
        if (!Dominators.dominates(Header, From))
          return false;
        Pending.push_back(From);
      }
    FlowGraph::Region *&In = Flow.Places[Header->getBlockID()].In;
    In->Blocks.push_back(Header);
    if (Pending.empty())
      continue;
    FlowGraph::Region &Loop = Flow.Regions.emplace_back();
    Loop.Outer = std::exchange(In, &Loop);
    Loop.Blocks.push_back(Header);
    while (!Pending.empty())
      if (const CFGBlock *B = Pending.pop_back_val();
          B && Flow.placeOf(B).In && Flow.placeOf(B).In != &Loop) {
        Flow.Places[B->getBlockID()].In = &Loop;
        Pending.append(B->pred_begin(), B->pred_end());
      }
  }
  return true;
}

static void findTouched(FlowGraph &Flow, const Function &F, const CFGBlock &B) {
  for (const CFGElement &Element : B) {
    const auto S = Element.getAs<CFGStmt>();
    const auto *Name = S ? dyn_cast<DeclRefExpr>(S->getStmt()) : nullptr;
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !Variable->hasLocalStorage() || isOnlyRead(F, *Name))
      continue;
    for (auto *R = Flow.placeOf(&B).In; R->Outer; R = R->Outer)
      R->Touched.insert(Variable);
  }
}

static std::unique_ptr<FlowGraph> build(Unit &U, const Function &F) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  Options.AddInitializers = Options.AddCXXDefaultInitExprInCtors = true;
  Options.AddImplicitDtors = true;
  // Lowering folds conditions itself, and knows more.
  Options.PruneTriviallyFalseEdges = false;
  auto Flow = std::make_unique<FlowGraph>();
  Flow->Graph =
      CFG::buildCFG(&F.decl(), F.decl().getBody(), &U.context(), Options);
  if (!Flow->Graph)
    return nullptr;
  Flow->Variation = U.conditionals().touching(F.decl().getSourceRange());
  Flow->Regions.emplace_back();
  Flow->Places.resize(Flow->Graph->getNumBlockIDs());
  const std::vector<const CFGBlock *> Order = inOrder(*Flow->Graph);
  CFGDomTree Before(Flow->Graph.get());
  CFGPostDomTree After(Flow->Graph.get());
  if (!findLoops(*Flow, Order, Before))
    return nullptr;
  for (const CFGBlock *B : Order) {
    FlowGraph::Place &Here = Flow->Places[B->getBlockID()];
    if (Here.In->Outer)
      findTouched(*Flow, F, *B);
    if (Here.In->header() == B)
      continue;
    const auto *Earlier = Before.getBase().getNode(B)->getIDom();
    while (Flow->placeOf(Earlier->getBlock()).In != Here.In)
      Earlier = Earlier->getIDom();
    if (After.dominates(B, Earlier->getBlock()))
      Here.Twin = Earlier->getBlock();
  }
  return Flow;
}

std::pair<const FlowGraph *, GapCause> FlowGraphs::of(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  if (IsNew && !F.isTooDeepForCfg())
    Entry->second = build(U, F);
  return {Entry->second.get(), Entry->second         ? GapCause::None
                               : F.isTooDeepForCfg() ? GapCause::Nesting
                                                     : GapCause::JumpIntoLoop};
}

} // namespace cuda_tidy
