// What a migration leaves to a person.

#ifndef CUDA_TIDY_REPORT_LEFTOVER_H
#define CUDA_TIDY_REPORT_LEFTOVER_H

#include "formats/SourceLines.h"

namespace cuda_tidy {

/// By file, each finding with its advice and the reason why it has no fix.
/// \p Findings are in the order of their places.
void printLeftOver(llvm::ArrayRef<Finding> Findings, SourceLines &Sources,
                   llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
