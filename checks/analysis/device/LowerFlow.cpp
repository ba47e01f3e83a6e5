#include "analysis/device/Lowering.h"
#include "analysis/device/Slice.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

static std::vector<Access> accessesOf(const Program &Code) {
  std::vector<Access> All;
  unsigned Phase = 0;
  for (const Step &S : Code.Steps) {
    Phase += S.What == Step::Barrier;
    if (!S.isAccess())
      continue;
    Access &A = All.emplace_back(Access{&S, S.Subject, 0, {}, Phase});
    for (; A.Base->Kind == Op::Add; A.Base = A.Base->Operands[0])
      if (const Term *Part = A.Base->Operands[1]; Part->constant())
        A.Offset = *fold(Op::Add, A.Offset, Part->Value, PointerWidth);
      else
        A.Indices.insert(A.Indices.begin(), Part);
  }
  return All;
}

std::pair<std::unique_ptr<Program>, GapCause>
Lowering::lower(const Function &Root) {
  const auto [Loops, Cause] = U.get<LoopTrees>().of(Root);
  if (!Loops)
    return {nullptr, Cause};
  const bool IsKernel = Root.decl().hasAttr<CUDAGlobalAttr>();
  for (const ParmVarDecl *Parameter : Root.decl().parameters()) {
    const QualType Type = Parameter->getType();
    Term *Given =
        Pool.make(IsKernel ? Op::Uniform : Op::Unknown, widthOf(Type));
    Given->Variable = Parameter;
    const Term *Value = Given;
    if (Type->isRecordType()) {
      const Term *Object = newLocal();
      set({Object->Value, Rest}, Value);
      Value = Object;
    }
    bind(*Parameter, Value);
  }
  runFunction(Root, *Loops, nullptr, Pool.unknown(PointerWidth));
  if (Pool.all().size() > budget::KernelTerms)
    return {nullptr, GapCause::Size};
  Pool.finish();
  Out->Accesses = accessesOf(*Out);
  if (Out->Unfinished == GapCause::None)
    Out->Unfinished =
        Slice(*Out, [](const Step &S) { return S.concernsOthers(); }).lost();
  return {std::move(Out), GapCause::None};
}

const Term *Lowering::runFunction(const Function &F, const LoopTree &Loops,
                                  const Stmt *Call, const Term *This) {
  const Frame *Caller = Active ? &Active->Self : nullptr;
  Out->Variation |= Loops.Variation;
  Objects[&F] = This;
  Activation Called{Out->Frames.emplace_back(Frame{&F, Caller, Call}), Loops,
                    This, newLocal()};
  const Path *Way = Now.Way;
  Called.Arrivals[Loops.Graph->getEntry().getBlockID()].push_back(Now);
  Activation *Suspended = std::exchange(Active, &Called);
  runBlocks(Loops.Regions.front());
  Active = Suspended;

  const QualType Type = F.decl().getReturnType();
  const Term *Result = find({Called.Returned->Value, 0});
  if (!Result)
    Result = Pool.unknown(Type->isRecordType() ? PointerWidth : widthOf(Type));
  Now.Way = Way;
  if (!Result->MayBeLocal)
    llvm::erase_if(Now.Locals, [&](const auto &Entry) {
      return Entry.first.first >= Called.Returned->Value;
    });
  if (!Caller)
    Out->Values = std::move(Called.Values);
  return Result;
}

const Lowering::Path *Lowering::narrow(const Path *Way, const Term *Condition) {
  if (Condition->constant() == 1)
    return Way;
  return &Paths.emplace_back(
      Path{Way, Condition,
           Way ? Pool.binary(Op::And, Way->Whole, Condition) : Condition,
           Way ? Way->Length + 1 : 1});
}

/// Whether a thread goes on along \p Way, from a start that is in \p Known. The
/// cases of a switch share most of their way, which is built once.
const Term *Lowering::since(const Path *Way, PathTerms &Known) {
  SmallVector<const Path *> New;
  for (; !Known.contains(Way); Way = Way->Before)
    New.push_back(Way);
  const Term *All = Known.lookup(Way);
  for (const Path *Next : llvm::reverse(New))
    Known[Next] = All = Pool.binary(Op::And, All, Next->Condition);
  return All;
}

/// Ways that part at a branch and both arrive say nothing about it. None unless
/// that leaves a single way.
std::optional<const Lowering::Path *>
Lowering::rejoined(ArrayRef<State> States) {
  llvm::SmallDenseSet<std::tuple<const Path *, const Term *, unsigned>> Waiting;
  size_t Left = States.size();
  const Path *Way = nullptr;
  for (const State &Arrived : States)
    for (Way = Arrived.Way; Way; Way = Way->Before, --Left) {
      const bool IsElse = Way->Condition->Kind == Op::Xor;
      const Term *Test = IsElse ? Way->Condition->Operands[0] : Way->Condition;
      if (!Waiting.erase({Way->Before, Test, !IsElse})) {
        Waiting.insert({Way->Before, Test, IsElse});
        break;
      }
    }
  return Left == 1 ? std::optional(Way) : std::nullopt;
}

Lowering::State Lowering::merge(MutableArrayRef<State> States) {
  if (States.size() == 1)
    return std::move(States.back());
  const std::optional<const Path *> Single = rejoined(States);
  State Merged = std::move(States.back());
  // What all ways have in common must not decide between them: after an early
  // return, it would make every value look as if it differed by thread.
  const auto Length = [](const Path *Way) { return Way ? Way->Length : 0; };
  const Path *Common = Merged.Way;
  for (const State &Other : States)
    for (const Path *Way = Other.Way; Way != Common;) {
      const Path *&Longer = Length(Way) > Length(Common) ? Way : Common;
      Longer = Longer->Before;
    }

  PathTerms Known{{Common, Pool.constant(1, BoolWidth)}};
  const Term *Any = since(Merged.Way, Known);
  for (const State &Other : llvm::reverse(States.drop_back())) {
    const Term *Taken = since(Other.Way, Known);
    Any = Pool.binary(Op::Or, Taken, Any);
    const auto *Theirs = Other.Locals.data();
    const auto *End = Theirs + Other.Locals.size();
    for (auto &[Key, Value] : Merged.Locals) {
      while (Theirs != End && Theirs->first < Key)
        ++Theirs;
      Value = Theirs != End && Theirs->first == Key
                  ? Pool.select(Taken, Theirs->second, Value)
                  : nullptr;
    }
    // A slot that only some ways have would fall back on the rest of its local.
    llvm::SmallDenseSet<unsigned> Partial;
    for (const auto &[Key, Value] : Merged.Locals)
      if (!Value)
        Partial.insert(Key.first);
    for (const auto &Entry : Other.Locals)
      if (!llvm::binary_search(Merged.Locals, Entry, llvm::less_first()))
        Partial.insert(Entry.first.first);
    llvm::erase_if(Merged.Locals, [&](const auto &Entry) {
      return !Entry.second || (Entry.first.second == Rest &&
                               Partial.contains(Entry.first.first));
    });
  }

  Merged.Way = Single ? *Single : narrow(Common, Any);
  return Merged;
}

Step &Lowering::addStep(Step::Kind What, const Stmt *At) {
  Out->Steps.push_back(
      {What, &Active->Self, At, Now.Way ? Now.Way->Whole : Always});
  Out->Steps.back().Around = OpenLoop;
  return Out->Steps.back();
}

void Lowering::runBlocks(const LoopTree::Region &Region) {
  Active->Region = &Region;
  llvm::DenseSet<unsigned> Dead;
  for (const CFGBlock *B : Region.Blocks) {
    const LoopTree::Place &Here = Active->Loops.placeOf(B);
    // A loop's header is a block of the region around it too.
    if (!Region.Outer)
      for (const VarDecl *Variable : Here.Dead)
        if (const Term *Place = Addresses.lookup(Variable);
            Place && Place->Kind == Op::Local)
          Dead.insert(Place->Value);
    const SmallVector<State, 2> &Waiting = Active->Arrivals[B->getBlockID()];
    if (Waiting.empty() || Pool.all().size() > budget::KernelTerms)
      continue;
    auto Arrived = std::exchange(Active->Arrivals[B->getBlockID()], {});
    Now = merge(Arrived);
    llvm::erase_if(Now.Locals, [&](const auto &Entry) {
      return Dead.contains(Entry.first.first);
    });
    if (Here.In != &Region) {
      runLoop(*Here.In);
      continue;
    }
    if (Here.ControlEquivalent)
      Now.Way = Active->Ways[Here.ControlEquivalent->getBlockID()];
    Active->Ways[B->getBlockID()] = Now.Way;
    for (const CFGElement &Element : *B)
      run(Element);
    if (!B->hasNoReturnElement())
      leaveBlock(*B);
  }
}

void Lowering::runLoop(const LoopTree::Region &Loop) {
  const unsigned Number = Out->Steps.size();
  const Path *Entry = Now.Way;
  addStep(Step::Loop, Loop.header()->getTerminatorStmt());
  const std::optional<unsigned> OuterLoop = std::exchange(OpenLoop, Number);
  auto OuterExits = std::exchange(Active->Exits, {});
  ++Pool.Level;

  llvm::DenseSet<unsigned> Changing = Escaped;
  for (const VarDecl *Variable : Loop.Touched)
    if (const Term *Place = Addresses.lookup(Variable))
      if (const Term *Local =
              findIn(*Place, [](const Term &T) { return T.Kind == Op::Local; }))
        Changing.insert(Local->Value);
  llvm::erase_if(Now.Locals, [&](const auto &Local) {
    return Local.first.second == Rest && Changing.contains(Local.first.first);
  });
  SmallVector<std::pair<Slot, Term *>> Phis;
  for (auto &[Key, Value] : Now.Locals)
    if (Changing.contains(Key.first)) {
      Phis.emplace_back(Key, Pool.make(Op::Phi, Value->Type, {Value}, Number));
      Value = Phis.back().second;
    }
  Term *Runs =
      Pool.make(Op::Phi, BoolWidth, {Pool.constant(1, BoolWidth)}, Number);
  Now.Way = narrow(nullptr, Runs);
  Active->Arrivals[Loop.header()->getBlockID()].push_back(Now);
  runBlocks(Loop);

  SmallVector<State, 2> Repeats;
  auto Exits = std::exchange(Active->Exits, std::move(OuterExits));
  for (auto &[Target, Along] : Exits)
    if (Target == Loop.header())
      Repeats.push_back(std::move(Along));
  if (!Repeats.empty())
    Now = merge(Repeats);
  Runs->Operands[1] =
      Repeats.empty() ? Pool.constant(0, BoolWidth) : Now.Way->Whole;
  std::vector<const Term *> Registers{Runs}, Results;
  for (const auto &[Key, Value] : Phis) {
    const Term *Next = find(Key);
    Value->Operands[1] = Next && Next->Type.isBool() == Value->Type.isBool()
                             ? Next
                             : Pool.unknown(Value->Type);
    Registers.push_back(Value);
  }

  --Pool.Level;
  OpenLoop = OuterLoop;
  Active->Region = Loop.Outer;
  for (auto &[Target, Along] : Exits) {
    if (Target == Loop.header())
      continue;
    const auto OnExit = [&, When = Along.Way->Whole](const Term *Value) {
      Results.push_back(Pool.make(Op::Result, Value ? Value->Type : BoolWidth,
                                  {When, Value}, Number));
      return Results.back();
    };
    for (auto &[Key, Value] : Along.Locals) {
      if (Value->Kind == Op::Phi && Value->Operands[1] == Value)
        Value = Value->Operands[0];
      if (Value->Level > Pool.Level)
        Value = OnExit(Value);
    }
    const bool IsOnlyExit = Exits.size() == Repeats.size() + 1;
    Along.Way = IsOnlyExit ? Entry : narrow(Entry, OnExit(nullptr));
    goTo(Target, std::move(Along));
  }
  Step &Whole = Out->Steps[Number];
  Whole.Subject = Runs;
  Whole.End = Out->Steps.size();
  Whole.Phis = std::move(Registers);
  Whole.Results = std::move(Results);
}

void Lowering::goTo(const CFGBlock *Target, State Along) {
  if (!Target)
    return;
  const LoopTree::Region &Region = *Active->Region;
  if (Region.Outer &&
      (Target == Region.header() || !Active->Loops.contains(Region, Target)))
    Active->Exits.emplace_back(Target, std::move(Along));
  else
    Active->Arrivals[Target->getBlockID()].push_back(std::move(Along));
}

const Term *Lowering::branch(const CFGBlock &B, const Term *Condition) {
  if (Condition->constant())
    return Condition;
  // Each operand of && and || is a branch of the statement that they are in.
  const Function &F = *Active->Self.Runs;
  const Stmt *Whole = B.getTerminatorStmt();
  if (isa<BinaryOperator>(Whole)) {
    const Stmt *Outer = Whole;
    while (isa_and_nonnull<BinaryOperator, ParenExpr, ImplicitCastExpr,
                           UnaryOperator>(F.parent(Outer)))
      Outer = F.parent(Outer);
    const Stmt *Around = F.parent(Outer);
    Whole = isa_and_nonnull<IfStmt, ForStmt, WhileStmt, DoStmt,
                            ConditionalOperator>(Around)
                ? Around
                : Outer;
  }
  const Term *Chosen =
      Pool.make(Op::Branch, BoolWidth, {Condition}, Out->Steps.size());
  Step &Added = addStep(Step::Branch, Whole);
  Added.Subject = Chosen;
  const auto *Switch = dyn_cast<SwitchStmt>(Whole);
  Added.Condition = Switch ? Switch->getCond() : B.getLastCondition();
  return Chosen;
}

void Lowering::leaveSwitch(const CFGBlock &B, const SwitchStmt &Switch) {
  const Term *Value = valueOf(Switch.getCond());
  // The last successor is the default, written or not.
  for (const CFGBlock *Target : llvm::drop_end(B.succs())) {
    const auto *Case =
        Target ? dyn_cast_or_null<CaseStmt>(Target->getLabel()) : nullptr;
    if (!Case)
      continue;
    const Term *Matches =
        branch(B, Case->getRHS()
                      ? Pool.unknown(BoolWidth)
                      : Pool.binary(Op::Equal, Value, valueOf(Case->getLHS())));
    if (Matches->constant() != 0)
      goTo(Target, {narrow(Now.Way, Matches), Now.Locals});
    if (Matches->constant() == 1)
      return;
    Now.Way = narrow(Now.Way, Pool.negate(Matches));
  }
  goTo(B.succ_rbegin()->isReachable()
           ? B.succ_rbegin()->getReachableBlock()
           : B.succ_rbegin()->getPossiblyUnreachableBlock(),
       Now);
}

void Lowering::leaveBlock(const CFGBlock &B) {
  if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(B.getTerminatorStmt()))
    return leaveSwitch(B, *Switch);
  if (B.succ_empty())
    return;
  const CFGBlock *Yes = *B.succ_begin(), *No = *B.succ_rbegin();
  if (B.succ_size() == 1 || !Yes || !No || !B.getTerminatorStmt())
    return goTo(Yes ? Yes : No, Now);
  const Expr *Written = B.getLastCondition();
  const Term *Taken = branch(B, Written ? Pool.cast(valueOf(Written), BoolWidth)
                                        : Pool.unknown(BoolWidth));
  if (Taken->constant() != 0)
    goTo(Yes, {narrow(Now.Way, Taken), Now.Locals});
  if (Taken->constant() != 1)
    goTo(No, {narrow(Now.Way, Pool.negate(Taken)), Now.Locals});
}

} // namespace cuda_tidy
