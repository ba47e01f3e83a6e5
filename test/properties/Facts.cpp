// A fact holds for each value that concrete execution gives.

#include "Trial.h"
#include "analysis/value/Print.h"

namespace cuda_tidy {
namespace {

struct Sample {
  int64_t Value;
  Fact Known;
};

} // namespace

static Width randomWidth(Trial &T) {
  return {static_cast<uint8_t>(8 << T.below(4)), T.oneIn(2)};
}

/// Near zero, or near a power of two, where types end.
static int64_t randomNumber(Width Type, Trial &T) {
  const uint64_t Near = T.oneIn(2) ? 0 : uint64_t(1) << T.below(Type.Bits);
  return Type.wrap(Near + T.below(40) - (T.oneIn(3) ? 20 : 0));
}

static Sample randomSample(Width Type, unsigned Depth, Trial &T) {
  if (Depth == 0) {
    const int64_t Value = randomNumber(Type, T);
    Fact Known = T.oneIn(8) ? Fact::any(Type) : Fact::of(Value);
    while (T.oneIn(2))
      Known = joinFacts(Known, Fact::of(randomNumber(Type, T)));
    return {Value, Known};
  }
  if (T.oneIn(5)) {
    const Sample From = randomSample(randomWidth(T), Depth - 1, T);
    return {Type.wrap(From.Value), wrapped(From.Known, Type)};
  }
  const Sample Left = randomSample(Type, T.below(Depth), T),
               Right = randomSample(Type, T.below(Depth), T);
  const auto Kind = static_cast<Op>(
      unsigned(Op::Add) + T.below(unsigned(Op::Equal) - unsigned(Op::Add) + 1));
  const std::optional<int64_t> Value =
      fold(Kind, Left.Value, Right.Value, Type);
  if (!Value)
    return Left;
  return {*Value, wrapped(transfer(Kind, Left.Known, Right.Known, Type), Type)};
}

void tryFacts(Trial &T) {
  const auto [Value, Known] = randomSample(randomWidth(T), 1 + T.below(4), T);
  const std::string Number = std::to_string(Value);
  T.expectSame("a fact allows the value", Number,
               Known.allows(Value) ? Number : print(Known));
}

} // namespace cuda_tidy
