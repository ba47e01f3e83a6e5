// Which assignment a use of a local variable reads.

#ifndef CUDA_TIDY_ANALYSIS_CODE_LOCALWRITES_H
#define CUDA_TIDY_ANALYSIS_CODE_LOCALWRITES_H

#include "analysis/code/UserCode.h"
#include <map>

namespace cuda_tidy {

/// Field names, outermost first.
using FieldPath = llvm::SmallVector<llvm::StringRef, 2>;

class LocalWrites {
public:
  struct Write {
    enum Kind : uint8_t {
      Assigns,
      /// `memset(&x, 0, sizeof x)`
      Zeroes,
      /// `x += 1`
      Changes,
      /// A pointer or reference is taken, which may write at any later time.
      Escapes
    };
    Kind What;
    const clang::Stmt *At;
    FieldPath Path;
    const clang::Expr *Value = nullptr;
  };

  /// \p MayChange tells whether a lambda may change a variable that it
  /// captures.
  using CaptureTest = llvm::function_ref<bool(const clang::LambdaExpr &,
                                              const clang::VarDecl &)>;
  LocalWrites(const Function &F, CaptureTest MayChange);

  /// The one write that sets or changes \p Path last on every way to \p Use, or
  /// null.
  const Write *reaching(const clang::DeclRefExpr &Use,
                        const FieldPath &Path) const;

  /// The statements that do more with \p Variable than to read it.
  llvm::ArrayRef<const clang::Stmt *>
  changesOf(const clang::VarDecl &Variable) const;

private:
  /// The writes that bear on one field, in the order of the statements.
  struct History {
    std::vector<const Write *> All, Escapes;
  };
  struct Local {
    std::vector<Write> Writes;
    llvm::SmallVector<const clang::Stmt *, 2> Changes;
    mutable std::map<FieldPath, History> ByPath;
  };

  void addUse(const clang::DeclRefExpr &Use, Local &Variable);
  static const History &historyOf(const Local &Variable, const FieldPath &Path);
  bool isAlwaysBefore(const Write &W, const clang::Stmt &Use) const;

  const Function &F;
  /// The objects that launches by a function copy for their kernels.
  llvm::SmallPtrSet<const clang::Expr *, 4> Launched;
  bool HasLabels = false;
  llvm::DenseMap<const clang::VarDecl *, Local> ByVariable;
};

} // namespace cuda_tidy

#endif
