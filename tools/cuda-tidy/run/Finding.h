// What analysing a file yields, in a form that outlives the parse.

#ifndef CUDA_TIDY_RUN_FINDING_H
#define CUDA_TIDY_RUN_FINDING_H

#include "Files.h"
#include "arch/Target.h"
#include <optional>
#include <vector>

namespace cuda_tidy {

/// Bytes of a file. Every path here is absolute.
struct Span {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
};

struct Edit {
  Span Where;
  std::string Text;
};

struct Message {
  std::string Text;
  /// The file is empty for a message about the command or the configuration.
  Span Where;
  std::vector<Span> Highlights;
  std::vector<Edit> Edits;
};

struct Finding {
  enum class Severity : uint8_t {
    Remark,
    Warning,
    WarningAsError,
    CompileError
  };

  std::string Check;
  Severity Level = Severity::Warning;
  /// Without the list of targets, which is added when it is printed.
  Message Main;
  std::vector<Message> Notes;

  TargetList Targets;
  /// Whether the targets say something: the check named them, or the finding
  /// does not hold for all.
  bool NamesTargets = false;
  /// Whether it comes from a parse without errors that no check explains.
  bool IsTrusted = true;

  bool isConfigurationProblem() const { return Check == "clang-tidy-config"; }
};

inline bool isCompileError(const Finding &F) {
  return F.Level == Finding::Severity::CompileError;
}

/// A file of the user's own, as it was when clang read it.
struct ReadFile {
  std::string File;
  uint64_t Hash = 0;
};

struct JobResult {
  std::vector<Finding> Findings;
  std::vector<ReadFile> Read;
  /// Why the file was not analysed; empty if it was.
  std::string Failure;
};

std::string serialize(const JobResult &Result);

/// None if \p Bytes are cut short or damaged.
std::optional<JobResult> deserialize(llvm::StringRef Bytes);

} // namespace cuda_tidy

#endif
