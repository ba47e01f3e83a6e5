#include "threads/WarpMasks.h"
#include "analysis/code/Names.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/device/Collectives.h"
#include "analysis/value/Values.h"
#include "threads/Divergence.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class MaskFinder : public Observer {
public:
  MaskFinder(const Program &Code, const BlockShape &Shape)
      : Code(Code), Shape(Shape), Run(Code, Shape) {}

  std::vector<WrongMask> Found;

  [[nodiscard]] GapCause run() { return Run.run(*this); }

private:
  const Program &Code;
  const BlockShape &Shape;
  Simulator Run;

  /// A call that some lanes of its mask have skipped. That is no fault if they
  /// exit, or make the same call in another branch.
  struct Waiting {
    const Step *Call, *Branch;
    /// Unknown if data or a size decides.
    std::optional<unsigned> Thread;
  };

  bool watches(const Step &S) const override {
    return S.What == Step::Barrier || S.What == Step::WarpCall;
  }
  void visit(const Step &S, const Lanes &Active) override;
  void visitCall(const Step &S, const Lanes &Active);
  void findWaiting(const Step &S, std::optional<unsigned> Absent);

  std::vector<Waiting> Open;
  /// Whether each branch diverged within a warp, the last time it was run.
  llvm::DenseMap<const Step *, bool> Parts;
  llvm::DenseSet<const Step *> PartsByData;
};

} // namespace

static DeclarationName calleeOf(const Step &S) {
  const auto *Call = dyn_cast<CallExpr>(S.At);
  return Call && Call->getDirectCallee()
             ? Call->getDirectCallee()->getDeclName()
             : DeclarationName();
}

void MaskFinder::findWaiting(const Step &S, std::optional<unsigned> Absent) {
  for (const Step *Branch : Code.controlsOf(S)) {
    const bool IsCause =
        Absent ? Parts.lookup(Branch)
               : PartsByData.contains(Branch) && isa<IfStmt>(Branch->At);
    if (IsCause && controlOf(*Branch, S) == Control::Encloses)
      return Open.push_back({&S, Branch, Absent});
  }
}

void MaskFinder::visitCall(const Step &S, const Lanes &Active) {
  const Lanes &Mask = Run.valueOf(*S.Subject);
  if (!Mask.isNumber() || Mask.IsAssumed)
    return;
  std::optional<unsigned> Absent;
  bool IsFull = false;
  for (unsigned T = 0; T < Shape.threads(); ++T) {
    if (Mask[T] == Lanes::Unknown || Active[T] < Maybe)
      continue;
    const auto Bits = static_cast<uint32_t>(Mask[T]);
    const unsigned Lane = T % WarpSize, First = T - Lane;
    const unsigned End = std::min(First + WarpSize, Shape.threads());
    // A mask of 1, 2, 4, 8 or 16 lanes may be for a size that is not known.
    const bool MayFitSize =
        llvm::isMask_32(Bits) && llvm::isPowerOf2_32(llvm::popcount(Bits)) &&
        (Active[T] == Likely ||
         (!Shape.IsKnown && Active[Shape.Size[0] - 1] != No));
    if (!(Bits >> Lane & 1) && Active[T] > Maybe && !MayFitSize)
      return Found.push_back({&S, Lane});
    IsFull |= Bits == UINT32_MAX;
    if (T == First || Active[T - 1] < Maybe || Mask[T - 1] != Mask[T])
      for (unsigned Other = First; Other < End && !Absent; ++Other)
        if ((Bits >> (Other - First) & 1) && Active[Other] == No)
          Absent = Other;
  }
  Run.spend(Shape.threads());
  if (Absent || (IsFull && !PartsByData.empty()))
    findWaiting(S, Absent);
}

void MaskFinder::visit(const Step &S, const Lanes &Active) {
  if (S.What == Step::Branch && S.Subject->UniformIn == Uniformity::Thread) {
    const Lanes &Condition = Run.valueOf(*S.Subject);
    Parts[&S] = Condition.visibleUniformity() == Uniformity::Thread;
    if (Condition.Hidden == Uniformity::Thread)
      PartsByData.insert(&S);
  }
  if (S.What != Step::Barrier && S.What != Step::WarpCall)
    return;
  bool IsOtherHalf = false;
  llvm::erase_if(Open, [&](const Waiting &W) {
    if (W.Thread && Active[*W.Thread] == No)
      return false;
    const bool IsUnderBranch = llvm::is_contained(Code.controlsOf(S), W.Branch);
    if (!W.Thread && IsUnderBranch && S.Guard == W.Call->Guard)
      return false;
    const bool IsSameCall = calleeOf(S) == calleeOf(*W.Call) || !S.Subject;
    IsOtherHalf |= IsSameCall && IsUnderBranch;
    if ((S.What == Step::Barrier || !IsSameCall) && !IsUnderBranch &&
        (W.Thread ? Active[*W.Thread] : Active.highest()) > Maybe)
      Found.push_back({W.Call, std::nullopt, W.Branch, &S});
    return true;
  });
  if (S.What == Step::WarpCall && S.Subject && !IsOtherHalf &&
      Open.size() < WarpSize)
    visitCall(S, Active);
}

bool reducesWholeWarp(Unit &U, const Step &S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S.At);
  if (const std::optional<Collective> Is =
          S.What == Step::WarpCall ? collectiveAt(Call) : std::nullopt)
    return frameworkCalledBy(Call) == Framework::Reduces && !Is->IsOfBlock &&
           Is->Threads == WarpSize && !Is->TakesCount;
  if (S.What != Step::WarpCall || !Call || !S.Subject ||
      S.Subject->constant() != UINT32_MAX || Call->getNumArgs() != 4 ||
      !llvm::is_contained({"__shfl_down_sync", "__shfl_xor_sync"},
                          nameOf(Call->getDirectCallee())))
    return false;
  const Function &F = *S.In->Runs;
  Values &Known = U.get<Values>();
  const auto *Counter =
      dyn_cast_or_null<VarDecl>(Call->getArg(2)->getReferencedDeclOfCallee());
  const Expr *First = Counter && Counter->isLocalVarDecl() && Counter->hasInit()
                          ? Counter->getInit()
                          : Call->getArg(2);
  if (Known.integer(F, {First, {}}) != WarpSize / 2 ||
      Known.integer(F, {Call->getArg(3), {}}) != WarpSize)
    return false;
  // A choice on the way may leave lanes out.
  const Decl *Sent = Call->getArg(1)->getReferencedDeclOfCallee();
  for (const Stmt *User = F.parent(Call);
       isa_and_nonnull<Expr>(User) && !isa<AbstractConditionalOperator>(User);
       User = F.parent(User))
    if (const auto *Set = dyn_cast<BinaryOperator>(User);
        Set && Set->isAssignmentOp())
      return Sent && Set->getLHS()->getReferencedDeclOfCallee() == Sent &&
             Set->getRHS()->IgnoreParenImpCasts() !=
                 (Set->isCompoundAssignmentOp() ? nullptr : Call);
  return false;
}

std::vector<WrongMask> wrongMasks(Unit &U, const Program &Code) {
  const auto IsSuspect = [&](const Step &S) {
    if (S.What != Step::WarpCall || !S.Subject)
      return false;
    return S.Subject->constant() != UINT32_MAX ||
           llvm::any_of(Code.controlsOf(S), [](const Step *Branch) {
             return Branch->Subject->UniformIn == Uniformity::Thread;
           });
  };
  if (llvm::none_of(Code.Steps, IsSuspect))
    return {};
  std::vector<WrongMask> Found;
  for (const BlockShape &Shape : blockShapesOf(U, Code)) {
    std::vector<BlockShape> Arms = otherArmsOf(Code, Shape);
    Arms.insert(Arms.begin(), Shape);
    for (const BlockShape &Arm : Arms) {
      MaskFinder Finder(Code, Arm);
      U.get<Gaps>().add({{&Code.root(), Finder.run()}});
      for (const WrongMask &Wrong : Finder.Found)
        if (isInChosenArm(Code, Arm, *Wrong.Call) &&
            llvm::none_of(Found,
                          [&](auto &Old) { return Old.Call == Wrong.Call; }))
          Found.emplace_back(Wrong).Shape = Arm;
    }
    if (!Shape.IsKnown)
      break;
  }
  return Found;
}

} // namespace cuda_tidy
