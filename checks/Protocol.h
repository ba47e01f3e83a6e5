// What the checks and the driver agree on, beside clang-tidy's own interface.

#ifndef CUDA_TIDY_PROTOCOL_H
#define CUDA_TIDY_PROTOCOL_H

#include "arch/Target.h"

namespace cuda_tidy {

/// The user's list of targets.
constexpr llvm::StringLiteral ArchitecturesOption = "CudaArchitectures";

/// The rows that the user adds to the models table.
constexpr llvm::StringLiteral ModelsOption = "CudaModels";

/// Asks for the findings that are true but pedantic.
constexpr llvm::StringLiteral StrictOption = "Strict";

/// Set by the driver alone: the targets that see exactly what the pass sees,
/// and whether the host does.
constexpr llvm::StringLiteral CoveredTargetsOption = "CudaTidy.CoveredTargets";
constexpr llvm::StringLiteral CoversHostOption = "CudaTidy.CoversHost";

/// Set by the driver alone: the targets in a command's flags that are to be
/// reported as gone.
constexpr llvm::StringLiteral DroppedTargetsOption = "CudaTidy.DroppedTargets";

/// Set by the driver alone: whether the run is that of `--migrate`.
constexpr llvm::StringLiteral MigratesOption = "CudaTidy.Migrates";

/// The check for a file or a function that was not analysed.
constexpr llvm::StringLiteral NotAnalysedCheckName = "cuda-tidy-not-analysed";

/// The driver's own, for `--report-unused-suppressions`.
constexpr llvm::StringLiteral UnusedSuppressionName =
    "cuda-tidy-unused-suppression";

/// Ends its message for a function that another pass may be able to compile.
constexpr llvm::StringLiteral CompileErrorCause =
    "an instantiation of it has a compile error";

/// Lists the capabilities whose only machine code is that of their `a` target.
/// A macro, so that it reaches every program that is given the command.
constexpr llvm::StringLiteral OnlySpecificMacro = "__CUDA_TIDY_ONLY_SPECIFIC__";

/// Says that the true command may have `--use_fast_math`, which an inferred one
/// lacks.
constexpr llvm::StringLiteral MaybeFastMathMacro =
    "__CUDA_TIDY_MAYBE_FAST_MATH__";

/// Says that the build computes its targets, and the command's are a guess.
constexpr llvm::StringLiteral GuessedTargetMacro =
    "__CUDA_TIDY_GUESSED_TARGET__";

/// Starts the note on a finding whose fix was declined, or moved to that note.
constexpr llvm::StringLiteral NoFixPrefix = "no automatic fix: ";

/// Starts the finding on targets that the toolkit has dropped. Their names
/// follow.
constexpr llvm::StringLiteral DroppedTargetsPrefix = "the build's flags name ";

/// The note at each further place that a finding stands for.
constexpr llvm::StringLiteral SameCauseNote = "this has the same cause";

/// Something that a file may do with a name, as far as its text shows.
struct Hazard {
  std::string Call, Name;
  /// Whether it also does harm to what calls the name, however indirectly.
  bool Spreads = false;
};

/// What a fix needs of the other users of its text, besides that they compile.
struct FixCondition {
  /// Each must have the types of a use that the check has judged.
  bool RestsOnTypes = false;
  /// The type that all its edits convert to. Where that stands for double, they
  /// change nothing.
  std::string Precision;
  /// Why it may be wrong for a user that is not analysed; empty if it cannot.
  std::string UnseenUses;
  /// The fixes of all findings that share one of these keys are parts of one.
  /// It is applied whole or not at all.
  std::vector<std::string> JoinedBy = {};
  /// Names that any file may declare for itself. One that does has a say too.
  std::vector<std::string> SharedNames = {};
  /// A file that has one of these, and that the fix does not change, stops it.
  std::vector<Hazard> Hazards = {};
  /// What no file may object to, beside the fixes of the whole check.
  std::vector<std::string> Topics = {};
  /// The kernels whose launches it rests on. A file that was not analysed, and
  /// launches one, stops it.
  std::vector<std::string> Kernels = {};
};

/// A message that names targets does so at its end, in this form, so that the
/// findings of several passes can be merged.
constexpr llvm::StringLiteral TargetsPrefix = " (on ";
inline std::string onTargets(llvm::ArrayRef<Target> Targets) {
  return TargetsPrefix.str() + targetNames(Targets) + ")";
}

} // namespace cuda_tidy

#endif
