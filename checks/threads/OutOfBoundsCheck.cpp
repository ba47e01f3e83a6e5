// cuda-out-of-bounds: a thread reads or writes past an array or an allocation.
//
//   __shared__ float tile[128];
//   tile[threadIdx.x] = v[i]; // in a block of 256

#include "analysis/code/Nests.h"
#include "analysis/device/Bounds.h"
#include "threads/EmptyRows.h"
#include "threads/ExtraThreads.h"
#include "threads/LooseClamps.h"
#include "threads/LooseGuards.h"
#include "threads/OpenGuards.h"
#include "threads/PaddedInputs.h"
#include "threads/ThreadCheck.h"
#include "threads/UntestedCounts.h"
#include "threads/UntiedGrids.h"
#include "threads/WrongGuards.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class OutOfBoundsCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  /// A C++ file may make the memory that a kernel indexes.
  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void reportOverrun(const Overrun &O, const Witness &W);
  void reportExtra(const ExtraAccess &Extra, const Witness &W);
  bool checkExtra(Unit &U, const Pass &P, const Program &Code,
                  const Witness &W);
  void reportRowEnd(const RowEnd &End);
  void checkGrid(Unit &U, const Pass &P, const Launch &L);
  void checkGuardAxes(Unit &U, const Pass &P, const Launch &L);
  void checkCounts(Unit &U, const Pass &P, const Program &Code);
  void noteLaunch(const Witness &W);
};

} // namespace

void OutOfBoundsCheck::noteLaunch(const Witness &W) {
  if (!W.From)
    return;
  const BlockShape &Shape = W.Shape;
  std::string Text = "this launch has ";
  if (Shape.Grid[0] != 0)
    Text += "a grid of " + tupleOf(Shape.Grid, 1) + " and ";
  note(W.From->Call->getBeginLoc(),
       Text + "a block of " + tupleOf(Shape.Size, 1));
  if (W.Count != 0)
    note(W.From->Call->getBeginLoc(), W.assumption());
}

void OutOfBoundsCheck::reportOverrun(const Overrun &O, const Witness &W) {
  const bool IsArray = !O.Allocated;
  report(writtenAt(*O.By),
         Twine(O.By->What == Step::Read ? "read " : "write ") +
             (O.Offset < 0 ? "before the start of " : "past the end of ") +
             (IsArray ? "'" : "the memory at '") + O.Variable->getName() + "'");
  const int64_t Element = std::max(O.By->Bytes, 1U);
  const bool IsWhole = O.Offset % Element == 0 && O.Size % Element == 0;
  note(O.By->At->getBeginLoc(),
       llvm::formatv("thread {0} of block {1} {2} {3} {4} of {5}",
                     threadName(O.Thread, O.Shape), tupleOf(O.Shape.Index, 0),
                     verbOf(*O.By), IsWhole ? "element" : "from byte",
                     O.Offset / (IsWhole ? Element : 1),
                     O.Size / (IsWhole ? Element : 1)));
  if (!IsArray)
    note(O.Allocated->getBeginLoc(), "the memory is allocated here");
  noteCalls(*O.By->In);
  noteLaunch(W);
}

void OutOfBoundsCheck::reportExtra(const ExtraAccess &Extra, const Witness &W) {
  const Step &By = *Extra.By;
  report(writtenAt(By),
         Twine("the grid is rounded up, and ") +
             (Extra.Guard ? "its extra threads get to"
                          : "nothing keeps its extra threads from") +
             (By.What == Step::Read ? " this read" : " this write"));
  if (Extra.isPedantic())
    notePedantic("the input may be padded, and the extra values dropped");
  note(By.At->getBeginLoc(),
       llvm::formatv(
           "a thread with the index {0} {1} here, and there are {0} items",
           Extra.Items, verbOf(By)));
  if (Extra.Guard)
    note(Extra.Guard->At->getBeginLoc(),
         Extra.IsGuarded ? "this test lets the index equal the count"
                         : "this test guards other accesses");
  noteCalls(*By.In);
  noteLaunch(W);
  note(W.From->Call->getBeginLoc(),
       "assuming that the memory is not padded to whole blocks");
}

bool OutOfBoundsCheck::checkExtra(Unit &U, const Pass &P, const Program &Code,
                                  const Witness &W) {
  const std::optional<ExtraAccess> Extra = extraAccessOf(U, Code, W);
  if (!Extra || targetsOf(P, Code, *Extra->By).empty() ||
      (Extra->isPedantic() && !isStrict()))
    return false;
  reportExtra(*Extra, W);
  // The witness has looked at the callers in this file.
  const Function &Launcher = outermostOf(*W.From->In);
  takeBackIf(writtenAt(*Extra->By),
             Launcher.uses().empty() ? U.get<PaddedInputs>().isPadded(
                                           Code, *Extra->By, Launcher, *W.From)
                                     : Clause());
  return true;
}

void OutOfBoundsCheck::reportRowEnd(const RowEnd &End) {
  report(writtenAt(*End.By), Twine("read of a row's ") +
                                 (End.IsLast ? "last" : "first") +
                                 " entry with no test that the row has one");
  if (!End.IsOtherUnused)
    notePedantic("the data may have no empty rows");
  note(End.Other->At->getBeginLoc(),
       Twine("where the row ") + (End.IsLast ? "starts" : "ends") +
           " is read here" + (End.IsOtherUnused ? ", and never used" : ""));
  noteCalls(*End.By->In);
}

void OutOfBoundsCheck::checkGrid(Unit &U, const Pass &P, const Launch &L) {
  const Function *Kernel = U.code().find(L.Kernel);
  const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
  const auto Untied = Code ? untiedAccessOf(U, *Code, L) : std::nullopt;
  if (!Untied || !(Untied->IsFree || isStrict()) ||
      targetsOf(P, *Code, *Untied->By).empty())
    return;
  report(writtenAt(*Untied->By),
         "nothing keeps this index within the memory at '" +
             Untied->Parameter->getName() + "'");
  if (!Untied->IsFree)
    notePedantic("the callers may only pass sizes that suit the grid");
  note(L.Call->getBeginLoc(),
       "this grid does not depend on the size of the memory");
  note(Untied->Allocated->getBeginLoc(), "the memory is allocated here");
  noteCalls(*Untied->By->In);
}

void OutOfBoundsCheck::checkGuardAxes(Unit &U, const Pass &P, const Launch &L) {
  const Function *Kernel = U.code().find(L.Kernel);
  const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
  const auto Wrong = Code ? wrongGuardOf(U, *Code, L) : std::nullopt;
  if (!Wrong || targetsOf(P, *Code, *Wrong->Branch).empty())
    return;
  const StringRef Axis = Wrong->Axis == 0 ? "x" : "y";
  report(Wrong->Branch->Condition->getBeginLoc(),
         "this test bounds the index along " + Axis + " by '" +
             Wrong->Tested->getName() + "', which counts the other axis");
  noteCalls(*Wrong->Branch->In);
  note(L.Call->getBeginLoc(),
       "the grid's " + Axis + " is sized by '" + Wrong->Meant->getName() + "'");
}

void OutOfBoundsCheck::checkCounts(Unit &U, const Pass &P,
                                   const Program &Code) {
  const std::optional<UntestedCount> Untested = untestedCountOf(U, Code);
  if (!Untested || targetsOf(P, Code, *Untested->By).empty())
    return;
  report(writtenAt(*Untested->By), "the grid is rounded up, and nothing keeps "
                                   "its extra threads from this write");
  note(Untested->Count->getLocation(),
       Untested->IsPitch
           ? "they write into the next row of '" + Untested->Count->getName() +
                 "' elements"
           : "the kernel never reads '" + Untested->Count->getName() + "'");
  noteCalls(*Untested->By->In);
  note(Untested->From->Call->getBeginLoc(),
       "the grid is rounded up from it here");
}

/// Whether \p S is at a loop's counter and a constant, under no test but
/// of their order. A quotient or a remainder shows that only some counts are
/// meant.
static bool isAtNeighbour(const Program &Code, const Step &S) {
  const Access &A = *llvm::find_if(
      Code.Accesses, [&](const Access &Each) { return Each.By == &S; });
  const auto Parts = summandsOf(A);
  const auto Divides = [](const Step *Branch) {
    return findIn(*Branch->Subject, [](const Term &T) {
      return T.Kind == Op::Divide || T.Kind == Op::Remainder ||
             (T.Kind == Op::And && !T.Type.isBool());
    });
  };
  return llvm::count_if(Parts,
                        [](Summand Part) { return !Part.Value->constant(); }) ==
             1 &&
         llvm::any_of(Parts,
                      [](Summand Part) {
                        return Part.Value->uncast().Kind == Op::Phi;
                      }) &&
         llvm::none_of(Code.controlsOf(S), Divides);
}

void OutOfBoundsCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Launch &L : U.get<Launches>().all()) {
    checkGrid(U, P, L);
    checkGuardAxes(U, P, L);
  }
  for (const Program *Code : U.get<Programs>().ofKernels()) {
    const auto Runs = [&](const Step &S) {
      return !targetsOf(P, *Code, S).empty();
    };
    if (const std::optional<RowEnd> End = untestedRowEndIn(U, *Code);
        End && Runs(*End->By) && (End->IsOtherUnused || isStrict()))
      reportRowEnd(*End);
    // One wrong guard or size spoils every access, so the first stands for all.
    bool HasWrongGuard = false;
    for (const auto [Branch, IsOfRow] : guardsOffByOne(U, *Code))
      if (Runs(*Branch) && Branch->Condition) {
        report(Branch->Condition->getBeginLoc(),
               IsOfRow ? "this test lets the index equal the length of a row, "
                         "which is one past its end"
                       : "this test lets the index equal the number of "
                         "elements, which is one past the last");
        noteCalls(*Branch->In);
        HasWrongGuard = true;
      }
    for (const auto [By, Count] : looseClampsIn(*Code))
      if (Runs(*By)) {
        report(writtenAt(*By), "this index is clamped to '" + Count->getName() +
                                   "', which is one past the last");
        noteCalls(*By->In);
      }
    if (const std::optional<OpenGuard> Open = openGuardIn(*Code);
        Open && Runs(*Open->By)) {
      report(
          Open->Test->getBeginLoc(),
          Open->What == OpenGuard::EitherAxis
              ? "this test keeps out only the threads that are past both counts"
              : "this test bounds a remainder by its divisor, and so keeps no "
                "thread out");
      note(Open->By->At->getBeginLoc(), "the others get to this access");
      HasWrongGuard = true;
    }
    llvm::SmallPtrSet<const VarDecl *, 4> Reported;
    const Witness OfOneThread{};
    const ArrayRef<Witness> Known = U.get<Witnesses>().of(Code->root());
    const bool KnowsBlock =
        llvm::any_of(Known, [](const Witness &W) { return W.Count == 0; });
    for (const Witness &W : llvm::concat<const Witness>(
             Known, ArrayRef(&OfOneThread, !KnowsBlock))) {
      for (const Overrun &O : overrunsOf(U, *Code, W)) {
        const bool IsByGrid = O.Shape.Index != W.Shape.Index;
        // cuda-shared-memory-limits reports the launch that asks for too
        // little.
        if (Runs(*O.By) && !(O.isOfDynamicShared() && O.Offset >= 0) &&
            !(IsByGrid && HasWrongGuard) &&
            Reported.insert(O.Variable).second) {
          reportOverrun(O, W);
          if (O.Shape.IsKnown)
            noteAssumptions(*Code, O.Shape);
          HasWrongGuard |= IsByGrid;
        }
      }
      HasWrongGuard = HasWrongGuard || checkExtra(U, P, *Code, W);
    }
    for (const Witness &W : U.get<Witnesses>().ofOneRound(*Code))
      for (const Overrun &O : overrunsOf(U, *Code, W))
        if (O.Allocated && isAtNeighbour(*Code, *O.By) && Runs(*O.By) &&
            !HasWrongGuard && Reported.insert(O.Variable).second)
          reportOverrun(O, W);
    for (const Witness &W : U.get<Witnesses>().roundedUp(Code->root()))
      HasWrongGuard = HasWrongGuard || checkExtra(U, P, *Code, W);
    if (!HasWrongGuard)
      checkCounts(U, P, *Code);
  }
  U.get<PaddedInputs>().tellOtherFiles();
}

std::unique_ptr<tidy::ClangTidyCheck>
createOutOfBoundsCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<OutOfBoundsCheck>(Name, Context);
}

} // namespace cuda_tidy
