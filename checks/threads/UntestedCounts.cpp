#include "threads/UntestedCounts.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/device/Simulator.h"
#include "analysis/host/LastError.h"
#include "analysis/value/HostNumbers.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

static auto isBlockAlong(unsigned Axis) {
  return [Axis](const Term &T) {
    return T.Kind == Op::BlockIndex && T.Value == Axis;
  };
}

/// Whether the kernel tests the thread's place along \p Axis. `i == 0` only
/// picks a thread for other work.
static bool hasTestAlong(const Program &Code, unsigned Axis) {
  const auto IsPlain = [](const Term &T) {
    return T.Kind != Op::Load && T.Kind != Op::Remainder;
  };
  return llvm::any_of(Code.Steps, [&](const Step &S) {
    return S.What == Step::Branch && S.test().Kind != Op::Equal &&
           findUnder(*S.Subject, IsPlain, isBlockAlong(Axis));
  });
}

/// The `y * width + x` of a test `y * width + x < n`, which bounds only the
/// rows; or null.
static const Term *flatIndexIn(const Step &Branch, unsigned Axis) {
  const Term &Test = Branch.test();
  const auto IsRow = [&](const Term *Part) {
    return Part->Kind == Op::Multiply &&
           llvm::any_of(operandsOf(Op::Multiply, *Part), [&](const Term *T) {
             return axisOfGridIndex(*T) > Axis;
           });
  };
  return Test.Kind == Op::Less && !readsBlockIndex(*Test.Operands[1]) &&
                 llvm::any_of(operandsOf(Op::Add, *Test.Operands[0]), IsRow)
             ? &Test.Operands[0]->uncast()
             : nullptr;
}

/// Whether two threads with one \p Index may leave another value than one
/// would.
static bool dependsOnThread(const Step &Write, const Term &Index) {
  return Write.What == Step::Atomic ||
         (Write.Value &&
          findUnder(
              *Write.Value, [&](const Term &T) { return !areAlike(T, Index); },
              [&](const Term &T) {
                return T.Kind == Op::ThreadIndex ||
                       (T.Kind == Op::Load &&
                        areAlike(*T.Operands[0], *Write.Subject));
              }));
}

/// Whether no condition of \p Write keeps the extra threads along \p Axis from
/// doing harm. A flag or a sentinel may hold what a test elsewhere has found.
static bool escapesTests(const Program &Code, const Step &Write,
                         unsigned Axis) {
  return llvm::all_of(Code.controlsOf(Write), [&](const Step *Branch) {
    if (const Term *Index = flatIndexIn(*Branch, Axis))
      return dependsOnThread(Write, *Index);
    return !findIn(*Branch->Subject, [&](const Term &T) {
      return isBlockAlong(Axis)(T) || T.Kind == Op::Load ||
             T.Kind == Op::Unknown;
    });
  });
}

/// A write at an address that grows along \p Axis, under no test of its place
/// there.
static const Step *unboundedWriteOf(const Program &Code, unsigned Axis,
                                    bool IsTested) {
  if (Code.Unfinished != GapCause::None)
    return nullptr;
  const auto Grows = [](const Term &T) {
    return isPolynomial(T) || T.Kind == Op::Divide || T.Kind == Op::Phi;
  };
  const auto IsOwn = [&](const Term &T) { return axisOfGridIndex(T) == Axis; };
  // What the extra threads read from past the end may pick the place.
  const auto IsAtOwnItem = [&](const Term &T) {
    return IsOwn(T) ||
           (T.Kind == Op::Load && findUnder(*T.Operands[0], Grows, IsOwn));
  };
  for (const Step &S : Code.Steps)
    if (S.isAccess() && S.What != Step::Read && S.Memory == Step::Global &&
        findUnder(*S.Subject, Grows, IsAtOwnItem) &&
        (!IsTested || escapesTests(Code, S, Axis)))
      return &S;
  return nullptr;
}

/// Whether \p L rounds \p Count up to whole blocks along \p Axis, and so may
/// have threads too many.
static bool roundsUp(Unit &U, const Launch &L, unsigned Axis,
                     const Operand &Count) {
  const Function &F = *L.In;
  Values &Known = U.get<Values>();
  const Term &Blocks = Known.term(F, sideOf(L.Grid, Axis)),
             &Items = Known.term(F, Count).uncast();
  HostNumbers One(U, F, 1001), Next(U, F, 1002);
  if (!Count.E || Known.integer(F, sideOf(L.Block, Axis)) == 1 ||
      !isRoundedUp(U, Blocks) ||
      !findIn(Blocks, [&](const Term &T) { return One.areSame(T, Items); }) ||
      One.of(Items, /*MayChoose=*/true).value_or(0) % 2 == 0 ||
      One.chosen() == 0)
    return false;
  // `(n * 256 + 255) / 256` fills its blocks.
  const std::optional<int64_t> OfOne = One.of(Blocks, /*MayChoose=*/true);
  return !One.testsRemainder() &&
         (!OfOne || One.chosen() > 1 ||
          OfOne == Next.of(Blocks, /*MayChoose=*/true));
}

static bool isNeverRead(Unit &U, const Function &Kernel,
                        const ParmVarDecl &Count) {
  return !Count.isReferenced() && Count.getIdentifier() &&
         !Count.hasAttr<UnusedAttr>() && Count.getType()->isIntegerType() &&
         !Kernel.hasErrors() &&
         !isNamedInOtherBuilds(U, Kernel,
                               Kernel.decl().getBody()->getBeginLoc(),
                               Count.getName());
}

/// What \p L gives for \p T, if that is a parameter or a field of one.
static Operand argumentFor(const Launch &L, const Term &T) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(parameterPartOf(T).first);
  if (!Parameter || !L.argument(*Parameter))
    return {};
  const Operand Whole{L.argument(*Parameter), {}};
  const auto *Field = dyn_cast<FieldDecl>(T.holder());
  return !Field ? Whole
         : Field->getParent() == Parameter->getType()->getAsRecordDecl()
             ? fieldOf(*L.In, Whole, *Field)
             : Operand();
}

/// \p By is the write that no test along \p Axis bounds.
static std::optional<UntestedCount> untestedIn(Unit &U, const Program &Code,
                                               const Launch &L, unsigned Axis,
                                               const Step *By, bool IsTested) {
  for (const ParmVarDecl *Count : Code.root().decl().parameters())
    if (!IsTested && isNeverRead(U, Code.root(), *Count) &&
        roundsUp(U, L, Axis, {L.argument(*Count), {}}) &&
        !mayRuleOutCounts(U, L, nullptr, {L.argument(*Count), {}}))
      return UntestedCount{Count, /*IsPitch=*/false, By, &L};
  // In `v[y * width + x]`, the extra threads write into the next row.
  const Term *Pitch = nullptr;
  findUnder(*By->Subject, isPolynomial, [&](const Term &T) {
    for (const Term *Factor :
         T.Kind == Op::Multiply && !findIndex(T, Op::BlockIndex, Axis)
             ? operandsOf(Op::Multiply, T)
             : SmallVector<const Term *, 4>())
      if (Factor->holder() && roundsUp(U, L, Axis, argumentFor(L, *Factor)))
        Pitch = Factor;
    return Pitch != nullptr;
  });
  // With rows of another length, a flat index may number the threads.
  const auto IsWholeGuard = [&](const Step *Branch) {
    const Term *Index = flatIndexIn(*Branch, Axis);
    return Index &&
           !findIn(*Index, [&](const Term &T) { return areAlike(T, *Pitch); });
  };
  if (Pitch && llvm::none_of(Code.controlsOf(*By), IsWholeGuard) &&
      !mayRuleOutCounts(U, L, nullptr, argumentFor(L, *Pitch)))
    return UntestedCount{Pitch->holder(), /*IsPitch=*/true, By, &L};
  return std::nullopt;
}

std::optional<UntestedCount> untestedCountOf(Unit &U, const Program &Code) {
  for (const unsigned Axis : {0, 1, 2}) {
    const bool IsTested = hasTestAlong(Code, Axis);
    if (const Step *By = unboundedWriteOf(Code, Axis, IsTested))
      for (const Launch &L : U.get<Launches>().all())
        if (const auto Found = U.code().find(L.Kernel) == &Code.root()
                                   ? untestedIn(U, Code, L, Axis, By, IsTested)
                                   : std::nullopt)
          return Found;
  }
  return std::nullopt;
}

} // namespace cuda_tidy
