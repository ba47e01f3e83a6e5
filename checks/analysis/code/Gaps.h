// The record of the functions that a check did not finish, and why.

#ifndef CUDA_TIDY_ANALYSIS_CODE_GAPS_H
#define CUDA_TIDY_ANALYSIS_CODE_GAPS_H

#include "analysis/preprocessor/Pass.h"
#include <map>
#include <set>

namespace cuda_tidy {

/// Why an analysis gave up. docs/bad-input.md lists each.
enum class GapCause : uint8_t {
  None,
  Nesting,
  Size,
  CallDepth,
  Recursion,
  JumpIntoLoop,
  ValueDepth,
  Simulation,
  BlockSize,
  Search,
  CompileError
};

struct Gap {
  const Function *In;
  GapCause Cause;
};

/// An analysis that several checks share keeps its gaps with its result, and
/// adds them each time that it is asked.
class Gaps {
public:
  struct Warning {
    clang::SourceLocation Loc;
    std::string Text;
    /// The function's definition.
    clang::SourceRange Whole;
  };

  explicit Gaps(Unit &U) : U(U) {}

  /// Has what is added from now on count for \p Check, which runs in \p P.
  void startCheck(llvm::StringRef Check, const Pass &P);

  void add(llvm::ArrayRef<Gap> Found);

  /// Empties the record. There is one warning for each cause in a function's
  /// text, however often that is instantiated.
  std::vector<Warning> take();

private:
  struct Entry {
    const clang::FunctionDecl *In;
    /// Empty for all checks.
    std::set<llvm::StringRef> Checks;
  };

  Entry &entryOf(const clang::FunctionDecl &In, GapCause Cause);

  Unit &U;
  llvm::StringRef RunningCheck;
  /// Which sides the pass speaks for.
  bool ForHost = false, ForDevice = false;
  std::map<std::pair<clang::SourceLocation, GapCause>, Entry> All;
};

} // namespace cuda_tidy

#endif
