#include "analysis/device/Simulator.h"
#include "analysis/code/Assertions.h"
#include "analysis/code/Budgets.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <numeric>

namespace cuda_tidy {

std::optional<int64_t> BlockShape::numberOf(const Term &T,
                                            unsigned Depth) const {
  const Term &Plain = T.uncast();
  if (const auto Own = Given.find(Plain.Variable); Own != Given.end())
    return Own->second;
  if (const auto Field = Fields.find(parameterPartOf(Plain));
      Field != Fields.end())
    return Field->second;
  if (Plain.Kind <= Op::Select || Depth == 6)
    return Plain.constant();
  const auto Left = numberOf(*Plain.Operands[0], Depth + 1),
             Right = numberOf(*Plain.Operands[1], Depth + 1);
  return Left && Right ? fold(Plain.Kind, *Left, *Right, PointerWidth)
                       : std::nullopt;
}

/// Two buffers in turn recur in the third.
constexpr unsigned MostAssumedIterations = 3;
/// Loops of unknown length repeat this many at a time, or a nest of them would
/// cost a power of its depth. Each still repeats in the first iteration of the
/// rest.
constexpr unsigned MostRepeatingLoops = 2;
constexpr unsigned MostIterationsWithBarrier = 12, MostIterations = 64;
/// A loop whose iterations are certain goes on beyond those while it is this
/// cheap.
constexpr size_t CheapLoop = 500'000;
/// The same of the whole simulation, for an observer that needs only their
/// start.
constexpr size_t CheapStart = 50'000;

Simulator::Simulator(const Program &Code, const BlockShape &Shape)
    : Code(Code), Shape(Shape), Compute(Shape.threads()),
      Cache(Code.Pool.all().size()) {}

GapCause Simulator::run(Observer &By) {
  Watcher = &By;
  Needed.emplace(Code, [&](const Step &S) { return By.watches(S); });
  runSteps(0, Code.Steps.size(), Lanes::of(Yes));
  assertThat(Iterations.size() == 1 && AssumedLoops == 0,
             "each loop has been left");
  return Compute.Work > budget::SimulationSteps ? GapCause::Simulation
                                                : GapCause::None;
}

bool Simulator::hasEnded() const {
  return HasStopped || Compute.Work > budget::SimulationSteps;
}

const Lanes &Simulator::valueOf(const Term &T) {
  Cached &Known = Cache[T.Number];
  const unsigned Iteration =
      T.Level < Iterations.size() ? Iterations[T.Level] : LastIteration;
  if (Known.Iteration != Iteration) {
    // Loops set their own registers. One that was not run leaves nothing.
    Known = {T.Level < Iterations.size() ? evaluate(T) : Lanes::unknown(T.Type),
             Iteration};
    spend(8);
    assertThat(Known.Value.isScalar() ||
                   Known.Value.Values.size() == Shape.threads(),
               "a value is one for all threads, or one for each");
  }
  return Known.Value;
}

Lanes Simulator::offsetOf(const Access &A) {
  Lanes Sum = Lanes::of(A.Offset);
  for (const Term *Index : A.Indices)
    Sum = Compute.binary(Op::Add, Sum, valueOf(*Index), PointerWidth);
  return Sum.isNumber() ? Sum : Lanes::unknown(PointerWidth);
}

Lanes Simulator::addressWith(const Access &A, const Term &Chosen,
                             int64_t Value) {
  Lanes Sum = Compute.binary(Op::Add, valueOf(*A.Base), Lanes::of(A.Offset),
                             PointerWidth);
  for (const auto [Part, Scale] : summandsOf(A))
    Sum = Compute.binary(
        Op::Add, Sum,
        Compute.binary(Op::Multiply,
                       Part == &Chosen ? Lanes::of(Value) : valueOf(*Part),
                       Lanes::of(Scale), PointerWidth),
        PointerWidth);
  return Sum;
}

/// A function of the operands, of which nothing else is known.
Lanes Simulator::ofOperands(const Term &T) {
  const bool IsRead =
      (T.Kind == Op::Load && !T.isGlobalPointer()) || T.Kind == Op::Uniform;
  uint64_t Identity = IsRead ? uint64_t(T.Number) << 32 | Iterations[T.Level]
                             : T.Value * 8 + T.Type.Bits;
  bool IsUniform = true;
  Uniformity Differs = Uniformity::Block;
  for (const Term *Operand : T.Operands) {
    if (!Operand)
      continue;
    const Lanes &Input = valueOf(*Operand);
    IsUniform &= !Operand->MayBeLocal && Input.isScalar() &&
                 !Input.isUnknown() && Input.Hidden == Uniformity::Block &&
                 !(Operand->Type.isBool() && Input[0] == Maybe);
    Differs = std::max({Differs, Input.Hidden, Input.visibleUniformity()});
    Identity =
        Lanes::symbol(Identity, PointerWidth).Symbol + Input.Symbol + Input[0];
  }
  // Two comparisons of floats may exclude each other.
  if (IsUniform && T.Kind == Op::Derived && T.Type.isBool())
    return Lanes::unknown(T.Type);
  if (IsUniform)
    return Lanes::symbol(Identity, T.Type);
  Lanes Result = Lanes::unknown(T.Type);
  if (T.Kind == Op::Derived ||
      (T.Kind == Op::Load && !T.Operands[0]->MayBeShared))
    Result.Hidden = Differs;
  else if (T.Kind == Op::Vote && Shape.threads() > WarpSize)
    Result.Hidden = std::min(valueOf(*T.Operands[0]).Hidden, Uniformity::Warp);
  return Result;
}

Lanes Simulator::evaluate(const Term &T) {
  const auto [A, B, C] = T.Operands;
  switch (T.Kind) {
  case Op::Constant:
    return Lanes::of(T.Type.isBool() ? T.Value * Yes : T.Value);
  case Op::ThreadIndex: {
    const auto [X, Y, Z] = Shape.Size;
    const unsigned Stride = T.Value == 0 ? 1 : T.Value == 1 ? X : X * Y;
    Lanes Indices = Lanes::of(0);
    if (Shape.Size[T.Value] > 1)
      for (unsigned Thread = 1; Thread < Shape.threads(); ++Thread)
        Indices.Values.push_back(Thread / Stride % Shape.Size[T.Value]);
    return Indices;
  }
  case Op::BlockIndex:
    return Lanes::of(Shape.Index[T.Value]);
  case Op::BlockSize:
    return Lanes::of(Shape.Size[T.Value]);
  case Op::GridSize:
    return Shape.Grid[T.Value] ? Lanes::of(Shape.Grid[T.Value])
                               : Lanes::symbol(-T.Value - 1, T.Type);
  case Op::Shared:
    return {{0}, 0, T.Variable};
  case Op::Local:
    // A loop over a local array ends at an address.
    return Lanes::symbol(~uint64_t(T.Number) << 8, T.Type);
  case Op::AtomicResult: {
    Lanes AtomicResult = Lanes::unknown(T.Type);
    AtomicResult.Hidden =
        Shape.threads() > 1 ? Uniformity::Thread : Uniformity::Block;
    return AtomicResult;
  }
  case Op::Uniform:
    if (T.Variable && llvm::is_contained(Shape.SamePointers, T.Variable))
      return Lanes::symbol(0, T.Type);
    if (const auto Known = Shape.Given.find(T.Variable);
        Known != Shape.Given.end()) {
      const int64_t Value = Known->second.value_or(Shape.Size[0]);
      return Lanes::of(T.Type.isBool() ? Value * Yes : Value);
    }
    [[fallthrough]];
  case Op::Load:
  case Op::Part: {
    if (const auto Field = Shape.Fields.find(parameterPartOf(T));
        T.Kind == Op::Part && T.Type.Bits > 1 && Field != Shape.Fields.end())
      return Lanes::of(T.Type.wrap(Field->second));
    Lanes Value = ofOperands(T);
    // A loop is not run far enough to meet a larger factor.
    if (const auto Known = Shape.Known.find(T.holder());
        Known != Shape.Known.end())
      Value.Factor =
          std::gcd<int64_t, int64_t>(Known->second.Stride, Shape.threads());
    return Value;
  }
  case Op::Derived:
  case Op::Vote:
    return ofOperands(T);
  case Op::Broadcast:
    return valueOf(*A).visibleUniformity() != Uniformity::Thread &&
                   valueOf(*A).Hidden == Uniformity::Block
               ? valueOf(*A)
               : Lanes::unknown(T.Type);
  case Op::Branch:
    return valueOf(*A);
  case Op::Cast:
    return Compute.cast(valueOf(*A), A->Type, T.Type);
  case Op::Select:
    return Compute.select(valueOf(*A), valueOf(*B), valueOf(*C), T.Type);
  default:
    if (T.Kind < Op::Select || A->Type.isBool() != B->Type.isBool())
      return Lanes::unknown(T.Type);
    return Compute.binary(T.Kind, valueOf(*A), valueOf(*B), A->Type);
  }
}

void Simulator::runSteps(unsigned Begin, unsigned End, const Lanes &Outer) {
  const Term *Guard = nullptr;
  Lanes Active;
  for (unsigned I = Begin; I < End && !hasEnded();) {
    const Step &S = Code.Steps[I];
    const unsigned Number =
        std::exchange(I, S.What == Step::Loop ? S.End : I + 1);
    spend(1);
    if (!Needed->contains(S))
      continue;
    if (std::exchange(Guard, S.Guard) != S.Guard)
      Active = Compute.binary(Op::And, Outer, valueOf(*S.Guard), BoolWidth);
    if (S.What == Step::Loop)
      runLoop(Number, Active);
    else if (Active.highest() > No)
      Watcher->visit(S, Active);
  }
}

static bool stridesByGrid(const Term *Register) {
  const auto IsRegister = [&](const Term *T) {
    return T == Register || (T->Kind == Op::Cast && T->Operands[0] == Register);
  };
  const auto IsStride = [&](const Term *T) {
    return T->Level < Register->Level &&
           findIn(
               *T,
               [](const Term &Part) {
                 return Part.Kind == Op::GridSize && Part.Value == 0;
               });
  };
  return findIn(*Register->Operands[1], [&](const Term &T) {
    const auto [A, B, None] = T.Operands;
    return T.Kind == Op::Add &&
           ((IsRegister(A) && IsStride(B)) || (IsRegister(B) && IsStride(A)));
  });
}

void Simulator::runLoop(unsigned Number, const Lanes &Entering) {
  const Step &Loop = Code.Steps[Number];
  const bool HasBarrier =
      std::any_of(&Loop, &Loop + (Loop.End - Number),
                  [](const Step &S) { return S.What == Step::Barrier; });
  const bool MayRunOnce =
      Shape.GridFollowsData && llvm::any_of(Loop.Phis, stridesByGrid);
  const auto NeededOf = [&](llvm::ArrayRef<const Term *> Registers) {
    return llvm::filter_to_vector<16>(
        Registers, [&](const Term *T) { return Needed->contains(*T); });
  };
  const auto Phis = NeededOf(Loop.Phis), Exits = NeededOf(Loop.Results);
  llvm::SmallVector<Lanes> Next;
  for (const Term *Register : Phis)
    Next.push_back(valueOf(*Register->Operands[0]));
  llvm::SmallVector<std::optional<Lanes>> Results(Exits.size());

  const size_t WorkBefore = Compute.Work;
  unsigned Assumed = 0;
  bool IsCut = false;
  Iterations.emplace_back();
  for (unsigned Count = 1; Entering.highest() > No && !hasEnded(); ++Count) {
    Iterations.back() = ++LastIteration;
    for (const auto [Register, Value] : llvm::zip(Phis, Next))
      Cache[Register->Number] = {std::move(Value), LastIteration};
    AssumedLoops += Assumed > 0;
    runSteps(Number + 1, Loop.End, Entering);
    AssumedLoops -= Assumed > 0;

    for (const auto [Register, Value] : llvm::zip(Exits, Results)) {
      const Lanes &Leaving = valueOf(*Register->Operands[0]);
      const Term *Kept = Register->Operands[1];
      if (!Kept)
        Value = Compute.binary(Op::Or, Value.value_or(Lanes::of(No)), Leaving,
                               BoolWidth);
      else if (Leaving.highest() >= Maybe)
        Value = Value ? Compute.select(Leaving, valueOf(*Kept), *Value,
                                       Register->Type)
                      : valueOf(*Kept);
    }
    for (const auto [Register, Value] : llvm::zip(Phis, Next))
      Value = valueOf(*Register->Operands[1]);
    const int64_t GoesOn = Next.front().highest();
    const int64_t Entered =
        Compute.binary(Op::And, Entering, Next.front(), BoolWidth).highest();
    if (Entered == No)
      break;
    Assumed += GoesOn < Yes;
    IsCut =
        MayRunOnce || Entered == Unlikely ||
        (Watcher->needsOnlyStart() && Count >= MostAssumedIterations &&
         Compute.Work > CheapStart) ||
        Assumed >= MostAssumedIterations ||
        (Assumed > 0 && AssumedLoops >= MostRepeatingLoops) ||
        (Count >= (HasBarrier ? MostIterationsWithBarrier : MostIterations) &&
         (Assumed > 0 || Compute.Work - WorkBefore > CheapLoop));
    if (IsCut)
      break;
  }
  Iterations.pop_back();

  for (const auto [Register, Value] : llvm::zip(Exits, Results)) {
    if (IsCut || !Value)
      Value =
          Register->UniformIn == Uniformity::Block && !Register->Type.isBool()
              ? Lanes::symbol(uint64_t(Register->Number) << 32 | LastIteration,
                              Register->Type)
              : Lanes::unknown(Register->Type);
    Cache[Register->Number] = {std::move(*Value), Iterations.back()};
  }
  if (IsCut)
    Watcher->cut(Loop);
}

} // namespace cuda_tidy
