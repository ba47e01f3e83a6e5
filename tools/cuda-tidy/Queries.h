// The options that ask about the configuration, and analyse nothing.

#ifndef CUDA_TIDY_QUERIES_H
#define CUDA_TIDY_QUERIES_H

#include "Configuration.h"

namespace cuda_tidy {

/// Answers --list-checks, --dump-config, --explain-config and
/// --verify-config with an exit status; none if they were not given.
std::optional<int> answerQuery(const Configuration &Config,
                               llvm::StringRef File);

} // namespace cuda_tidy

#endif
