// A value in device code, as an expression over the thread's indices.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_TERM_H
#define CUDA_TIDY_ANALYSIS_VALUE_TERM_H

#include "analysis/code/Gaps.h"
#include "arch/Limits.h"
#include "clang/AST/Expr.h"
#include <deque>

namespace cuda_tidy {

/// The largest group of threads that is known to agree on a value.
enum class Uniformity : uint8_t { Block, Warp, Thread, Unknown };

/// An integer's or a pointer's type. One bit is a boolean, none is anything
/// else.
struct Width {
  uint8_t Bits = 0;
  bool IsSigned = false;

  bool isBool() const { return Bits == 1; }
  int64_t wrap(uint64_t Value) const;
};
constexpr Width BoolWidth{1, false}, IndexWidth{32, false},
    PointerWidth{64, true};

struct Interval {
  int64_t Lowest, Highest;
};

enum class Op : uint8_t {
  Constant,
  // Value is the axis.
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,

  Unknown,
  /// Not known, but the same in the whole block: a kernel's parameter.
  Uniform,
  /// Another in each thread: what atomicAdd returns.
  AtomicResult,
  /// The address of a local, whose number is Value, or of a shared Variable.
  Local,
  Shared,
  Load,
  /// Some function of the operands that does not hide a difference in them.
  Derived,
  /// One that may hide it, such as a field of a struct.
  Part,
  /// A vote of the warp, and a value that one lane gave to all.
  Vote,
  Broadcast,

  // Value numbers the step of the branch or the loop.
  /// A condition that chooses a way through the code.
  Branch,
  /// In a loop: the first operand at first, then the second of the last
  /// iteration.
  Phi,
  /// After a loop: the second operand in the iteration in which the first held.
  Result,

  Cast,
  Select,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,
  Maximum,
  Less,
  Equal
};

struct Term {
  Op Kind = Op::Unknown;
  Width Type;
  /// Final once the program is complete.
  Uniformity UniformIn = Uniformity::Block;
  /// What it may be the address of.
  bool MayBeLocal = false, MayBeShared = false;
  /// Why it is unknown, if that is for a limit of the analysis.
  GapCause Lost = GapCause::None;
  /// How many loops deep the innermost is in whose iterations it changes.
  uint16_t Level = 0;
  uint16_t Height = 0;
  unsigned Number = 0;
  int64_t Value = 0;
  std::array<const Term *, 3> Operands{};
  /// What the type and the hardware allow.
  Interval Range{};
  /// Where an index or a atomic's result is written.
  const clang::Expr *Origin = nullptr;
  const clang::VarDecl *Variable = nullptr;

  std::optional<int64_t> constant() const {
    return Kind == Op::Constant ? std::optional(Value) : std::nullopt;
  }
};

/// An operator from Add to Equal on operands of the type \p Of. None where the
/// language leaves it undefined.
std::optional<int64_t> fold(Op Kind, int64_t Left, int64_t Right, Width Of);

/// The values of \p Kind before they are wrapped to a type.
Interval rangeOf(Op Kind, Interval Left, Interval Right);
Interval rangeOf(Width Type);

/// The first term under \p Root, itself included, that \p Matches accepts.
const Term *findIn(const Term &Root,
                   llvm::function_ref<bool(const Term &)> Matches);

/// Makes terms, and folds what is constant.
class Terms {
public:
  const Term *constant(int64_t Value, Width Type);
  const Term *unknown(Width Type) { return make(Op::Unknown, Type); }
  const Term *binary(Op Kind, const Term *Left, const Term *Right);
  const Term *negate(const Term *Condition);
  const Term *select(const Term *Condition, const Term *Yes, const Term *No);
  const Term *cast(const Term *From, Width To);
  Term *make(Op Kind, Width Type, std::array<const Term *, 3> Operands = {},
             int64_t Value = 0);

  /// Works out each term's uniformity, once all loops are closed.
  void finish();

  const std::deque<Term> &all() const { return All; }

  /// How many loops are open.
  uint16_t Level = 0;

private:
  std::deque<Term> All;
};

} // namespace cuda_tidy

#endif
