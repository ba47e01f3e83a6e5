// What a count of bytes is made of, and which elements it is for.

#ifndef CUDA_TIDY_RUNTIME_BYTECOUNTS_H
#define CUDA_TIDY_RUNTIME_BYTECOUNTS_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// The types that the pointers of an API call point to, before and after each
/// cast. Void and incomplete types are left out.
llvm::SmallVector<clang::QualType, 2> elementTypes(const Event &Call);

/// A number, or a struct around one number, such as `__half`.
bool isNumber(clang::QualType Type);

/// Whether \p Whole is \p Part, or has it as a base, a field or an element.
bool isMadeOf(clang::QualType Whole, clang::QualType Part,
              const clang::ASTContext &Context);

/// An expression as a product, through locals and casts.
struct Product {
  Product(Unit &U, const Function &F, const clang::Expr &E);

  llvm::SmallVector<const clang::UnaryExprOrTypeTraitExpr *, 1> Sizes;
  /// The factors that are no `sizeof`.
  llvm::SmallVector<const clang::Expr *, 2> Counts;
  /// Whether a `sizeof` is inside one of those.
  bool HidesSize = false;
  /// Equal for products with the same counts. Zero if all are plain numbers,
  /// which are equal by chance.
  size_t CountsKey = 0;
};

/// The counts that a function shows to be numbers of elements.
class ElementCounts {
public:
  explicit ElementCounts(Unit &U) : U(U) {}

  /// What shows that the counts of \p Bytes are a number of \p Element, or
  /// null: a container's size, `n * sizeof(T)` or `new T[n]`.
  const clang::Expr *evidence(const Function &F, const Product &Bytes,
                              clang::QualType Element);

  /// `n` in `n + 1 * sizeof(T)`: a part of \p Sum that counts elements, beside
  /// one that counts their bytes. With \p NeedsWhole, any constant that is no
  /// whole number of elements is one too.
  const clang::Expr *unscaledAddend(const Function &F, const clang::Expr &Sum,
                                    clang::QualType Element, bool NeedsWhole);

private:
  /// By the key of the counts and the size of an element.
  using Shown = std::map<std::pair<size_t, int64_t>, const clang::Expr *>;

  Shown read(const Function &F);

  Unit &U;
  std::map<const Function *, Shown> ByFunction;
};

} // namespace cuda_tidy

#endif
