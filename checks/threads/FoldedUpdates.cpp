#include "threads/FoldedUpdates.h"
#include "analysis/code/Names.h"
#include "analysis/device/DataIndices.h"
#include "analysis/host/ApiCalls.h"
#include "arch/Atomics.h"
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

static bool isLoadedByThread(const Term &T) {
  return T.Kind == Op::Load && T.Type.Bits > 1 && !T.Operands[0]->MayBeShared &&
         variesByThread(T);
}

static bool isCoordinate(const Term &T) {
  return (T.Kind == Op::Divide || T.Kind == Op::Remainder) &&
         T.UniformIn != Uniformity::Block;
}

/// Whether the coordinates in \p Address may tell the threads apart, as `i / n`
/// and `i % n` do, or are those of the very item that \p Index is loaded for.
static bool mayOwnPlace(const Term &Address, const Term &Index) {
  SmallVector<const Term *, 4> Own;
  findUnder(Address, isPolynomial, [&](const Term &T) {
    if (isCoordinate(T) &&
        llvm::none_of(Own, [&](const Term *Old) { return areAlike(*Old, T); }))
      Own.push_back(&T);
    return false;
  });
  const auto IsLeftOut = [&](const Term &T) {
    return isCoordinate(T) && llvm::none_of(Own, [&](const Term *Each) {
             return areAlike(*Each, T);
           });
  };
  const Term &Source = *Index.Operands[0];
  if (Own.size() > 1)
    return !findUnder(Source, isPolynomial, IsLeftOut);
  // `grad[argmax[i] * n + i % n]`
  return Own.size() == 1 && Own[0]->Kind == Op::Remainder &&
         !findUnder(Source, isPolynomial, isCoordinate);
}

/// Holds for `dense[row * width + columns[k]]`, where `k` runs over the entries
/// of that sparse row. Those have different columns.
static bool isOfOwnRow(const Program &Code, const Term &Index,
                       const Access &Write) {
  return findIn(*Code.Steps[*Write.By->Around].Subject,
                [](const Term &T) { return T.Kind == Op::Load; }) &&
         llvm::any_of(summandsOf(Write), [&](const Summand &Part) {
           return &Part.Value->uncast() != &Index &&
                  readsBlockIndex(*Part.Value) &&
                  !findUnder(*Part.Value, isPolynomial,
                             [&](const Term &T) { return &T == &Index; });
         });
}

/// Whether one index that is loaded for this very update picks the element, and
/// the rest of the address is shared by neighbouring threads. A thread that
/// keeps an index for a whole loop may own what lies there.
static bool scatters(const Program &Code, const Access &Write) {
  const Step &By = *Write.By;
  const Term *Index = nullptr;
  const auto IsSecond = [&](const Term &T) {
    if (&T == Write.Base || !isLoadedByThread(T))
      return false;
    return std::exchange(Index, &T) != nullptr;
  };
  return !findUnder(*By.Subject, isPolynomial, IsSecond) && Index &&
         (!By.Around ||
          (Index->Operands[0]->Level >= Code.Steps[*By.Around].Subject->Level &&
           !isOfOwnRow(Code, *Index, Write))) &&
         isOnlyThrough(*By.Subject,
                       [&](const Term &T) {
                         return &T == Index ||
                                T.UniformIn == Uniformity::Block ||
                                isCoordinate(T);
                       }) &&
         !mayOwnPlace(*By.Subject, *Index);
}

/// Whether the same threads update that memory with an atomic too, and data
/// pick the elements of both.
static bool isBesideAtomic(const Program &Code, const Access &Write) {
  const auto IsOfData = [](const Term &Address) {
    return isOnlyThrough(Address, isLoadedByThread);
  };
  // `v[a[i]]` and `v[n + b[i]]` may be two parts of one buffer, and so may
  // `v[2 * a[i]]` and `v[2 * b[i] + 1]`.
  const auto StartOf = [](const Access &A) {
    auto Parts = summandsOf(A);
    const bool IsDense = llvm::any_of(Parts, [&](const Summand &Part) {
      return Part.Scale == A.By->Bytes && variesByThread(*Part.Value);
    });
    llvm::erase_if(Parts, [&](const Summand &Part) {
      return variesByThread(*Part.Value) || (IsDense && Part.Value->constant());
    });
    return Parts;
  };
  const auto AreSame = [](const Summand &A, const Summand &B) {
    return A.Scale == B.Scale && areAlike(*A.Value, *B.Value);
  };
  return IsOfData(*Write.By->Subject) &&
         llvm::any_of(Code.Accesses, [&](const Access &A) {
           return A.By->What == Step::Atomic && A.holder() == Write.holder() &&
                  areAlike(*A.Base, *Write.Base, /*ThroughLoads=*/true) &&
                  A.Offset == Write.Offset && A.Phase == Write.Phase &&
                  A.By->Guard == Write.By->Guard && A.By->In == Write.By->In &&
                  IsOfData(*A.By->Subject) &&
                  llvm::equal(StartOf(A), StartOf(Write), AreSame);
         });
}

/// Whether \p A is an atomic that the threads of \p Write run with it, and
/// whose result they drop.
static bool isSumBeside(const Access &A, const Access &Write) {
  const Step &By = *A.By;
  return By.What == Step::Atomic && By.Memory == Step::Global && A.holder() &&
         A.Phase == Write.Phase && By.Guard == Write.By->Guard &&
         By.Around == Write.By->Around &&
         isDropped(*By.In->Runs, *cast<Expr>(By.At));
}

/// Other code may own the other bits of such a word.
static bool setsBits(const Step &Atomic) {
  const auto *Call = dyn_cast<CallExpr>(Atomic.At);
  const auto Named =
      AtomicFunction::named(nameOf(Call ? Call->getDirectCallee() : nullptr));
  return Named && llvm::is_contained(
                      {AtomicOp::And, AtomicOp::Or, AtomicOp::Xor}, Named->Op);
}

/// Whether the same threads have an atomic at the same index, in any array.
/// That says that the index recurs.
static bool sharesIndexWithAtomic(const Program &Code, const Access &Write) {
  const auto IsLoad = [](const Term &T) {
    return T.Kind == Op::Load && !T.isGlobalPointer();
  };
  const auto IndexOf = [&](const Access &A) {
    auto Parts = summandsOf(A);
    llvm::erase_if(Parts, [&](const Summand &Part) {
      return !findIn(*Part.Value, [&](const Term &T) {
        return IsLoad(T) || T.Kind == Op::ThreadIndex ||
               T.Kind == Op::BlockIndex || T.UniformIn == Uniformity::Unknown;
      });
    });
    return Parts;
  };
  const auto Own = IndexOf(Write);
  const auto HasIndex = [&](const Access &A) {
    return llvm::equal(IndexOf(A), Own, [](Summand X, Summand Y) {
      return areAlike(*X.Value, *Y.Value, /*ThroughLoads=*/true);
    });
  };
  const bool IsOfData = llvm::all_of(
      Own, [&](const Summand &Part) { return findIn(*Part.Value, IsLoad); });
  // Behind a fence, an atomic tells other blocks that the update is done.
  return !Own.empty() && Code.GridFences.empty() &&
         llvm::any_of(Code.Accesses, [&](const Access &A) {
           if (!isSumBeside(A, Write) || !HasIndex(A) || setsBits(*A.By))
             return false;
           // An atomic may be needed just for the other updates of its array.
           const bool HasOthers =
               llvm::any_of(Code.Accesses, [&](const Access &Other) {
                 return Other.By->What == Step::Atomic &&
                        Other.holder() == A.holder() && !HasIndex(Other);
               });
           return A.holder() == Write.holder() ? IsOfData || HasOthers
                                               : IsOfData && !HasOthers;
         });
}

/// Holds for a slot that a loop moves on and wraps round, as a hash table's.
static bool isProbed(const Term &T) {
  const auto Wraps = [](const Term &Slot) {
    return (Slot.Kind == Op::Remainder || Slot.Kind == Op::And) &&
           !Slot.Type.isBool() &&
           Slot.Operands[1]->UniformIn == Uniformity::Block &&
           findUnder(*Slot.Operands[0], isPolynomial, [](const Term &Part) {
             return Part.Kind == Op::Phi && !isGridItem(Part);
           });
  };
  return Wraps(T) || (T.Kind == Op::Phi && Wraps(T.Operands[1]->uncast())) ||
         (T.Kind == Op::Result && T.Operands[1] &&
          isProbed(T.Operands[1]->uncast()));
}

/// The test by which \p Write takes a slot of a table that all threads probe,
/// after a plain read has found it free. Null if there is none.
static const Step *testOfClaim(const Program &Code, const Access &Write) {
  // Erasing stores one value, whichever thread does it.
  if (!Write.By->Value || Write.By->Value->UniformIn == Uniformity::Block ||
      !findUnder(*Write.By->Subject, isPolynomial, isProbed) ||
      !isOnlyThrough(*Write.By->Subject, isProbed))
    return nullptr;
  for (const Access &Read : ArrayRef(Code.Accesses.data(), &Write)) {
    const Step &Branch = Read.By[1];
    if (Read.By->What == Step::Read && Read.Base == Write.Base &&
        Read.Offset == Write.Offset && Branch.What == Step::Branch &&
        Branch.test().Kind == Op::Equal &&
        Branch.test().Operands[0]->uncast().isLoadedBy(Read.By->At) &&
        Branch.test().Operands[1]->uncast().constant() &&
        findUnder(*Read.By->Subject, isPolynomial, isProbed))
      return &Branch;
  }
  return nullptr;
}

SmallVector<FoldedUpdate, 1> foldedUpdatesIn(const Program &Code) {
  // `i % columns == 0` picks one thread of each row.
  const auto MayPickOne = [](const Step *Branch) {
    const Term &Test = Branch->test();
    return Test.UniformIn != Uniformity::Block &&
           (Test.Kind == Op::Equal || Test.Kind == Op::Unknown ||
            Test.UniformIn == Uniformity::Unknown ||
            (Test.Kind == Op::Less && Test.Operands[1]->uncast().constant()));
  };
  // `to[i] != -1` only skips a padding, but `to[i] != to[i - 1]` picks the
  // first of each run.
  const auto PicksLeader = [&](const Step *Branch) {
    const Term &Test = Branch->test();
    const bool TestsData =
        Test.Operands[1] && Test.Operands[0]->uncast().Kind == Op::Load;
    if (!TestsData)
      return MayPickOne(Branch);
    const Term &Other = Test.Operands[1]->uncast();
    return Other.Kind == Op::Load ||
           (MayPickOne(Branch) && Other.constant().value_or(1) > 0);
  };
  const Step *Wait = llvm::find_if(ArrayRef(Code.Steps), mayWaitForOthers);
  const ArrayRef All = Code.Accesses;
  ControlSearch Choices(Code, MayPickOne), Leaders(Code, PicksLeader);
  SmallVector<FoldedUpdate, 1> Found;
  for (const auto &[Read, Write] : llvm::zip(All, llvm::drop_begin(All)))
    if (const Step &By = *Write.By;
        By.What == Step::Write && By.Memory == Step::Global && &By < Wait &&
        Write.holder() && Read.By->Subject == By.Subject &&
        storesResultOf(By, *Read.By) &&
        llvm::none_of(
            Found, [&, Holder = Write.holder()](
                       auto &Old) { return Old.Write.holder() == Holder; })) {
      const auto Kind = Choices.finds(By) ? std::nullopt : foldOf(*By.Subject);
      if (Kind)
        Found.push_back({Write, *Kind});
      else if (isBesideAtomic(Code, Write) ||
               sharesIndexWithAtomic(Code, Write))
        Found.push_back({Write, FoldedUpdate::BesideAtomic});
      else if (scatters(Code, Write) && !Leaders.finds(By))
        Found.push_back({Write, FoldedUpdate::Scatter});
    }
  // A table with an atomic has its own way to settle who owns a slot.
  const bool HasAtomic = llvm::any_of(
      All, [](const Access &A) { return A.By->What == Step::Atomic; });
  for (const Access &Write :
       HasAtomic || !Found.empty() ? ArrayRef<Access>() : All)
    if (const Step *Test = Write.By->What == Step::Write &&
                                   Write.By->Memory == Step::Global &&
                                   Write.holder() && Write.By < Wait
                               ? testOfClaim(Code, Write)
                               : nullptr;
        Test && llvm::none_of(
                    Code.controlsOf(*Test),
                    [&](const Step *Branch) {
                      return MayPickOne(Branch) &&
                             Branch->Around != Test->Around;
                    }))
      return {{Write, FoldedUpdate::Probe}};
  return Found;
}

} // namespace cuda_tidy
