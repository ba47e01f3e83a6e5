// cuda-global-memory-race: two threads use an element of global memory in no
// order, and one of them writes it.
//
//   *sum += v[i];
//   v[i] = v[i + 1];

#include "analysis/device/BlockShapes.h"
#include "analysis/device/DataIndices.h"
#include "analysis/tensors/Tensors.h"
#include "threads/EarlyResults.h"
#include "threads/FoldedUpdates.h"
#include "threads/GlobalRaces.h"
#include "threads/ThreadCheck.h"
#include "threads/ZeroedOutputs.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class GlobalMemoryRaceCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  /// A C++ file may make the memory that a kernel adds to.
  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void reportRace(const Program &Code, const GlobalRace &R);
  void noteThreads(const GlobalRace &R);
  bool reportFolded(Unit &U, const Program &Code, const FoldedUpdate &Update);
  void reportRead(const EarlyRead &Early);
  void reportCount(const EarlyCount &Early);
};

} // namespace

/// The innermost call that holds both accesses. A helper such as `store4(p, x)`
/// is not to blame for where it is called.
static const Frame &commonFrameOf(const GlobalRace &R) {
  const Frame *In = R.Later.By->In;
  while (In->Caller &&
         (!R.Earlier.By->siteIn(In) ||
          (In->Runs->decl().isOverloadedOperator() && !In->Runs->enclosing())))
    In = In->Caller;
  return *In;
}

void GlobalMemoryRaceCheck::noteThreads(const GlobalRace &R) {
  const Step &Later = *R.Later.By;
  const bool IsOfBlocks = R.Earlier.Block != R.Later.Block;
  const auto Who = [&](const GlobalAccess &A) {
    return "thread " + threadName(A.Thread, R.Shape) +
           (IsOfBlocks ? " of block " + tupleOf(R.Blocks[A.Block], 0) : "");
  };
  note(R.Earlier.By->At->getBeginLoc(),
       Who(R.Earlier) + " " + verbOf(*R.Earlier.By) + " here what " +
           Who(R.Later) + " " + verbOf(Later));
  if (R.ByData)
    noteDataIndex(*R.ByData);
  if (R.Count != 0)
    note(Later.At->getBeginLoc(),
         "assuming that each count behind the grid is " + Twine(R.Count));
}

void GlobalMemoryRaceCheck::reportRace(const Program &Code,
                                       const GlobalRace &R) {
  const Step &Later = *R.Later.By;
  const Frame &Both = commonFrameOf(R);
  const SourceLocation At = Later.siteIn(&Both)->getBeginLoc();
  const bool IsOfBlocks = R.Earlier.Block != R.Later.Block;
  const std::string Name = ("'" + R.Holder->getName() + "'").str();
  if (R.What == GlobalRace::Update && isDraw(Later))
    report(At, "several threads draw from one generator in " + Name +
                   ", so they get the same numbers");
  else if (R.What == GlobalRace::Update)
    report(At, "several threads update one element of " + Name +
                   " without an atomic, so updates are lost");
  else if (R.What == GlobalRace::Store)
    report(At, "several threads store values of their own in one element of " +
                   Name);
  else
    report(At, (Later.What == Step::Read ? "read of " : "write to ") + Name +
                   " races with " +
                   (IsOfBlocks
                        ? "another block, which no barrier of a block waits for"
                        : "another thread"));
  if (R.MayBeByDesign)
    notePedantic("the data may keep the threads apart, or leave what they "
                 "share unchanged");
  noteThreads(R);
  if (Later.In != &Both)
    note(Later.At->getBeginLoc(), "the call " + verbOf(Later) + " it here");
  noteCalls(Both);
  noteAssumptions(Code, R.Shape);
}

bool GlobalMemoryRaceCheck::reportFolded(Unit &U, const Program &Code,
                                         const FoldedUpdate &Update) {
  static constexpr StringRef Reasons[] = {
      "the index is a quotient, which neighbouring threads share",
      "the index is a remainder, which recurs",
      "the index is rounded from data, and may be the same in several threads",
      "the code has an atomic for another element that the data pick",
      "the loop looks for a free slot, and two threads may find the same",
      "the memory starts as zeros, so the code expects indices to recur"};
  const Step &By = *Update.Write.By;
  if (Update.By == FoldedUpdate::Scatter) {
    const Term &Base = *Update.Write.Base;
    const auto *Output = dyn_cast_or_null<ParmVarDecl>(
        (Base.Kind == Op::Part ? *Base.Operands[0] : Base).Variable);
    if (!Output)
      return false;
    ZeroedOutputs &Outputs = U.get<ZeroedOutputs>();
    const Clause Unless{
        "",
        false,
        {Outputs.about(Code.root().decl(), Output->getFunctionScopeIndex())}};
    if (Outputs.holds(Unless))
      return false;
    takeBackIf(writtenAt(By), Unless);
  }
  report(writtenAt(By), "several threads update one element of '" +
                            Update.Write.holder()->getName() +
                            "' without an atomic, so updates are lost");
  note(By.At->getBeginLoc(), Reasons[Update.By]);
  noteCalls(*By.In);
  return true;
}

void GlobalMemoryRaceCheck::reportRead(const EarlyRead &Early) {
  report(writtenAt(*Early.Read),
         "read of '" + Early.Holder->getName() +
             "' while other threads may still update it");
  if (!Early.IsOfResult)
    notePedantic("an old value may do no harm here");
  note(Early.Update->At->getBeginLoc(), "they do so here");
  noteCalls(*Early.Read->In);
}

void GlobalMemoryRaceCheck::reportCount(const EarlyCount &Early) {
  const bool LacksFence = Early.Lacks == EarlyCount::Fence;
  report(writtenAt(*Early.Count),
         Twine("this counts the block as done, but ") +
             (LacksFence ? "no '__threadfence' has made its results visible "
                           "to the last block"
                         : "no barrier has waited for its other threads"));
  note(Early.Work->At->getBeginLoc(),
       LacksFence ? "this write may arrive later than the count"
                  : "they may still be writing here");
  noteCalls(*Early.Count->In);
}

void GlobalMemoryRaceCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().ofKernels()) {
    const auto Runs = [&](const Step &S) {
      return !targetsOf(P, *Code, S).empty();
    };
    if (const std::optional<EarlyCount> Early = earlyCountIn(*Code);
        Early && Runs(*Early->Count))
      reportCount(*Early);
    llvm::SmallPtrSet<const ValueDecl *, 4> Reported;
    if (const std::optional<Access> Store = storedTicketIn(*Code);
        Store && Runs(*Store->By) && hasSeveralThreads(U, *Code, 0)) {
      report(writtenAt(*Store->By),
             "several threads store what an atomic gave them in one element "
             "of '" +
                 Store->holder()->getName() + "', and any may come last");
      noteCalls(*Store->By->In);
    }
    for (const GlobalRace &R :
         globalRacesOf(U, *Code, llvm::all_of(P.allTargets(), runsWarpInStep)))
      if (Runs(*R.Later.By) && (!R.MayBeByDesign || isStrict())) {
        reportRace(*Code, R);
        Reported.insert(R.Holder);
      }
    for (const FoldedUpdate &Folded : foldedUpdatesIn(*Code))
      if (Runs(*Folded.Write.By) && hasSeveralThreads(U, *Code, 0) &&
          !Reported.contains(Folded.Write.holder()) &&
          reportFolded(U, *Code, Folded))
        Reported.insert(Folded.Write.holder());
    for (const EarlyRead &Early :
         earlyReadsIn(*Code, hasSeveralBlocks(U, *Code)))
      if (Runs(*Early.Read) && !Reported.contains(Early.Holder) &&
          (Early.IsOfResult || isStrict()))
        reportRead(Early);
  }
  if (U.get<Tensors>().isExtension())
    U.get<ZeroedOutputs>().tellOtherFiles();
  // cuda-restrict-alias reports the launches that break a promise too.
  for (const AliasedLaunch &L : aliasedLaunchesOf(U)) {
    const Program *Code =
        L.isRestricted() ? nullptr : U.get<Programs>().of(*L.Kernel);
    const auto R = Code ? raceThrough(U, *Code, L) : std::nullopt;
    if (!R || targetsOf(P, *Code, *R->Later.By).empty())
      continue;
    report(L.Launch->At->getBeginLoc(),
           "'" + L.First->getName() + "' and '" + L.Second->getName() +
               "' are given the same memory, so the kernel's threads race");
    noteThreads(*R);
    noteInstantiation(L.Launch->In->decl());
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createGlobalMemoryRaceCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<GlobalMemoryRaceCheck>(Name, Context);
}

} // namespace cuda_tidy
