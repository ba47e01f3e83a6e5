#include "threads/Divergence.h"
#include "analysis/device/BlockShapes.h"
#include "llvm/ADT/SetOperations.h"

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
  const Stmt *Loop = Branch.At;
  while (Loop && !isLoop(Loop))
    Loop = F.statementAround(Loop);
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

class SplitFinder : public Simulator {
public:
  SplitFinder(const Program &Code, const BlockShape &Shape,
              const llvm::DenseSet<const Step *> &Suspects)
      : Simulator(Code, Shape), Suspects(Suspects) {}

  llvm::DenseSet<const Step *> Splitting;

private:
  bool watches(const Step &S) const override { return Suspects.contains(&S); }

  void visit(const Step &S, const Lanes &Active) override {
    if (!Suspects.contains(&S) || Splitting.contains(&S))
      return;
    const Lanes &Condition = valueOf(*S.Subject);
    std::array<unsigned, Yes + 1> Threads{};
    for (unsigned T = 0; T < Shape.threads(); ++T)
      Threads[Condition[T]] += Active[T] > No;
    spend(Shape.threads());
    const unsigned Open = Threads[Unlikely] + Threads[Maybe] + Threads[Likely];
    if ((Threads[Yes] > 0 && Threads[No] > 0) ||
        (Open > 1 && Condition.Hidden != Uniformity::Block))
      Splitting.insert(&S);
  }

  const llvm::DenseSet<const Step *> &Suspects;
};

} // namespace

static llvm::DenseSet<const Step *>
splitting(Unit &U, const Program &Code,
          const llvm::DenseSet<const Step *> &Suspects) {
  const auto With = [&](const BlockShape &Shape) {
    SplitFinder Finder(Code, Shape, Suspects);
    U.get<Gaps>().add({{&Code.root(), Finder.run()}});
    return std::move(Finder.Splitting);
  };
  const SmallVector<BlockShape> Shapes = U.get<BlockShapes>().of(Code);
  llvm::DenseSet<const Step *> Found;
  if (Shapes.front().IsKnown) {
    for (const BlockShape &Shape : Shapes)
      llvm::set_union(Found, With(Shape));
    return Found;
  }
  // Nobody tests the thread's index for nothing, so the largest block decides.
  // But a loop that strides by the block is even for the block it is meant for.
  const llvm::DenseSet<const Step *> InSmallest = With(Shapes.front());
  for (const Step *Branch : With(Shapes.back()))
    if (InSmallest.contains(Branch) ||
        !findIn(*Branch->Subject, [](const Term &T) {
          return T.Kind == Op::Phi || T.Kind == Op::BlockSize;
        }))
      Found.insert(Branch);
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
  const llvm::DenseSet<const Step *> Splitting = splitting(U, Code, Suspects);
  std::vector<DivergentBarrier> Found;
  for (const DivergentBarrier &Each : Candidates) {
    if (!Splitting.contains(Each.Branch))
      continue;
    if (Found.empty() || Found.back().Barrier != Each.Barrier)
      Found.push_back(Each);
    else if (Found.back().How == Control::Returns)
      Found.back() = Each;
  }
  return Found;
}

} // namespace cuda_tidy
