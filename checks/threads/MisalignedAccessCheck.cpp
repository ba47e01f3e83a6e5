// cuda-misaligned-access: a wide access at an offset that is no multiple of its
// alignment.
//
//   *reinterpret_cast<float4 *>(v + threadIdx.x) = four;

#include "analysis/code/Gaps.h"
#include "analysis/code/Names.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/device/Witnesses.h"
#include "analysis/value/LaunchFacts.h"
#include "models/Builtins.h"
#include "threads/RaggedRows.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class MisalignedAccessCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkArguments(Unit &U, const Pass &P, const Program &Code);
  void checkRows(Unit &U, const Pass &P, const Program &Code);
  void checkBlocks(Unit &U, const Pass &P, const Program &Code);
};

class MisalignmentFinder : public Observer {
public:
  struct Misalignment {
    const Step *By;
    unsigned Thread;
    int64_t Alignment, Offset;
    /// The thread whose address Offset is from; none for the array's start.
    std::optional<unsigned> From;
  };

  MisalignmentFinder(Unit &U, const Program &Code);

  bool hasWork() const { return !Alignments.empty(); }
  /// \p TrustsBlock is whether a launch can have that very block.
  [[nodiscard]] GapCause run(const BlockShape &Shape, bool TrustsBlock) {
    IsBlockTrusted = TrustsBlock;
    return Run.emplace(Code, Shape).run(*this);
  }

  std::vector<Misalignment> Found;

private:
  bool watches(const Step &S) const override { return Alignments.contains(&S); }
  void visit(const Step &S, const Lanes &Active) override;

  const Program &Code;
  std::optional<Simulator> Run;
  bool IsBlockTrusted = false;
  llvm::DenseMap<const Step *, int64_t> Alignments;
};

} // namespace

/// What the address of \p A must be a multiple of.
static int64_t alignmentOf(Unit &U, const Access &A) {
  if (A.By->IsUntyped)
    return A.By->Bytes;
  const QualType Type = cast<Expr>(A.By->At)->getType();
  // The compiler lays out locals, and matrix calls have rules of their own.
  if (A.By->Memory == Step::Local || Type->isIncompleteType() ||
      (isa<CallExpr>(A.By->At) && A.By->What != Step::Atomic &&
       cast<Expr>(A.By->At)->isPRValue() &&
       builtinNamed(nameOf(cast<CallExpr>(A.By->At)->getDirectCallee())) !=
           BuiltinRole::Load))
    return 1;
  return std::clamp<int64_t>(
      A.By->Bytes, 1, U.context().getTypeAlignInChars(Type).getQuantity());
}

/// Whether \p A is as well aligned as its base, whatever its indices are.
static bool keepsAlignment(const Access &A, int64_t Alignment) {
  return A.Offset % Alignment == 0 &&
         llvm::all_of(A.Indices, [&](const Term *Index) {
           const Term *Scale =
               Index->Kind == Op::Multiply ? Index->Operands[1] : nullptr;
           return Index->Stride % Alignment == 0 ||
                  (Scale && Scale->constant() && Scale->Value % Alignment == 0);
         });
}

MisalignmentFinder::MisalignmentFinder(Unit &U, const Program &Code)
    : Code(Code) {
  for (const Access &A : Code.Accesses)
    if (const int64_t Alignment = alignmentOf(U, A);
        !keepsAlignment(A, Alignment))
      Alignments[A.By] = Alignment;
}

void MisalignmentFinder::visit(const Step &S, const Lanes &Active) {
  const int64_t Alignment = Alignments.lookup(&S);
  if (Alignment == 0 || Run->isInAssumedIteration())
    return;
  const Lanes &Place = Run->valueOf(*S.Subject);
  // A pointer from outside may start anywhere, but is the same for all threads.
  const bool HasStart =
      Place.Base && Place.Symbol == 0 &&
      (IsBlockTrusted || !findIn(*S.Subject, [](const Term &T) {
         return T.Kind == Op::BlockSize;
       }));
  // Two threads exist whatever the true size of the block is.
  const unsigned Threads =
      IsBlockTrusted ? Run->Shape.threads() : std::min(Run->Shape.Size[0], 2U);
  std::optional<unsigned> First;
  Run->spend(Threads);
  for (unsigned Thread = 0; Thread < Threads && !Place.IsAssumed; ++Thread) {
    if (Active[Thread] < Likely || Place[Thread] == Lanes::Unknown ||
        (Place.Base && Place[Thread] >= PastRow))
      continue;
    First = First.value_or(Thread);
    const int64_t Offset = *fold(Op::Subtract, Place[Thread],
                                 HasStart ? 0 : Place[*First], PointerWidth);
    if (Offset % Alignment != 0) {
      Found.push_back(
          {&S, Thread, Alignment, Offset, HasStart ? std::nullopt : First});
      Alignments.erase(&S);
      return;
    }
  }
}

/// Whether a launch computes the sides of its block so that \p Shape is among
/// the results, as `(min(n, 1024) + 31) / 32` gives any count of warps.
static bool isComputed(Unit &U, const Program &Code, const BlockShape &Shape) {
  return llvm::any_of(
      U.get<KernelLaunches>().of(Code.root()), [&](const LaunchFacts &L) {
        return llvm::all_of(
            llvm::zip(L.Block, Shape.Size), [](const auto &Pair) {
              const auto &[Side, Size] = Pair;
              return Side.allows(Size) &&
                     (Side.exact() || Side.Range.Highest <= 2 * WarpSize);
            });
      });
}

/// An allocation suits any type, but `v + 2` does not.
void MisalignedAccessCheck::checkArguments(Unit &U, const Pass &P,
                                           const Program &Code) {
  // A flag, or a test of the address, may choose narrow accesses.
  const auto IsChoice = [](const Step *Branch) {
    return Branch->Subject->UniformIn == Uniformity::Block ||
           findIn(*Branch->Subject, [](const Term &T) {
             return T.Variable && T.Variable->getType()->isPointerType();
           });
  };
  for (const Witness &W : U.get<Witnesses>().of(Code.root()))
    for (const auto &[Parameter, Given] : W.Buffers) {
      if (Given.Before == 0 || W.IsOptional)
        continue;
      for (const Access &A : Code.Accesses) {
        const int64_t Alignment = alignmentOf(U, A);
        if (parameterPartOf(*A.Base) != Parameter ||
            Given.Before % Alignment == 0 || !keepsAlignment(A, Alignment) ||
            llvm::any_of(Code.controlsOf(*A.By), IsChoice) ||
            targetsOf(P, Code, *A.By).empty())
          continue;
        report(W.From->Call->getBeginLoc(),
               "'" + Parameter.first->getName() + "' is given an address " +
                   Twine(Given.Before) +
                   " bytes into its allocation, but needs a multiple of " +
                   Twine(Alignment));
        note(A.By->At->getBeginLoc(), "the kernel makes a wide access here");
        break;
      }
    }
}

void MisalignedAccessCheck::checkRows(Unit &U, const Pass &P,
                                      const Program &Code) {
  const ArrayRef All = Code.Accesses;
  for (const Access &A : All) {
    const int64_t Alignment = alignmentOf(U, A);
    const std::optional<RaggedRow> Row =
        keepsAlignment(A, Alignment) ? std::nullopt
                                     : raggedRowOf(U, Code, A, Alignment, All);
    if (!Row || targetsOf(P, Code, *A.By).empty())
      continue;
    report(A.By->siteIn(&Code.Frames.front())->getBeginLoc(),
           "this access needs an address that is a multiple of " +
               Twine(Alignment) + ", but a row of '" + Row->Length->getName() +
               "' elements may start anywhere");
    note(Row->Tail->At->getBeginLoc(),
         "this is for rows that are no whole number of vectors");
    limitTo(Code.root());
    return noteInstantiation(Code.root().decl());
  }
}

/// A simulation runs one block. In `v + blockIdx.x * 99`, two neighbours
/// differ.
void MisalignedAccessCheck::checkBlocks(Unit &U, const Pass &P,
                                        const Program &Code) {
  for (const Access &A : Code.Accesses) {
    const int64_t Alignment = alignmentOf(U, A);
    auto Parts = summandsOf(A);
    llvm::erase_if(Parts, [&](const Summand &Part) {
      return Part.Scale % Alignment == 0 || Part.Value->constant();
    });
    const Term *Block = Parts.size() == 1 ? &Parts[0].Value->uncast() : nullptr;
    const auto HasSeveral = [&](const LaunchFacts &L) {
      return L.Grid[Block->Value].Range.Lowest > 1 ||
             (Block->Value == 0 && L.GridFollowsData);
    };
    // A test of the block or of the address may choose narrow accesses.
    const auto IsChoice = [](const Step *Branch) {
      return Branch->Subject->UniformIn == Uniformity::Block ||
             readsBlockIndex(*Branch->Subject);
    };
    if (!Block || Block->Kind != Op::BlockIndex ||
        A.By->Memory != Step::Global || A.Base->Kind != Op::Uniform ||
        llvm::none_of(U.get<KernelLaunches>().of(Code.root()), HasSeveral) ||
        llvm::any_of(Code.controlsOf(*A.By), IsChoice) ||
        targetsOf(P, Code, *A.By).empty())
      continue;
    report(A.By->siteIn(&Code.Frames.front())->getBeginLoc(),
           "this access needs an address that is a multiple of " +
               Twine(Alignment));
    note(A.By->At->getBeginLoc(),
         "each block is " + Twine(Parts[0].Scale) + " bytes from the last");
    limitTo(Code.root());
    return noteInstantiation(Code.root().decl());
  }
}

void MisalignedAccessCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().ofKernels()) {
    checkArguments(U, P, *Code);
    MisalignmentFinder Finder(U, *Code);
    if (!Finder.hasWork())
      continue;
    checkRows(U, P, *Code);
    checkBlocks(U, P, *Code);
    for (const BlockShape &Shape : blockShapesOf(U, *Code)) {
      const bool IsTrusted = Shape.IsKnown || isComputed(U, *Code, Shape);
      U.get<Gaps>().add({{&Code->root(), Finder.run(Shape, IsTrusted)}});
      for (const auto &[By, Thread, Alignment, Offset, From] :
           std::exchange(Finder.Found, {})) {
        if (targetsOf(P, *Code, *By).empty())
          continue;
        // A helper such as `store4(p)` is wrong only for what it is given.
        const Stmt *Site = By->siteIn(&Code->Frames.front());
        report(Site->getBeginLoc(),
               "this access needs an address that is a multiple of " +
                   Twine(Alignment));
        note(By->At->getBeginLoc(),
             "thread " + threadName(Thread, Shape) + " is " + Twine(Offset) +
                 " bytes from " +
                 (From ? "thread " + threadName(*From, Shape)
                       : "the start of the array"));
        limitTo(Code->root());
        noteInstantiation(Code->root().decl());
        noteAssumptions(*Code, Shape);
      }
      if (!Shape.IsKnown)
        break;
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createMisalignedAccessCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MisalignedAccessCheck>(Name, Context);
}

} // namespace cuda_tidy
