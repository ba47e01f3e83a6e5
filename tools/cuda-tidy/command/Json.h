// Parses the JSON files that a user names.

#ifndef CUDA_TIDY_COMMAND_JSON_H
#define CUDA_TIDY_COMMAND_JSON_H

#include "llvm/Support/JSON.h"

namespace cuda_tidy {

/// The error is a clause about the file: "it is not valid JSON: ...".
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Utf8);

} // namespace cuda_tidy

#endif
