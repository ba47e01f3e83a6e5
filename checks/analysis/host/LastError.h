// Whether anybody reads the runtime's last error after a call or a launch.

#ifndef CUDA_TIDY_ANALYSIS_HOST_LASTERROR_H
#define CUDA_TIDY_ANALYSIS_HOST_LASTERROR_H

#include "analysis/host/EventGraphs.h"
#include "analysis/link/Link.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// Its answers are clauses, as a callee or a caller may be in another file.
class LastError {
public:
  /// What to make of callees and callers that no file shows.
  enum Unseen : uint8_t {
    /// Other files have no say either.
    DoesNotRead,
    /// The callers of what a header declares read it, if the main file does,
    /// or if the run is of a program that does.
    CallsLikeThisFile,
    MayRead
  };

  /// With \p FailsCapture, the checked end of a stream capture counts as a
  /// read.
  LastError(Unit &U, Unseen Assumed, bool FailsCapture = false);

  /// Whether an operation of PyTorch's counts as a read. It checks its own
  /// launch, and so throws for an earlier error too.
  bool TrustsOperations = false;

  /// None if it is read on some path after \p Call: in \p F, in a helper, or
  /// after every call of \p F. Else what the link step may still find to hold.
  std::optional<Clause> doubtAfter(const Function &F, const clang::Expr &Call);

  /// The note for a finding with that doubt, where there is no link step.
  std::string assumptionOf(const Clause &Doubt) const;

  /// Tells the link step what follows each call into another file, and what
  /// each function does that another file may call.
  void tellOtherFiles();

private:
  Clause readAfter(const Function &F, const clang::Expr &Call);
  Clause readAmong(const Function &F, const clang::Expr *After);
  Premise premise(const clang::FunctionDecl &About, bool IsOfCallers,
                  bool IsAssumed);
  Clause afterUse(const Function &F, const Use &Place);
  void define(Clause C, const Premise &Of);
  void definePending();
  bool isLinked() const { return Others.exists() && Assumed != DoesNotRead; }

  Unit &U;
  Link &Others;
  Unseen Assumed;
  bool FailsCapture;
  Solver Known;
  llvm::StringSet<> Defined;
  std::vector<std::pair<const Function *, Premise>> Pending;
};

/// Whether the text of \p F after \p From spells one of \p Names where this
/// build compiles no use of it, as in an assert or under `#ifdef DEBUG`.
bool isNamedInOtherBuilds(Unit &U, const Function &F,
                          clang::SourceLocation From,
                          llvm::ArrayRef<llvm::StringRef> Names);

/// The same, for the functions that read the last error.
bool readsLastErrorInOtherBuilds(Unit &U, const Function &F,
                                 clang::SourceLocation From);

} // namespace cuda_tidy

#endif
