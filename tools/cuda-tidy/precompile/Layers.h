// Precompiles a file's library includes as a chain of headers, so that files
// share the layers up to the first include in which they differ.

#ifndef CUDA_TIDY_PRECOMPILE_LAYERS_H
#define CUDA_TIDY_PRECOMPILE_LAYERS_H

#include "cache/Store.h"
#include "parse/Frontend.h"
#include "precompile/Movable.h"

namespace cuda_tidy {

struct Layer {
  /// A file of includes that exists only in memory.
  std::string Text, Path;
  /// For each include: that of the user's directive, and its own place in Text.
  std::vector<unsigned> Ordinals, Offsets;
  Store::Entry Header;
  /// From NamesUsed.
  Store::Entry Names;
  /// Stands for the layers up to this one, and the user's code among them.
  std::string OrderKey;
  /// Whether the user's code has asked about the target before any of it.
  bool FollowsTargetTest = false;
  /// Whether none of the user's code comes before it.
  bool SkipsBodies = false;
};

/// Where a parse starts. The layers may have been built for another side.
struct Start {
  llvm::ArrayRef<Layer> Layers;
  Side BuiltFor;
};

/// The flags of \p Invocation, less the file and the include folders. What
/// those lead to is in each MovableInclude.
std::string languageFlags(const clang::CompilerInvocation &Invocation);

/// Takes each layer from \p Cache or builds it, as far as that works.
std::vector<Layer> precompile(Frontend &Clang, Side S, llvm::StringRef Flags,
                              llvm::ArrayRef<MovableInclude> Includes,
                              const Store &Cache);

/// Has a parse start from \p Layers, if there are any.
void startFrom(llvm::ArrayRef<Layer> Layers, clang::CompilerInstance &Compiler);

/// To be called when parsing is about to start.
void finishLoading(clang::Preprocessor &PP);

/// Gives the user's code the macros of \p S, after layers of another side.
void switchSide(clang::Preprocessor &PP, const Job &J, const Start &From,
                Side S);

} // namespace cuda_tidy

#endif
