// Terms and facts as text, for tests and for a debugger.

#ifndef CUDA_TIDY_ANALYSIS_VALUE_PRINT_H
#define CUDA_TIDY_ANALYSIS_VALUE_PRINT_H

#include "analysis/value/Term.h"

namespace cuda_tidy {

/// `(threadIdx.x + (n * 4))`. What lies deep is left out.
std::string print(const Term &T);

/// `0 to 1020 by 4 if sizes fit`
std::string print(const Fact &F);

} // namespace cuda_tidy

#endif
