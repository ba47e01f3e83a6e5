// How large a value can be, and how far float arithmetic can take it from the
// value in double.

#ifndef CUDA_TIDY_PRECISION_BOUND_H
#define CUDA_TIDY_PRECISION_BOUND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cmath>

namespace cuda_tidy {

/// A fix is exact to its last digits for operands and results that are 0, or
/// between this and its inverse. Float's own range is a million times wider,
/// which leaves room for `2.0 * x * y`.
constexpr double WidestMagnitude = 1e32;

/// The relative error that counts as last digits, in roundings of 2^-24.
constexpr double MostRoundings = 512;

/// An error of this share of a value is lost in those last digits.
constexpr double Negligible = 0x1p-16;

/// Stands for infinity in a bound, and keeps products with 0 defined.
constexpr double Unbounded = 1e300;

constexpr llvm::StringLiteral LostTolerance =
    "float could lose the tolerance in this comparison";

struct Bound {
  double Min = -WidestMagnitude, Max = WidestMagnitude;
  /// The least magnitude other than 0.
  double Tiny = 1 / WidestMagnitude;
  /// The relative error in float, in roundings.
  double Error = 0;
  /// The least magnitude that it may have in double while a part of it
  /// overflows in float, and the greatest while a part underflows.
  double DespiteOverflow = Unbounded, DespiteUnderflow = 0;

  /// Whether it is negative if its operands are positive, as in `-0.3 * x`.
  bool IsNegated = false;
  /// Whether positive operands give it either sign, as in `a - 2.0 * b`.
  bool IsDifference = false;
  /// An integer operand, which float holds exactly below 2^24.
  bool IsWholeNumber = false;
  /// A sum, such as `b * b + 4.0 * a * c`, whose terms may differ in sign.
  bool MayCancel = false;
  /// Whether it holds a root, an absolute value, a wave or a difference, whose
  /// sign does not follow that of the operands.
  bool HidesSign = false;
  /// The magnitude of the constant that a sum adds; 0 for none.
  double Offset = 0;
  /// A bit for each operand. Two may share one.
  uint64_t Operands = 0;
  /// The function that gives it, or "1+" for a sum with 1.
  llvm::StringRef MadeBy;

  /// Why float could change more than the last digits; empty if it cannot.
  std::string Fault;

  static Bound constant(double Value, double Error);

  bool isConstant() const { return Min == Max; }
  double largest() const { return std::max(-Min, Max); }
  double least() const { return std::max({Min, -Max, 0.0}); }
  bool mayLeaveRange() const {
    return DespiteOverflow < Unbounded || DespiteUnderflow > 0;
  }

  /// The first reason stands.
  void fail(const llvm::Twine &Why, llvm::StringRef StableForm = "");
  void failOnRange(llvm::StringRef StableForm = "");

  /// Takes in the operands and the fault of \p Part.
  void inherit(const Bound &Part);

  /// Ends an operation that adds \p Roundings of its own.
  Bound &&round(double Roundings);
};

Bound negated(Bound Value);
Bound sum(const Bound &Left, const Bound &Right);
Bound product(const Bound &Left, const Bound &Right);
Bound quotient(const Bound &Left, const Bound &Right);
Bound either(const Bound &One, const Bound &Other);

/// What a comparison needs of its sides.
Bound comparison(const Bound &Left, const Bound &Right);

/// The result of the math function \p Name, which has no `f` at its end.
Bound mathFunction(llvm::StringRef Name, llvm::ArrayRef<Bound> Arguments);

} // namespace cuda_tidy

#endif
