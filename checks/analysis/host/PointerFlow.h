// What the code goes on to do with a pointer, on the host or in a kernel.

#ifndef CUDA_TIDY_ANALYSIS_HOST_POINTERFLOW_H
#define CUDA_TIDY_ANALYSIS_HOST_POINTERFLOW_H

#include "analysis/code/GuardSearch.h"
#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct Usage {
  /// Whether more than its first element is used.
  bool IsIndexed = false;
  bool IsRead = false;
  /// Whether code in sight assigns to an element, whatever its flags are.
  bool IsAssigned = false;

  void add(const Usage &Other) {
    IsIndexed |= Other.IsIndexed;
    IsRead |= Other.IsRead;
    IsAssigned |= Other.IsAssigned;
  }
};

/// Follows it through variables, fields and parameters, in no order.
class PointerFlow {
public:
  explicit PointerFlow(Unit &U);

  Usage of(const Use &Pointer);

private:
  Usage ofHolder(const clang::ValueDecl &Holder);
  Usage ofArgument(const clang::CallExpr &Call, const clang::Expr &Argument);

  Unit &U;
  GuardSearch Flags;
  std::map<const clang::Decl *, llvm::SmallVector<Use, 2>> Mentions;
  llvm::DenseMap<const clang::Decl *, Usage> Known;
  unsigned Depth = 0;
};

/// The largest expression around \p Pointer, or around an accessor, that only
/// converts, moves or chooses it.
const clang::Expr &carrierOf(const Use &Pointer);

/// The left side of the assignment whose right side is \p Value, or null.
const clang::Expr *placeAssigned(const Use &Value);

/// The variable or the field that \p Value is put in, or null.
const clang::ValueDecl *holderOf(const Use &Value);

} // namespace cuda_tidy

#endif
