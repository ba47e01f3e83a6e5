// What the integer fields of the user's structs, and globals, are set to. A
// kernel often gets its sizes in a struct that the host has filled.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_FIELDFACTS_H
#define CUDA_TIDY_ANALYSIS_VALUE_FIELDFACTS_H

#include "analysis/value/Values.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_tidy {

class FieldFacts {
public:
  explicit FieldFacts(Unit &U);

  /// What each value that this unit gives \p Field is a multiple of. Zero if it
  /// gives none but zero.
  int64_t strideHere(const clang::ValueDecl &Field);

  /// The same for all files, if the link step has told.
  int64_t strideOf(const clang::FieldDecl &Field);

  auto written() const { return llvm::make_first_range(Stores); }

private:
  Unit &U;
  /// The expression is null where the field changes in some other way.
  llvm::MapVector<const clang::FieldDecl *, llvm::SmallVector<Use, 1>> Stores;
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<Use, 1>> OfGlobals;
  llvm::DenseMap<const clang::Decl *, int64_t> Strides;
};

} // namespace cuda_tidy

#endif
