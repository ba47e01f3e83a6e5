// The types with which a pass compiles each statement, so that the driver can
// tell whether all users of a text see it alike.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_TYPEDUSES_H
#define CUDA_TIDY_ANALYSIS_BUILDS_TYPEDUSES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// A full expression, as one instantiation has it.
struct TypedUse {
  /// The types of a whole template that an inactive branch may instantiate.
  static constexpr uint64_t UnknownTypes = 0;

  /// In a file.
  clang::CharSourceRange Text;
  /// A hash of the types of its operands and of what receives its value. It is
  /// the same in CUDA and in plain C++.
  uint64_t Types;
  /// The template parameters, typedefs and macros that stand for double in it.
  llvm::SmallVector<llvm::StringRef, 1> NamesOfDouble;
  /// The template parameters that are neither float nor double.
  llvm::SmallVector<llvm::StringRef, 1> NamesOfOthers;
};

void forEachTypedUse(Unit &U, llvm::function_ref<void(const TypedUse &)> Visit);

} // namespace cuda_tidy

#endif
