// Whether one mention of a variable or a field can change it.

#ifndef CUDA_TIDY_ANALYSIS_CODE_READS_H
#define CUDA_TIDY_ANALYSIS_CODE_READS_H

#include "analysis/code/UserCode.h"

namespace cuda_tidy {

/// Whether \p Place, or the field or element of it that the code goes on to
/// name, is only loaded or is taken as const.
bool isOnlyRead(const Function &F, const clang::Expr &Place);

} // namespace cuda_tidy

#endif
