// Reads the text of an asm statement.

#ifndef CUDA_TIDY_ANALYSIS_INLINEPTX_H
#define CUDA_TIDY_ANALYSIS_INLINEPTX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace cuda_tidy {

/// Each opcode with its modifiers, and each word that starts with one percent
/// sign. Comments, labels, predicates and directives give none.
llvm::SmallVector<llvm::StringRef> ptxMnemonics(llvm::StringRef Text);

} // namespace cuda_tidy

#endif
