// The files of other shards that bear on the findings of this one.

#ifndef CUDA_TIDY_SHARD_INFORMANTS_H
#define CUDA_TIDY_SHARD_INFORMANTS_H

#include "Session.h"

namespace cuda_tidy {

/// Analyses those of \p Others that name something that \p Own has a question
/// about, and then those that their answers depend on.
std::vector<Outcome>
runInformants(Session &Run, llvm::ArrayRef<Outcome> Own,
              std::vector<clang::tooling::CompileCommand> Others,
              const Inputs &All, const FileSystem &Files,
              llvm::function_ref<const llvm::StringSet<> &()> Included);

} // namespace cuda_tidy

#endif
