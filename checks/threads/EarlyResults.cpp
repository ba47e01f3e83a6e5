#include "threads/EarlyResults.h"
#include "analysis/device/DataIndices.h"

using namespace clang;

namespace cuda_tidy {

bool mayWaitForOthers(const Step &S) {
  if (S.What != Step::Atomic)
    return S.What == Step::Unseen || (S.What == Step::Read && S.IsVolatile);
  // A result that is dropped orders nothing.
  const Stmt *User = S.In->Runs->parent(S.At);
  const auto *If = dyn_cast_or_null<IfStmt>(User);
  return !isa_and_nonnull<CompoundStmt, ForStmt>(User) &&
         !(If && If->getCond() != S.At);
}

/// Whether \p Branch picks threads of a block by their index, as
/// `threadIdx.x == 0` does.
static bool picksThreads(const Step *Branch) {
  return findIn(*Branch->Subject,
                [](const Term &T) { return T.Kind == Op::ThreadIndex; }) &&
         !findIn(*Branch->Subject, [](const Term &T) {
           return T.Kind == Op::BlockIndex || T.Kind == Op::Phi;
         });
}

/// The write that other threads than the one at \p Count may still be making.
/// The last block uses its memory in one of \p Later.
static const Step *workWithNoBarrier(const Program &Code, const Step &Count,
                                     ArrayRef<Access> Earlier,
                                     ArrayRef<Access> Later) {
  if (llvm::none_of(Code.controlsOf(Count), picksThreads))
    return nullptr;
  const Step *Start = &Count;
  while (Start != Code.Steps.data() &&
         !llvm::is_contained({Step::Barrier, Step::Unseen, Step::WarpCall},
                             Start[-1].What))
    --Start;
  for (const Access &Work : llvm::reverse(Earlier))
    if (const Step &S = *Work.By;
        &S >= Start && S.What != Step::Read && S.Memory == Step::Global &&
        Work.holder() && S.Subject->UniformIn == Uniformity::Thread &&
        llvm::none_of(Code.controlsOf(S), picksThreads) &&
        llvm::any_of(Later, [&](const Access &Use) {
          return Use.holder() == Work.holder() && Use.By->What != Step::Write &&
                 !areAtOnePlace(Use, Work);
        }))
      return &S;
  return nullptr;
}

/// Whether \p Work starts at an offset into its memory that \p Use lacks, as
/// `parts[gridDim.x + blockIdx.x]` does beside `parts[b]`.
static bool isInOtherPart(const Access &Work, const Access &Use) {
  const auto IsOffset = [](const Term &T) {
    return !findIn(T, [](const Term &In) {
      return In.Kind == Op::ThreadIndex || In.Kind == Op::BlockIndex ||
             In.Kind == Op::Phi;
    });
  };
  return (Work.Offset != 0 && Work.Offset != Use.Offset) ||
         llvm::any_of(summandsOf(Work), [&](const Summand &Part) {
           return IsOffset(*Part.Value) &&
                  llvm::none_of(summandsOf(Use), [&](const Summand &Other) {
                    return areAlike(*Part.Value, *Other.Value);
                  });
         });
}

/// The write that may reach the last block later than \p Count does.
static const Step *workWithNoFence(const Program &Code, const Access &Count,
                                   ArrayRef<Access> Earlier,
                                   ArrayRef<Access> Later) {
  if (Code.Unfinished != GapCause::None)
    return nullptr;
  const Step *First = Code.Steps.data(), *Start = First;
  for (const size_t Fence : Code.GridFences)
    if (First + Fence <= Count.By)
      Start = First + Fence;
  for (const Step &S : ArrayRef(Start, Count.By))
    if (S.What == Step::Unseen)
      Start = &S;
  for (const Access &Work : llvm::reverse(Earlier))
    // What all blocks store alike, the last one has stored too.
    if (const Step &S = *Work.By;
        &S >= Start && S.Memory == Step::Global && Work.holder() &&
        Work.holder() != Count.holder() &&
        (!Code.isOptional(S) || S.Guard == Count.By->Guard) &&
        (S.What == Step::Atomic ||
         (S.What == Step::Write && readsBlockIndex(*S.Subject))) &&
        llvm::any_of(Later, [&](const Access &Use) {
          return Use.holder() == Work.holder() &&
                 !readsBlockIndex(*Use.By->Subject) &&
                 !isInOtherPart(Work, Use) &&
                 (Use.By->What == Step::Read || (Use.By->What == Step::Atomic &&
                                                 mayWaitForOthers(*Use.By))) &&
                 std::none_of(Count.By, Use.By,
                              [](const Step &Wait) { return Wait.IsOfGrid; });
        }))
      return &S;
  return nullptr;
}

/// The result of an atomic that \p Test rests on. One thread may have put it in
/// a shared variable for the others.
static const Term *ticketIn(const Program &Code, const Term &Test) {
  const auto IsTicket = [](const Term &T) {
    return T.Kind == Op::AtomicResult;
  };
  if (const Term *Ticket = findIn(Test, IsTicket))
    return Ticket;
  for (const Step &S : Code.Steps)
    if (S.What == Step::Write && S.Memory == Step::Shared && S.Value &&
        IsTicket(S.Value->uncast()) && findIn(Test, [&](const Term &T) {
          return T.Kind == Op::Load && areAlike(*T.Operands[0], *S.Subject);
        }))
      return &S.Value->uncast();
  return nullptr;
}

std::optional<EarlyCount> earlyCountIn(const Program &Code) {
  const ArrayRef All = Code.Accesses;
  for (const Term &Test : Code.Pool.all()) {
    const Term *Ticket =
        Test.Kind == Op::Equal && findIndex(Test, Op::GridSize, 0)
            ? ticketIn(Code, Test)
            : nullptr;
    if (!Ticket)
      continue;
    const Access *Count = llvm::find_if(
        All, [&](const Access &A) { return A.By->At == Ticket->Origin; });
    if (Count == All.end())
      continue;
    const ArrayRef<Access> Earlier(All.begin(), Count),
        Later(Count + 1, All.end());
    if (const Step *Work = workWithNoBarrier(Code, *Count->By, Earlier, Later))
      return EarlyCount{Count->By, Work, EarlyCount::Barrier};
    if (const Step *Work = workWithNoFence(Code, *Count, Earlier, Later))
      return EarlyCount{Count->By, Work, EarlyCount::Fence};
  }
  return std::nullopt;
}

std::optional<Access> storedTicketIn(const Program &Code) {
  const auto IsSum = [](const Term &T) {
    return T.Kind == Op::Cast || T.Kind == Op::Add || T.Kind == Op::Derived;
  };
  // `i < 1` and `key[i] == wanted`, but not `i < n` and `score[i] > 0`.
  const auto MayPickOne = [](const Step *Branch) {
    const Term &Test = Branch->test();
    return Test.Kind == Op::Equal ||
           (Test.Kind == Op::Less &&
            !findIn(Test, [](const Term &T) { return T.Kind == Op::Load; }) &&
            (Test.Operands[0]->constant() || Test.Operands[1]->constant()));
  };
  for (const Access &A : Code.Accesses) {
    const Term *Ticket = A.By->What == Step::Write &&
                                 A.By->Memory == Step::Global && A.By->Value &&
                                 A.holder() && A.Indices.empty() &&
                                 A.Base->UniformIn == Uniformity::Block &&
                                 !readsBlockIndex(*A.Base)
                             ? findUnder(*A.By->Value, IsSum,
                                         [](const Term &T) {
                                           return T.Kind == Op::AtomicResult;
                                         })
                             : nullptr;
    if (!Ticket)
      continue;
    // A further test may pick the last ticket, and so may a leader's.
    const Step *Draw = llvm::find_if(ArrayRef(Code.Steps), [&](const Step &S) {
      return S.At == Ticket->Origin && S.In == A.By->In;
    });
    if (Draw < A.By && Draw->Guard == A.By->Guard &&
        isForManyThreads(Code, *Draw, /*Counts=*/true) &&
        llvm::none_of(Code.controlsOf(*Draw), MayPickOne))
      return A;
  }
  return std::nullopt;
}

/// The reads whose values go into what is stored in global memory.
static llvm::DenseSet<const Stmt *> storedReadsOf(const Program &Code) {
  llvm::DenseSet<const Stmt *> Found;
  llvm::DenseSet<const Term *> Seen;
  for (const Step &S : Code.Steps)
    if (S.What == Step::Write && S.Memory == Step::Global && S.Value)
      findUnder(
          *S.Value,
          [&](const Term &T) {
            return T.Kind != Op::Branch && Seen.insert(&T).second;
          },
          [&](const Term &T) {
            if (T.Kind == Op::Load)
              Found.insert(T.Origin);
            return false;
          });
  return Found;
}

std::vector<EarlyRead> earlyReadsIn(const Program &Code,
                                    bool HasSeveralBlocks) {
  std::vector<EarlyRead> Found;
  llvm::DenseMap<const ValueDecl *, SmallVector<Access, 2>> Updates;
  const Step *Wait = llvm::find_if(ArrayRef(Code.Steps), mayWaitForOthers);
  std::vector<Access> All = Code.Accesses;
  llvm::erase_if(All, [&](const Access &A) {
    return A.By >= Wait || A.By->Memory != Step::Global || !A.holder();
  });
  // The first few stand for an unrolled run of them.
  constexpr size_t MostUpdates = 32;
  for (const Access &A : All)
    if (A.By->What == Step::Atomic && Updates[A.holder()].size() < MostUpdates)
      Updates[A.holder()].push_back(A);
  if (Updates.empty())
    return {};
  const llvm::DenseSet<const Stmt *> Stored = storedReadsOf(Code);
  for (const Access &Read : All) {
    const auto Entry = Updates.find(Read.holder());
    if (Read.By->What != Step::Read || Entry == Updates.end())
      continue;
    // A barrier orders the threads of a block, but no two blocks.
    const auto IsUnordered = [&](const Access &Update) {
      return areAtOnePlace(Read, Update) &&
             (Read.Phase == Update.Phase
                  ? std::none_of(
                        std::min(Read.By, Update.By),
                        std::max(Read.By, Update.By),
                        [](const Step &S) { return S.What == Step::WarpCall; })
                  : HasSeveralBlocks && Read.Indices.empty());
    };
    const Access *Update = llvm::find_if(Entry->second, IsUnordered);
    if (Update == Entry->second.end())
      continue;
    const EarlyRead New{Read.By, Update->By, Read.holder(),
                        Update->By < Read.By && Stored.contains(Read.By->At)};
    llvm::erase_if(
        Found, [&](const EarlyRead &Old) { return Old.Holder == New.Holder; });
    Found.push_back(New);
    if (New.IsOfResult)
      Updates.erase(Entry);
  }
  return Found;
}

} // namespace cuda_tidy
