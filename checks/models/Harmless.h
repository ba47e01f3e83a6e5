// Look-ups in the table of calls whose failure changes no result.

#ifndef CUDA_TIDY_MODELS_HARMLESS_H
#define CUDA_TIDY_MODELS_HARMLESS_H

#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

enum class Harmless : uint8_t {
  No,
  Release,
  Hint,
  /// Asks about the device or the toolkit, and changes nothing.
  Query,
  Timer,
  DeviceChoice,
  /// Stores a value in a library's handle.
  Setting,
  EventUse
};

/// \p Name may have a version, such as `_v2`.
Harmless harmlessKindOf(llvm::StringRef Name);

} // namespace cuda_tidy

#endif
