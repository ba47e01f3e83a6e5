// CMake's syntax: commands, variable references, conditions and generator
// expressions.

#ifndef CUDA_TIDY_PROJECT_STATED_CMAKETEXT_H
#define CUDA_TIDY_PROJECT_STATED_CMAKETEXT_H

#include "project/stated/Branches.h"

namespace cuda_tidy {

struct CMakeArgument {
  std::string Text;
  bool IsQuoted = false;
};

struct CMakeCommand {
  /// In lower case.
  std::string Name;
  std::vector<CMakeArgument> Arguments;
};

std::vector<CMakeCommand> parseCMake(llvm::StringRef Text);

/// The items of `a;b`, less the empty ones.
Strings itemsOf(llvm::StringRef List);

/// None if it is not set. A variable of CMake's own, or of a package, is
/// unknown until it is set.
std::optional<std::string> cmakeValue(const BuildVariables &Variables,
                                      llvm::StringRef Name);

/// Makes all variables unknown that start with \p Package and `_`.
void addCMakePackage(BuildVariables &Variables, llvm::StringRef Package);

/// Sets the variables in which CMake tells the release of the toolkit.
void addToolkitVersion(BuildVariables &Variables, llvm::VersionTuple Toolkit);

/// Replaces `${NAME}`, `$ENV{NAME}` and escapes.
std::string expandCMake(llvm::StringRef Text, const BuildVariables &Variables,
                        ReadingBudget &Budget);

/// Whether \p Value is true, as the value of a variable.
Truth isOn(llvm::StringRef Value);

/// The value of an `if`, whose \p Arguments are expanded.
Truth cmakeCondition(llvm::ArrayRef<CMakeArgument> Arguments,
                     const BuildVariables &Variables);

/// Replaces each `$<...>` in \p Text.
std::string generated(llvm::StringRef Text, llvm::StringRef Language,
                      llvm::StringRef Configuration);

/// What `configure_file` makes of \p Template, less the lines whose meaning
/// rests on an unknown value.
std::string configured(llvm::StringRef Template,
                       const BuildVariables &Variables);

/// The name and the text of the file that `generate_export_header` makes from
/// \p Words. Its macros are empty, as they change no finding.
std::pair<std::string, std::string>
exportHeaderOf(llvm::ArrayRef<std::string> Words);

} // namespace cuda_tidy

#endif
