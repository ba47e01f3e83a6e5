// PyTorch's tensors in host code: where each comes from, where it lies, and who
// takes its data.

#ifndef CUDA_TIDY_ANALYSIS_TENSORS_TENSORS_H
#define CUDA_TIDY_ANALYSIS_TENSORS_TENSORS_H

#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Nests.h"
#include "models/Api.h"

namespace cuda_tidy {

/// \p E without what only copies, holds or unwraps its value.
const clang::Expr *plainTensor(const clang::Expr &E);

/// The variable that \p E names in that way, or null.
const clang::VarDecl *variableIn(const clang::Expr &E);

/// The pointer of `pointer + offset`; any other \p E itself. Casts are left
/// out.
const clang::Expr &withoutOffset(const clang::Expr &E);

/// Whether \p Root names \p Variable, or a variable that stands for it.
bool mentions(const clang::Stmt *Root, const clang::VarDecl &Variable);

/// The first tensor that \p Call is given, as its object or as an argument.
const clang::Expr *operandOf(const clang::CallExpr &Call);

/// `t.data_ptr()`, or a call that makes an accessor.
struct DataUse {
  const Function *In;
  const clang::CallExpr *Call;

  Use tensor() const { return {In, operandOf(*Call)}; }
  /// The `t` of `t.data_ptr()` and of `t.contiguous().data_ptr()`, or null.
  const clang::DeclRefExpr *name() const;
  const clang::VarDecl *variable() const {
    return name() ? variableIn(*name()) : nullptr;
  }
};

class Tensors {
public:
  explicit Tensors(Unit &U);

  /// Whether the file is built as a part of an extension, or could include
  /// PyTorch's headers.
  bool isExtension() const { return IsExtension; }

  /// In \p F and its lambdas.
  llvm::SmallVector<DataUse> dataIn(const Function &F);

  /// What was last put in the variable that \p Name names. Null for a
  /// parameter that has its first value, and none if it is not known.
  std::optional<Use> valueOf(const Use &Name);

  /// The values that branches put in a local variable which starts empty.
  llvm::SmallVector<Use> choicesOf(const Use &Name);

  /// Follows \p Value through variables, to an expression or a parameter.
  std::optional<Use> sourceOf(Use Value);

  /// What \p Call does, or the one call does that a helper only returns for its
  /// tensor, as in `return t.data_ptr<T>();`.
  Framework effectOf(const clang::Stmt *Call);

  /// The `data_ptr` that \p Pointer is, behind variables and casts.
  std::optional<DataUse> dataBehind(Use Pointer);

  /// The call that gives \p Stream, behind variables and conversions; or null.
  const clang::Expr *streamBehind(Use Stream);

  /// Device, Pageable or Unknown, for \p Tensor as it is at \p At.
  Space spaceOf(const Use &Tensor, const Use &At);

  /// The parameter that \p Tensor is, or is computed from and so shares its
  /// device with. Null if there is none.
  const clang::ParmVarDecl *parameterBehind(Use Tensor);

  /// The calls in a variable's function that ask something of it, such as
  /// `t.size(0)`, or take it as an argument.
  llvm::ArrayRef<Use> callsOn(const clang::VarDecl &Variable);

  /// Whether nothing resizes \p Tensor, or puts another in its variable than
  /// a dense copy.
  bool keepsItsShape(const clang::VarDecl &Tensor);

  /// Data that may lie on the GPU, which \p F takes or has a helper take for
  /// it.
  std::optional<DataUse> deviceDataOf(const Function &F, unsigned Helpers = 0);

private:
  std::optional<Use> valueOnOnePath(const Use &Name);
  void index(const Function &Outermost);
  std::optional<Space> spaceNamedBy(const Use &Options, const Use &At);
  Space spaceOfResult(const Use &Made, const Use &At);
  bool isLaunchedOn(const clang::VarDecl &Variable, const Use &At);
  bool isShownOnGpu(const clang::VarDecl &Variable, const Use &At);

  Unit &U;
  Nests &Text;
  bool IsExtension = false;
  llvm::DenseSet<const Function *> Indexed;
  std::map<const clang::VarDecl *, llvm::SmallVector<Use, 2>> Calls;
  llvm::DenseMap<const Function *, std::optional<DataUse>> DeviceData;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
