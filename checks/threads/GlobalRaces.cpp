#include "threads/GlobalRaces.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Gaps.h"
#include "analysis/code/Names.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/device/DataIndices.h"
#include "analysis/device/Witnesses.h"
#include "analysis/value/LaunchFacts.h"
#include "arch/Atomics.h"
#include "threads/EarlyResults.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

struct GlobalTouch : GlobalAccess {
  /// How many barriers and warp calls its block had passed.
  unsigned Phase, WarpCalls;
  /// Not under a condition on data, which may pick just one thread.
  bool IsCertain;
  /// The part of the index that was chosen, or null.
  const Term *Chosen;
  bool HasTicket;

  bool isBySameThread(const GlobalTouch &Other) const {
    return Thread == Other.Thread && Block == Other.Block;
  }
};

class GlobalRaceFinder : public Observer {
public:
  /// \p Alias may be null.
  GlobalRaceFinder(const Program &Code, const AliasedLaunch *Alias,
                   bool IsInLockstep);

  bool hasWork() const { return !Variables.empty(); }
  /// Records what the first \p Threads of a block do.
  [[nodiscard]] GapCause run(const BlockShape &Shape, unsigned Threads);
  void addRaces(const BlockShape &Shape, std::vector<GlobalRace> &Found);

private:
  bool watches(const Step &S) const override;
  void visit(const Step &S, const Lanes &Active) override;
  void cut(const Step &Loop) override;
  bool needsOnlyStart() const override { return true; }
  void record(const Step &S, const Lanes &Active, const Lanes &Place,
              const Term *Chosen);
  bool isAlikeInAllBlocks(const GlobalTouch &T);
  bool areUnordered(const GlobalTouch &A, const GlobalTouch &B);
  std::optional<GlobalRace> raceOf(const GlobalTouch &Write,
                                   const GlobalTouch &Other, bool IsRedundant,
                                   const BlockShape &Shape);

  struct Watched {
    Access Parts;
    const Term *DataIndex;
    /// Whether nothing from memory decides its address, and whether it is run.
    bool HasFixedPlace, HasFixedWay;
  };

  const Program &Code;
  const AliasedLaunch *Alias;
  const bool IsInLockstep;
  /// The accesses to memory that is written.
  llvm::DenseMap<const Step *, Watched> Variables;
  /// By the unknown part of the address and its number.
  llvm::MapVector<std::pair<uint64_t, int64_t>, SmallVector<GlobalTouch, 2>>
      Elements;
  std::optional<Simulator> Run;
  unsigned Threads = 0, Phase = 0, WarpCalls = 0;
  size_t Touches = 0;
  bool HasTicket = false;
  /// Of the blocks that have been run, and which of them runs now.
  SmallVector<std::array<unsigned, 3>> Indices;
  uint8_t Block = 0;
};

} // namespace

/// A value from memory may be another in each block.
static bool isFromMemory(const Term &Root) {
  return findIn(Root, [](const Term &T) {
    return T.Kind == Op::Uniform
               ? !T.Variable
               : !T.isGlobalPointer() &&
                     llvm::is_contained({Op::Unknown, Op::Load, Op::Result,
                                         Op::AtomicResult, Op::Derived,
                                         Op::Vote},
                                        T.Kind);
  });
}

GlobalRaceFinder::GlobalRaceFinder(const Program &Code,
                                   const AliasedLaunch *Alias,
                                   bool IsInLockstep)
    : Code(Code), Alias(Alias), IsInLockstep(IsInLockstep) {
  llvm::MapVector<const ValueDecl *, SmallVector<Access, 2>> ByHolder;
  for (const Access &A : Code.Accesses)
    if (A.By->Memory == Step::Global && A.holder() &&
        (A.By->What != Step::Read || !A.By->IsVolatile))
      if (!Alias || A.holder() == Alias->First || A.holder() == Alias->Second)
        ByHolder[Alias ? nullptr : A.holder()].push_back(A);
  llvm::DenseMap<const Step *, bool> IsOnMemory;
  const auto TestsMemory = [&](const Step *Branch) {
    const auto [Known, IsNew] = IsOnMemory.try_emplace(Branch);
    return IsNew ? Known->second = isFromMemory(*Branch->Subject)
                 : Known->second;
  };
  for (const auto &All : llvm::make_second_range(ByHolder)) {
    // `out[i] = x` alone, with the usual index, is the commonest access of all.
    if (llvm::none_of(
            All, [](const Access &A) { return A.By->What == Step::Write; }) ||
        (All.size() == 1 && All[0].By->Subject->UniformIn != Uniformity::Block))
      continue;
    // In `if (*most < x) *most = x;`, any block may pass the test.
    const auto MayPickBlock = [&](const Step *Branch) {
      const Term &Test = Branch->test();
      return TestsMemory(Branch) &&
             !(Test.Kind == Op::Less &&
               llvm::any_of(ArrayRef(Test.Operands).take_front(2),
                            [&](const Term *Side) {
                              return Side->Kind == Op::Load &&
                                     Side->Operands[0] == All.front().Base;
                            }));
    };
    ControlSearch BlockChoices(Code, MayPickBlock);
    for (const Access &A : All)
      Variables[A.By] = {A, dataIndexOf(A), !isFromMemory(*A.By->Subject),
                         !BlockChoices.finds(*A.By)};
  }
}

bool GlobalRaceFinder::watches(const Step &S) const {
  return Variables.contains(&S) || S.What == Step::Barrier ||
         S.What == Step::WarpCall || mayWaitForOthers(S);
}

GapCause GlobalRaceFinder::run(const BlockShape &Shape, unsigned Count) {
  Threads = Count;
  Touches = 0;
  HasTicket = false;
  Block = Indices.size();
  Indices.push_back(Shape.Index);
  return Run.emplace(Code, Shape).run(*this);
}

/// Holds for an `atomicAdd` that no loop repeats until it succeeds.
static bool drawsTicket(const Step &S) {
  const auto Atomic = S.What == Step::Atomic
                          ? AtomicFunction::named(
                                nameOf(cast<CallExpr>(S.At)->getDirectCallee()))
                          : std::nullopt;
  return Atomic && Atomic->Op == AtomicOp::Add &&
         !isLoop(S.In->Runs->statementAround(S.At));
}

void GlobalRaceFinder::visit(const Step &S, const Lanes &Active) {
  if (const auto Entry = Variables.find(&S); Entry != Variables.end()) {
    record(S, Active, Run->valueOf(*S.Subject), nullptr);
    if (const Term *Index = Entry->second.DataIndex)
      // The second is where a vector of any width starts.
      for (const int64_t Value : {1, 16})
        record(S, Active, Run->addressWith(Entry->second.Parts, *Index, Value),
               Index);
  }
  // A ticket may tell the last block that the others are done, but it orders no
  // threads within a block.
  if (mayWaitForOthers(S) && drawsTicket(S))
    HasTicket = true;
  else if (mayWaitForOthers(S))
    Run->stop();
  // In a long kernel, fewer and fewer threads stand for the block.
  if (Touches > budget::GlobalAccesses && Threads > 2) {
    Threads = Threads > 2 * WarpSize ? 2 * WarpSize : 2;
    Touches = 0;
  }
  Phase += S.What == Step::Barrier;
  WarpCalls += S.What == Step::WarpCall;
}

/// The iterations that are left out may pass a barrier.
void GlobalRaceFinder::cut(const Step &Loop) {
  for (const Step &S : ArrayRef(&Loop + 1, Code.Steps.data() + Loop.End)) {
    Phase += S.What == Step::Barrier;
    WarpCalls += S.What == Step::WarpCall;
  }
}

void GlobalRaceFinder::record(const Step &S, const Lanes &Active,
                              const Lanes &Place, const Term *Chosen) {
  if (Place.isUnknown() || Place.IsAssumed)
    return;
  Touches += Threads;

  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    if (Active[Thread] < Maybe || Place[Thread] == Lanes::Unknown)
      continue;
    auto &Earlier = Elements[{Place.Symbol, Place[Thread]}];
    // Two threads stand for all that make one access between two barriers.
    constexpr size_t MostTouches = 24;
    unsigned Others = 0;
    for (const GlobalTouch &Old : Earlier)
      if (Old.By == &S && Old.Block == Block && Old.Phase == Phase)
        Others += Old.Thread == Thread ? 2 : 1;
    if (Others < 2 && Earlier.size() < MostTouches * (Block + 1))
      Earlier.push_back({{&S, static_cast<uint16_t>(Thread), Block},
                         Phase,
                         WarpCalls,
                         Active[Thread] > Maybe,
                         Chosen,
                         HasTicket});
  }
}

/// Whether equal numbers in two blocks mean one address, and the same way to
/// it. A test on each thread's own data lets threads of any block pass.
bool GlobalRaceFinder::isAlikeInAllBlocks(const GlobalTouch &T) {
  const Watched &Own = Variables.find(T.By)->second;
  return Own.HasFixedPlace &&
         (Own.HasFixedWay ||
          (!T.IsCertain && isForManyThreads(Code, *T.By, /*Counts=*/true)));
}

bool GlobalRaceFinder::areUnordered(const GlobalTouch &A,
                                    const GlobalTouch &B) {
  if (A.isBySameThread(B))
    return false;
  if (A.Block != B.Block)
    return !A.HasTicket && !B.HasTicket && isAlikeInAllBlocks(A) &&
           isAlikeInAllBlocks(B);
  return A.Phase == B.Phase && (A.Thread / WarpSize != B.Thread / WarpSize ||
                                A.WarpCalls == B.WarpCalls);
}

/// Whether what \p Write stores, or whether it does, rests on \p Read.
static bool updates(const Step &Write, const Step &Read) {
  return storesResultOf(Write, Read) ||
         (Read.What == Step::Read && Write.Value &&
          Write.Value->UniformIn == Uniformity::Thread &&
          findIn(*Write.Guard,
                 [&](const Term &T) { return T.isLoadedBy(Read.At); }));
}

/// Holds for `v[i] = v[i ^ 1]`, where lanes that run in step have all read
/// before any writes. The compiler may reorder other accesses.
static bool keepOrderInWarp(const GlobalTouch &Write,
                            const GlobalTouch &Other) {
  const Step &W = *Write.By, &O = *Other.By;
  return Write.Block == Other.Block &&
         Write.Thread / WarpSize == Other.Thread / WarpSize && !W.Around &&
         storesResultOf(W, O);
}

/// \p IsRedundant is whether another thread makes the same write.
std::optional<GlobalRace> GlobalRaceFinder::raceOf(const GlobalTouch &Write,
                                                   const GlobalTouch &Other,
                                                   bool IsRedundant,
                                                   const BlockShape &Shape) {
  const Step &W = *Write.By, &O = *Other.By;
  if (Alias && Variables.find(&W)->second.Parts.holder() ==
                   Variables.find(&O)->second.Parts.holder())
    return std::nullopt;
  const bool IsLater = &O > &W;
  GlobalRace R{IsLater ? Write : Other,
               IsLater ? Other : Write,
               Variables.find(&W)->second.Parts.holder(),
               Shape,
               GlobalRace::Plain,
               Write.Chosen   ? &W
               : Other.Chosen ? &O
                              : nullptr,
               false};
  // `bins[v[i]] = bins[v[i]] + 1` loads its index twice.
  const bool HasOneIndex =
      Write.Chosen && Other.Chosen
          ? areAlike(*Write.Chosen, *Other.Chosen, /*ThroughLoads=*/true)
          : Write.Chosen == Other.Chosen;
  if (IsRedundant && HasOneIndex && updates(W, O)) {
    if (Write.HasTicket && !areAlike(*W.Subject, *O.Subject))
      return std::nullopt;
    R.What = GlobalRace::Update;
    R.MayBeByDesign = Write.Chosen && mayBeUnique(*Write.Chosen) &&
                      !keepsExtreme(W, *Write.Chosen);
    const bool IsByMany = Write.Chosen
                              ? variesByThread(*Write.Chosen) &&
                                    isForManyThreads(Code, W, isCounting(W))
                              : Write.IsCertain || Other.IsCertain ||
                                    isForManyThreads(Code, W, isCounting(W));
    return IsByMany ? std::optional(R) : std::nullopt;
  }
  if (Write.HasTicket || Other.HasTicket)
    return std::nullopt;
  if (R.ByData) {
    // The other access has to cover whichever element the data pick.
    const GlobalTouch &Picking = Write.Chosen ? Write : Other,
                      &Sweep = Write.Chosen ? Other : Write;
    R.MayBeByDesign = variesByThread(*Picking.Chosen);
    return !Sweep.Chosen && Sweep.IsCertain &&
                   Sweep.By->Subject->UniformIn == Uniformity::Thread &&
                   (Picking.IsCertain ||
                    isForManyThreads(Code, *Picking.By, false))
               ? std::optional(R)
               : std::nullopt;
  }
  if (!Write.IsCertain && !Other.IsCertain)
    return std::nullopt;
  if (&W == &O) {
    R.What = GlobalRace::Store;
    return Write.IsCertain && Other.IsCertain && Write.Block == Other.Block &&
                   (Shape.IsKnown ||
                    W.Subject->UniformIn == Uniformity::Block) &&
                   storeDifferently(W, Shape, Write.Thread, Other.Thread)
               ? std::optional(R)
               : std::nullopt;
  }
  if (IsInLockstep && keepOrderInWarp(Write, Other))
    return std::nullopt;
  // After `p[i] = mine;`, the fields that others use may be as they were.
  const CXXRecordDecl *Copied =
      cast<Expr>(W.At)->getType()->getAsCXXRecordDecl();
  R.MayBeByDesign =
      O.What == Step::Read && Copied &&
      !Copied->getASTContext().getSourceManager().isInSystemHeader(
          Copied->getLocation());
  const bool IsSameStore =
      O.What == Step::Write &&
      (!W.Value || !O.Value || areAlike(*W.Value, *O.Value) || W.At == O.At);
  // Threads that all run `*done = 1` or `out[row] = sum` agree, and so it does
  // not matter whose store is read. A reset in front of a barrier does matter.
  const bool IsReset = Write.Block != Other.Block &&
                       Write.Phase < Other.Phase && Write.IsCertain &&
                       O.What != Step::Read;
  return IsSameStore || (IsRedundant && O.What != Step::Atomic && !IsReset)
             ? std::nullopt
             : std::optional(R);
}

void GlobalRaceFinder::addRaces(const BlockShape &Shape,
                                std::vector<GlobalRace> &Found) {
  for (const auto &All : llvm::make_second_range(Elements))
    for (const GlobalTouch &Write : All) {
      const ValueDecl *Holder = Variables.find(Write.By)->second.Parts.holder();
      const auto IsOfHolder = [&](const GlobalRace &R) {
        return R.Holder == Holder;
      };
      if (Write.By->What != Step::Write || llvm::any_of(Found, [&](auto &R) {
            return IsOfHolder(R) && !R.MayBeByDesign;
          }))
        continue;
      const bool IsRedundant = llvm::any_of(All, [&](const GlobalTouch &T) {
        return T.By == Write.By && !T.isBySameThread(Write);
      });
      for (const GlobalTouch &Other : All) {
        const auto R = areUnordered(Write, Other)
                           ? raceOf(Write, Other, IsRedundant, Shape)
                           : std::nullopt;
        if (!R || (R->MayBeByDesign && llvm::any_of(Found, IsOfHolder)))
          continue;
        llvm::erase_if(Found, IsOfHolder);
        Found.push_back(*R);
        Found.back().Blocks = Indices;
        if (!R->MayBeByDesign)
          break;
      }
    }
  Elements.clear();
  Indices.clear();
}

static bool readsIndex(const Program &Code, Op Index, int64_t Axis) {
  return llvm::any_of(Code.Pool.all(), [&](const Term &T) {
    return T.Kind == Index && T.Value == Axis && T.Origin;
  });
}

bool hasSeveralBlocks(Unit &U, const Program &Code, unsigned Axis) {
  const ArrayRef<LaunchFacts> Known = U.get<KernelLaunches>().of(Code.root());
  // A kernel that never asks for its block is meant for a single one.
  const bool AsksForBlock = readsIndex(Code, Op::BlockIndex, Axis);
  return !Known.empty() && llvm::all_of(Known, [&](const LaunchFacts &L) {
    return L.Grid[Axis].Range.Lowest > 1 ||
           (L.Grid[Axis].Range.Highest > 1 && !L.MayChooseOneBlock &&
            AsksForBlock);
  });
}

static std::vector<GlobalRace> racesInGrid(Unit &U, const Program &Code,
                                           const AliasedLaunch *Alias,
                                           bool IsInLockstep) {
  GlobalRaceFinder Finder(Code, Alias, IsInLockstep);
  if (!Finder.hasWork())
    return {};
  std::vector<GlobalRace> Found;
  const auto Compare = [&](BlockShape Shape,
                           ArrayRef<std::array<unsigned, 3>> Blocks) {
    // Two threads exist whatever the true size of the block is.
    const unsigned Threads = Shape.IsKnown ? Shape.threads()
                             : readsIndex(Code, Op::ThreadIndex, 0)
                                 ? std::min(Shape.Size[0], 2U)
                                 : 1;
    if (Alias)
      Shape.SamePointers = {Alias->First, Alias->Second};
    for (const auto &Index : Blocks) {
      Shape.Index = Index;
      U.get<Gaps>().add({{&Code.root(), Finder.run(Shape, Threads)}});
    }
    Finder.addRaces(Shape, Found);
  };
  SmallVector<std::array<unsigned, 3>> Neighbours(1);
  for (const unsigned Axis : {0, 1})
    if (hasSeveralBlocks(U, Code, Axis))
      Neighbours.emplace_back()[Axis] = 1;
  for (const BlockShape &Shape : blockShapesOf(U, Code)) {
    Compare(Shape, Neighbours);
    if (!Shape.IsKnown)
      break;
  }
  // `v[y * width + x]` and `v[n - 1 - i]` need numbers for their sizes.
  for (const Witness &W : U.get<Witnesses>().of(Code.root()))
    if (W.Count != 0 && !W.IsOptional && Found.empty() &&
        (!Alias || W.From->Call == &Alias->Launch->call())) {
      // Extra threads may collide too, but cuda-out-of-bounds reports those.
      const unsigned Last = std::max(W.Whole.Grid[0], 1U) - 1;
      SmallVector<std::array<unsigned, 3>> Blocks(1);
      // `v[i % columns]` starts again after one count.
      if (const unsigned Again = Witness::WholeCount / W.Whole.Size[0];
          Again < Last)
        Blocks.push_back({Again, 0, 0});
      if (Last > 0)
        Blocks.push_back({Last, 0, 0});
      Compare(W.Whole, Blocks);
      for (GlobalRace &R : Found)
        R.Count = Witness::WholeCount;
      break;
    }
  return Found;
}

std::vector<GlobalRace> globalRacesOf(Unit &U, const Program &Code,
                                      bool IsInLockstep) {
  return racesInGrid(U, Code, nullptr, IsInLockstep);
}

std::optional<GlobalRace> raceThrough(Unit &U, const Program &Code,
                                      const AliasedLaunch &Alias) {
  for (const GlobalRace &R :
       racesInGrid(U, Code, &Alias, /*IsInLockstep=*/false))
    if (!R.MayBeByDesign)
      return R;
  return std::nullopt;
}

} // namespace cuda_tidy
