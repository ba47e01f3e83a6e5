// cuda-missing-device-guard: work on a tensor's data, on whichever device is
// current.
//
//   void halve_(at::Tensor t) { halve<<<1, 256, 0, stream>>>(t.data_ptr()); }

#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/tensors/DeviceGuards.h"
#include "runtime/GuardFix.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class MissingDeviceGuardCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkOperator(Unit &U, const Function &F, const DataUse &Data);
  void checkNewTensors(Unit &U, const Function &F);
  void checkEarlyStream(Unit &U, const Function &F, const Clause &IsGuarded);
  void checkEarlyTensors(Unit &U, const Function &F, const Clause &IsGuarded);

  /// Where the finding of each function is.
  llvm::DenseMap<SourceLocation, Use> Places;
};

} // namespace

/// Whether the data of \p Tensor are known to go to the GPU in \p F.
static bool isWorkedOn(Unit &U, const Function &F, const DataUse &Data) {
  Tensors &All = U.get<Tensors>();
  if (All.spaceOf(Data.tensor(), {Data.In, Data.Call}) == Space::Device)
    return true;
  const std::optional<Use> Source = All.sourceOf(Data.tensor());
  const auto IsOfTensor = [&](const MemoryUse &Use) {
    const Region *Origin = U.get<Origins>().of(Use.Where);
    return Origin && Origin->What == Region::Tensor &&
           (Origin->Decl ? Origin->Decl == variableIn(*Source->At)
                         : Origin->Site == Source->At);
  };
  for (const Function *Each : U.get<Nests>().membersOf(F))
    if (const EventGraph *Own = U.get<EventGraphs>().of(*Each); Own && Source)
      for (const Event &E : Own->events())
        if (E.Stream && !E.does(Action::Copies) &&
            llvm::any_of(E.Uses, IsOfTensor))
          return true;
  return false;
}

/// Data that \p F takes of a tensor which it has not itself put on the current
/// device. Another tensor may be the CPU's, so one that is worked on is best.
static std::optional<DataUse> foreignDataOf(Unit &U, const Function &F) {
  Tensors &All = U.get<Tensors>();
  SmallVector<DataUse> Taken = All.dataIn(F);
  if (const std::optional<DataUse> Any = All.deviceDataOf(F))
    Taken.push_back(*Any);
  llvm::erase_if(Taken, [&](const DataUse &Data) {
    const std::optional<Use> Source = All.sourceOf(Data.tensor());
    return All.spaceOf(Data.tensor(), {Data.In, Data.Call}) ==
               Space::Pageable ||
           !(All.parameterBehind(Data.tensor()) ||
             (Source && frameworkCalledBy(Source->At) == Framework::None));
  });
  // A guard cannot take an optional tensor, and scratch memory often comes
  // last.
  const auto RankOf = [&](const DataUse &Data) {
    const ParmVarDecl &Given = *All.parameterBehind(Data.tensor());
    return std::pair(frameworkOf(Given.getType()) != Framework::TensorClass,
                     Given.getFunctionScopeIndex());
  };
  std::optional<DataUse> Best;
  for (const DataUse &Data : Taken)
    if (All.parameterBehind(Data.tensor()) &&
        (!Best || RankOf(Data) < RankOf(*Best)) && isWorkedOn(U, F, Data))
      Best = Data;
  if (Best)
    return Best;
  return Taken.empty() ? std::nullopt : std::optional(Taken.front());
}

/// The current stream is that of the current device.
void MissingDeviceGuardCheck::checkEarlyStream(Unit &U, const Function &F,
                                               const Clause &IsGuarded) {
  DeviceGuards &Guards = U.get<DeviceGuards>();
  const SmallVector<Use> Calls = U.get<Nests>().all<CallExpr>(F);
  for (const Use &Place : Calls) {
    const auto &Call = *cast<CallExpr>(Place.At);
    if (frameworkCalledBy(&Call) != Framework::CurrentStream ||
        !llvm::all_of(Call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>) ||
        Guards.isGuarded(Place))
      continue;
    const Use *Launch = llvm::find_if(Calls, [&](const Use &Later) {
      const auto IsThatStream = [&](const Expr *Argument) {
        return namesStream(*Argument, U.context()) &&
               U.get<Tensors>().streamBehind({Later.In, Argument}) == &Call;
      };
      return llvm::any_of(cast<CallExpr>(Later.At)->arguments(),
                          IsThatStream) &&
             Guards.isGuarded(Later);
    });
    if (Launch != Calls.end() &&
        reportOnce(*Place.In, Call,
                   "the stream is taken before the device is set, so it may "
                   "belong to another device")) {
      takeBackIf(*Place.In, Call, IsGuarded);
      note(Launch->At->getBeginLoc(), "it is used here");
    }
  }
}

/// Whether \p Options may say which of the GPUs a tensor is to lie on.
static bool mayNameIndex(Unit &U, const Use &Options, unsigned Depth = 0) {
  bool IsFound = Depth > budget::TensorDepth;
  walk(Options.At, [&](const Stmt &S) {
    const auto *E = dyn_cast<Expr>(&S);
    if (!E || IsFound || isa<CXXDefaultArgExpr>(E))
      return false;
    const bool IsPlace = frameworkOf(E->getType()) == Framework::Placement;
    if (const auto *Name = dyn_cast<DeclRefExpr>(E);
        Name && IsPlace && !E->getType()->isEnumeralType()) {
      const std::optional<Use> Value =
          variableIn(*E) ? U.get<Tensors>().valueOf({Options.In, E})
                         : std::nullopt;
      IsFound = !Value || !Value->At ||
                !U.get<Values>().changesOf(*variableIn(*E)).empty() ||
                mayNameIndex(U, *Value, Depth + 1);
    }
    const auto *Call = dyn_cast<CallExpr>(E);
    const auto IsIndex = [](const Stmt *Part) {
      const QualType Type = cast<Expr>(Part)->getType();
      return !isa<CXXDefaultArgExpr>(Part) &&
             ((Type->isIntegerType() && !Type->isBooleanType() &&
               !Type->isEnumeralType()) ||
              isa<StringLiteral>(
                  cast<Expr>(Part)->IgnoreUnlessSpelledInSource()));
    };
    IsFound |= frameworkCalledBy(E) == Framework::DeviceOf;
    IsFound |= IsPlace && (isa<MemberExpr>(E) ||
                           (Call && !(Call->getDirectCallee() &&
                                      isOfTorch(*Call->getDirectCallee()))) ||
                           (isa<CallExpr, CXXConstructExpr>(E) &&
                            llvm::any_of(E->children(), IsIndex)));
    return true;
  });
  return IsFound;
}

/// `kCUDA` alone is the current device.
void MissingDeviceGuardCheck::checkEarlyTensors(Unit &U, const Function &F,
                                                const Clause &IsGuarded) {
  Tensors &All = U.get<Tensors>();
  DeviceGuards &Guards = U.get<DeviceGuards>();
  for (const DataUse &Data : All.dataIn(F)) {
    const std::optional<Use> Source = All.sourceOf(Data.tensor());
    const auto *Made = Source ? dyn_cast<CallExpr>(Source->At) : nullptr;
    const auto AsksWhere = [](const Use &Call) {
      return frameworkCalledBy(Call.At) == Framework::DeviceOf;
    };
    if (Data.variable() &&
        llvm::none_of(All.callsOn(*Data.variable()), AsksWhere) &&
        createsDense(frameworkCalledBy(Made)) && !operandOf(*Made) &&
        !Guards.isGuarded(*Source) && Guards.isGuarded({Data.In, Data.Call}) &&
        All.spaceOf(Data.tensor(), {Data.In, Data.Call}) == Space::Device &&
        !mayNameIndex(U, *Source) &&
        reportOnce(*Source->In, *Made,
                   "this tensor is made before the device is set, so it may "
                   "lie on another device")) {
      takeBackIf(*Source->In, *Made, IsGuarded);
      note(Data.Call->getBeginLoc(), "it is used here");
    }
  }
}

void MissingDeviceGuardCheck::checkOperator(Unit &U, const Function &F,
                                            const DataUse &Data) {
  DeviceGuards &Guards = U.get<DeviceGuards>();
  UnguardedWork &Unguarded = U.get<UnguardedWork>();
  // A function that tries to guard the device counts on no caller for it.
  const Expr *Unnamed = Guards.unnamedIn(F);
  const Clause IsGuarded =
      Unnamed ? Clause() : Clause{"", false, {Guards.about(F.decl())}};
  if (Guards.holds(IsGuarded))
    return;
  const ParmVarDecl *Tensor = U.get<Tensors>().parameterBehind(Data.tensor());
  if (const Expr *Device = Guards.blindChoiceIn(F);
      Device && Tensor && isWorkedOn(U, F, Data) &&
      reportOnce(F, *Device,
                 "this device need not be that of '" + Tensor->getName() + "'"))
    return takeBackIf(F, *Device, IsGuarded);
  std::vector<UnguardedWork::Work> All = Unguarded.in(F);
  llvm::erase_if(All, [&](auto &W) { return Unguarded.holds(W.IsNone); });
  if (All.empty()) {
    checkEarlyTensors(U, F, IsGuarded);
    return checkEarlyStream(U, F, IsGuarded);
  }
  // One guard serves the whole function, so it gets one finding.
  const auto Direct = llvm::find_if(All, [](auto &W) { return W.IsDirect; });
  // The instantiations of a template may take different branches.
  const auto [In, At] =
      Places
          .try_emplace(F.decl().getLocation(),
                       (Direct == All.end() ? All.front() : *Direct).At)
          .first->second;
  const Fix Edits = Tensor ? addGuard(U, F, *Tensor) : Fix();
  const bool IsOnNote = !Edits.edits().empty() && !isWorkedOn(U, F, Data);
  if (!reportOnce(*In, *At,
                  "this works on the current device, which need not be that "
                  "of " +
                      (Tensor && !IsOnNote
                           ? "'" + Tensor->getNameAsString() + "'"
                           : "the tensors"),
                  IsOnNote ? Fix() : Edits))
    return;
  Habit Usual{"the extension has few device guards", /*MostApart=*/10};
  Usual.IsMinorWithOwnDevice = true;
  countAs(Usual);
  if (Unnamed)
    note(Unnamed->getBeginLoc(), "this guard has no name, so it ends at once");
  else
    note(F.decl().getLocation(),
         "no device guard is in this function or in all its callers in sight");
  if (IsOnNote)
    suggest(F.decl().getLocation(),
            "guard the device of '" + Tensor->getName() +
                "', if that tensor is on the GPU",
            Edits);
  for (UnguardedWork::Work &W : All) {
    llvm::append_range(W.IsNone.AnyOf, IsGuarded.AnyOf);
    takeBackIf(*In, *At, W.IsNone);
  }
}

/// A function may make its result on the current device, and have a helper fill
/// it. A guard in that helper would leave the result on the wrong device.
void MissingDeviceGuardCheck::checkNewTensors(Unit &U, const Function &F) {
  Tensors &All = U.get<Tensors>();
  for (const Use &Place : U.get<Nests>().all<CallExpr>(F)) {
    const auto &Call = *cast<CallExpr>(Place.At);
    const FunctionDecl *Helper = Call.getDirectCallee();
    if (!Helper || !U.toolkit().isUserCode(Helper->getLocation()))
      continue;
    bool HasGiven = false, HasNew = false;
    for (const Expr *Argument : Call.arguments()) {
      const Use Tensor{Place.In, Argument};
      if (frameworkOf(Argument->getType()) != Framework::TensorClass)
        continue;
      const std::optional<Use> Source = All.sourceOf(Tensor);
      if (All.parameterBehind(Tensor))
        HasGiven = true;
      else
        HasNew |= Source && frameworkCalledBy(Source->At) != Framework::None &&
                  All.spaceOf(Tensor, Place) == Space::Device;
    }
    if (HasGiven && HasNew && !U.get<DeviceGuards>().isGuarded(Place))
      return objectToFixes("'" + nameOf(&F.decl()) +
                           "' makes a tensor on the current device for '" +
                           nameOf(Helper) + "', so it needs the guard itself");
  }
}

void MissingDeviceGuardCheck::checkUnit(Unit &U, const Pass &P) {
  Tensors &All = U.get<Tensors>();
  if (!All.isExtension())
    return;
  usePass(U, P);
  U.get<DeviceGuards>().AsksPython = !isStrict();
  for (const Function &F : U.code().functions())
    if (const std::optional<DataUse> Data =
            F.enclosing() ? std::nullopt : foreignDataOf(U, F))
      checkOperator(U, F, *Data);
  for (const Function &F : U.code().functions())
    if (!F.enclosing() && F.runsOnHost())
      checkNewTensors(U, F);
  U.get<DeviceGuards>().tellOtherFiles();
  U.get<DeviceSetters>().tellOtherFiles();
  U.get<UnguardedWork>().tellOtherFiles();
}

std::unique_ptr<tidy::ClangTidyCheck>
createMissingDeviceGuardCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MissingDeviceGuardCheck>(Name, Context);
}

} // namespace cuda_tidy
