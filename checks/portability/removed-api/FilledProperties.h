// Which variables hold a cudaDeviceProp that the runtime has filled.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_FILLEDPROPERTIES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_FILLEDPROPERTIES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// Such a struct tells its device by its PCI address, however far it is from
/// the call that filled it.
class FilledProperties {
public:
  explicit FilledProperties(Unit &U);

  /// Whether \p Struct is kept beyond the function that fills it, or is a copy
  /// of one that is filled: a global, a field, a parameter or a result.
  bool comesFromElsewhere(const clang::Expr &Struct) const;

private:
  void addFlow(const clang::Decl *To, const clang::Expr *From);

  /// From each variable, field or function, to those that get its struct.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::Decl *, 1>>
      Flows;
  llvm::DenseSet<const clang::Decl *> Filled, Copies, Foreign;
};

} // namespace cuda_tidy

#endif
