// A function's control flow as nested loops, each in the order of its blocks.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_LOOPTREE_H
#define CUDA_TIDY_ANALYSIS_DEVICE_LOOPTREE_H

#include "analysis/code/Gaps.h"
#include "clang/Analysis/CFG.h"
#include <map>

namespace cuda_tidy {

struct LoopTree {
  /// A natural loop, or the whole function.
  struct Region {
    Region *Outer = nullptr;
    /// Each after those that lead to it. A header stands for its inner loop.
    std::vector<const clang::CFGBlock *> Blocks;
    /// The locals that it does more with than read.
    llvm::SmallPtrSet<const clang::VarDecl *, 8> Touched;

    const clang::CFGBlock *header() const { return Blocks.front(); }
  };
  struct Place {
    Region *In = nullptr;
    /// An earlier block of the region that is run by the very same threads.
    const clang::CFGBlock *ControlEquivalent = nullptr;
    /// The scalars that nothing reads or writes from this block on. Only blocks
    /// of the whole function's region have any.
    std::vector<const clang::VarDecl *> Dead;
  };

  const Place &placeOf(const clang::CFGBlock *B) const {
    return Places[B->getBlockID()];
  }
  bool contains(const Region &R, const clang::CFGBlock *B) const;

  clang::CFG *Graph = nullptr;
  /// The whole function comes first.
  std::deque<Region> Regions;
  std::vector<Place> Places;
  Varies Variation = Varies::Never;
};

class LoopTrees {
public:
  explicit LoopTrees(Unit &U) : U(U) {}

  /// The graph, or why there is none.
  std::pair<const LoopTree *, GapCause> of(const Function &F);

private:
  Unit &U;
  std::map<const Function *, std::unique_ptr<LoopTree>> Known;
};

} // namespace cuda_tidy

#endif
