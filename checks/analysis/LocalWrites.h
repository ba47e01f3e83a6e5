// Which assignment a use of a local variable reads.

#ifndef CUDA_TIDY_ANALYSIS_LOCALWRITES_H
#define CUDA_TIDY_ANALYSIS_LOCALWRITES_H

#include "analysis/UserCode.h"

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

  explicit LocalWrites(const Function &F);

  /// The one write that sets \p Path on every way to \p Use, or null.
  const Write *reaching(const clang::DeclRefExpr &Use,
                        const FieldPath &Path) const;

private:
  void addUse(const clang::DeclRefExpr &Use, const clang::VarDecl &Variable);
  bool encloses(const clang::Stmt *Outer, const clang::Stmt *Inner) const;
  bool isAlwaysBefore(const Write &W, const clang::Stmt &Use) const;

  const Function &F;
  bool HasLabels = false;
  llvm::DenseMap<const clang::Stmt *, unsigned> Order;
  llvm::DenseMap<const clang::VarDecl *, std::vector<Write>> ByVariable;
};

} // namespace cuda_tidy

#endif
