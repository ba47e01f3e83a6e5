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

  /// How the true order of the code may differ, the worst last.
  enum class Order : uint8_t {
    Same,
    /// A library might find a declaration of the user's that comes before it.
    MayBreakLibrary,
    /// The user's code names something ahead of the include that declares it.
    /// That is an error, or finds another overload.
    UsesEarly
  };
  Order compareOrder(clang::ASTContext &Context) const;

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
