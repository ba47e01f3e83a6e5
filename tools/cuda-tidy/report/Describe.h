// Answers questions from the capability table alone.

#ifndef CUDA_TIDY_REPORT_DESCRIBE_H
#define CUDA_TIDY_REPORT_DESCRIBE_H

#include "arch/Gpus.h"
#include "llvm/Support/Error.h"

namespace cuda_tidy {

/// The limits and features of each target in \p List.
llvm::Error describeTargets(llvm::StringRef List, ToolkitVersion Toolkit,
                            llvm::raw_ostream &Out);

/// Each overload or form of \p Name, with the lowest target that has it.
llvm::Error describeFeature(llvm::StringRef Name, ToolkitVersion Toolkit,
                            llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
