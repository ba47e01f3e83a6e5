#include "threads/Races.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/device/DataIndices.h"
#include "threads/Divergence.h"
#include "clang/AST/Attr.h"
#include <set>

using namespace clang;

namespace cuda_tidy {
namespace {

constexpr int64_t WordBytes = 4, MostSharedBytes = 256 << 10;

struct Touch {
  const Step *By;
  /// Which visit of the step it was, and how many warp calls came before.
  unsigned Visit, WarpCalls;
  uint16_t Thread;
  /// A bit for each byte of the word.
  uint8_t Bytes;
  /// Not under a condition on data, which may pick just one thread.
  bool IsCertain;
  /// The part of the index that was chosen, or null.
  const Term *Chosen;
};

/// An access whose element the data or a vote pick.
struct PickedAccess {
  Access Parts;
  const Term *Index, *Vote;
};

struct SharedWord {
  /// The accesses count only until the next barrier.
  unsigned Phase = 0;
  bool WasRead = false, WasWritten = false;
  SmallVector<Touch, 2> Accesses;
};

struct StorageUse {
  const Step *By;
  const VarDecl *Variable;
  int64_t Start;
  /// The phase that it ends in.
  unsigned Phase;

  bool overlaps(const VarDecl *Other, int64_t At, int64_t Bytes) const {
    return Other == Variable && At < Start + By->Bytes && Start < At + Bytes;
  }
};

class RaceFinder : public Observer {
public:
  RaceFinder(const Program &Code, const BlockShape &Shape, bool RunsToEnd)
      : Code(Code), Shape(Shape), Run(Code, Shape), RunsToEnd(RunsToEnd) {
    findSlices();
    findPicked();
  }

  std::vector<Race> Found;

  /// A kernel that leaves its arrays, or reads much that it never writes, is
  /// meant for a block of another shape.
  bool isPlausible() const;

  [[nodiscard]] GapCause run() { return Run.run(*this); }

private:
  const Program &Code;
  const BlockShape &Shape;
  Simulator Run;

  bool watches(const Step &S) const override {
    return S.concernsOthers() || S.What == Step::Unseen;
  }
  void visit(const Step &S, const Lanes &Active) override;
  void cut(const Step &Loop) override;
  void findSlices();
  bool isUnderLocalBound(const Step &S);
  void findPicked();
  void visitAccess(const Step &S, const Lanes &Active, const Lanes &Place,
                   const Term *Chosen);
  void visitCollective(const Step &S, const Lanes &Active);
  bool readsEarly(const Touch &Old, const Touch &Now) const;
  bool conflictsByData(const Touch &Old, const Touch &Now) const;
  void touch(SharedWord &W, const Touch &Now, const VarDecl &Variable);
  bool conflicts(const SharedWord &W, const Touch &Old, const Touch &Now) const;

  /// Keyed by variable and symbolic offset. Addresses whose symbolic parts
  /// differ are never compared.
  std::map<std::pair<const VarDecl *, uint64_t>,
           llvm::DenseMap<int, SharedWord>>
      Regions;
  /// Steps whose accesses before this visit no longer count.
  llvm::DenseMap<const Step *, unsigned> Forgotten;
  llvm::DenseMap<const Step *, bool> LocallyBounded;
  /// Where the next slice of its array starts, for an access to one.
  llvm::DenseMap<const Step *, int64_t> SliceEnds;
  llvm::DenseMap<const Step *, PickedAccess> Picked;
  /// The collectives since the last barrier, and the one that held it.
  SmallVector<StorageUse, 2> Collectives;
  unsigned Phase = 1, Visits = 0, WarpCalls = 0;
  bool SawEveryWrite = true, LeavesArray = false;
  /// Whether to go on simulating after the block shape has proved implausible.
  bool RunsToEnd;
  std::optional<Race> Best;
};

} // namespace

/// `float *a = pool, *b = pool + 60;` cuts an array into slices. A count that
/// is not known is taken to be large, but not to run from one into the next.
void RaceFinder::findSlices() {
  std::vector<Access> Indexed = Code.Accesses;
  llvm::erase_if(Indexed, [](const Access &A) {
    return A.Base->Kind != Op::Shared || A.Indices.empty();
  });
  std::map<const VarDecl *, std::set<int64_t>> Starts;
  for (const Access &A : Indexed)
    if (A.By->What == Step::Write)
      Starts[A.Base->Variable].insert(A.Offset);
  for (const Access &A : Indexed) {
    // `s[threadIdx.x]` is bounded by the block, and no count is guessed for it.
    if (llvm::none_of(A.Indices, [](const Term *Index) {
          return findIn(*Index,
                        [](const Term &T) { return T.Kind == Op::Phi; });
        }))
      continue;
    const std::set<int64_t> &All = Starts[A.Base->Variable];
    // In `s[i].x` and `s[i].y` the offsets are those of fields.
    const auto Factors = operandsOf(Op::Multiply, *A.Indices.front());
    const int64_t Element = Factors.back()->constant().value_or(1);
    if (const auto Next = All.upper_bound(A.Offset + Element);
        Next != All.end())
      SliceEnds[A.By] = *Next;
  }
}

void RaceFinder::findPicked() {
  for (const Access &A : Code.Accesses) {
    if (!A.By->isSharedAccess())
      continue;
    auto [Vote, Index] = votedIndexOf(A);
    Index = Vote ? Index : dataIndexOf(A);
    if (const Step *By = A.By;
        Vote || (Index && isForManyThreads(Code, *By,
                                           isCounting(*By) ||
                                               (By != &Code.Steps.back() &&
                                                isCounting(By[1])))))
      Picked[By] = {A, Index, Vote};
  }
}

/// One of the two is at an element that was only chosen, so they race only if
/// any other choice would do as well.
bool RaceFinder::conflictsByData(const Touch &Old, const Touch &Now) const {
  const Touch &Picking = Old.Chosen ? Old : Now,
              &Other = Old.Chosen ? Now : Old;
  // The slots that a vote hands out are read up to its count.
  if (const Term *Vote = Picked.find(Picking.By)->second.Vote)
    return !Now.Chosen && Now.By->What == Step::Read &&
           findIn(*Now.By->Guard, [&](const Term &T) { return &T == Vote; });
  // `++bins[v[i]]` loses updates, but `s[rank[t]] *= 2` may be a permutation.
  if (Other.Chosen)
    return areAlike(*Old.Chosen, *Now.Chosen, /*ThroughLoads=*/true) &&
           variesByThread(*Now.Chosen) &&
           (isCounting(*Now.By) ||
            !mayBeUnique(*Now.Chosen, /*InBlock=*/true)) &&
           storesResultOf(*Now.By, *Old.By);
  return Other.IsCertain && Other.By->Subject->UniformIn == Uniformity::Thread;
}

bool RaceFinder::isPlausible() const {
  size_t Read = 0, Unwritten = 0;
  for (const auto &[Start, Words] : Regions)
    for (const auto &[Number, W] : Words) {
      Read += W.WasRead;
      Unwritten += W.WasRead && !W.WasWritten;
    }
  return !LeavesArray &&
         (Unwritten * 8 <= Read || !SawEveryWrite || Run.hasEnded());
}

/// Whether \p Now reads a result that atomics are still making. An old value
/// does no harm in `if (best < x) atomicMax(&best, x);`, nor in a spin.
bool RaceFinder::readsEarly(const Touch &Old, const Touch &Now) const {
  const Step &Read = *Now.By;
  if (Old.By->What != Step::Atomic || Read.What != Step::Read ||
      &Read < Old.By || Read.IsVolatile || !Now.IsCertain)
    return false;
  // `if (found) break;`
  if (const Step *Next = &Read + 1;
      Read.Around && Next != Code.Steps.data() + Code.Steps.size() &&
      Next->What == Step::Branch &&
      Read.Subject->UniformIn == Uniformity::Block)
    return false;
  constexpr size_t MostStepsBetween = 16;
  return llvm::none_of(
      ArrayRef(&Read, Code.Steps.data() + Code.Steps.size())
          .take_front(MostStepsBetween)
          .take_until([](const Step &S) { return S.What == Step::Barrier; }),
      [&](const Step &S) {
        return S.What == Step::Atomic &&
               areAlike(*S.Subject, *Read.Subject, /*ThroughLoads=*/true);
      });
}

bool RaceFinder::conflicts(const SharedWord &W, const Touch &Old,
                           const Touch &Now) const {
  const Step &A = *Old.By, &B = *Now.By;
  const bool IsSameWarp = Old.Thread / WarpSize == Now.Thread / WarpSize;
  if (Old.Thread == Now.Thread || !(Old.Bytes & Now.Bytes) ||
      (A.What != Step::Write && B.What != Step::Write &&
       !readsEarly(Old, Now)) ||
      (IsSameWarp && Old.WarpCalls != Now.WarpCalls) ||
      Old.Visit < Forgotten.lookup(&A))
    return false;
  if (Old.Chosen || Now.Chosen)
    return conflictsByData(Old, Now);
  // Under `if (v[i] > 0)`, many threads run `++count`.
  if (!Old.IsCertain && !Now.IsCertain)
    return B.Subject->UniformIn == Uniformity::Block && storesResultOf(B, A) &&
           isForManyThreads(Code, B, isCounting(B));
  // A block that was guessed may be wider than its array.
  if (Old.Visit == Now.Visit)
    return Old.IsCertain && Now.IsCertain &&
           (Shape.IsKnown || B.Subject->UniformIn == Uniformity::Block) &&
           storeDifferently(B, Shape, Old.Thread, Now.Thread);
  // `found = true;` in several threads is benign: they store the same value.
  if (A.What == Step::Write && B.What == Step::Write)
    return A.At != B.At && !(A.Value && B.Value && A.Value->constant() &&
                             A.Value->constant() == B.Value->constant());
  if (A.What != Step::Write)
    return true;
  // So is `s[0] = x; y = s[0];`, where the reader is one of those that stored.
  const auto IsFromOtherSide = [&](const Touch &Other) {
    return Other.Visit == Old.Visit &&
           std::min(Other.Thread, Old.Thread) <= Now.Thread &&
           std::max(Other.Thread, Old.Thread) >= Now.Thread;
  };
  return B.What != Step::Read || llvm::none_of(W.Accesses, IsFromOtherSide);
}

void RaceFinder::touch(SharedWord &W, const Touch &Now,
                       const VarDecl &Variable) {
  if (std::exchange(W.Phase, Phase) != Phase)
    W.Accesses.clear();
  for (const Touch &Old : W.Accesses) {
    // If rows write the same element, the guessed block is too wide for the
    // array.
    const unsigned Row = Shape.Size[0];
    LeavesArray |= !Now.Chosen && Old.Visit == Now.Visit &&
                   Now.By->What == Step::Write && Now.IsCertain &&
                   Old.Thread / Row != Now.Thread / Row &&
                   Old.Thread % Row > Now.Thread % Row;
    if (!conflicts(W, Old, Now))
      continue;
    const bool IsInWarp = Old.Thread / WarpSize == Now.Thread / WarpSize;
    const bool IsLockstep =
        IsInWarp && (Old.By->IsVolatile || Now.By->IsVolatile);
    const bool IsOrdered =
        IsInWarp && !Now.By->Around &&
        !areAlike(*Old.By->Subject, *Now.By->Subject, /*ThroughLoads=*/true) &&
        storesResultOf(*Now.By, *Old.By);
    // Prefer the pair that races on most GPUs.
    if (!Best || (!IsLockstep && (Best->AssumesLockstep ||
                                  (Best->IsOrderedInStep && !IsOrdered))))
      Best = {&Code,
              Old.By,
              Now.By,
              Old.Thread,
              Now.Thread,
              &Variable,
              Shape,
              IsLockstep,
              Old.Chosen ? Old.By : Now.Chosen ? Now.By : nullptr,
              IsOrdered};
  }
  // Two threads stand for all that make one access: the first and the last.
  Touch *Last = nullptr;
  unsigned Count = 0;
  for (Touch &Old : W.Accesses)
    if (Old.By == Now.By && Old.Bytes == Now.Bytes) {
      if (Old.Thread == Now.Thread) {
        Old = Now;
        return;
      }
      Last = &Old;
      ++Count;
    }
  if (Count < 2)
    W.Accesses.push_back(Now);
  else
    *Last = Now;
  Run.spend(W.Accesses.size());
}

/// In `threadIdx.x < radius` the bound may be small, so only the first thread
/// is sure to pass. A bound on an index in the grid lets whole blocks pass.
bool RaceFinder::isUnderLocalBound(const Step &S) {
  const auto [Known, IsNew] = LocallyBounded.try_emplace(&S);
  if (IsNew)
    Known->second = llvm::any_of(Code.controlsOf(S), [&](const Step *Branch) {
      const Term &Condition = *Branch->Subject;
      return Run.valueOf(Condition).Hidden == Uniformity::Thread &&
             Run.valueOf(Condition).highest() == Likely &&
             !readsBlockIndex(Condition);
    });
  return Known->second;
}

void RaceFinder::visitAccess(const Step &S, const Lanes &Active,
                             const Lanes &Place, const Term *Chosen) {
  const bool Writes = S.What != Step::Read;
  if (!Place.Base || Place.isUnknown() || Place.Symbol != 0)
    SawEveryWrite &= !Writes;
  if (!Place.Base || Place.isUnknown())
    return;
  const VarDecl &Variable = *Place.Base;
  const std::optional<CharUnits> Size =
      Variable.getType()->isIncompleteArrayType()
          ? std::nullopt
          : Variable.getASTContext().getTypeSizeInCharsIfKnown(
                Variable.getType());
  const int64_t Lowest = Place.Symbol ? -MostSharedBytes : 0;
  const int64_t End =
      Size && !Place.Symbol ? Size->getQuantity() : MostSharedBytes;
  llvm::DenseMap<int, SharedWord> &Words = Regions[{&Variable, Place.Symbol}];
  ++Visits;
  const int64_t SliceEnd = SliceEnds.lookup_or(&S, INT64_MAX);
  const bool IsForSome =
      Active.Hidden == Uniformity::Thread && isUnderLocalBound(S);
  // What all of them read alike is meant for more than one.
  unsigned Passing =
      !Writes && S.Subject->UniformIn == Uniformity::Block ? 2 : 1;
  for (unsigned T = 0; T < Shape.threads(); ++T) {
    const int64_t Start = Place[T];
    if (Active[T] < Maybe)
      continue;
    if (IsForSome && Active[T] == Likely) {
      if (Passing == 0) {
        SawEveryWrite &= !Writes;
        continue;
      }
      --Passing;
    }
    const bool IsDefinite = !Chosen && Active[T] > Maybe && !Place.Symbol &&
                            !Place.IsAssumed && !Run.isInAssumedIteration();
    if (Start == Lanes::Unknown) {
      SawEveryWrite &= !Writes;
      continue;
    }
    if (Active[T] < Yes && !Place.Symbol && Start >= SliceEnd)
      continue;
    if (Start < Lowest || Start > End - S.Bytes) {
      LeavesArray |= IsDefinite;
      continue;
    }
    for (const StorageUse &Old : Collectives)
      if (Writes && IsDefinite && Old.Phase == Phase &&
          Old.By->What == Step::Barrier &&
          Old.overlaps(&Variable, Start, S.Bytes))
        Best = {&Code, Old.By, &S, 0, T, &Variable, Shape, false, nullptr};
    for (int64_t At = Start; At < Start + S.Bytes;) {
      const int64_t Number = llvm::divideFloorSigned(At, WordBytes);
      const int64_t Stop = std::min((Number + 1) * WordBytes, Start + S.Bytes);
      const unsigned Bytes = ((1U << (Stop - At)) - 1)
                             << (At - Number * WordBytes);
      SharedWord &W = Words[static_cast<int>(Number)];
      W.WasRead |= !Writes && IsDefinite;
      W.WasWritten |= Writes;
      touch(W,
            {&S, Visits, WarpCalls, static_cast<uint16_t>(T),
             static_cast<uint8_t>(Bytes), Active[T] > Maybe, Chosen},
            Variable);
      At = Stop;
      Run.spend(2);
    }
  }
  if (!Best)
    return;
  // Go on as if the barrier were there.
  ++(Best->AssumesLockstep ? WarpCalls : Phase);
  Found.push_back(*std::exchange(Best, std::nullopt));
  for (auto &[Number, W] : Words)
    W.Accesses.clear();
}

/// A collective writes its storage before its first barrier, and reads it after
/// its last.
void RaceFinder::visitCollective(const Step &S, const Lanes &Active) {
  const Lanes &Place = Run.valueOf(*S.Storage);
  if (!Place.Base || Place.isUnknown() || Place.Symbol ||
      Place[0] == Lanes::Unknown || Active.highest() <= Maybe ||
      S.Storage->UniformIn != Uniformity::Block)
    return;
  const StorageUse Now{&S, Place.Base, Place[0],
                       Phase + (S.What != Step::WarpCall)};
  llvm::erase_if(Collectives, [&](auto &Old) { return Old.Phase != Phase; });
  const Step *Earlier = nullptr;
  for (const StorageUse &Old : Collectives)
    // With no barrier inside either, each warp keeps to its own part.
    if (Now.overlaps(Old.Variable, Old.Start, Old.By->Bytes) &&
        (S.What == Step::Barrier || Old.By->What == Step::Barrier))
      Earlier = Old.By;
  if (S.What == Step::Barrier)
    for (const auto &[Number, W] : Regions[{Place.Base, 0}])
      if (W.Phase == Phase && !W.Accesses.empty() &&
          W.Accesses.back().IsCertain && !W.Accesses.back().Chosen &&
          Now.overlaps(Place.Base, Number * WordBytes, WordBytes))
        Earlier = std::max(Earlier, W.Accesses.back().By);
  if (Earlier)
    Found.push_back(
        {&Code, Earlier, &S, 0, 0, Place.Base, Shape, false, nullptr});
  llvm::erase_if(Collectives, [&](auto &Old) { return Old.By == &S; });
  Collectives.push_back(Now);
}

void RaceFinder::visit(const Step &S, const Lanes &Active) {
  if (S.Storage)
    visitCollective(S, Active);
  if (S.isSharedAccess())
    visitAccess(S, Active, Run.valueOf(*S.Subject), nullptr);
  else if (S.What == Step::WarpCall)
    ++WarpCalls;
  else if (S.What != Step::Branch)
    ++Phase;
  if (const auto Entry = Picked.find(&S); Entry != Picked.end())
    visitAccess(S, Active,
                Run.addressWith(Entry->second.Parts, *Entry->second.Index),
                Entry->second.Index);
  SawEveryWrite &= S.What != Step::Unseen && !S.Storage;
  if (LeavesArray && !RunsToEnd)
    Run.stop();
}

/// The last iteration may take other branches, and use the other buffer.
/// The steps of \p Loop that a barrier follows on every way out of it, as
/// `work` in `while (true) { __syncthreads(); if (done) break; work(); }`.
static ArrayRef<Step> stepsBehindExit(const Program &Code, const Step &Loop) {
  const ArrayRef Body(&Loop + 1, Code.Steps.data() + Loop.End);
  const auto Leaves = [&](const Step &S) {
    return S.What == Step::Branch && isa_and_nonnull<IfStmt>(S.At) &&
           S.In == Loop.In && S.Around == &Loop - Code.Steps.data() &&
           alwaysLeaves(cast<IfStmt>(S.At)->getThen());
  };
  const auto IsPassed = [&](const Step &S) {
    return S.What == Step::Barrier &&
           llvm::none_of(Code.controlsOf(S), [&](const Step *Branch) {
             return Branch > &Loop &&
                    controlOf(*Branch, S) == Control::Encloses &&
                    Branch->Subject->constant() != 1;
           });
  };
  const Step *Exit = llvm::find_if(Body, Leaves);
  if (llvm::count_if(Body, Leaves) != 1 ||
      std::none_of(Body.begin(), Exit, IsPassed))
    return {};
  return {Exit, Body.end()};
}

void RaceFinder::cut(const Step &Loop) {
  for (const Step &S : stepsBehindExit(Code, Loop))
    if (S.isSharedAccess())
      Forgotten[&S] = Visits + 1;
  const unsigned Level = Loop.Subject->Level;
  const auto ChangesByIteration = [&](const Term *T) {
    return T && findIn(*T, [&](const Term &Part) {
             return Part.Level == Level && &Part != Loop.Subject &&
                    (Part.Kind == Op::Phi || Part.Kind == Op::Load);
           });
  };
  const auto IsConditional = [&](const Step &S) {
    return llvm::any_of(Code.controlsOf(S), [&](const Step *Branch) {
      return Branch > &Loop && Branch->At != Loop.At &&
             controlOf(*Branch, S) == Control::Encloses &&
             ChangesByIteration(Branch->Subject);
    });
  };
  const ArrayRef<Step> Body(&Loop + 1, Code.Steps.data() + Loop.End);
  const auto IsBarrier = [](const Step &S) { return S.What == Step::Barrier; };
  if (llvm::none_of(Body, IsBarrier)) {
    // It may be filling an array. A loop with a barrier reuses its tile.
    SawEveryWrite &= llvm::none_of(Body, [&](const Step &S) {
      return S.isSharedAccess() && S.What == Step::Write &&
             ChangesByIteration(S.Subject);
    });
    return;
  }
  Run.spend(llvm::count_if(Body, [&](const Step &S) { return watches(S); }) *
            100);
  for (const Step &S : Body)
    if (IsBarrier(S) && IsConditional(S))
      ++Phase;
    else if (S.isSharedAccess() &&
             (ChangesByIteration(S.Subject) || IsConditional(S)))
      Forgotten[&S] = Visits + 1;
}

std::vector<Race> Races::racesOf(const Program &Code) {
  const SmallVector<BlockShape, 1> Shapes = blockShapesOf(U, Code);
  const auto GiveUp = [&](GapCause Cause) {
    if (Cause != GapCause::None)
      Unfinished.push_back({&Code.root(), Cause});
  };
  std::vector<Race> Found;
  for (const BlockShape &Shape : Shapes) {
    RaceFinder Finder(Code, Shape, /*RunsToEnd=*/Shape.IsKnown);
    const GapCause Cause = Finder.run();
    if (!Shape.IsKnown && !Finder.isPlausible())
      continue;
    GiveUp(Cause);
    llvm::append_range(Found, Finder.Found);
    for (const BlockShape &Arm : otherArmsOf(Code, Shape)) {
      RaceFinder InArm(Code, Arm, /*RunsToEnd=*/Arm.IsKnown);
      const GapCause OfArm = InArm.run();
      if (!Arm.IsKnown && !InArm.isPlausible())
        continue;
      GiveUp(OfArm);
      // Keep only races in the branch that the chosen value selects. Elsewhere
      // a value such as a width of 0 may just be degenerate.
      llvm::copy_if(InArm.Found, std::back_inserter(Found), [&](const Race &R) {
        return isInChosenArm(Code, Arm, *R.Earlier) ||
               isInChosenArm(Code, Arm, *R.Later);
      });
    }
    if (!Shape.IsKnown)
      return Found;
  }
  if (Shapes.front().IsKnown)
    return Found;

  // No guessed block shape is plausible, so a race has no witness and is
  // recorded as a gap. A kernel with no race even then is clean.
  const BlockShape *SeveralWarps = llvm::find_if(
      Shapes, [](const BlockShape &S) { return S.threads() > WarpSize; });
  RaceFinder Finder(
      Code, SeveralWarps == Shapes.end() ? Shapes.back() : *SeveralWarps,
      /*RunsToEnd=*/true);
  GiveUp(Finder.run());
  if (!Finder.Found.empty())
    GiveUp(GapCause::BlockSize);
  return {};
}

ArrayRef<Race> Races::all() const {
  U.get<Gaps>().add(Unfinished);
  // For the gaps of the programs themselves.
  U.get<Programs>().cooperative();
  return All;
}

Races::Races(Unit &U) : U(U) {
  for (const Program *Code : U.get<Programs>().cooperative()) {
    if (llvm::none_of(Code->Steps,
                      [](const Step &S) {
                        return S.Storage ||
                               (S.isSharedAccess() && S.What == Step::Write);
                      }) ||
        !Code->root().decl().hasAttr<CUDAGlobalAttr>())
      continue;
    llvm::DenseSet<const void *> Reported;
    for (const Race &R : racesOf(*Code)) {
      // An unrolled tail of a reduction is one fault.
      const void *Place = R.Later->In->Runs->statementAround(R.Later->At);
      if (R.AssumesLockstep)
        Place = R.Later->In->Runs;
      else if (isa_and_nonnull<CompoundStmt>(static_cast<const Stmt *>(Place)))
        Place = R.Later->At;
      if (Reported.insert(Place).second)
        All.push_back(R);
    }
  }
}

const Stmt *placeForBarrier(const Race &R) {
  // No barrier comes between the parts of one statement.
  if (R.Earlier->At == R.Later->At && !R.Later->Storage)
    return nullptr;
  const Frame &Kernel = R.In->Frames.front();
  const Function &F = *Kernel.Runs;
  const Stmt *Place = R.Later->siteIn(&Kernel);
  for (const Step *Branch : R.In->controlsOf(*R.Later)) {
    if (Branch->In != &Kernel ||
        Branch->Subject->UniformIn == Uniformity::Block)
      continue;
    if (controlOf(*Branch, *R.Later) != Control::Encloses)
      return nullptr;
    if (F.encloses(Branch->At, Place))
      Place = Branch->At;
  }
  while (Place && !isa_and_nonnull<CompoundStmt>(F.parent(Place)))
    Place = F.parent(Place);
  // A collective in a loop meets itself in the next iteration.
  const bool MeetsItself = R.Earlier == R.Later && R.Later->In == &Kernel;
  return Place &&
                 (MeetsItself || !F.encloses(Place, R.Earlier->siteIn(&Kernel)))
             ? Place
             : nullptr;
}

} // namespace cuda_tidy
