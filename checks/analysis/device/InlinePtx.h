// Reads the text of an asm statement.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_INLINEPTX_H
#define CUDA_TIDY_ANALYSIS_DEVICE_INLINEPTX_H

#include "arch/Ptx.h"
#include <vector>

namespace cuda_tidy {

/// Each instruction, and after it each of its operands that is a name with a
/// percent sign. Comments, labels, predicates and directives give none.
std::vector<PtxInstruction> ptxInstructions(llvm::StringRef Text);

/// Whether \p Text has a barrier, an exit or a call.
bool mayWaitOrExit(llvm::StringRef Text);

} // namespace cuda_tidy

#endif
