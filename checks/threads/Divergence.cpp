#include "threads/Divergence.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/value/FieldFacts.h"

using namespace clang;

namespace cuda_tidy {

Control controlOf(const Step &Branch, const Step &Controlled) {
  const Function &F = *Branch.In->Runs;
  const Stmt *Site = Controlled.siteIn(Branch.In);
  if (!Site)
    return Control::Returns;
  if (F.encloses(Branch.At, Site))
    return Control::Encloses;
  // `again: __syncthreads(); if (++i < threadIdx.x) goto again;`
  if (llvm::any_of(F.statementsOf<GotoStmt>(), [&](const Stmt *Jump) {
        const Stmt *Label = cast<GotoStmt>(Jump)->getLabel()->getStmt();
        return F.encloses(Branch.At, Jump) &&
               F.position(Label) < F.position(Site) &&
               F.position(Site) < F.position(Jump);
      }))
    return Control::Jumps;
  const Stmt *Loop = loopAround(F, *Branch.At);
  const auto IsInBranch = [&](const Stmt *S) {
    return F.encloses(Branch.At, S);
  };
  return Loop && F.encloses(Loop, Site) &&
                 llvm::any_of(F.statementsOf<BreakStmt, ContinueStmt>(),
                              IsInBranch) &&
                 llvm::none_of(F.statementsOf<ReturnStmt>(), IsInBranch)
             ? Control::Jumps
             : Control::Returns;
}

const Term *sourceOfDifference(const Term &Value) {
  return findIn(Value, [](const Term &T) {
    return T.Origin &&
           (T.Kind == Op::ThreadIndex || T.Kind == Op::AtomicResult);
  });
}

namespace {

class SplitFinder : public Observer {
public:
  SplitFinder(const Program &Code, const BlockShape &Shape,
              const llvm::DenseSet<const Step *> &Suspects)
      : Shape(Shape), Run(Code, Shape), Suspects(Suspects) {}

  llvm::DenseSet<const Step *> Splitting;

  [[nodiscard]] GapCause run() { return Run.run(*this); }

private:
  const BlockShape &Shape;
  Simulator Run;

  bool watches(const Step &S) const override { return Suspects.contains(&S); }

  void visit(const Step &S, const Lanes &Active) override {
    if (!Suspects.contains(&S) || Splitting.contains(&S))
      return;
    const Lanes &Condition = Run.valueOf(*S.Subject);
    std::array<unsigned, Yes + 1> Threads{};
    for (unsigned T = 0; T < Shape.threads(); ++T)
      Threads[Condition[T]] += Active[T] > No;
    Run.spend(Shape.threads());
    const unsigned Open = Threads[Unlikely] + Threads[Maybe] + Threads[Likely];
    if ((Threads[Yes] > 0 && Threads[No] > 0) ||
        (Open > 1 && Condition.Hidden != Uniformity::Block))
      Splitting.insert(&S);
  }

  const llvm::DenseSet<const Step *> &Suspects;
};

} // namespace

/// Whether \p Branch bounds an index in the block by a product of what the
/// launch computes the block from. Such a block is made to fit.
static bool fitsBlock(const Step &Branch, const BlockShape &Shape) {
  const Term &Test = Branch.test();
  return Test.Kind == Op::Less && !readsBlockIndex(Test) &&
         llvm::all_of(operandsOf(Op::Multiply, *Test.Operands[1]),
                      [&](const Term *Factor) {
                        return Factor->Kind == Op::Uniform &&
                               llvm::is_contained(Shape.Tied, Factor->Variable);
                      });
}

/// Those of \p Suspects that diverge, each with a block shape that shows it.
static std::map<const Step *, BlockShape>
splitting(Unit &U, const Program &Code,
          const llvm::DenseSet<const Step *> &Suspects) {
  SmallVector<BlockShape, 1> Shapes = blockShapesOf(U, Code);
  // `i < config.count` is uniform if the host has padded the count.
  for (const Step *Branch : Suspects)
    findIn(*Branch->Subject, [&](const Term &T) {
      if (const auto *Field = dyn_cast_or_null<FieldDecl>(T.holder());
          Field && T.UniformIn == Uniformity::Block && T.Kind > Op::GridSize)
        for (BlockShape &Shape : Shapes)
          Shape.Known[Field].Stride =
              std::max<int64_t>(U.get<FieldFacts>().strideOf(*Field), 1);
      return false;
    });
  const auto With = [&](const BlockShape &Shape) {
    SplitFinder Finder(Code, Shape, Suspects);
    U.get<Gaps>().add({{&Code.root(), Finder.run()}});
    return std::move(Finder.Splitting);
  };
  std::map<const Step *, BlockShape> Found;
  if (Shapes.front().IsKnown) {
    for (const BlockShape &Shape : Shapes)
      for (const Step *Branch : With(Shape))
        Found.try_emplace(Branch, Shape);
    return Found;
  }
  // The block size is unknown. `if (threadIdx.x < 64)` implies more than 64
  // threads, so simulate the largest block that the code allows. But
  // `for (i = threadIdx.x; i < 256; i += blockDim.x)` is uniform in blocks up
  // to 256, so a condition on a non-uniform phi or on blockDim must also
  // diverge in the smallest block.
  const llvm::DenseSet<const Step *> InSmallest = With(Shapes.front());
  const auto FollowsBlock = [](const Term &T) {
    return (T.Kind == Op::Phi && T.UniformIn != Uniformity::Block) ||
           T.Kind == Op::BlockSize;
  };
  for (const Step *Branch : With(Shapes.back()))
    if (!fitsBlock(*Branch, Shapes.back()) &&
        (InSmallest.contains(Branch) ||
         !findIn(*Branch->Subject, FollowsBlock)))
      Found.try_emplace(Branch, Shapes.back());
  return Found;
}

std::vector<DivergentBarrier> divergentBarriers(Unit &U, const Program &Code) {
  std::vector<DivergentBarrier> Candidates;
  llvm::DenseSet<const Step *> Suspects;
  for (const Step &Barrier : Code.Steps)
    if (Barrier.What == Step::Barrier)
      for (const Step *Branch : Code.controlsOf(Barrier))
        if (llvm::is_contained({Uniformity::Warp, Uniformity::Thread},
                               Branch->Subject->UniformIn)) {
          Candidates.push_back({&Barrier, Branch, controlOf(*Branch, Barrier)});
          Suspects.insert(Branch);
        }
  if (Candidates.empty())
    return {};
  const auto Splitting = splitting(U, Code, Suspects);
  std::vector<DivergentBarrier> Found;
  for (DivergentBarrier &Each : Candidates) {
    const auto Witness = Splitting.find(Each.Branch);
    if (Witness == Splitting.end())
      continue;
    Each.Shape = Witness->second;
    if (Found.empty() || Found.back().Barrier != Each.Barrier)
      Found.push_back(Each);
    else if (Found.back().How == Control::Returns)
      Found.back() = Each;
  }
  return Found;
}

/// Holds for `if (blockIdx.x == 0)`, and for a loop from `blockIdx.x` up to a
/// parameter. With `if (blockIdx.x < rows)`, the grid may have just so many.
static bool partsBlocks(const Step &Branch) {
  const Term &Test = Branch.test();
  if (Test.Kind != (isLoop(Branch.At) ? Op::Less : Op::Equal))
    return false;
  const Term *Index = &Test.Operands[0]->uncast();
  if (Index->Kind == Op::Phi)
    Index = &Index->Operands[0]->uncast();
  const Term &Other = Test.Operands[1]->uncast();
  return Index->Kind == Op::BlockIndex && Index->Value == 0 &&
         Other.UniformIn == Uniformity::Block &&
         (Test.Kind == Op::Equal || Other.holder());
}

std::optional<DivergentBarrier> skippedGridBarrierIn(const Program &Code) {
  const auto OfGrid = llvm::make_filter_range(
      Code.Steps, [](const Step &S) { return S.IsOfGrid; });
  for (const Step &Barrier : OfGrid)
    for (const Step *Branch : Code.controlsOf(Barrier)) {
      if (!partsBlocks(*Branch))
        continue;
      const auto *If = dyn_cast<IfStmt>(Branch->At);
      const auto Waits = [&](const Stmt *Arm) {
        return Arm && llvm::any_of(OfGrid, [&](const Step &S) {
                 return Branch->In->Runs->encloses(Arm, S.siteIn(Branch->In));
               });
      };
      // Blocks may wait at barriers of their own, also on their way out.
      const Control How = controlOf(*Branch, Barrier);
      if (!If || !Waits(If->getThen()) ||
          !(Waits(If->getElse()) || alwaysLeaves(If->getThen())))
        return DivergentBarrier{&Barrier, Branch, How};
    }
  return std::nullopt;
}

} // namespace cuda_tidy
