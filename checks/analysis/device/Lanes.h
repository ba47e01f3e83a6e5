// A term's value in each thread of one block.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_LANES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_LANES_H

#include "analysis/value/Term.h"

namespace cuda_tidy {

/// A condition in one thread. It is only likely if it rests on the assumption
/// that sizes which are not known are large.
enum Likelihood : int64_t { No, Unlikely, Maybe, Likely, Yes };

/// A number for each thread, plus a part that they share and that is not known.
struct Lanes {
  static constexpr int64_t Unknown = INT64_MIN;

  static Lanes of(int64_t Value) { return {{Value}}; }
  static Lanes unknown(Width Type) {
    return of(Type.isBool() ? Maybe : Unknown);
  }
  /// A value of the whole block, the same wherever \p Identity is.
  static Lanes symbol(uint64_t Identity, Width Type);

  int64_t operator[](size_t Thread) const {
    return Values[isScalar() ? 0 : Thread];
  }
  bool isScalar() const { return Values.size() == 1; }
  bool isUnknown() const { return isScalar() && Values[0] == Unknown; }
  bool isNumber() const { return Symbol == 0 && !Base; }
  int64_t highest() const { return *llvm::max_element(Values); }
  /// Block if the known numbers are equal, Warp if those of each warp are.
  Uniformity visibleUniformity() const;

  /// One for all threads, or one for each. Likelihoods, for a boolean.
  llvm::SmallVector<int64_t, 1> Values;
  /// A hash that is added and scaled as the unknown part is. Zero for none.
  uint64_t Symbol = 0;
  /// The shared variable that it points into.
  const clang::VarDecl *Base = nullptr;
  /// Whether the unknown part is taken to be large (1) or very negative (-1).
  int8_t Sign = 0;
  /// Whether the unknown part is small, as a remainder is.
  bool IsBounded = false;
  /// What the unknown part is a multiple of, as a size that was rounded up is.
  int64_t Factor = 1;
  bool IsAssumed = false;
  /// How it differs with other data or sizes, though the numbers do not show
  /// it.
  Uniformity Hidden = Uniformity::Block;
};

/// Computes with lanes. Its guesses about unknown sizes agree with each other.
class LaneArithmetic {
public:
  explicit LaneArithmetic(unsigned Threads) : Threads(Threads) {}

  /// An operator from Add to Equal on operands of the type \p Of.
  Lanes binary(Op Kind, const Lanes &Left, const Lanes &Right, Width Of);
  Lanes select(const Lanes &Condition, const Lanes &IfYes, const Lanes &IfNo,
               Width Type);
  Lanes cast(const Lanes &Value, Width From, Width To);

  /// How many numbers have been computed.
  size_t Work = 0;

private:
  template <class Function>
  Lanes each(std::initializer_list<const Lanes *> Inputs, Function Compute);
  Lanes compare(Op Kind, const Lanes &Left, const Lanes &Right, Width Of);
  Lanes foldNumbers(Op Kind, const Lanes &Left, const Lanes &Right, Width Of);
  Lanes withSymbols(Op Kind, const Lanes &Left, const Lanes &Right, Width Of);

  unsigned Threads;
  llvm::DenseMap<uint64_t, bool> IsPositive;
};

} // namespace cuda_tidy

#endif
