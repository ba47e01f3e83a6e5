#include "analysis/device/Lanes.h"
#include "llvm/Support/xxhash.h"
#include <numeric>

namespace cuda_tidy {

static uint64_t mix(std::initializer_list<uint64_t> Words) {
  return llvm::xxh3_64bits(
      llvm::ArrayRef(reinterpret_cast<const uint8_t *>(Words.begin()),
                     Words.size() * sizeof(uint64_t)));
}

Lanes Lanes::symbol(uint64_t Identity, Width Type) {
  if (Type.isBool())
    return of(Likely);
  return {{0}, mix({Identity}) | 1, nullptr, /*Sign=*/1};
}

Uniformity Lanes::visibleUniformity() const {
  Uniformity Result = Uniformity::Block;
  for (size_t I = 1; I < Values.size(); ++I)
    if (Values[I] != Values[I - 1] && Values[I] != Unknown &&
        Values[I - 1] != Unknown) {
      if (I % WarpSize != 0)
        return Uniformity::Thread;
      Result = Uniformity::Warp;
    }
  return Result;
}

template <class Function>
Lanes LaneArithmetic::each(std::initializer_list<const Lanes *> Inputs,
                           Function Compute) {
  Lanes Result;
  size_t Count = 1;
  for (const Lanes *Input : Inputs) {
    Count = Input->isScalar() ? Count : Threads;
    Result.IsAssumed |= Input->IsAssumed;
    Result.Hidden = std::max(Result.Hidden, Input->Hidden);
  }
  Work += Count;
  Result.Values.resize_for_overwrite(Count);
  for (size_t Thread = 0; Thread < Count; ++Thread)
    Result.Values[Thread] = Compute(Thread);
  if (llvm::all_equal(Result.Values))
    Result.Values.truncate(1);
  return Result;
}

static Lanes differing(Lanes Value, Uniformity Hidden) {
  Value.Hidden = Hidden;
  return Value;
}

static int64_t commonFactor(const Lanes &Left, const Lanes &Right) {
  return std::max<int64_t>(1, std::gcd(Left.Symbol ? Left.Factor : 0,
                                       Right.Symbol ? Right.Factor : 0));
}

/// Of a value with an unknown part that is the same in all threads.
static int64_t factorOfWhole(const Lanes &Value) {
  const int64_t Factor =
      llvm::isInt<32>(Value[0]) ? std::gcd(Value.Factor, Value[0]) : 1;
  return Factor > 0 && llvm::isUInt<24>(Factor) ? Factor : 1;
}

Lanes LaneArithmetic::compare(Op Kind, const Lanes &Left, const Lanes &Right,
                              Width Of) {
  const bool IsLess = Kind == Op::Less;
  if (Left.Base != Right.Base)
    return Lanes::of(IsLess || Left.Symbol || Right.Symbol ? Maybe : Unlikely);
  if (Left.Symbol == Right.Symbol) {
    const bool IsAssumed = Left.IsAssumed || Right.IsAssumed;
    const Width Numbers = Left.isNumber() ? Of : PointerWidth;
    return each({&Left, &Right}, [&](size_t T) {
      if (Left[T] == Lanes::Unknown || Right[T] == Lanes::Unknown)
        return Maybe;
      if (fold(Kind, Left[T], Right[T], Numbers) == 1)
        return IsAssumed ? Likely : Yes;
      return IsAssumed ? Unlikely : No;
    });
  }
  Likelihood Outcome = IsLess ? Maybe : Unlikely;
  if (IsLess && !Left.IsBounded && !Right.IsBounded) {
    const uint64_t Gap = Right.Symbol - Left.Symbol;
    const int Sign = Left.Symbol == 0    ? Right.Sign
                     : Right.Symbol == 0 ? -Left.Sign
                                         : 0;
    const bool Holds = IsPositive.try_emplace(Gap, Sign >= 0).first->second;
    IsPositive.try_emplace(-Gap, !Holds);
    Outcome = Holds ? Likely : Unlikely;
  }
  Lanes Result = each({&Left, &Right}, [&](size_t T) {
    return Left[T] == Lanes::Unknown || Right[T] == Lanes::Unknown ? Maybe
                                                                   : Outcome;
  });
  // Another size would fall between two threads.
  const int64_t Factor = IsLess ? commonFactor(Left, Right) : 1;
  const Lanes Gap = each({&Left, &Right}, [&](size_t T) {
    return Result[T] == Maybe && Outcome != Maybe
               ? Lanes::Unknown
               : llvm::divideFloorSigned(
                     *fold(Op::Subtract, Left[T], Right[T], PointerWidth),
                     Factor);
  });
  Result.Hidden = std::max(Result.Hidden, Gap.visibleUniformity());
  return Result;
}

Lanes LaneArithmetic::foldNumbers(Op Kind, const Lanes &Left,
                                  const Lanes &Right, Width Of) {
  return each({&Left, &Right}, [&](size_t T) {
    return Left[T] == Lanes::Unknown || Right[T] == Lanes::Unknown
               ? Lanes::Unknown
               : fold(Kind, Left[T], Right[T], Of).value_or(Lanes::Unknown);
  });
}

Lanes LaneArithmetic::withSymbols(Op Kind, const Lanes &Left,
                                  const Lanes &Right, Width Of) {
  if (Kind == Op::Add || Kind == Op::Subtract) {
    if (Right.Base && (Kind == Op::Add) != !Left.Base)
      return Lanes::unknown(Of);
    const int Factor = Kind == Op::Add ? 1 : -1, Other = Factor * Right.Sign;
    Lanes Sum = foldNumbers(Kind, Left, Right, PointerWidth);
    Sum.Base = Left.Base == Right.Base ? nullptr
               : Left.Base             ? Left.Base
                                       : Right.Base;
    Sum.Symbol = Left.Symbol + Factor * Right.Symbol;
    Sum.Factor = commonFactor(Left, Right);
    Sum.Sign = !Left.Symbol                          ? Other
               : !Right.Symbol || Left.Sign == Other ? Left.Sign
                                                     : 0;
    Sum.IsBounded = (Left.IsBounded || !Left.Symbol) &&
                    (Right.IsBounded || !Right.Symbol) && Sum.Symbol;
    return Sum;
  }
  if (Left.Base || Right.Base)
    return Lanes::unknown(Of);
  if (Kind == Op::Multiply && Left.isScalar() && Left.isNumber())
    return withSymbols(Kind, Right, Left, Of);
  const bool IsByNumber =
      Right.isScalar() && Right.isNumber() && !Right.isUnknown();
  if (IsByNumber && (Kind == Op::Multiply || Kind == Op::ShiftLeft)) {
    const int64_t Factor =
        Kind == Op::Multiply
            ? Right[0]
            : fold(Kind, 1, Right[0], PointerWidth).value_or(0);
    Lanes Product = foldNumbers(Kind, Left, Right, PointerWidth);
    Product.Symbol = Left.Symbol * Factor;
    Product.Sign = static_cast<int8_t>(Factor < 0 ? -Left.Sign : Left.Sign);
    Product.IsBounded = Left.IsBounded;
    if (llvm::isUInt<24>(Factor) && llvm::isUInt<24>(Left.Factor))
      Product.Factor = Left.Factor * Factor;
    return Product;
  }
  if (Kind == Op::Minimum || Kind == Op::Maximum) {
    const Lanes IsLess = compare(Op::Less, Left, Right, Of);
    return Kind == Op::Minimum ? select(IsLess, Left, Right, Of)
                               : select(IsLess, Right, Left, Of);
  }
  const Uniformity Hidden = std::max(Left.Hidden, Right.Hidden);
  if (Left.isScalar() && Right.isScalar() && !Left.isUnknown() &&
      !Right.isUnknown()) {
    Lanes Result =
        Lanes::symbol(mix({uint64_t(Kind), Left.Symbol, uint64_t(Left[0]),
                           Right.Symbol, uint64_t(Right[0])}),
                      Of);
    const auto Mask = static_cast<int32_t>(Right[0]);
    const bool RoundsDown = Kind == Op::And && IsByNumber && Mask < 0 &&
                            llvm::isPowerOf2_64(-int64_t(Mask));
    Result.Factor = RoundsDown ? -int64_t(Mask) : 1;
    if (Kind == Op::Multiply)
      Result.Factor = factorOfWhole(Left) * factorOfWhole(Right);
    Result.IsBounded = Kind == Op::Remainder ||
                       (Kind == Op::And && !RoundsDown) || Left.IsBounded ||
                       Right.IsBounded ||
                       (Kind != Op::Multiply && Left.isNumber());
    return differing(Result, Hidden);
  }
  // Of `t * stride`, only the first thread's value is known.
  if (const Lanes &Index = Left.isNumber() ? Left : Right;
      Kind == Op::Multiply && Index.isNumber() && Index[0] == 0)
    return differing(
        each({&Index},
             [&](size_t T) { return Index[T] == 0 ? 0 : Lanes::Unknown; }),
        std::max(Hidden, Index.visibleUniformity()));
  // A product keeps threads apart. A quotient may well bring them together.
  return differing(Lanes::unknown(Of),
                   Kind == Op::Multiply
                       ? std::max({Hidden, Left.visibleUniformity(),
                                   Right.visibleUniformity()})
                       : Uniformity::Block);
}

Lanes LaneArithmetic::binary(Op Kind, const Lanes &Left, const Lanes &Right,
                             Width Of) {
  if (Of.isBool()) {
    Lanes Result = each({&Left, &Right}, [&](size_t T) -> int64_t {
      const int64_t A = Left[T], B = Right[T];
      const int64_t Differ = std::min(std::max(A, B), Yes - std::min(A, B));
      return Kind == Op::And     ? std::min(A, B)
             : Kind == Op::Or    ? std::max(A, B)
             : Kind == Op::Xor   ? Differ
             : Kind == Op::Equal ? Yes - Differ
                                 : Maybe;
    });
    const bool IsCertain =
        Result.isScalar() && (Result[0] == Yes || Result[0] == No);
    Result.IsAssumed = false;
    return IsCertain ? Lanes::of(Result[0]) : Result;
  }
  if (Kind >= Op::Less)
    return compare(Kind, Left, Right, Of);
  if (!Left.isNumber() || !Right.isNumber())
    return withSymbols(Kind, Left, Right, Of);
  Lanes Result = foldNumbers(Kind, Left, Right, Of);
  // What is left of an index after a division may be the same for all.
  if (Kind == Op::Divide || Kind == Op::ShiftRight)
    Result.Hidden = Uniformity::Block;
  return Result;
}

Lanes LaneArithmetic::select(const Lanes &Condition, const Lanes &IfYes,
                             const Lanes &IfNo, Width Type) {
  const bool AreAlike = IfYes.Symbol == IfNo.Symbol && IfYes.Base == IfNo.Base;
  if (AreAlike && IfYes.Values == IfNo.Values && !IfYes.isUnknown() &&
      !(Type.isBool() && IfYes[0] == Maybe))
    return differing(IfYes, std::max(IfYes.Hidden, IfNo.Hidden));
  const int64_t Lowest = *llvm::min_element(Condition.Values);
  const int64_t Highest = Condition.highest();
  if (Lowest == Yes || Highest == No)
    return Lowest == Yes ? IfYes : IfNo;
  if (Type.isBool()) {
    return each({&Condition, &IfYes, &IfNo}, [&](size_t T) {
      const int64_t A = IfYes[T], B = IfNo[T], C = Condition[T];
      return std::max({std::min(C, A), std::min(Yes - C, B), std::min(A, B)});
    });
  }
  Lanes Result = Lanes::unknown(Type);
  if (Lowest >= Likely || Highest <= Unlikely) {
    Result = Lowest >= Likely ? IfYes : IfNo;
  } else if (AreAlike) {
    Result = each({&Condition, &IfYes, &IfNo}, [&](size_t T) {
      if (Condition[T] == Maybe && IfYes[T] != IfNo[T])
        return Lanes::Unknown;
      return Condition[T] >= Maybe ? IfYes[T] : IfNo[T];
    });
    Result.Symbol = IfYes.Symbol;
    Result.Base = IfYes.Base;
    Result.IsBounded = true;
  }
  Result.IsAssumed |= llvm::is_contained(Condition.Values, Likely) ||
                      llvm::is_contained(Condition.Values, Unlikely);
  Result.Hidden = std::max(Result.Hidden, Condition.Hidden);
  return Result;
}

Lanes LaneArithmetic::cast(const Lanes &Value, Width From, Width To) {
  if (From.isBool())
    return select(Value, Lanes::of(1), Lanes::of(0), To);
  // What is not known is taken to fit.
  if (!Value.isNumber())
    return Value;
  return each({&Value}, [&](size_t T) {
    return Value[T] == Lanes::Unknown ? Lanes::Unknown : To.wrap(Value[T]);
  });
}

} // namespace cuda_tidy
