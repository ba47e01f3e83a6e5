// Turns texture and surface references into objects.
//
//   texture<float, 2> image;   __constant__ cudaTextureObject_t image;
//                              PortableTexture image_binding(image, ...);
//   tex2D(image, x, y)         tex2D<float>(image, x, y)
//   image.normalized = 1;      image_binding.normalizedCoords = 1;
//   cudaUnbindTexture(image)   portableUnbindTexture(image_binding)

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_REFERENCEFIX_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_REFERENCEFIX_H

#include "portability/removed-api/References.h"

namespace cuda_tidy {

/// References that share a declaration, a helper, a macro or a launch have one
/// fix between them.
class ReferenceFixes {
public:
  explicit ReferenceFixes(Unit &U);

  /// The first finding that a fix mends gets its edits. The driver gives them
  /// to the others.
  Fix take(const RemovedUse &Use);

private:
  std::deque<Fix> Fixes;
  /// By the spelling of `texture`, `surface` or a binding function.
  llvm::DenseMap<clang::SourceLocation, Fix *> ByToken;
};

} // namespace cuda_tidy

#endif
