// Where host code keeps a pointer, and whether it is used from there again.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_KEEPERS_H
#define CUDA_TIDY_ANALYSIS_TENSORS_KEEPERS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct Keeper {
  /// For a field that no variable holds, it is that field. Null if the pointer
  /// is not kept.
  const clang::ValueDecl *Holder = nullptr;
  /// The part of Holder that has the pointer; null for all of it.
  const clang::ValueDecl *Field = nullptr;
};

/// The variable that \p Value is put in, alone or as a field.
Keeper keeperOf(Use Value);

/// Whether a path leads from \p Store to a use of \p Kept outside \p Scope,
/// with no new value put there on the way.
bool isUsedAfter(Unit &U, const Function &F, const clang::Stmt &Store,
                 const clang::Stmt &Scope, const Keeper &Kept);

} // namespace cuda_tidy

#endif
