// The value domain: what is known of an integer, and how operators change that.
// It is plain data, so that it can cross files.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_FACT_H
#define CUDA_TIDY_ANALYSIS_VALUE_FACT_H

#include "analysis/preprocessor/Conditionals.h"

namespace cuda_tidy {

/// An integer's or a pointer's type. One bit is `bool`, none is anything else.
struct Width {
  uint8_t Bits = 0;
  bool IsSigned = false;

  bool isBool() const { return Bits == 1; }
  int64_t wrap(uint64_t Value) const;
};
constexpr Width BoolWidth{1, false}, IndexWidth{32, false},
    PointerWidth{64, true};

/// An unsigned value of 64 bits is negative here if its highest bit is set.
struct Interval {
  int64_t Lowest, Highest;

  bool contains(Interval Other) const {
    return Lowest <= Other.Lowest && Other.Highest <= Highest;
  }
};

/// The largest group of threads that is known to agree on a value.
enum class Uniformity : uint8_t { Block, Warp, Thread, Unknown };

/// Whether the compiler knows a value, once it has inlined all calls.
enum class Folding : uint8_t {
  /// It does, and both ends of the range occur.
  Known,
  Perhaps,
  Never
};

/// What a fact takes for granted.
enum class Assumption : uint8_t {
  None = 0,
  /// A size is not negative, and does not wrap.
  SizesFit = 1,
  /// The calls in this translation unit stand for all.
  CallersInSight = 2,
  /// A block is as large as it can be.
  LargestBlock = 4,
  /// No GPU has several times the processors or the memory of today's.
  Hardware = 8,
  /// `ceil(n / 256.0)` has no rounding error.
  ExactReals = 16,
  LLVM_MARK_AS_BITMASK_ENUM(ExactReals)
};

struct Fact {
  Interval Range{INT64_MIN, INT64_MAX};
  /// The value is a multiple of it, so it gives the low bits that are zero.
  int64_t Stride = 1;
  Uniformity UniformIn = Uniformity::Block;
  Folding Folds = Folding::Never;
  Assumption RestsOn = Assumption::None;
  /// What makes another pass see other text for it.
  Varies Variation = Varies::Never;

  static Fact of(int64_t Value);
  /// Any value of \p Type.
  static Fact any(Width Type);

  std::optional<int64_t> exact() const {
    return Range.Lowest == Range.Highest ? std::optional(Range.Lowest)
                                         : std::nullopt;
  }
  bool allows(int64_t Value) const {
    return Range.contains({Value, Value}) && (!Stride || Value % Stride == 0);
  }
  /// Adds what \p Source rests on.
  void inherit(const Fact &Source) {
    RestsOn |= Source.RestsOn;
    Variation |= Source.Variation;
  }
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
  /// What atomicAdd returns, which differs in each thread.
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

  // Only in the terms of single expressions, where nothing is inlined.
  /// A parameter, or a variable that no single write decides.
  Variable,
  /// Its operand is a chain of Parts: the earlier arguments, and the last.
  Call,

  // Value numbers the step of the branch or the loop.
  /// A condition that chooses a way through the code.
  Branch,
  /// In a loop: the first operand at first, then the second as the iteration
  /// before left it.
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

/// An operator from Add to Equal on operands of the type \p Of. None where the
/// language leaves it undefined.
std::optional<int64_t> fold(Op Kind, int64_t Left, int64_t Right, Width Of);

Interval rangeOf(Width Type);

/// The same operator on facts, before the result is fitted to its type. A bound
/// that 64 bits cannot hold becomes the nearest one that they can.
Fact transfer(Op Kind, const Fact &Left, const Fact &Right, Width Of);

/// \p Wide once it has wrapped to \p Type.
Fact wrapped(Fact Wide, Width Type);

/// \p Wide if it is a size that fits \p Type.
Fact asSize(Fact Wide, Width Type);

/// What holds of a value that is either.
Fact joinFacts(const Fact &A, const Fact &B);

} // namespace cuda_tidy

#endif
