// Memory and handles that are held in one variable or field.

#ifndef CUDA_TIDY_ANALYSIS_HOST_LOCALRESOURCES_H
#define CUDA_TIDY_ANALYSIS_HOST_LOCALRESOURCES_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

struct LocalResource {
  /// A variable, or for a lasting resource also a field.
  const clang::ValueDecl *Variable = nullptr;
  const Function *In = nullptr;
  /// The one call that sets the variable.
  const clang::CallExpr *Made = nullptr;
  /// The function that releases it.
  llvm::StringRef Releaser;
  llvm::SmallVector<const clang::CallExpr *, 1> Releases = {};
  /// The calls and launches that are given it, but for those. A helper's own
  /// follow the call of the helper.
  llvm::SmallVector<const clang::CallExpr *> Uses = {};
  /// The parameters of those helpers that hold it.
  llvm::SmallVector<const clang::Decl *, 1> Parameters = {};
  /// Whether other code may come to hold it.
  bool Escapes = false;
  /// The function of the first release.
  const Function *ReleasedIn = nullptr;
  bool IsMemory = false;
  /// Whether the variable is an array of such resources.
  bool IsTable = false;
  /// Whether its function returns it, and hands it on in no other way.
  bool IsOnlyReturned = false;
  /// The call in the helper that has returned it, if that does nothing else
  /// with it.
  const clang::CallExpr *Allocation = nullptr;
};

/// In the order in which they are made.
std::vector<LocalResource> localResourcesOf(Unit &U, const Function &F);

/// The locals that start with what a helper has made, as `v = upload(host)`.
std::vector<LocalResource> returnedResourcesOf(Unit &U, const Function &F);

/// Those that the unit's host code keeps in fields and global variables.
std::vector<LocalResource> lastingResourcesOf(Unit &U);

/// The innermost loop around \p S, if each of its iterations runs \p S; or
/// null.
const clang::Stmt *loopThatRepeats(const Function &F, const clang::Stmt &S);

/// Whether \p Earlier has run, in this iteration of each loop around it,
/// whenever \p Later does.
bool alwaysPrecedes(const Function &F, const clang::Stmt &Earlier,
                    const clang::Stmt &Later);

} // namespace cuda_tidy

#endif
