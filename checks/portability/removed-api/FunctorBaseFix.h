// Removes `thrust::unary_function` and `binary_function` from a class's bases.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_FUNCTORBASEFIX_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_FUNCTORBASEFIX_H

#include "portability/removed-api/RemovedUses.h"

namespace cuda_tidy {

inline bool isFunctorBase(const RemovedApi &Api) {
  return Api.Name == "thrust::unary_function" ||
         Api.Name == "thrust::binary_function";
}

Fix dropFunctorBase(Unit &U, const RemovedUse &Use);

} // namespace cuda_tidy

#endif
