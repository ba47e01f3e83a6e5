// What a name that a fix would write means in its place.

#ifndef CUDA_TIDY_FIX_SCOPES_H
#define CUDA_TIDY_FIX_SCOPES_H

#include "analysis/code/Unit.h"
#include "llvm/ADT/MapVector.h"

namespace cuda_tidy {

using TypeNames = llvm::SmallMapVector<llvm::StringRef, clang::QualType, 4>;

/// The type parameters in scope, under the names that the body uses.
TypeNames templateParameters(const clang::FunctionDecl &Decl);

/// The declarations that \p Name, split at `::`, finds at \p At in \p F.
llvm::SmallVector<const clang::NamedDecl *, 1>
lookUp(Unit &U, const Function &F, const clang::Stmt &At,
       llvm::ArrayRef<llvm::StringRef> Name);

/// Whether writing \p Name at \p At names \p Wanted and nothing else, with no
/// macro in the way.
bool resolvesTo(Unit &U, const Function &F, const clang::Stmt &At,
                llvm::StringRef Name, const clang::NamedDecl &Wanted);

/// Declines \p Edits if the project gives the library's \p Name a meaning of
/// its own at \p At.
void requireLibraryName(Unit &U, const Function &F, const clang::Stmt &At,
                        llvm::StringRef Name, Fix &Edits);

enum class Scope : uint8_t { Undeclared, LocalOrMember, File };

/// Where the declaration lies that \p Name finds.
Scope scopeOf(Unit &U, const Function &F, const clang::Stmt &At,
              llvm::ArrayRef<llvm::StringRef> Name);

} // namespace cuda_tidy

#endif
