#include "analysis/host/Interpreter.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Cfgs.h"
#include "analysis/link/Link.h"
#include <set>

using namespace clang;

namespace cuda_tidy {

/// None after an abort or a throw, which the CFG leads to its exit.
static SmallVector<const CFGBlock *, 2> successorsOf(const CFGBlock &Block) {
  SmallVector<const CFGBlock *, 2> Found;
  const bool Stops = Block.hasNoReturnElement() ||
                     llvm::any_of(Block, [](const CFGElement &Element) {
                       const std::optional<CFGStmt> S =
                           Element.getAs<CFGStmt>();
                       return S && isa<CXXThrowExpr>(S->getStmt());
                     });
  for (const CFGBlock *Next : Block.succs())
    if (Next && !(Stops && Next == &Block.getParent()->getExit()))
      Found.push_back(Next);
  return Found;
}

/// Clang numbers blocks from the end of the function to its start.
static bool comesFirst(const CFGBlock *A, const CFGBlock *B) {
  return A->getBlockID() > B->getBlockID();
}

std::unique_ptr<EventGraph> Interpreter::run() {
  const CFG *Graph = U.get<Cfgs>().of(F);
  if (!Graph)
    return nullptr;
  size_t Escaped = 0;
  do {
    Escaped = Own.Escaped.size();
    if (!runToFixpoint(*Graph))
      return nullptr;
  } while (Escaped != Own.Escaped.size());
  record(*Graph);
  // A call of the function itself has the effects that have now been seen.
  if (CallsItself) {
    for (const Event &E : Recorded->Events)
      OwnEffects.add(E.Has);
    record(*Graph);
  }
  summarise(AtStart[Graph->getExit().getBlockID()]);
  return std::move(Recorded);
}

bool Interpreter::runToFixpoint(const CFG &Graph) {
  size_t Budget = budget::HostSteps;
  Now = PointerStore(Own);
  for (const ParmVarDecl *Parameter : F.decl().parameters())
    if (const Address Place = All.variable(*Parameter);
        holdsAddress(Parameter->getType()))
      Now.store(Place, Now.load(Place, nullptr));
  AtStart.assign(Graph.getNumBlockIDs(), std::nullopt);
  AtStart[Graph.getEntry().getBlockID()] = Now;

  std::set<const CFGBlock *, decltype(&comesFirst)> Pending({&Graph.getEntry()},
                                                            comesFirst);
  while (!Pending.empty()) {
    const CFGBlock &Block = *Pending.extract(Pending.begin()).value();
    runBlock(Block);
    const size_t Cost = 1 + Block.size() + Now.cells().size();
    if (Cost > Budget)
      return false;
    Budget -= Cost;
    for (const CFGBlock *Next : successorsOf(Block)) {
      std::optional<PointerStore> &Known = AtStart[Next->getBlockID()];
      if (!Known || Known->join(Now))
        Pending.insert(Next);
      if (!Known)
        Known = Now;
    }
  }
  return true;
}

void Interpreter::record(const CFG &Graph) {
  Recorded = std::make_unique<EventGraph>();
  Returned.reset();
  SmallVector<const CFGBlock *> Blocks;
  for (const CFGBlock *Block : Graph)
    if (AtStart[Block->getBlockID()])
      Blocks.push_back(Block);
  llvm::sort(Blocks, comesFirst);

  std::vector<std::pair<unsigned, unsigned>> Spans(AtStart.size());
  for (const CFGBlock *Block : Blocks) {
    const unsigned First = Recorded->Events.size();
    emit({});
    runBlock(*Block);
    Spans[Block->getBlockID()] = {First, Recorded->Events.size() - 1};
  }
  for (const CFGBlock *Block : Blocks) {
    const auto [First, Last] = Spans[Block->getBlockID()];
    for (unsigned At = First; At < Last; ++At)
      Recorded->link(At, At + 1);
    for (const CFGBlock *Next : successorsOf(*Block))
      Recorded->link(Last, Spans[Next->getBlockID()].first);
  }
}

void Interpreter::emit(Event E) {
  E.In = &F;
  if (!Recorded)
    return;
  // It would matter if a function of another file had allocated that memory.
  for (const MemoryUse &Use : E.Uses)
    if (const Region *Base = Use.Where.Base;
        Base && Base->What == Region::Opaque)
      if (const auto *Call = dyn_cast_or_null<CallExpr>(Base->original().Site))
        if (const FunctionDecl *Callee = Call->getDirectCallee();
            Callee && !Callee->isDefined() &&
            U.toolkit().isUserCode(Callee->getLocation()))
          U.get<Link>().Wanted.insert(Callee);
  Recorded->Events.push_back(std::move(E));
}

void Interpreter::runBlock(const CFGBlock &Block) {
  Now = *AtStart[Block.getBlockID()];
  for (const CFGElement &Element : Block) {
    if (const auto S = Element.getAs<CFGStmt>())
      runStatement(*S->getStmt());
    else if (const auto Member = Element.getAs<CFGInitializer>())
      initialise(*Member->getInitializer());
    else if (const auto End = Element.getAs<CFGAutomaticObjDtor>())
      destroy(*End->getVarDecl());
  }
}

void Interpreter::runStatement(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S)) {
    JustStored.clear();
    const Address Value = evaluate(*E);
    if (Value.Base)
      Results[E] = Value;
    else
      Results.erase(E);
    if (Recorded && isa<CallExpr, CXXConstructExpr, LambdaExpr>(E))
      Recorded->Ends[E] = Recorded->Events.size() - 1;
  } else if (const auto *Locals = dyn_cast<DeclStmt>(&S)) {
    for (const Decl *D : Locals->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
    const Address Value = valueOf(Return->getRetValue());
    Returned = Returned ? Returned->join(Value) : Value;
  } else if (isa<AsmStmt>(S)) {
    Now.forgetShared();
  }
}

void Interpreter::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage())
    return;
  const Address Place = All.variable(Variable);
  const Expr *Initial = Variable.getInit();
  Now.forget(*Place.Base);
  if (!Initial) {
    // To use it before it is set is another fault.
    if (holdsAddress(Variable.getType()))
      Now.store(Place, All.null());
    return;
  }
  assign(Place, Variable.getType(), *Initial);
  if (Recorded && holdsAddress(Variable.getType()))
    Recorded->Stored.emplace_back(&Variable, valueOf(Initial));
}

void Interpreter::initialise(const CXXCtorInitializer &Member) {
  const FieldDecl *Field = Member.getMember();
  const Address Object = All.get({Region::This});
  if (Field)
    assign(fieldOf(Object, *Field), Field->getType(), *Member.getInit());
  else
    Now.forget(*Object.Base);
  if (Recorded && Member.isAnyMemberInitializer() &&
      holdsAddress(Member.getAnyMember()->getType()))
    Recorded->Stored.emplace_back(Member.getAnyMember(),
                                  valueOf(Member.getInit()));
}

static bool isSameAccess(const Event &A, const Event &B) {
  return A.What == Event::Access && B.What == Event::Access &&
         A.Uses[0].Where == B.Uses[0].Where &&
         A.Uses[0].MayWrite == B.Uses[0].MayWrite;
}

void Interpreter::summarise(const std::optional<PointerStore> &AtExit) {
  // This is what makes a helper small.
  constexpr size_t MostEvents = 32, MostStores = 64;
  // Only a caller can judge an operation on its own memory, so more are kept.
  constexpr size_t MostForCallers = 1024;
  Summary &Result = Recorded->ForCallers;
  for (const Event &E : Recorded->Events) {
    const Event *Last = Result.Events.empty() ? nullptr : &Result.Events.back();
    if (Last && isSameAccess(*Last, E))
      continue;
    const bool IsForCallers =
        E.What != Event::Access &&
        llvm::any_of(E.Uses, [](const MemoryUse &Use) {
          return Use.Where.Base && Use.Where.Base->What == Region::Given;
        });
    if (IsForCallers && Result.Events.size() >= MostForCallers)
      Others.noteGap(F, GapCause::Size);
    // A thread's branch is taken by some other thread.
    if (E.What != Event::Step &&
        Result.Events.size() < (IsForCallers ? MostForCallers : MostEvents) &&
        (!F.runsOnHost() || !Others.isOptional(F, *E.At)) &&
        !U.get<Values>().isDead(F, *E.At)) {
      Event &Shown = Result.Events.emplace_back(E);
      Shown.Inner = &E;
      Shown.Innermost = &E.source();
    } else if (Last && Last->What == Event::Step) {
      Result.Events.back().Has.add(E.Has);
    } else if (E.Has.any()) {
      Result.Events.push_back({Event::Step, nullptr, {}, E.Has});
    }
  }
  if (!AtExit)
    return;

  Result.Returned = Returned.value_or(Address());
  Result.ForgetsShared = AtExit->hasForgottenShared();
  for (const Region *R : AtExit->forgotten())
    if (!Own.owns(*R))
      Result.Forgotten.push_back(R);
  for (const auto &[Place, Value] : AtExit->cells())
    if (!Own.owns(*Place.Base) || Place.Base == Result.Returned.Base)
      Result.Stores.push_back({{Place.Base, Place.Offset}, Value});
  if (Result.Stores.size() + Result.Forgotten.size() > MostStores) {
    Result.Stores.clear();
    Result.Forgotten.clear();
    Result.ForgetsShared = true;
  }
}

} // namespace cuda_tidy
