#include "analysis/device/Bounds.h"
#include "analysis/code/Gaps.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/BlockShapes.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class OverrunFinder : public Observer {
public:
  OverrunFinder(const Program &Code, const Witness &W);

  bool hasWork() const { return !Watched.empty(); }
  /// Goes on with those at a fixed place that only tests of the thread's index
  /// in the grid keep from the first thread. Returns whether there are any.
  bool keepInnerAccesses();
  /// Whether any address depends on the block.
  bool ReadsBlockIndex = false;
  std::vector<Overrun> Found;

  [[nodiscard]] GapCause run(const BlockShape &Shape) {
    return Run.emplace(Code, Shape).run(*this);
  }

private:
  struct Bounded {
    Access Parts;
    const VarDecl *Variable;
    Buffer Extent;
  };

  bool watches(const Step &S) const override { return Watched.contains(&S); }
  void visit(const Step &S, const Lanes &Active) override;
  bool isJudged(const Access &A) const;
  bool isReached(const Step &S, unsigned Thread);

  const Program &Code;
  const Witness &W;
  std::optional<Simulator> Run;
  llvm::DenseMap<const Step *, Bounded> Watched;
};

} // namespace

/// Holds for `i < n`, where `i` is the thread's index in the grid.
static bool testsGridItem(const Step *Branch) {
  return findIn(*Branch->Subject, isGridItem);
}

/// Whether \p S has the same address in every thread of every launch.
static bool isAtFixedPlace(const Program &Code, const Step &S) {
  const auto FollowsLaunch = [](const Step *Of) {
    return findIn(*Of->Subject, isLaunchIndex);
  };
  // The counter of `for (j = 0; j < i; ++j)` goes as far as `i` does.
  const auto BoundsCounter = [&](const Step *Branch) {
    return FollowsLaunch(Branch) &&
           findIn(*Branch->Subject, [&](const Term &T) {
             return T.Kind == Op::Phi &&
                    findIn(*S.Subject,
                           [&](const Term &In) { return &In == &T; });
           });
  };
  return !FollowsLaunch(&S) && llvm::none_of(Code.controlsOf(S), BoundsCounter);
}

/// Whether the witness can tell that \p A leaves an array of a constant size.
bool OverrunFinder::isJudged(const Access &A) const {
  const auto Has = [](const Step *S, Op Kind) {
    return findIn(*S->Subject, [&](const Term &T) { return T.Kind == Kind; });
  };
  // The first thread exists in a block of any size.
  if (!W.Shape.IsKnown)
    return !Has(A.By, Op::BlockSize) &&
           llvm::none_of(Code.controlsOf(*A.By), [&](const Step *S) {
             return Has(S, Op::BlockSize) &&
                    !(testsGridItem(S) && isAtFixedPlace(Code, *A.By));
           });
  // A count may be kept within the array, unless it only makes more blocks.
  return W.Count == 0 || (A.By->isSharedAccess() && !W.IsBlockChosen &&
                          Has(A.By, Op::BlockIndex) &&
                          !Has(A.By, Op::Uniform) && !Has(A.By, Op::Phi));
}

OverrunFinder::OverrunFinder(const Program &Code, const Witness &W)
    : Code(Code), W(W) {
  for (const Access &A : Code.Accesses) {
    const VarDecl *Variable = A.Base->Kind == Op::Local
                                  ? Code.Arrays.lookup(A.Base)
                                  : parameterPartOf(*A.Base).first;
    if (!Variable)
      continue;
    Buffer Extent;
    if (const auto Given = W.Buffers.find(parameterPartOf(*A.Base));
        Given != W.Buffers.end())
      Extent = Given->second;
    else if (A.Base->Kind == Op::Shared &&
             Variable->getType()->isIncompleteArrayType())
      Extent.After = W.SharedBytes;
    else if (Variable->getType()->isConstantArrayType() && isJudged(A))
      Extent.After =
          sizeOf(Variable->getType(), Variable->getASTContext()).value_or(0);
    // Most indices are in range whatever the launch is.
    Interval Reach{A.Offset, A.Offset};
    for (const Term *Index : A.Indices)
      Reach = transfer(Op::Add, Fact{Reach}, *Index, PointerWidth).Range;
    if (Extent.After <= 0 ||
        Interval{0, Extent.After - A.By->Bytes}.contains(Reach))
      continue;
    ReadsBlockIndex = ReadsBlockIndex || readsBlockIndex(*A.By->Subject);
    Watched[A.By] = {A, Variable, Extent};
  }
}

bool OverrunFinder::keepInnerAccesses() {
  for (const Access &A : Code.Accesses) {
    if (!Watched.contains(A.By))
      continue;
    auto OnGrid = Code.controlsOf(*A.By);
    llvm::erase_if(OnGrid,
                   [](const Step *S) { return !readsBlockIndex(*S->Subject); });
    if (!isAtFixedPlace(Code, *A.By) || OnGrid.empty() ||
        !llvm::all_of(OnGrid, testsGridItem))
      Watched.erase(A.By);
  }
  return hasWork();
}

/// Holds for `blockIdx.x < end[batch]`, which some blocks pass, and whole.
static bool admitsBlocks(const Step &Branch) {
  const Term &Test = Branch.test();
  return Test.Kind == Op::Less && Test.UniformIn == Uniformity::Block &&
         Test.Operands[0]->uncast().Kind == Op::BlockIndex;
}

/// Whether each open condition before \p S holds in some ordinary run. In
/// `if (threadIdx.x < n) s[threadIdx.x]`, n may well be kept within the array.
bool OverrunFinder::isReached(const Step &S, unsigned Thread) {
  return llvm::all_of(Code.controlsOf(S), [&](const Step *Branch) {
    const Term &Condition = *Branch->Subject;
    const Lanes &Holds = Run->valueOf(Condition);
    if (Holds[Thread] == Yes || Holds[Thread] == No)
      return true;
    // How often the whole block loops has no say in `s[threadIdx.x]` either.
    const bool IsLoopOfBlock =
        isLoop(Branch->At) && Condition.UniformIn == Uniformity::Block;
    if ((admitsBlocks(*Branch) || IsLoopOfBlock) && S.Memory == Step::Shared &&
        !findIn(*S.Subject, [](const Term &T) {
          return T.Kind == Op::Uniform || T.Kind == Op::Load ||
                 T.Kind == Op::Phi || T.Kind == Op::BlockIndex;
        }))
      return true;
    if (findIn(Condition, [&](const Term &T) {
          return T.Kind == Op::Load || T.Kind == Op::Unknown ||
                 llvm::is_contained(W.Shape.Tied, T.Variable);
        }))
      return false;
    // The first iteration of a loop of the whole block.
    if (IsLoopOfBlock)
      return true;
    if (const Term &Flag = Branch->test();
        Flag.Kind == Op::Uniform && Flag.Type.isBool())
      return true;
    if (!W.Shape.IsKnown && testsGridItem(Branch) && isAtFixedPlace(Code, S))
      return true;
    // A test of the index in the grid lets whole blocks pass.
    return W.HasSeveralBlocks && readsBlockIndex(Condition) &&
           !readsBlockIndex(*S.Subject) &&
           !Watched.find(&S)->second.Extent.Allocated;
  });
}

void OverrunFinder::visit(const Step &S, const Lanes &Active) {
  const auto Entry = Watched.find(&S);
  if (Entry == Watched.end() || Run->isInAssumedIteration())
    return;
  const auto &[Parts, Variable, Extent] = Entry->second;
  const Lanes Offsets = Run->offsetOf(Parts);
  const unsigned Threads =
      Active.isScalar() && Offsets.isScalar() ? 1 : W.Shape.threads();
  Run->spend(Threads);
  for (unsigned Thread = 0; Thread < Threads && !Offsets.IsAssumed; ++Thread) {
    const int64_t At = Offsets[Thread];
    if (Active[Thread] < Likely || At == Lanes::Unknown ||
        (At >= -Extent.Before && At <= Extent.After - S.Bytes))
      continue;
    // `s[0][i]` may walk all rows, and the true offset is lost.
    const bool IsPastRow =
        At >= PastRow && S.Memory == Step::Shared &&
        findIn(*S.Subject, [](auto &T) { return T.constant() == PastRow; });
    if (IsPastRow)
      continue;
    if (Active[Thread] == Yes || isReached(S, Thread))
      Found.push_back({&S, Variable, At, Extent.After, Thread, Run->Shape,
                       Extent.Allocated});
    // One thread decides, as the others meet the same conditions.
    Watched.erase(Entry);
    return;
  }
}

std::vector<Overrun> overrunsOf(Unit &U, const Program &Code,
                                const Witness &W) {
  if (W.IsOptional && W.Count != 0)
    return {};
  OverrunFinder Finder(Code, W);
  if (!Finder.hasWork())
    return {};
  U.get<Gaps>().add({{&Code.root(), Finder.run(W.Shape)}});
  for (const BlockShape &Arm : otherArmsOf(Code, W.Shape)) {
    OverrunFinder InArm(Code, W);
    U.get<Gaps>().add({{&Code.root(), InArm.run(Arm)}});
    llvm::copy_if(
        InArm.Found, std::back_inserter(Finder.Found), [&](const Overrun &O) {
          return O.By->isSharedAccess() && isInChosenArm(Code, Arm, *O.By);
        });
  }
  // The first thread of a stencil is on the border, and may do nothing.
  if (!W.Shape.IsKnown && Finder.keepInnerAccesses()) {
    BlockShape Inner = W.Shape;
    Inner.Index = {64, 64, 64};
    U.get<Gaps>().add({{&Code.root(), Finder.run(Inner)}});
    return std::move(Finder.Found);
  }
  BlockShape Last = W.Shape;
  for (const auto [Index, Size] : llvm::zip(Last.Index, Last.Grid))
    Index = std::max(Size, 1U) - 1;
  if (Finder.hasWork() && Finder.ReadsBlockIndex && Last.Index != W.Shape.Index)
    U.get<Gaps>().add({{&Code.root(), Finder.run(Last)}});
  return std::move(Finder.Found);
}

} // namespace cuda_tidy
