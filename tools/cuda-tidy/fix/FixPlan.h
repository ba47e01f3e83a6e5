// Chooses the fixes that can be applied together, and works out the new text.

#ifndef CUDA_TIDY_FIX_FIXPLAN_H
#define CUDA_TIDY_FIX_FIXPLAN_H

#include "run/Finding.h"
#include "clang/Tooling/Core/Replacement.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_tidy {

struct FixPolicy {
  /// Take a note's fix where the warning has none.
  bool UseNotes = false;
  /// Fix files that do not compile, too.
  bool DespiteErrors = false;
};

/// The edits that \p Policy takes from \p F.
llvm::ArrayRef<Edit> editsOf(const Finding &F, FixPolicy Policy);

/// Removes the fixes that overlap an earlier one or reach a file that is not
/// among \p Read, with a note that says so.
void dropUnusableFixes(std::vector<Finding> &Findings,
                       llvm::ArrayRef<ReadFile> Read, FixPolicy Policy);

/// \p Findings with the edits that fixing would make, each once and on the
/// first finding that needs it, since other tools apply all that they are
/// given. A helper behind its guard is harmless twice, and stays on each.
std::vector<Finding> withDistinctEdits(std::vector<Finding> Findings,
                                       FixPolicy Policy);

struct FileChange {
  /// With links resolved.
  std::string Path;
  std::string Original;
  clang::tooling::Replacements Edits;

  std::string newText() const {
    return llvm::cantFail(
        clang::tooling::applyAllReplacements(Original, Edits));
  }
};

struct FixPlan {
  std::vector<FileChange> Changes;
  /// How many findings the changes mend.
  unsigned FixCount = 0;
  /// Why some files cannot be changed.
  std::vector<std::string> Refusals;
};

/// \p StyleOf gives the name of the clang-format style for a file's edits.
FixPlan planFixes(llvm::ArrayRef<Finding> Findings,
                  llvm::ArrayRef<ReadFile> Read, FixPolicy Policy,
                  llvm::vfs::FileSystem &Files,
                  llvm::function_ref<std::string(llvm::StringRef)> StyleOf);

} // namespace cuda_tidy

#endif
