// Finds where a fix can add a declaration at file scope.

#ifndef CUDA_TIDY_FIX_INSERTIONPOINT_H
#define CUDA_TIDY_FIX_INSERTIONPOINT_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The file-scope declaration that holds \p Loc and starts in its file. Null
/// in a header that is included inside a namespace or a function.
const clang::Decl *topLevelDeclAt(Unit &U, clang::SourceLocation Loc);

/// A place before \p Anchor and its comment that every target and every
/// configuration compiles if it compiles \p Use.
clang::SourceLocation placeBefore(Unit &U, const clang::Decl &Anchor,
                                  clang::SourceLocation Use);

/// Such a place before the declaration or the macro's definition that holds
/// \p Use. Invalid if there is none.
clang::SourceLocation fileScopeBefore(Unit &U, clang::SourceLocation Use);

/// A line break as the file has them, and the indentation of \p Loc's line.
std::string newLineLike(Unit &U, clang::SourceLocation Loc);

/// Adds \p Statements, one to a line, after \p Token, which is a `{` or a `;`.
/// They are indented as \p Like is. A comment behind the token stays there.
void addAfter(Unit &U, Fix &F, clang::SourceLocation Token,
              clang::SourceLocation Like, const llvm::Twine &Statements);

/// Puts `#if Test` and `#endif` around \p Tokens, which must have their lines
/// to themselves.
void fenceLines(Unit &U, Fix &F, clang::SourceRange Tokens,
                const llvm::Twine &Test);

/// Inserts whole lines at \p Place, with the line ends that the file uses.
void insertLines(Unit &U, Fix &F, clang::SourceLocation Place,
                 llvm::StringRef Lines);

} // namespace cuda_tidy

#endif
