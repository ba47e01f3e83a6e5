#include "analysis/device/DataIndices.h"
#include "analysis/code/Names.h"
#include "models/Builtins.h"

using namespace clang;

namespace cuda_tidy {

static bool isNoLoad(const Term &T) { return T.Kind != Op::Load; }

/// Whether \p T is computed from elements of arrays, and from no index of the
/// thread. A load from one fixed place is a setting, and no data.
static bool isOfData(const Term &T) {
  const auto IsElement = [](const Term &Part) {
    return Part.Kind == Op::Load &&
           (Part.Operands[0]->MayBeShared ||
            findIn(*Part.Operands[0], [](const Term &In) {
              return llvm::is_contained(
                  {Op::ThreadIndex, Op::BlockIndex, Op::Phi}, In.Kind);
            }));
  };
  // `b < 0 ? 0 : b` keeps an index from data in range.
  if (const Term &Choice = T.uncast(); Choice.Kind == Op::Select) {
    const auto [Test, Yes, No] = Choice.Operands;
    const bool IsClamp = Yes->UniformIn == Uniformity::Block ||
                         No->UniformIn == Uniformity::Block;
    const Term &Kept = Yes->UniformIn == Uniformity::Block ? *No : *Yes;
    return IsClamp && Kept.UniformIn != Uniformity::Block && isOfData(Kept);
  }
  return findUnder(T, isNoLoad, IsElement) &&
         !findUnder(T, isNoLoad, [](const Term &Part) {
           return llvm::is_contained({Op::ThreadIndex, Op::Unknown, Op::Phi,
                                      Op::Result, Op::AtomicResult, Op::Vote,
                                      Op::Select},
                                     Part.Kind);
         });
}

const Term *dataIndexOf(const Access &A) {
  // A field of a small struct, but not a row.
  const int64_t LargestElement = 4 * int64_t(A.By->Bytes);
  const Term *Found = nullptr;
  for (const auto [Part, Scale] : summandsOf(A)) {
    // `row[i] * width` picks a row.
    if (!Found && Part->Kind != Op::Multiply && Scale > 0 &&
        Scale <= LargestElement && isOfData(*Part))
      Found = Part;
    else if (Part->UniformIn != Uniformity::Block || Part->Kind == Op::Phi ||
             isOfData(*Part))
      return nullptr;
  }
  return Found;
}

std::pair<const Term *, const Term *> votedIndexOf(const Access &A) {
  for (const auto [Part, Scale] : summandsOf(A))
    if (const Term *Vote = findUnder(
            *Part, isNoLoad, [](const Term &T) { return T.Kind == Op::Vote; });
        Vote && A.By->What == Step::Write && variesByThread(*Part))
      return {Vote, Part};
  return {};
}

bool variesByThread(const Term &T) {
  return findUnder(
      T,
      [](const Term &Part) {
        return Part.UniformIn > Uniformity::Warp && Part.Kind != Op::Branch;
      },
      [](const Term &Part) { return Part.Kind == Op::ThreadIndex; });
}

bool mayBeUnique(const Term &Index, bool InBlock) {
  const Term &Source = Index.uncast();
  return Source.Kind == Op::Load &&
         Source.Type.Bits >= (InBlock ? 16 : IndexWidth.Bits);
}

bool storesResultOf(const Step &Write, const Step &Read) {
  const auto IsLoaded = [&](const Term &T) { return T.isLoadedBy(Read.At); };
  // All threads that run `*flags |= 1` store one value.
  const auto SetsBits = [&](const Term &T) {
    return (T.Kind == Op::Or || T.Kind == Op::And) &&
           IsLoaded(T.Operands[0]->uncast()) && T.Operands[1]->constant();
  };
  return Read.What == Step::Read && Write.Value &&
         findUnder(
             *Write.Value, [&](const Term &T) { return !SetsBits(T); },
             IsLoaded);
}

bool keepsExtreme(const Step &Write, const Term &Index) {
  const Term *Kept = Write.Value ? &Write.Value->uncast() : nullptr;
  return Kept && (Kept->Kind == Op::Minimum || Kept->Kind == Op::Maximum) &&
         llvm::any_of(
             ArrayRef(Kept->Operands).take_front(2), [&](const Term *Offer) {
               return findIn(*Offer,
                             [](const Term &T) {
                               return T.Kind == Op::ThreadIndex ||
                                      T.Kind == Op::BlockIndex;
                             }) &&
                      !findIn(*Offer, [&](const Term &T) {
                        return areAlike(T, Index, /*ThroughLoads=*/true);
                      });
             });
}

bool isDraw(const Step &S) {
  const auto *Call = dyn_cast<CallExpr>(S.At);
  return Call &&
         builtinNamed(nameOf(Call->getDirectCallee())) == BuiltinRole::Draw;
}

bool isCounting(const Step &Write) {
  const Term *Sum = Write.Value ? &Write.Value->uncast() : nullptr;
  return Sum && Sum->Kind == Op::Add && Sum->Operands[1]->constant() &&
         Sum->Operands[0]->uncast().Kind == Op::Load;
}

bool isForManyThreads(const Program &Code, const Step &S, bool Counts) {
  SmallVector<const Term *, 4> Sought;
  const auto IsSoughtAgain = [&](const Term &Side) {
    const Term &Place = Side.Kind == Op::Load ? *Side.Operands[0] : Side;
    Sought.push_back(&Place);
    return llvm::any_of(llvm::drop_end(Sought),
                        [&](const Term *Old) { return areAlike(*Old, Place); });
  };
  // Few threads pass so many tests.
  constexpr size_t MostTests = 32;
  const SmallVector<const Step *> Controls = Code.controlsOf(S);
  return Controls.size() <= MostTests &&
         llvm::all_of(Controls, [&](const Step *Branch) {
           const Term &Test = Branch->test();
           if (Test.UniformIn == Uniformity::Block ||
               !findIn(Test, [](const Term &T) {
                 return T.Kind >= Op::Unknown && T.Kind <= Op::Broadcast &&
                        T.Kind != Op::Uniform;
               }))
             return true;
           const auto *Written = dyn_cast_or_null<BinaryOperator>(
               Branch->Condition ? Branch->Condition->IgnoreParenImpCasts()
                                 : nullptr);
           const bool IsOrder = Written && Written->isRelationalOp();
           // What other threads have made may be a ticket, or the rank of a
           // leader.
           const bool IsOnOwnData =
               findIn(Test,
                      [](const Term &T) {
                        return T.Kind == Op::Load &&
                               T.UniformIn == Uniformity::Thread;
                      }) &&
               !findUnder(Test, isNoLoad, [](const Term &T) {
                 return llvm::is_contained({Op::Unknown, Op::AtomicResult,
                                            Op::Vote, Op::Broadcast},
                                           T.Kind) ||
                        (T.Kind == Op::Load && T.Operands[0]->MayBeShared);
               });
           // In `if (*most < x) *most = x;`, each thread may find a smaller
           // value.
           if (IsOrder && llvm::any_of(Test.Operands, [&](const Term *Side) {
                 return Side && Side->Kind == Op::Load &&
                        areAlike(*Side->Operands[0], *S.Subject);
               }))
             return true;
           // `j < end[row]`, where all threads share the row.
           if (IsOrder && !findUnder(Test, isNoLoad, [](const Term &T) {
                 return T.Kind >= Op::Unknown && T.Kind <= Op::Broadcast &&
                        T.UniformIn != Uniformity::Block;
               }))
             return true;
           if (!IsOnOwnData &&
               !(IsOrder && Written->getLHS()->getType()->isRealFloatingType()))
             return false;
           // `sums[i] <= x && x < sums[i + 1]` looks for the one place of x.
           for (const Term *Side : Test.Operands)
             if (Side && Side->UniformIn == Uniformity::Block &&
                 !Side->constant() && IsSoughtAgain(Side->uncast()))
               return Counts;
           return IsOrder || Counts;
         });
}

bool storeDifferently(const Step &Write, const BlockShape &Shape, unsigned A,
                      unsigned B) {
  const std::array<unsigned, 3> OfA = Shape.indexOf(A), OfB = Shape.indexOf(B);
  SmallVector<int64_t, 3> Axes;
  for (const int64_t Axis : {0, 1, 2})
    if (OfA[Axis] != OfB[Axis])
      Axes.push_back(Axis);
  // A quotient, a shuffle or shared memory may give both threads one value.
  const auto KeepsApart = [](const Term &T) {
    return !T.Type.isBool() &&
           (llvm::is_contained({Op::Cast, Op::Add, Op::Multiply, Op::Derived,
                                Op::Phi, Op::Result},
                               T.Kind) ||
            (T.Kind == Op::Load && !T.Operands[0]->MayBeShared));
  };
  // `s[t < 32 ? t : 32]` sends the other threads to a slot that nobody reads.
  if (findIn(*Write.Subject, [](const Term &T) {
        return T.Kind == Op::Minimum ||
               (T.Kind == Op::Select && T.Operands[2]->constant() != PastRow);
      }))
    return false;
  // After a shuffle, each lane may hold the sum of all.
  return Write.Value && Axes.size() == 1 &&
         !findIn(*Write.Value,
                 [](const Term &T) {
                   return T.UniformIn == Uniformity::Unknown &&
                          (T.Kind == Op::Part || T.Kind == Op::Unknown ||
                           T.Kind == Op::Load);
                 }) &&
         findUnder(*Write.Value, KeepsApart, [&](const Term &T) {
           return T.Kind == Op::ThreadIndex && T.Value == Axes[0];
         });
}

} // namespace cuda_tidy
