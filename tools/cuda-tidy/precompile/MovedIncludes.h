// Accompanies a parse that starts from precompiled layers.

#ifndef CUDA_TIDY_PRECOMPILE_MOVEDINCLUDES_H
#define CUDA_TIDY_PRECOMPILE_MOVEDINCLUDES_H

#include "precompile/Layers.h"

namespace cuda_tidy {

/// Empties the includes that the layers stand for, with or without a guard.
class MovedIncludes : public LibraryEntries {
public:
  MovedIncludes(clang::Preprocessor &PP, const ToolkitHeaders &Toolkit,
                llvm::ArrayRef<Layer> Layers);

  /// Whether the user's code names something ahead of the include that declares
  /// it. In the true order, that is an error or finds another overload.
  bool isUsedEarly(clang::ASTContext &Context) const;

private:
  void readDirective() override;
  void enteredLibrary(clang::FileID File) override;

  llvm::ArrayRef<Layer> Layers;
  llvm::DenseSet<unsigned> Ordinals;
  /// Where the user's code has each of them, in order.
  std::vector<clang::SourceLocation> Places;
};

} // namespace cuda_tidy

#endif
