// cuda-uninitialized-memory: a kernel reads or adds to memory that nothing has
// set.
//
//   __shared__ int bins[256];
//   atomicAdd(&bins[v[i]], 1);

#include "analysis/code/KernelArguments.h"
#include "analysis/code/Names.h"
#include "analysis/device/BlockShapes.h"
#include "analysis/device/Collectives.h"
#include "analysis/device/DataIndices.h"
#include "analysis/device/Witnesses.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LastError.h"
#include "analysis/host/LocalResources.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/HostNumbers.h"
#include "arch/Atomics.h"
#include "threads/FreshFields.h"
#include "threads/FreshTensors.h"
#include "threads/ThreadCheck.h"
#include "threads/Uninitialized.h"
#include "threads/UnsetInputs.h"
#include "threads/UnsetScalars.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UninitializedMemoryCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkKernel(Unit &U, const Pass &P, const Program &Code);
  void checkScalars(Unit &U, const Pass &P, const Program &Code);
  void checkReductions(const Pass &P, const Program &Code);
  void checkTensors(Unit &U, const Pass &P, const Launch &L);
  void checkFields(Unit &U, const Pass &P, const Launch &L);
  void checkStructs(Unit &U, const Pass &P, const Launch &L);
  void reportSum(const Expr &Argument, const ValueDecl &Holder,
                 const Step &Adds, const CallExpr &Made);
  void checkHelpers(Unit &U);
  void checkAllocation(Unit &U, const Pass &P, const Function &F,
                       const LocalResource &Fresh);
};

} // namespace

/// Whether the kernel is given a count that ends inside its last block.
static bool hasPartialLastBlock(const BlockShape &Shape) {
  const int64_t Size = Shape.Size[0];
  return Shape.Grid[0] > 1 &&
         llvm::any_of(llvm::make_second_range(Shape.Given),
                      [&](std::optional<int64_t> Count) {
                        return Count > 0 && *Count % Size != 0 &&
                               *Count / Size + 1 == Shape.Grid[0];
                      });
}

/// The threads that fill a table for the block may then all have returned.
static BlockShape withFewItemsInLastBlock(const Witness &W) {
  // This suits code that takes 2, 4 or 8 items at a time.
  constexpr int64_t Few = 8;
  BlockShape Shape = W.Shape;
  const int64_t Items = int64_t(Shape.Grid[0] - 1) * Shape.Size[0] + Few;
  for (auto &Value : llvm::make_second_range(Shape.Given))
    if (Value == W.Items[0])
      Value = Items;
  for (int64_t &Value : llvm::make_second_range(Shape.Fields))
    if (Value == W.Items[0])
      Value = Items;
  return Shape;
}

void UninitializedMemoryCheck::checkKernel(Unit &U, const Pass &P,
                                           const Program &Code) {
  SmallVector<std::pair<BlockShape, bool>, 1> Shapes;
  const auto AddLast = [&](BlockShape Shape) {
    Shape.Index[0] = Shape.Grid[0] - 1;
    Shapes.emplace_back(Shape, /*IsPartial=*/true);
  };
  for (const Witness &W : U.get<Witnesses>().of(Code.root()))
    // A count that was chosen may be too small for what the kernel expects.
    if (W.Count == 0) {
      Shapes.emplace_back(W.Shape, false);
      if (hasPartialLastBlock(W.Shape) && !W.IsOptional)
        AddLast(W.Shape);
    } else if (W.Items[0] > 0 && !W.IsOptional && !W.IsBlockChosen) {
      // A grid that is rounded up is for any count.
      AddLast(W.Shape);
      if (W.Items[0] == W.Count && W.Shape.Size[0] % WarpSize == 0 &&
          remainderTestsOf(*W.From->In).empty())
        AddLast(withFewItemsInLastBlock(W));
    }
  // Local arrays are the same in a block of any size.
  if (Shapes.empty())
    Shapes.emplace_back();
  llvm::SmallPtrSet<const VarDecl *, 4> Reported;
  for (const auto &[Shape, IsPartial] : Shapes)
    for (const UnsetRead &Read : unsetReadsOf(U, Code, Shape, IsPartial)) {
      if (targetsOf(P, Code, *Read.By).empty() ||
          (!Shape.IsKnown && Read.Offset >= 0 && !Read.Accumulates &&
           Read.By->isSharedAccess()) ||
          !Reported.insert(Read.Variable).second)
        continue;
      const StringRef Name = Read.Variable->getName();
      report(writtenAt(*Read.By),
             Read.Accumulates
                 ? "this adds to an element of '" + Name +
                       "' that nothing has set"
                 : "read of an element of '" + Name + "' that no thread sets");
      if (IsPartial)
        note(Read.By->At->getBeginLoc(),
             "assuming that the last block is not full");
      if (Read.Offset >= 0 && Shape.IsKnown)
        note(Read.By->At->getBeginLoc(),
             "thread " + threadName(Read.Thread, Shape) + " of " +
                 Twine(Shape.threads()) + " uses element " +
                 Twine(Read.Offset / std::max(Read.By->Bytes, 1U)));
      noteCalls(*Read.By->In);
    }
  for (const auto &[Read, Test, Array, IsUsed] : skippedSlotsIn(U, Code)) {
    if (!(IsUsed || isStrict()) || targetsOf(P, Code, *Read).empty() ||
        !Reported.insert(Array).second)
      continue;
    report(writtenAt(*Read), "this reads every slot of '" + Array->getName() +
                                 "', but the loop that fills it may skip some");
    if (!IsUsed)
      notePedantic("the results of those slots may be dropped");
    note(Test->At->getBeginLoc(), "this test skips them");
    noteCalls(*Read->In);
  }
}

/// Whether a copy fills some memory of \p L. A benchmark, which may time its
/// kernel on garbage, fills none.
static bool uploadsOtherInput(Unit &U, const Launch &L) {
  const EventGraph *Own = U.get<EventGraphs>().of(*L.In);
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  return Start && llvm::any_of(Own->events(), [&](const Event &Copy) {
           return &Copy < Start && Copy.does(Action::Copies) &&
                  !Copy.Uses.empty() && Copy.Uses.front().Where.Base &&
                  llvm::any_of(
                      Start->Uses,
                      [&](const MemoryUse &Given) {
                        return Given.Where.Base == Copy.Uses.front().Where.Base;
                      });
         });
}

void UninitializedMemoryCheck::checkAllocation(Unit &U, const Pass &P,
                                               const Function &F,
                                               const LocalResource &Fresh) {
  const ApiFunction *Api =
      apiOf(Fresh.Allocation ? *Fresh.Allocation : *Fresh.Made, U.toolkit());
  // The host may have set managed or pinned memory.
  if (!Api || Fresh.IsTable || !Fresh.IsMemory ||
      (Fresh.Escapes && !Fresh.IsOnlyReturned) || Fresh.Uses.empty() ||
      spaceOf(Api->Memory) != Space::Device)
    return;
  const auto IsOfHelper = [&](const CallExpr *Use) {
    return !isa<CUDAKernelCallExpr>(Use) &&
           U.code().find(Use->getDirectCallee());
  };
  const auto Uses = ArrayRef(Fresh.Uses).drop_while(IsOfHelper);
  // Dead code has no launches.
  const ArrayRef<Launch> All = U.get<Launches>().all();
  const Launch *L = llvm::find_if(All, [&](const Launch &Each) {
    return !Uses.empty() && Each.Call == Uses.front();
  });
  const CallExpr *First = L == All.end() ? nullptr : L->Call;
  const Function *Kernel = First ? U.code().find(L->Kernel) : nullptr;
  // Under a choice, the kernel that only adds may be for later rounds.
  if (!Kernel || llvm::count(Uses, First) > 1 ||
      !alwaysPrecedes(F, *Fresh.Made, *Fresh.Uses.front()) ||
      U.get<EventGraphs>().branchAround(F, *Fresh.Uses.front()) ||
      U.get<EventGraphs>().branchAround(*L->In, *First) ||
      isNamedInOtherBuilds(U, F, Fresh.Made->getEndLoc(),
                           Fresh.Variable->getName()))
    return;
  // A list of arguments may stand ahead of other uses, and its launch behind.
  if (llvm::any_of(Uses, [&](const CallExpr *Use) {
        return L->In->position(Use) && !IsOfHelper(Use) &&
               L->In->position(Use) < L->In->position(First) &&
               !L->In->encloses(First, Use);
      }))
    return;
  // Launches whose result is then cleared only warm the GPU up.
  const auto *Next = llvm::find_if(Uses, [&](const CallExpr *Use) {
    return !isa<CUDAKernelCallExpr>(Use) && !launchesByFunction(Use) &&
           !IsOfHelper(Use);
  });
  if (const ApiFunction *Then =
          Next == Uses.end() ? nullptr : apiOf(**Next, U.toolkit());
      Then && Then->Does == Action::Fills)
    return;
  // A launch before the upload only warms up, or is captured for later.
  const bool IsFilledLater =
      Next != Uses.end() && !llvm::is_contained(Fresh.Releases, *Next);
  const Program *Code = U.get<Programs>().of(*Kernel);
  for (const auto [Parameter, Argument] :
       llvm::zip(Kernel->decl().parameters(), L->Arguments)) {
    const Decl *Given =
        Argument->IgnoreParenCasts()->getReferencedDeclOfCallee();
    if (!Code || (Given != Fresh.Variable &&
                  !llvm::is_contained(Fresh.Parameters, Given)))
      continue;
    const Step *Adds = accumulationInto(*Code, *Parameter);
    if (!Adds && !IsFilledLater && uploadsOtherInput(U, *L))
      Adds = inputReadFrom(U, *Code, *Parameter);
    if (!Adds || targetsOf(P, *Code, *Adds).empty())
      continue;
    report(Argument->getBeginLoc(),
           Twine("the kernel ") +
               (isDraw(*Adds)              ? "draws from '"
                : Adds->What == Step::Read ? "reads '"
                                           : "adds to '") +
               Fresh.Variable->getName() +
               "', which nothing has set since it was allocated");
    note(Adds->At->getBeginLoc(), "it does so here");
    note(Fresh.Made->getBeginLoc(),
         "'" + Api->Name + "' does not clear the memory");
  }
}

void UninitializedMemoryCheck::reportSum(const Expr &Argument,
                                         const ValueDecl &Holder,
                                         const Step &Adds,
                                         const CallExpr &Made) {
  report(Argument.getBeginLoc(),
         "the kernel adds to '" + Holder.getName() +
             "', which nothing has set since it was allocated");
  note(Adds.At->getBeginLoc(), "it does so here");
  note(Made.getBeginLoc(), "this does not clear the memory");
}

void UninitializedMemoryCheck::checkTensors(Unit &U, const Pass &P,
                                            const Launch &L) {
  const Function *Kernel = U.code().find(L.Kernel);
  if (!Kernel)
    return;
  for (const auto [Own, Declared] :
       llvm::zip(Kernel->decl().parameters(), L.Kernel->parameters())) {
    const Expr *Argument = L.argument(*Declared);
    Argument = Argument ? &withoutOffset(*Argument) : nullptr;
    std::optional<DataUse> Data =
        Argument ? U.get<Tensors>().dataBehind({L.In, Argument}) : std::nullopt;
    if (const Expr *Plain =
            Argument ? Argument->IgnoreUnlessSpelledInSource() : nullptr;
        U.get<Tensors>().effectOf(Plain) == Framework::MakesAccessor)
      Data = {L.In, cast<CallExpr>(Plain)};
    // An earlier use of a pointer in a variable may set the elements.
    const VarDecl *Pointer = Data ? variableIn(*Argument) : nullptr;
    const auto IsEarlierUse = [&](const Use &Name) {
      return cast<DeclRefExpr>(Name.At)->getDecl() == Pointer &&
             !L.In->encloses(L.Call, Name.At) &&
             !isa_and_nonnull<LambdaExpr>(userOf(*Name.In, *Name.At)) &&
             U.get<Nests>().precedes(Name, {L.In, L.Call});
    };
    const CallExpr *Made =
        Data && Data->variable() &&
                (!Pointer ||
                 llvm::none_of(U.get<Nests>().all<DeclRefExpr>(*Data->In),
                               IsEarlierUse))
            ? freshMakerOf(U, {Data->In, Data->name()},
                           endOfEarlierCode(U, {L.In, L.Call}), createsUnset)
            : nullptr;
    const Program *Code = Made ? U.get<Programs>().of(*Kernel) : nullptr;
    if (!Code)
      continue;
    if (const Step *Adds = accumulationInto(*Code, *Own);
        Adds && !targetsOf(P, *Code, *Adds).empty())
      reportSum(*Argument, *Data->variable(), *Adds, *Made);
    if (const Step *Mark = markingOf(*Code, *Own);
        Mark && isOnlyUse(U, L, *Data, Pointer) &&
        !targetsOf(P, *Code, *Mark).empty()) {
      report(Argument->getBeginLoc(), "the kernel marks some elements of '" +
                                          Data->variable()->getName() +
                                          "', and nothing sets the others");
      note(Mark->At->getBeginLoc(), "it does so here");
      note(Made->getBeginLoc(), "this does not clear the memory");
    }
  }
}

void UninitializedMemoryCheck::checkFields(Unit &U, const Pass &P,
                                           const Launch &L) {
  const Function *Kernel = U.code().find(L.Kernel);
  for (const auto &[Holder, Made, Index] : freshFieldsOf(U, L)) {
    const Program *Code = Kernel && Index < Kernel->decl().getNumParams()
                              ? U.get<Programs>().of(*Kernel)
                              : nullptr;
    const Step *Adds =
        Code ? accumulationInto(*Code, *Kernel->decl().getParamDecl(Index))
             : nullptr;
    if (Adds && !targetsOf(P, *Code, *Adds).empty())
      reportSum(*L.Arguments[Index], *Holder, *Adds, *Made);
  }
}

void UninitializedMemoryCheck::checkStructs(Unit &U, const Pass &P,
                                            const Launch &L) {
  const Function *Kernel = U.code().find(L.Kernel);
  for (const auto &[Data, Made, Index, Offset] :
       freshTensorsInStructsOf(U, L)) {
    const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
    const Step *Adds =
        Code ? accumulationInto(*Code, *Kernel->decl().getParamDecl(Index),
                                Offset)
             : nullptr;
    if (Adds && !targetsOf(P, *Code, *Adds).empty())
      reportSum(*L.Arguments[Index], *Data.variable(), *Adds, *Made);
  }
}

void UninitializedMemoryCheck::checkHelpers(Unit &U) {
  UnsetInputs &Inputs = U.get<UnsetInputs>();
  for (const Function &F : U.code().functions())
    for (const auto &[Argument, Tensor, Made, Unless] : Inputs.doubtsIn(F)) {
      report(Argument->getBeginLoc(),
             "the function has a kernel add to '" + Tensor->getName() +
                 "', which nothing has set since it was allocated");
      note(Made->getBeginLoc(), "this does not clear the memory");
      takeBackIf(Argument->getBeginLoc(), Unless);
    }
  Inputs.tellOtherFiles();
}

void UninitializedMemoryCheck::checkScalars(Unit &U, const Pass &P,
                                            const Program &Code) {
  for (const auto &[Use, Variable, Test] : unsetScalarsIn(Code)) {
    const Term *Index = findIn(
        Test->test(), [](const Term &T) { return T.Kind == Op::ThreadIndex; });
    if (!hasSeveralThreads(U, Code, Index->Value) ||
        targetsOf(P, Code, *Use).empty())
      continue;
    report(Use->Condition ? Use->Condition->getBeginLoc() : writtenAt(*Use),
           "each thread has its own '" + Variable->getName() +
               "', and most have not set it when they get here");
    note(Test->At->getBeginLoc(), "only the thread that this picks sets it");
    noteCalls(*Use->In);
  }
}

/// The greatest of partial maxima is still the greatest.
static bool sums(const CallExpr &Atomic) {
  const auto Named = AtomicFunction::named(nameOf(Atomic.getDirectCallee()));
  return Named ? Named->Op == AtomicOp::Add
               : frameworkCalledBy(&Atomic) == Framework::AtomicSum;
}

/// The other threads get a part of a block's sum, or anything.
void UninitializedMemoryCheck::checkReductions(const Pass &P,
                                               const Program &Code) {
  const auto IsReduction = [](const Term &T) {
    return frameworkCalledBy(T.Origin) == Framework::Reduces;
  };
  const auto StaysInThread = [&](const Term &T) {
    // `(threadIdx.x == 0) * sum` is a choice too.
    if (llvm::any_of(T.Operands, [](const Term *Part) {
          return Part &&
                 findUnder(
                     *Part,
                     [](const Term &In) {
                       return In.Kind == Op::Cast ||
                              (In.Kind == Op::Derived && !In.Operands[1]);
                     },
                     [](const Term &In) { return In.Type.isBool(); });
        }))
      return false;
    return T.Kind == Op::Part
               ? IsReduction(*T.Operands[0])
               : !llvm::is_contained(
                     {Op::Select, Op::Branch, Op::Broadcast, Op::Load}, T.Kind);
  };
  // `i < n` lets many threads pass.
  const auto MayPickOne = [](const Step *Branch) {
    const Term &Test = Branch->test();
    return Test.UniformIn != Uniformity::Block &&
           (Test.Kind != Op::Less || Test.Operands[0]->constant() ||
            Test.Operands[1]->uncast().constant() == 1);
  };
  if (llvm::none_of(Code.Steps, [](const Step &S) {
        return frameworkCalledBy(S.At) == Framework::Reduces;
      }))
    return;
  for (const Step &S : Code.Steps) {
    const bool Stores = S.What == Step::Write && S.Value &&
                        (S.Memory == Step::Global ||
                         (S.Memory == Step::Shared &&
                          S.Subject->UniformIn == Uniformity::Block));
    const auto *Atomic =
        S.What == Step::Atomic ? dyn_cast<CallExpr>(S.At) : nullptr;
    const Term *Value = Atomic && Atomic->getNumArgs() == 2 && sums(*Atomic)
                            ? Code.Values.lookup(Atomic->getArg(1))
                        : Stores ? S.Value
                                 : nullptr;
    const Term *Stored =
        Value ? findUnder(*Value, StaysInThread, IsReduction) : nullptr;
    const Term *Sum = !Stored && S.isAccess()
                          ? findUnder(*S.Subject, StaysInThread, IsReduction)
                          : Stored;
    if (Sum && llvm::none_of(Code.controlsOf(S), MayPickOne) &&
        !targetsOf(P, Code, S).empty()) {
      report(writtenAt(S), "only the first thread has the result of " +
                               collectiveAt(Sum->Origin)->name() +
                               (Stored ? ", but others store it too"
                                       : ", but others index with it too"));
      note(Sum->Origin->getBeginLoc(), "it is computed here");
      return noteCalls(*S.In);
    }
  }
}

void UninitializedMemoryCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().ofKernels()) {
    checkKernel(U, P, *Code);
    checkScalars(U, P, *Code);
    checkReductions(P, *Code);
  }
  for (const Launch &L : U.get<Launches>().all()) {
    checkTensors(U, P, L);
    checkFields(U, P, L);
    checkStructs(U, P, L);
  }
  if (U.get<Tensors>().isExtension())
    checkHelpers(U);
  for (const Function &F : U.code().functions())
    if (!F.runsOnDevice() && !U.get<Launches>().all().empty())
      for (const auto Find : {localResourcesOf, returnedResourcesOf})
        for (const LocalResource &Fresh : Find(U, F))
          checkAllocation(U, P, F, Fresh);
}

std::unique_ptr<tidy::ClangTidyCheck>
createUninitializedMemoryCheck(StringRef Name,
                               tidy::ClangTidyContext *Context) {
  return std::make_unique<UninitializedMemoryCheck>(Name, Context);
}

} // namespace cuda_tidy
