// Whether the C++ library's headers are there, which the wheel cannot bring.

#ifndef CUDA_TIDY_PARSE_CXXLIBRARY_H
#define CUDA_TIDY_PARSE_CXXLIBRARY_H

#include "parse/Job.h"

namespace cuda_tidy {

/// Says what to install if \p J needs the headers and clang would find none.
llvm::Error requireCxxLibrary(const Job &J);

} // namespace cuda_tidy

#endif
