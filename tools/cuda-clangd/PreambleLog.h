// Tells the checks what the preprocessor did in clangd's preamble.
//
// The preamble is precompiled once and serves many parses. The log is stored in
// it as the tokens of a macro, so that clang translates the places and names.

#ifndef CUDA_TIDY_CLANGD_PREAMBLELOG_H
#define CUDA_TIDY_CLANGD_PREAMBLELOG_H

#include "clang/Lex/Preprocessor.h"

namespace cuda_tidy {

/// Starts to record. The result stores the log, when the preamble has ended.
std::function<void()> recordPreamble(clang::Preprocessor &PP);

/// Call before any other listener is added to \p PP, as it would hear too.
void replayPreamble(clang::Preprocessor &PP);

} // namespace cuda_tidy

#endif
