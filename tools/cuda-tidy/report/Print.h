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

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

/// \p Text on one line, in which GitHub's runner finds no command: it looks for
/// "::" at the start of a line and "##[" anywhere, on standard error too.
std::string asLogText(const llvm::Twine &Text);

/// Prints \p Failure, and returns the exit status for it.
int fail(llvm::Error Failure);

/// "cuda-tidy: error: ..." and "cuda-tidy: warning: ..." on standard error.
void printError(const llvm::Twine &Text);
void printWarning(const llvm::Twine &Text);

/// \p Line as a POSIX shell would need it typed.
std::string shellCommand(llvm::ArrayRef<std::string> Line);

} // namespace cuda_tidy

#endif
