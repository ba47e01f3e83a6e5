#include "analysis/value/Term.h"
#include "analysis/code/Assertions.h"
#include "analysis/code/Budgets.h"
#include "arch/Limits.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cuda_tidy {

bool Term::isGlobalPointer() const {
  if (Kind != Op::Load || !Origin || !Origin->getType()->isPointerType())
    return false;
  const Term *Place = Operands[0];
  while (Place->Kind == Op::Add && Place->Operands[1]->constant())
    Place = Place->Operands[0];
  return Place->Kind == Op::Uniform && Place->Variable &&
         Place->Variable->isFileVarDecl();
}

Width widthOf(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || Type->isDependentType())
    return {};
  if (Type->isBooleanType())
    return BoolWidth;
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return PointerWidth;
  if (!Type->isIntegralOrEnumerationType() || Context.getIntWidth(Type) > 64)
    return {};
  return {static_cast<uint8_t>(Context.getTypeSize(Type)),
          Type->isSignedIntegerOrEnumerationType()};
}

std::optional<Op> launchIndexNamed(StringRef Variable) {
  return llvm::StringSwitch<std::optional<Op>>(Variable)
      .Case("threadIdx", Op::ThreadIndex)
      .Case("blockIdx", Op::BlockIndex)
      .Case("blockDim", Op::BlockSize)
      .Case("gridDim", Op::GridSize)
      .Default(std::nullopt);
}

static Fact factOfNew(const Term &T) {
  const auto [A, B, C] = T.Operands;
  const auto Along = [&](const Extent &Most, int64_t From) {
    return Fact{{From, int64_t(Most[T.Value]) - 1 + From}};
  };
  switch (T.Kind) {
  case Op::Constant:
    return Fact::of(T.Value);
  case Op::ThreadIndex:
  case Op::BlockSize:
    return Along(commonLimits().Block, T.Kind == Op::BlockSize);
  case Op::BlockIndex:
  case Op::GridSize:
    return Along(commonLimits().Grid, T.Kind == Op::GridSize);
  case Op::Cast:
    return wrapped(*A, T.Type);
  case Op::Select:
    return wrapped(joinFacts(*B, *C), T.Type);
  default:
    return T.Kind > Op::Select
               ? wrapped(transfer(T.Kind, *A, *B, A->Type), T.Type)
               : Fact::any(T.Type);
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
  } else if (T.Height > budget::TermHeight) {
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
  assertThat(Kind <= Op::Select || (Operands[0] && Operands[1]),
             "an operator has two operands");
  static_cast<Fact &>(T) = factOfNew(T);
  assertThat(rangeOf(Type).contains(T.Range) &&
                 T.Range.Lowest <= T.Range.Highest,
             "the range of a term lies within its type");
  return &T;
}

const Term *Terms::restingOn(const Term *T, const Fact &Source) {
  Fact Both = *T;
  Both.inherit(Source);
  if (Both.RestsOn == T->RestsOn && Both.Variation == T->Variation)
    return T;
  Term &Copy = All.emplace_back(*T);
  Copy.Number = All.size() - 1;
  Copy.inherit(Source);
  return &Copy;
}

const Term *Terms::constant(int64_t Value, Width Type) {
  return make(Op::Constant, Type, {}, Type.wrap(Value));
}

/// The condition that \p T is the 0 or 1 of, or null.
static const Term *conditionIn(const Term &T) {
  return T.Kind == Op::Cast && T.Operands[0]->Type.isBool() ? T.Operands[0]
                                                            : nullptr;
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
  // `(i < n) & isOn` is a condition too.
  const auto AsCondition = [&](const Term *T) {
    return T->constant() == 0 || T->constant() == 1
               ? constant(T->Value, BoolWidth)
               : conditionIn(*T);
  };
  if ((Kind == Op::And || Kind == Op::Or) && !Type.isBool() &&
      (conditionIn(*Left) || conditionIn(*Right)))
    if (const Term *First = AsCondition(Left), *Second = AsCondition(Right);
        First && Second)
      return cast(binary(Kind, First, Second), Type);
  if ((Kind == Op::Add && B == 0) || (Kind == Op::Multiply && B == 1))
    return Left;
  // `(blockIdx.x << 5) + threadIdx.x` is an index in the grid too.
  if (Kind == Op::ShiftLeft && Left->Kind == Op::BlockIndex && B >= 0 && B < 31)
    return binary(Op::Multiply, Left, constant(int64_t(1) << *B, Type));
  if (Kind == Op::Multiply && (A == 0 || B == 0))
    return constant(0, Type);
  return make(Kind, Type, {Left, Right});
}

const Term *Terms::binary(BinaryOperatorKind Kind, const Term *Left,
                          const Term *Right) {
  static const std::map<BinaryOperatorKind, Op> Operators{
      {BO_Add, Op::Add},       {BO_Sub, Op::Subtract},   {BO_Mul, Op::Multiply},
      {BO_Div, Op::Divide},    {BO_Rem, Op::Remainder},  {BO_Xor, Op::Xor},
      {BO_Shl, Op::ShiftLeft}, {BO_Shr, Op::ShiftRight}, {BO_And, Op::And},
      {BO_LAnd, Op::And},      {BO_Or, Op::Or},          {BO_LOr, Op::Or},
      {BO_LT, Op::Less},       {BO_GT, Op::Less},        {BO_LE, Op::Less},
      {BO_GE, Op::Less},       {BO_EQ, Op::Equal},       {BO_NE, Op::Equal}};
  const auto Known = Operators.find(Kind);
  if (Known == Operators.end())
    return unknown({});
  if (Kind == BO_GT || Kind == BO_LE)
    std::swap(Left, Right);
  const Term *Result = binary(Known->second, Left, Right);
  return Kind == BO_LE || Kind == BO_GE || Kind == BO_NE ? negate(Result)
                                                         : Result;
}

const Term *Terms::unary(UnaryOperatorKind Kind, const Term *Operand) {
  switch (Kind) {
  case UO_Plus:
  case UO_Extension:
    return Operand;
  case UO_Minus:
    return binary(Op::Subtract, constant(0, Operand->Type), Operand);
  case UO_Not:
    return binary(Op::Xor, Operand, constant(-1, Operand->Type));
  case UO_LNot:
    return negate(cast(Operand, BoolWidth));
  default:
    return nullptr;
  }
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
    return conditionIn(*From)
               ? conditionIn(*From)
               : negate(binary(Op::Equal, From, constant(0, From->Type)));
  if (const std::optional<int64_t> Known = From->constant())
    return constant(*Known, To);
  return make(Op::Cast, To, {From});
}

/// Whether \p T is the same for the lanes of a warp, though it is computed from
/// threadIdx.x. Blocks are taken to be whole warps wide.
static bool dropsLane(const Term &T) {
  if (T.Kind <= Op::Select || T.Operands[0]->uncast().Kind != Op::ThreadIndex ||
      T.Operands[0]->uncast().Value != 0)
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

const Term *findUnder(const Term &Root, TermTest Enters, TermTest Matches) {
  llvm::SmallVector<const Term *> Pending{&Root};
  llvm::SmallPtrSet<const Term *, 32> Seen;
  while (!Pending.empty()) {
    const Term *T = Pending.pop_back_val();
    if (!T || !Seen.insert(T).second)
      continue;
    if (Matches(*T))
      return T;
    if (Enters(*T))
      llvm::append_range(Pending, llvm::reverse(T->Operands));
  }
  return nullptr;
}

bool areAlike(const Term &A, const Term &B, bool ThroughLoads) {
  SmallVector<std::pair<const Term *, const Term *>> Pending{{&A, &B}};
  for (unsigned Steps = 0; !Pending.empty(); ++Steps) {
    const Term &X = Pending.back().first->uncast();
    const Term &Y = Pending.pop_back_val().second->uncast();
    if (&X == &Y)
      continue;
    const bool IsComputed = X.Kind <= Op::GridSize || X.Kind == Op::Part ||
                            X.Kind >= Op::Select ||
                            (ThroughLoads && X.Kind == Op::Load);
    if (!IsComputed || X.Kind != Y.Kind || X.Value != Y.Value ||
        Steps > budget::FactSteps)
      return false;
    for (const auto [OfX, OfY] : llvm::zip(X.Operands, Y.Operands))
      if (OfX && OfY)
        Pending.emplace_back(OfX, OfY);
  }
  return true;
}

std::optional<unsigned> axisOfGridIndex(const Term &T) {
  SmallVector<const Term *, 4> Sum = operandsOf(Op::Add, T);
  if (Sum.size() != 2)
    return std::nullopt;
  if (Sum[0]->Kind == Op::ThreadIndex)
    std::swap(Sum[0], Sum[1]);
  SmallVector<const Term *, 4> Start = operandsOf(Op::Multiply, *Sum[0]);
  if (Sum[1]->Kind != Op::ThreadIndex || Start.size() != 2)
    return std::nullopt;
  if (Start[1]->Kind == Op::BlockIndex)
    std::swap(Start[0], Start[1]);
  const int64_t Axis = Sum[1]->Value;
  const bool IsSize =
      Start[1]->constant() ||
      (Start[1]->Kind == Op::BlockSize && Start[1]->Value == Axis);
  return IsSize && Start[0]->Kind == Op::BlockIndex && Start[0]->Value == Axis
             ? std::optional<unsigned>(Axis)
             : std::nullopt;
}

SmallVector<const Term *, 4> operandsOf(Op Kind, const Term &Chain) {
  SmallVector<const Term *, 4> Found, Pending{&Chain};
  while (!Pending.empty()) {
    const Term &T = Pending.pop_back_val()->uncast();
    // A term that doubles another may stand for any number of operands.
    if (T.Kind == Kind && Found.size() + Pending.size() < budget::ValueDepth)
      Pending.append({T.Operands[1], T.Operands[0]});
    else
      Found.push_back(&T);
  }
  return Found;
}

} // namespace cuda_tidy
