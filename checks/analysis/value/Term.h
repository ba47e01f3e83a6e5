// A value as an expression over constants, launch indices and unknowns.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_TERM_H
#define CUDA_TIDY_ANALYSIS_VALUE_TERM_H

#include "analysis/code/Gaps.h"
#include "analysis/value/Fact.h"
#include "arch/Limits.h"
#include "clang/AST/Expr.h"
#include <deque>

namespace cuda_tidy {

/// Its fact is what the types and the hardware prove. The uniformity in it is
/// set by Terms::finish.
struct Term : Fact {
  Op Kind = Op::Unknown;
  Width Type;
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
  /// Where an index, an atomic, a load or a call is written.
  const clang::Expr *Origin = nullptr;
  const clang::VarDecl *Variable = nullptr;

  std::optional<int64_t> constant() const {
    return Kind == Op::Constant ? std::optional(Value) : std::nullopt;
  }
  /// The parameter or the field that it is read from, or null.
  const clang::ValueDecl *holder() const {
    const auto *Member = llvm::dyn_cast_or_null<clang::MemberExpr>(Origin);
    return Member ? Member->getMemberDecl() : Variable;
  }
  /// Whether it is read from `__device__ float *p`, or from a field of such a
  /// variable. The host sets those.
  bool isGlobalPointer() const;
  bool isLoadedBy(const clang::Stmt *Read) const {
    return Kind == Op::Load && Origin == Read;
  }
  const Term &uncast() const {
    return Kind == Op::Cast ? Operands[0]->uncast() : *this;
  }
};

Width widthOf(clang::QualType Type, const clang::ASTContext &Context);

/// The kind of term for `threadIdx` and its like.
std::optional<Op> launchIndexNamed(llvm::StringRef Variable);

/// `a`, `b` and `c` for the sum or the product \p Chain of them, without casts.
llvm::SmallVector<const Term *, 4> operandsOf(Op Kind, const Term &Chain);

using TermTest = llvm::function_ref<bool(const Term &)>;

/// The first term under \p Root, itself included, that \p Matches accepts. Only
/// the operands of those that \p Enters accepts are searched.
const Term *findUnder(const Term &Root, TermTest Enters, TermTest Matches);

inline const Term *findIn(const Term &Root, TermTest Matches) {
  return findUnder(Root, [](const Term &) { return true; }, Matches);
}

/// The first launch index of \p Kind along \p Axis under \p Root, or null.
inline const Term *findIndex(const Term &Root, Op Kind, int64_t Axis) {
  return findIn(
      Root, [&](const Term &T) { return T.Kind == Kind && T.Value == Axis; });
}

inline bool readsBlockIndex(const Term &Root) {
  return findIn(Root, [](const Term &T) { return T.Kind == Op::BlockIndex; });
}

/// Whether two terms of a kernel are computed alike from the same values, casts
/// aside. \p ThroughLoads takes two loads from one place for one value.
bool areAlike(const Term &A, const Term &B, bool ThroughLoads = false);

/// Whether \p T is a step of an index such as `(z * height + y) * width + x`.
inline bool isPolynomial(const Term &T) {
  return T.Kind == Op::Cast || T.Kind == Op::Add || T.Kind == Op::Multiply;
}

/// `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
inline bool isLaunchIndex(const Term &T) {
  return Op::ThreadIndex <= T.Kind && T.Kind <= Op::GridSize;
}

/// The axis of which \p T is `blockIdx * size + threadIdx`, if it is that.
std::optional<unsigned> axisOfGridIndex(const Term &T);

/// The thread's index in the grid, or the variable of a loop that starts there.
inline bool isGridItem(const Term &T) {
  return axisOfGridIndex(T) || (T.uncast().Kind == Op::Phi &&
                                axisOfGridIndex(*T.uncast().Operands[0]));
}

/// Makes terms, and folds what is constant.
class Terms {
public:
  const Term *constant(int64_t Value, Width Type);
  const Term *unknown(Width Type) { return make(Op::Unknown, Type); }
  const Term *binary(Op Kind, const Term *Left, const Term *Right);
  const Term *binary(clang::BinaryOperatorKind Kind, const Term *Left,
                     const Term *Right);
  /// Null for an operator that does more than to compute.
  const Term *unary(clang::UnaryOperatorKind Kind, const Term *Operand);
  const Term *negate(const Term *Condition);
  const Term *select(const Term *Condition, const Term *Yes, const Term *No);
  const Term *cast(const Term *From, Width To);
  /// \p T, with the assumptions of \p Source too.
  const Term *restingOn(const Term *T, const Fact &Source);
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
