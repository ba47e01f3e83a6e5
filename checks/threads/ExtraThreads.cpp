#include "threads/ExtraThreads.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Gaps.h"
#include "analysis/device/Accesses.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Runs the last block along one axis.
class ExtraThreadFinder : public Observer {
public:
  ExtraThreadFinder(const Program &Code, const Witness &W, unsigned Axis);

  bool hasWork() const { return !Indices.empty(); }
  [[nodiscard]] GapCause run() { return Run.run(*this); }

  /// Those end with their last element.
  bool HasTensors = false;
  std::optional<ExtraAccess> Found;

private:
  bool watches(const Step &S) const override { return Indices.contains(&S); }
  void visit(const Step &S, const Lanes &Active) override;
  bool isIndex(const Term &T) const { return axisOfGridIndex(T) == Axis; }
  bool mayBound(const Term &Condition) const;
  bool testsCount(const Step &Branch) const;
  bool lacksOnlyThisSide(const Access &A) const;
  bool isCertain(const Step &S, unsigned Thread);
  bool clearsPadding(const Step &S) const;

  const Program &Code;
  const Witness &W;
  unsigned Axis;
  BlockShape Last;
  Simulator Run;
  const Step *Guard = nullptr;
  /// The index in the grid that each access uses.
  llvm::DenseMap<const Step *, const Term *> Indices;
};

} // namespace

/// Whether \p Condition rests on the block's place along the axis, other than
/// through a remainder, or the data that are loaded from there.
bool ExtraThreadFinder::mayBound(const Term &Condition) const {
  return findUnder(
      Condition,
      [](const Term &T) {
        return T.Kind != Op::Load && T.Kind != Op::Remainder;
      },
      [&](const Term &T) {
        return T.Kind == Op::BlockIndex && T.Value == Axis;
      });
}

/// Whether \p Branch compares the index in the grid with the number of items,
/// along \p Axis.
static bool comparesWithItems(const Step &Branch, const Witness &W,
                              unsigned Axis) {
  const Term &Test = Branch.test();
  const auto Compares = [&](const Term *Index, const Term *Count) {
    return axisOfGridIndex(*Index) == Axis && !Count->uncast().constant() &&
           (isAccessorSize(*Count) ||
            W.Shape.numberOf(*Count) == W.Items[Axis]);
  };
  return Test.Kind == Op::Less &&
         (Compares(Test.Operands[0], Test.Operands[1]) ||
          Compares(Test.Operands[1], Test.Operands[0]));
}

bool ExtraThreadFinder::testsCount(const Step &Branch) const {
  return comparesWithItems(Branch, W, Axis);
}

/// Holds for a write under `x < width` alone, where the axis is `y`. A write to
/// an accessor needs no such test, as callers do not pad tensors.
bool ExtraThreadFinder::lacksOnlyThisSide(const Access &A) const {
  const Step &S = *A.By;
  const VarDecl *Whole =
      A.Base->Kind == Op::Part ? A.Base->Operands[0]->Variable : nullptr;
  const bool IsOfAccessor =
      Whole && frameworkOf(Whole->getType()) == Framework::AccessorClass;
  const SmallVector<const Step *> Controls = Code.controlsOf(S);
  return S.What != Step::Read &&
         llvm::none_of(
             Controls,
             [&](const Step *Test) { return mayBound(*Test->Subject); }) &&
         (IsOfAccessor || llvm::any_of(Controls, [&](const Step *Test) {
            return llvm::any_of(llvm::seq(3U), [&](unsigned Other) {
              return comparesWithItems(*Test, W, Other);
            });
          }));
}

ExtraThreadFinder::ExtraThreadFinder(const Program &Code, const Witness &W,
                                     unsigned Axis)
    : Code(Code), W(W), Axis(Axis), Last(W.Shape), Run(Code, Last) {
  Last.Index[Axis] = Last.Grid[Axis] - 1;
  bool IsBounded = false;
  for (const Step &S : Code.Steps) {
    if (S.What == Step::Branch && !Guard && testsCount(S))
      Guard = &S;
    // `if (i == 0)` picks a thread for other work.
    IsBounded |= S.What == Step::Branch && S.test().Kind != Op::Equal &&
                 mayBound(*S.Subject);
  }
  // A kernel with no test at all may be the fast one, for whole blocks only.
  if (!Guard && W.IsOptional)
    return;
  // An argument such as `(n + 255) / 256 * 256` is the size of padded memory.
  if (llvm::is_contained(llvm::make_second_range(W.Shape.Given),
                         int64_t(Last.Grid[Axis]) * Last.Size[Axis]))
    return;
  // Behind `if (i > rows * width) return;`, the row `i / width` is one too far.
  const bool IsLoose = Guard && isIndex(*Guard->test().Operands[1]);
  // So it is with no test, if the items are whole rows.
  const auto Grows = [&](const Term &T) {
    if (T.Kind != Op::Divide)
      return isPolynomial(T) || (T.Kind == Op::Phi && movesOn(T));
    const int64_t Row = T.Operands[1]->uncast().constant()
                            ? 0
                            : W.Shape.numberOf(*T.Operands[1]).value_or(0);
    return IsLoose ? !T.Operands[1]->uncast().constant()
                   : !Guard && Row > 0 && W.Items[Axis] % Row == 0;
  };
  for (const Access &A : Code.Accesses) {
    // `out[i] = i < n ? in[i] : 0` pads on purpose.
    const bool Pads = A.By->Value && A.By->Value->uncast().Kind == Op::Select &&
                      mayBound(*A.By->Value->uncast().Operands[0]);
    const Term &Start = startOf(*A.Base);
    if (!llvm::is_contained(W.Foreign, Start.Kind == Op::Part
                                           ? Start.Operands[0]->Variable
                                           : Start.Variable) ||
        Pads || (!Guard && IsBounded && !lacksOnlyThisSide(A)))
      continue;
    if (const Term *Index = findUnder(
            *A.By->Subject, Grows, [&](const Term &T) { return isIndex(T); }))
      Indices[A.By] = Index;
  }
}

/// Whether nothing that is open may keep \p Thread from \p S.
bool ExtraThreadFinder::isCertain(const Step &S, unsigned Thread) {
  return llvm::all_of(Code.controlsOf(S), [&](const Step *Branch) {
    // `i < n + 2` says that this memory is longer.
    if (mayBound(*Branch->Subject) && !testsCount(*Branch) &&
        findIn(*Branch->Subject,
               [](const Term &T) { return T.Kind == Op::Uniform; }))
      return false;
    const int64_t Holds = Run.valueOf(*Branch->Subject)[Thread];
    return Holds == Yes || Holds == No ||
           (Holds != Maybe && !mayBound(*Branch->Subject));
  });
}

/// Holds for `out[i] = 0; if (i < n) out[i] = x;`, but not for the reset of an
/// input in `if (i < n) w[i] -= g[i]; g[i] = 0;`.
bool ExtraThreadFinder::clearsPadding(const Step &S) const {
  const auto IsGuardedRead = [&](const Step &Read) {
    return Read.What == Step::Read && areAlike(*Read.Subject, *S.Subject) &&
           llvm::is_contained(Code.controlsOf(Read), Guard);
  };
  return Guard && S.Value &&
         !findIn(*S.Value,
                 [](const Term &T) {
                   return T.Kind != Op::Constant && T.Kind != Op::Derived &&
                          T.Kind != Op::Cast;
                 }) &&
         std::none_of(Code.Steps.data(), &S, IsGuardedRead);
}

static bool picksPlace(const Program &Code, const Step &Read,
                       bool MayBePadded) {
  const auto IsItsValue = [&](const Term &T) {
    return T.Kind == Op::Load && areAlike(*T.Operands[0], *Read.Subject);
  };
  // A test of the index may skip a padding such as -1.
  const auto TestsIt = [&](const Step *Branch) {
    return findIn(*Branch->Subject, IsItsValue);
  };
  return llvm::any_of(Code.Steps, [&](const Step &S) {
    return S.isAccess() && S.What != Step::Read && S.Memory == Step::Global &&
           findUnder(*S.Subject, isPolynomial, IsItsValue) &&
           (!MayBePadded || llvm::none_of(Code.controlsOf(S), TestsIt));
  });
}

void ExtraThreadFinder::visit(const Step &S, const Lanes &Active) {
  const Term *Index = Indices.lookup(&S);
  if (!Index || (Found && (!Found->isPedantic() || S.What == Step::Read)))
    return;
  const Lanes &Own = Run.valueOf(*Index);
  const int64_t Items = W.Items[Axis];
  bool IsForItems = false;
  for (unsigned Thread = 0; Thread < Last.threads(); ++Thread) {
    // Work that only the extra threads do is the filling of a padding.
    IsForItems |= Own[Thread] < Items && Active[Thread] >= Likely;
    if (Own[Thread] != Items || !IsForItems || Active[Thread] < Likely ||
        !isCertain(S, Thread))
      continue;
    // Between the two tests of `if (i > n) return; ... if (i < n)`, the arrays
    // have one more element.
    if (llvm::count_if(Code.Steps,
                       [&](const Step &Test) {
                         return Test.What == Step::Branch && testsCount(Test);
                       }) > 1 &&
        llvm::is_contained(Code.controlsOf(S), Guard))
      return;
    bool IsGuarded = Guard != nullptr;
    for (unsigned Other = Thread; Other < Last.threads(); ++Other)
      IsGuarded &= Own[Other] <= Items || Active[Other] == No;
    if (IsGuarded ? !W.HasSpareBlock : !clearsPadding(S))
      Found = {&S, Items, Guard, IsGuarded, picksPlace(Code, S, !HasTensors)};
    return;
  }
}

std::optional<ExtraAccess> extraAccessOf(Unit &U, const Program &Code,
                                         const Witness &W) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (W.Items[Axis] == 0)
      continue;
    ExtraThreadFinder Finder(Code, W, Axis);
    Finder.HasTensors = U.get<Tensors>().isExtension();
    if (Finder.hasWork())
      U.get<Gaps>().add({{&Code.root(), Finder.run()}});
    if (Finder.Found)
      return Finder.Found;
  }
  return std::nullopt;
}

} // namespace cuda_tidy
