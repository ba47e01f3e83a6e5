// The code that a file needs in place of texture and surface references.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_OBJECTHELPERS_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_OBJECTHELPERS_H

#include "fix/PortableHelpers.h"

namespace cuda_tidy {

/// The host's side of a texture, and of a surface.
constexpr llvm::StringLiteral TextureClass = "PortableTexture",
                              SurfaceClass = "PortableSurface";

/// Gives a bound texture the settings that it has got since.
constexpr llvm::StringLiteral RefreshFunction = "portableRefreshTexture";

/// The definitions of those of \p Names that are helpers, each after what it
/// needs.
std::vector<PortableHelper> objectHelpers(llvm::ArrayRef<std::string> Names);

} // namespace cuda_tidy

#endif
