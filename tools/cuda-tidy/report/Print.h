// Prints and exports findings in clang-tidy's forms.

#ifndef CUDA_TIDY_REPORT_PRINT_H
#define CUDA_TIDY_REPORT_PRINT_H

#include "parse/Frontend.h"
#include "run/Finding.h"

namespace cuda_tidy {

void printFindings(std::vector<Finding> Findings, std::optional<bool> UseColor,
                   const FileSystem &Files);

/// Writes the YAML that clang-apply-replacements and IDEs read.
llvm::Error exportFindings(llvm::ArrayRef<Finding> Findings,
                           llvm::StringRef MainFile, llvm::StringRef Path);

/// " (on sm_52)" if the targets of \p F say something, else nothing.
std::string targetSuffix(const Finding &F);

} // namespace cuda_tidy

#endif
