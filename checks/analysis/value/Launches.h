// Kernel launches, in either syntax, and the opt-ins to more shared memory.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_LAUNCHES_H
#define CUDA_TIDY_ANALYSIS_VALUE_LAUNCHES_H

#include "analysis/value/Values.h"

namespace cuda_tidy {

struct Launch {
  const Function *In;
  const clang::CallExpr *Call;
  /// Null if it is not known which kernel runs.
  const clang::FunctionDecl *Kernel;
  Operand Grid, Block, SharedBytes;
  /// Empty if they are not known.
  llvm::SmallVector<const clang::Expr *> Arguments = {};

  /// Null if it is not known.
  const clang::Expr *argument(const clang::ParmVarDecl &Parameter) const;
};

struct SharedOptIn {
  const Function *In;
  const clang::CallExpr *Call;
  const clang::FunctionDecl *Kernel;
  std::optional<int64_t> Bytes;
};

/// Dead code is left out.
class Launches {
public:
  explicit Launches(Unit &U);

  llvm::ArrayRef<Launch> all() const { return All; }
  llvm::ArrayRef<SharedOptIn> optIns() const { return OptIns; }

  /// Null if it is not known which kernel \p Pointer names.
  const clang::FunctionDecl *kernelOf(const Function &F,
                                      const clang::Expr &Pointer);

  /// The same for the kernel that \p Call runs. Null unless that is a launch.
  const clang::FunctionDecl *kernelRunBy(const Function &F,
                                         const clang::CallExpr &Call);

private:
  void addCall(const Function &F, const clang::CallExpr &Call);

  Unit &U;
  std::vector<Launch> All;
  std::vector<SharedOptIn> OptIns;
};

/// The name of the toolkit's function that \p Call calls, without the version
/// that its headers add; empty for anybody else's.
llvm::StringRef apiName(const clang::CallExpr &Call,
                        const ToolkitHeaders &Toolkit);

/// The arguments of `cudaFuncSetAttribute` and its relatives.
struct AttributeSetting {
  const clang::Expr *Kernel;
  Operand Attribute, Value;
  /// The two APIs number the attributes differently.
  bool IsOfDriver;
};

std::optional<AttributeSetting> attributeSetBy(const clang::CallExpr &Call,
                                               const ToolkitHeaders &Toolkit);

/// The `x`, `y` or `z` of a grid or a block.
inline Operand sideOf(const Operand &Shape, unsigned Axis) {
  return Shape.field(llvm::StringRef("xyz").substr(Axis, 1));
}

/// The struct in `&descriptor`.
Operand pointee(const clang::Expr &Pointer);

} // namespace cuda_tidy

#endif
