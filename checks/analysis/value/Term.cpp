#include "analysis/value/Term.h"
#include "arch/Limits.h"

namespace cuda_tidy {

/// Terms are walked by recursion. One that is higher becomes unknown.
constexpr unsigned HighestTerm = 1000;

int64_t Width::wrap(uint64_t Value) const {
  if (Bits == 0 || Bits >= 64)
    return static_cast<int64_t>(Value);
  return IsSigned ? llvm::SignExtend64(Value, Bits)
                  : static_cast<int64_t>(
                        Value & llvm::maskTrailingOnes<uint64_t>(Bits));
}

std::optional<int64_t> fold(Op Kind, int64_t Left, int64_t Right, Width Of) {
  const auto A = static_cast<uint64_t>(Left), B = static_cast<uint64_t>(Right);
  const bool IsLess = Of.IsSigned ? Left < Right : A < B;
  switch (Kind) {
  case Op::Add:
    return Of.wrap(A + B);
  case Op::Subtract:
    return Of.wrap(A - B);
  case Op::Multiply:
    return Of.wrap(A * B);
  case Op::Divide:
  case Op::Remainder:
    if (Right == 0 || (Left == INT64_MIN && Right == -1))
      return std::nullopt;
    if (Kind == Op::Divide)
      return Of.wrap(Of.IsSigned ? Left / Right : A / B);
    return Of.wrap(Of.IsSigned ? Left % Right : A % B);
  case Op::ShiftLeft:
  case Op::ShiftRight:
    if (B >= Of.Bits)
      return std::nullopt;
    if (Kind == Op::ShiftLeft)
      return Of.wrap(A << B);
    return Of.wrap(Of.IsSigned ? Left >> B : A >> B);
  case Op::And:
    return Left & Right;
  case Op::Or:
    return Left | Right;
  case Op::Xor:
    return Left ^ Right;
  case Op::Minimum:
    return IsLess ? Left : Right;
  case Op::Maximum:
    return IsLess ? Right : Left;
  case Op::Less:
    return IsLess;
  case Op::Equal:
    return Left == Right;
  default:
    return std::nullopt;
  }
}

Interval rangeOf(Width Type) {
  if (Type.Bits == 0 || Type.Bits >= 64)
    return {INT64_MIN, INT64_MAX};
  if (Type.IsSigned)
    return {llvm::minIntN(Type.Bits), llvm::maxIntN(Type.Bits)};
  return {0, static_cast<int64_t>(llvm::maxUIntN(Type.Bits))};
}

Interval rangeOf(Op Kind, Interval Left, Interval Right) {
  const auto AtCorners = [&](auto Saturating) {
    Interval Result{INT64_MAX, INT64_MIN};
    for (const int64_t A : {Left.Lowest, Left.Highest})
      for (const int64_t B : {Right.Lowest, Right.Highest}) {
        const int64_t Corner =
            (llvm::APInt(64, A, true).*Saturating)(llvm::APInt(64, B, true))
                .getSExtValue();
        Result = {std::min(Result.Lowest, Corner),
                  std::max(Result.Highest, Corner)};
      }
    return Result;
  };
  const bool IsShift = Right.Lowest >= 0 && Right.Highest < 63;
  switch (Kind) {
  case Op::Add:
    return AtCorners(&llvm::APInt::sadd_sat);
  case Op::Subtract:
    return AtCorners(&llvm::APInt::ssub_sat);
  case Op::Multiply:
    return AtCorners(&llvm::APInt::smul_sat);
  case Op::ShiftLeft:
  case Op::ShiftRight:
    if (IsShift)
      return rangeOf(Kind == Op::ShiftLeft ? Op::Multiply : Op::Divide, Left,
                     {int64_t(1) << Right.Lowest, int64_t(1) << Right.Highest});
    break;
  case Op::Divide:
    if (Left.Lowest >= 0 && Right.Lowest >= 0)
      return {0, Left.Highest / std::max<int64_t>(Right.Lowest, 1)};
    break;
  case Op::Remainder:
    if (Right.Lowest >= 0 && Right.Highest > 0)
      return {Left.Lowest < 0 ? 1 - Right.Highest : 0,
              std::min(std::max<int64_t>(Left.Highest, 0), Right.Highest - 1)};
    break;
  case Op::And:
    if (Left.Lowest >= 0 || Right.Lowest >= 0)
      return {0, std::min(Left.Lowest < 0 ? INT64_MAX : Left.Highest,
                          Right.Lowest < 0 ? INT64_MAX : Right.Highest)};
    break;
  case Op::Minimum:
    return {std::min(Left.Lowest, Right.Lowest),
            std::min(Left.Highest, Right.Highest)};
  case Op::Maximum:
    return {std::max(Left.Lowest, Right.Lowest),
            std::max(Left.Highest, Right.Highest)};
  default:
    break;
  }
  return rangeOf(PointerWidth);
}

static Interval rangeOfNew(const Term &T) {
  const auto [A, B, C] = T.Operands;
  const auto Along = [&](const Extent &Most) { return int64_t(Most[T.Value]); };
  switch (T.Kind) {
  case Op::Constant:
    return {T.Value, T.Value};
  case Op::ThreadIndex:
    return {0, Along(commonLimits().Block) - 1};
  case Op::BlockSize:
    return {1, Along(commonLimits().Block)};
  case Op::BlockIndex:
    return {0, Along(commonLimits().Grid) - 1};
  case Op::GridSize:
    return {1, Along(commonLimits().Grid)};
  case Op::Cast:
    return A->Range;
  case Op::Select:
    return {std::min(B->Range.Lowest, C->Range.Lowest),
            std::max(B->Range.Highest, C->Range.Highest)};
  default:
    return T.Kind > Op::Select ? rangeOf(T.Kind, A->Range, B->Range)
                               : rangeOf(T.Type);
  }
}

Term *Terms::make(Op Kind, Width Type, std::array<const Term *, 3> Operands,
                  int64_t Value) {
  Term &T = All.emplace_back();
  T.Number = All.size() - 1;
  T.Type = Type;
  T.Range = rangeOf(Type);
  const bool KeepsAddress = Kind >= Op::Phi && !Type.isBool();
  for (const Term *Operand : Operands) {
    if (!Operand)
      continue;
    T.Height = std::max<unsigned>(T.Height, Operand->Height + 1);
    T.Level = std::max(T.Level, Operand->Level);
    T.MayBeLocal |= KeepsAddress && Operand->MayBeLocal;
    T.MayBeShared |= KeepsAddress && Operand->MayBeShared;
  }
  if (Kind == Op::Phi || Kind == Op::Result) {
    T.Height = 0;
  } else if (T.Height > HighestTerm) {
    T.Height = 0;
    T.Lost = GapCause::ValueDepth;
    return &T;
  }
  T.Kind = Kind;
  T.Value = Value;
  T.Operands = Operands;
  T.MayBeLocal |= Kind == Op::Local;
  T.MayBeShared |= Kind == Op::Shared;
  if (llvm::is_contained({Op::Uniform, Op::Load, Op::Phi, Op::Result}, Kind))
    T.Level = Level;
  if (const Interval Exact = rangeOfNew(T);
      Exact.Lowest >= T.Range.Lowest && Exact.Highest <= T.Range.Highest)
    T.Range = Exact;
  return &T;
}

const Term *Terms::constant(int64_t Value, Width Type) {
  return make(Op::Constant, Type, {}, Type.wrap(Value));
}

const Term *Terms::binary(Op Kind, const Term *Left, const Term *Right) {
  const Width Type = Kind >= Op::Less ? BoolWidth : Left->Type;
  if (Left->Type.Bits == 0 || Right->Type.Bits == 0)
    return make(Op::Derived, Type, {Left, Right}, All.size());
  const std::optional<int64_t> A = Left->constant(), B = Right->constant();
  if (A && B) {
    const std::optional<int64_t> Folded = fold(Kind, *A, *B, Left->Type);
    return Folded ? constant(*Folded, Type) : unknown(Type);
  }
  if (Type.isBool() && (Kind == Op::And || Kind == Op::Or) && (A || B))
    return ((A ? *A : *B) != 0) == (Kind == Op::And) ? (A ? Right : Left)
                                                     : (A ? Left : Right);
  if (Kind == Op::Add && B == 0)
    return Left;
  if (Kind == Op::Multiply && (A == 0 || B == 0))
    return constant(0, Type);
  return make(Kind, Type, {Left, Right});
}

const Term *Terms::negate(const Term *Condition) {
  return binary(Op::Xor, Condition, constant(1, BoolWidth));
}

const Term *Terms::select(const Term *Condition, const Term *Yes,
                          const Term *No) {
  if (Yes == No || (Yes->constant() && Yes->constant() == No->constant()))
    return Yes;
  if (const std::optional<int64_t> Known = Condition->constant())
    return *Known ? Yes : No;
  if (Yes->Type.isBool() != No->Type.isBool())
    return unknown(Yes->Type);
  return make(Op::Select, Yes->Type, {Condition, Yes, No});
}

const Term *Terms::cast(const Term *From, Width To) {
  if (From->Type.Bits == To.Bits && From->Type.IsSigned == To.IsSigned)
    return From;
  if (From->Type.Bits == 0 || To.Bits == 0)
    return make(Op::Derived, To, {From});
  if (To.isBool())
    return negate(binary(Op::Equal, From, constant(0, From->Type)));
  if (const std::optional<int64_t> Known = From->constant())
    return constant(*Known, To);
  return make(Op::Cast, To, {From});
}

/// Whether \p T is the same for the lanes of a warp, though it is computed from
/// threadIdx.x. Blocks are taken to be whole warps wide.
static bool dropsLane(const Term &T) {
  const auto IsThreadIndex = [](const Term *X) {
    while (X->Kind == Op::Cast)
      X = X->Operands[0];
    return X->Kind == Op::ThreadIndex && X->Value == 0;
  };
  if (T.Kind <= Op::Select || !IsThreadIndex(T.Operands[0]))
    return false;
  const std::optional<int64_t> By = T.Operands[1]->constant();
  if (T.Kind == Op::ShiftRight)
    return By >= llvm::Log2_32(WarpSize);
  return By && *By % WarpSize == 0 &&
         llvm::is_contained({Op::Divide, Op::And, Op::Less}, T.Kind);
}

static Uniformity uniformityOf(const Term &T) {
  Uniformity Operands = Uniformity::Block;
  for (const Term *Operand : T.Operands)
    if (Operand)
      Operands = std::max(Operands, Operand->UniformIn);
  switch (T.Kind) {
  case Op::ThreadIndex:
  case Op::AtomicResult:
    return Uniformity::Thread;
  case Op::Unknown:
  case Op::Local:
    return Uniformity::Unknown;
  case Op::Load:
    // Shared memory often holds a copy of one value for each thread or warp.
    return T.Operands[0]->MayBeShared && Operands != Uniformity::Block
               ? Uniformity::Unknown
               : Operands;
  case Op::Part:
    return Operands == Uniformity::Block ? Operands : Uniformity::Unknown;
  case Op::Vote:
  case Op::Broadcast:
    return std::min(Operands, Uniformity::Warp);
  default:
    return dropsLane(T) ? Uniformity::Warp : Operands;
  }
}

void Terms::finish() {
  // Only a phi has a later one for an operand.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Term &T : All)
      if (const Uniformity Now = uniformityOf(T); Now > T.UniformIn) {
        T.UniformIn = Now;
        Changed = true;
      }
}

const Term *findIn(const Term &Root,
                   llvm::function_ref<bool(const Term &)> Matches) {
  llvm::SmallVector<const Term *> Pending{&Root};
  llvm::SmallPtrSet<const Term *, 32> Seen;
  while (!Pending.empty()) {
    const Term *T = Pending.pop_back_val();
    if (!T || !Seen.insert(T).second)
      continue;
    if (Matches(*T))
      return T;
    llvm::append_range(Pending, llvm::reverse(T->Operands));
  }
  return nullptr;
}

} // namespace cuda_tidy
