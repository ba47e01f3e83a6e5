#include "threads/FoldedUpdates.h"
#include "analysis/device/DataIndices.h"
#include "threads/EarlyResults.h"

using namespace clang;

namespace cuda_tidy {

static bool isThreadIndex(const Term &T) { return T.Kind == Op::ThreadIndex; }

/// The simulation finds the collisions that a constant makes.
static bool dividesBySize(const Term &T, Op Kind) {
  return T.Kind == Kind && T.Operands[1]->UniformIn == Uniformity::Block &&
         !findIn(*T.Operands[1],
                 [](const Term &Part) {
                   return Part.Kind == Op::BlockSize ||
                          Part.Kind == Op::GridSize || Part.Kind == Op::Phi;
                 }) &&
         !T.Operands[1]->uncast().constant();
}

/// Holds for an integer that is cut from a real number in each thread's data.
static bool roundsData(const Term &T) {
  return T.Kind == Op::Derived && T.Type.Bits > 1 &&
         T.Operands[0]->Type.Bits == 0 && findIn(T, [](const Term &Part) {
           return Part.Kind == Op::Load && Part.Type.Bits == 0 &&
                  !Part.Operands[0]->MayBeShared &&
                  Part.UniformIn == Uniformity::Thread;
         });
}

/// Whether the thread's index gets to \p Root only through what \p Folds.
static bool isOnlyThrough(const Term &Root, TermTest Folds) {
  // A loop's test, which all its values rest on, is no part of them.
  const auto IsValue = [](const Term &T) { return T.Kind != Op::Branch; };
  return findUnder(Root, IsValue, isThreadIndex) &&
         !findUnder(
             Root, [&](const Term &T) { return IsValue(T) && !Folds(T); },
             [](const Term &T) {
               return isThreadIndex(T) || T.Kind == Op::Unknown ||
                      T.Kind == Op::AtomicResult;
             });
}

static std::optional<FoldedUpdate::Kind> foldOf(const Term &Address) {
  const auto IsQuotient = [](const Term &T) {
    return dividesBySize(T, Op::Divide) && isGridItem(*T.Operands[0]);
  };
  const Term *First = nullptr;
  // `i % a` and `i % b` together may tell all items apart.
  const auto IsRemainder = [&](const Term &T) {
    if (!dividesBySize(T, Op::Remainder) || !isGridItem(*T.Operands[0]))
      return false;
    First = First ? First : &T;
    return areAlike(*First, T);
  };
  if (isOnlyThrough(Address, IsQuotient))
    return FoldedUpdate::Quotient;
  if (isOnlyThrough(Address, IsRemainder))
    return FoldedUpdate::Remainder;
  if (isOnlyThrough(Address, [&](const Term &T) {
        return IsQuotient(T) || roundsData(T);
      }))
    return FoldedUpdate::Rounding;
  return std::nullopt;
}

std::optional<FoldedUpdate> foldedUpdateIn(const Program &Code) {
  // `i % columns == 0` picks one thread of each row.
  const auto MayPickOne = [](const Step *Branch) {
    const Term &Test = Branch->test();
    return Test.UniformIn != Uniformity::Block &&
           (Test.Kind == Op::Equal || Test.Kind == Op::Unknown ||
            Test.UniformIn == Uniformity::Unknown ||
            (Test.Kind == Op::Less && Test.Operands[1]->uncast().constant()));
  };
  const Step *Wait = llvm::find_if(ArrayRef(Code.Steps), mayWaitForOthers);
  const ArrayRef All = Code.Accesses;
  for (const auto &[Read, Write] : llvm::zip(All, llvm::drop_begin(All)))
    if (const Step &By = *Write.By;
        By.What == Step::Write && By.Memory == Step::Global && &By < Wait &&
        Write.holder() && Read.By->Subject == By.Subject &&
        storesResultOf(By, *Read.By) &&
        llvm::none_of(Code.controlsOf(By), MayPickOne))
      if (const auto Kind = foldOf(*By.Subject))
        return FoldedUpdate{Write, *Kind};
  return std::nullopt;
}

} // namespace cuda_tidy
