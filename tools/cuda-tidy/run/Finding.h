// What analysing a file yields, in a form that outlives the parse.

#ifndef CUDA_TIDY_RUN_FINDING_H
#define CUDA_TIDY_RUN_FINDING_H

#include "Category.h"
#include "Files.h"
#include "Protocol.h"
#include "analysis/link/UnitSummary.h"
#include "run/Differences.h"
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

  FixCondition Condition;
  /// The types of each use of the edited text in the passes that offer the fix.
  std::vector<uint64_t> JudgedTypes;

  /// The link step takes it back if there are any, and all hold.
  std::vector<Clause> Unless;

  /// The place in a macro that causes it at each use, if there is one.
  Span Cause;
  /// What its file does as a rule, if that is what the finding is about.
  Habit Usual;
  /// Whether the options let it be one place of a habit.
  bool MayBeJoined = false;
  /// Whether only files that the project's build leaves out have it.
  bool IsUnbuilt = false;
  Reach RunsIn;
  /// Whether it is reported even if nothing launches its kernels.
  bool IsWantedUnlaunched = false;

  bool isConfigurationProblem() const { return Check == "clang-tidy-config"; }
};

inline bool isCompileError(const Finding &F) {
  return F.Level == Finding::Severity::CompileError;
}

inline bool isPedanticNote(const Message &Note) {
  return llvm::StringRef(Note.Text).starts_with(PedanticPrefix);
}

Category categoryOf(const Finding &F);

/// The edits of the finding itself and of its notes.
std::vector<Edit> allEdits(const Finding &F);

void removeEdits(Finding &F);

/// Removes the edits, with a note that says why.
void declineFix(Finding &F, const llvm::Twine &Why);

/// Leaves the fix to `--fix-notes`, on a note that says why.
void moveFixToNote(Finding &F, const llvm::Twine &Why);

/// A file of the user's own, as it was when clang read it.
struct ReadFile {
  std::string File;
  uint64_t Hash = 0;
};

/// How a pass uses the statements of a file. It stays packed, as only a fix in
/// that file needs it.
struct UsesInFile {
  std::string File;
  std::string Bytes;

  bool operator==(const UsesInFile &Other) const {
    return File == Other.File && Bytes == Other.Bytes;
  }
};

/// Why no fix of a check is sure to be harmless, in any file.
struct Objection {
  std::string Check;
  std::string Reason;
};

/// One check, or one glob of checks, that a NOLINT comment names.
struct NoLint {
  Span Where;
  std::string Glob;
  unsigned FirstLine = 0, LastLine = 0;
};

struct JobResult {
  std::vector<Finding> Findings;
  std::vector<ReadFile> Read;
  /// Why the file was not analysed; empty if it was.
  std::string Failure;
  std::vector<UsesInFile> Uses = {};
  std::vector<Objection> Objections = {};
  /// One for each pass that has one of its own.
  std::vector<UnitSummary> Summaries = {};
  std::vector<NoLint> NoLints = {};
  /// The findings of CUDA checks that those took out, without their text.
  std::vector<Finding> Silenced = {};
  /// For one pass: whether the user's declarations might break a library that
  /// was precompiled without them.
  bool MayHideLibraryError = false;
  /// For one pass: what would set the sides of its group apart.
  Differences Matters = {};
};

std::string serialize(const JobResult &Result);
std::string serialize(const SharedFacts &Linked);
std::string serialize(const UnitSummary &Unit);
std::string serialize(const Clause &C);

/// None if \p Bytes are cut short or damaged.
std::optional<JobResult> deserialize(llvm::StringRef Bytes);

} // namespace cuda_tidy

#endif
