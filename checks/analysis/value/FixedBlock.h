// Kernels whose declaration fixes the block, whatever a launch says.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_FIXEDBLOCK_H
#define CUDA_TIDY_ANALYSIS_VALUE_FIXEDBLOCK_H

#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"

namespace cuda_tidy {

struct FixedBlock {
  /// A dim3; null if the launch decides.
  const clang::Expr *Size = nullptr;
  /// Whether a launch then counts clusters, and not blocks.
  bool HasClusters = false;
};

/// The driver's prelude turns `__block_size__` into this annotation, and gives
/// one to a tile kernel, whose block acts as a single thread.
inline FixedBlock fixedBlockOf(const clang::FunctionDecl *Kernel) {
  if (Kernel)
    for (const auto *Note :
         Kernel->getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>())
      if (Note->getAnnotation() == "__block_size__" && Note->args_size() > 0)
        return {(*Note->args_begin())->IgnoreImplicit(), Note->args_size() > 1};
  return {};
}

} // namespace cuda_tidy

#endif
