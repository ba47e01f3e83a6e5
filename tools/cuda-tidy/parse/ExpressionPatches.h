// How a rejected expression is spelled for clang.

#ifndef CUDA_TIDY_PARSE_EXPRESSIONPATCHES_H
#define CUDA_TIDY_PARSE_EXPRESSIONPATCHES_H

#include "parse/Patches.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace cuda_tidy {

class ExpressionPatches {
public:
  ExpressionPatches(const clang::ASTContext &Context, Patches &Wanted)
      : SM(Context.getSourceManager()), Language(Context.getLangOpts()),
        Wanted(Wanted) {}

  /// Makes \p Sum count in bytes from the `void *` that it starts with.
  void countInBytes(const clang::Expr &Pointer, clang::SourceLocation Operator,
                    const clang::Expr &Sum);

  /// Casts \p Number, which \p Operator joins to \p Object. A null \p To
  /// stands for the type of that object.
  bool convertOperand(clang::SourceRange Number, clang::QualType To,
                      clang::SourceLocation Operator,
                      clang::SourceRange Object);

  /// Turns `object.member` into `Class::member`. \p Access is the `.` or `->`.
  void nameThroughClass(clang::SourceLocation Object,
                        clang::SourceLocation Access);

  /// The same for the last member in the text `a.b->c` that starts at \p Name.
  void nameLastMemberThroughClass(clang::SourceLocation Name);

  /// Makes the `__device__` function that is named at \p Name one of both
  /// sides.
  void allowOnHost(clang::SourceLocation Name);

  /// Has the `<<` at \p Operator shift the bits of a negative number.
  void shiftAsUnsigned(clang::SourceLocation Operator);

private:
  /// The prelude has the aliases that some patches name.
  bool hasPrelude() const { return Language.CUDA && Language.CPlusPlus11; }
  std::optional<size_t> offsetBeside(clang::SourceLocation Loc,
                                     clang::SourceLocation Operator,
                                     bool IsEnd) const;

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  Patches &Wanted;
};

} // namespace cuda_tidy

#endif
