// Replaces a removed member of cudaDeviceProp with a query of the device.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_PROPERTYFIX_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_PROPERTYFIX_H

#include "portability/removed-api/RemovedUses.h"

namespace cuda_tidy {

/// It names the device that the function gave to `cudaGetDeviceProperties`, if
/// that is still the same. A struct from elsewhere is asked for its device.
Fix queryAttribute(Unit &U, const RemovedUse &Use);

} // namespace cuda_tidy

#endif
