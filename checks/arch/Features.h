// Which intrinsics, attributes and PTX instructions exist on which targets.

#ifndef CUDA_TIDY_ARCH_FEATURES_H
#define CUDA_TIDY_ARCH_FEATURES_H

#include "arch/Gpus.h"
#include <cstdint>

namespace cuda_tidy {

enum class FeatureKind : uint8_t { Function, Fragment, Attribute, Ptx };

struct Availability {
  Capability Lowest = 0;
  /// The first capability without it, or 0.
  Capability Removed = 0;
  /// If not empty, only the targets with the features of one of these have it.
  TargetList Only;
  /// Toolkits before EasedIn need LowestBefore.
  ToolkitVersion EasedIn;
  Capability LowestBefore = 0;
  /// Declared on every target, and refused by ptxas.
  bool IsLate = false;
};

struct Feature {
  FeatureKind Kind;
  /// "__hfma", "wmma", "__cluster_dims__", or a pattern of Ptx.def
  llvm::StringRef Name;
  /// The type that selects the overload or the fragment; empty for any.
  llvm::StringRef Type;
  Availability Where;

  /// "__hfma for '__half'", "PTX 'cp.async'"
  std::string displayName() const;

  /// "needs compute capability 8.0", "exists only on sm_90a", "was removed in
  /// compute capability 7.0"
  std::string requirement(ToolkitVersion Toolkit) const;

  /// Whether it is harmless in code that the compiler leaves out.
  bool failsOnlyIfEmitted() const {
    return Kind == FeatureKind::Ptx || Where.IsLate;
  }

  Capability lowestCapability(ToolkitVersion Toolkit) const;
  bool existsOn(Target T, ToolkitVersion Toolkit) const;
  TargetList lackingAmong(llvm::ArrayRef<Target> Targets,
                          ToolkitVersion Toolkit) const;
};

/// In the table's order.
llvm::ArrayRef<Feature> allFeatures();

/// The rows of exactly \p Name, one for each type.
llvm::ArrayRef<const Feature *> featuresNamed(llvm::StringRef Name);

/// The row of \p Name for \p Type, or else its row for any type, or null.
const Feature *findFeature(llvm::StringRef Name, llvm::StringRef Type = "");

} // namespace cuda_tidy

#endif
