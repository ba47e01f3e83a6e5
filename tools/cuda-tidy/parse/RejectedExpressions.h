// Expressions that nvcc accepts and clang rejects, and whose patches need more
// than the error tells: their operands are looked up in the finished AST.

#ifndef CUDA_TIDY_PARSE_REJECTEDEXPRESSIONS_H
#define CUDA_TIDY_PARSE_REJECTEDEXPRESSIONS_H

#include "parse/Patches.h"
#include "clang/AST/ASTContext.h"

namespace cuda_tidy {

/// Whether \p Error is about `p + n`, `p - n`, `p += n` or `p -= n` for a
/// `void *p`. nvcc rejects the other forms too.
bool isArithmeticOnVoid(const clang::Diagnostic &Error);

struct RejectedExpressions {
  /// Takes each error of a parse, and each of their notes.
  void record(const clang::Diagnostic &Info);

  /// Call at the end of the parse.
  void patch(clang::ASTContext &Context, Patches &Wanted) const;

  std::vector<clang::SourceLocation> Errors;
  /// The operators that isArithmeticOnVoid holds for.
  llvm::DenseSet<clang::SourceLocation> OnVoid;
  /// The names that kept an expression from being constant.
  std::vector<clang::SourceLocation> NotConstant;
  /// The `<<` of `-1 << n`, which clang takes for no constant before C++20.
  std::vector<clang::SourceLocation> ShiftsOfNegative;

  /// An object that host code could not make, and the `__device__` constructor
  /// that clang passed over.
  struct Construction {
    clang::SourceLocation Object, Constructor;
  };
  std::vector<Construction> OnWrongSide;
  /// The names of templates, and of specializations for another side.
  std::vector<clang::SourceLocation> OfTwoSides;
  unsigned LastError = 0;
};

} // namespace cuda_tidy

#endif
