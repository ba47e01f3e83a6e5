// Whether anybody reads the runtime's last error after a call or a launch.

#ifndef CUDA_TIDY_ANALYSIS_HOST_LASTERROR_H
#define CUDA_TIDY_ANALYSIS_HOST_LASTERROR_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

class LastError {
public:
  /// What to make of callees and callers that the unit does not show.
  enum Unseen : uint8_t {
    DoesNotRead,
    /// The callers of what a header declares read it, if the main file does.
    CallsLikeThisFile,
    MayRead
  };

  explicit LastError(Unit &U) : U(U) {}

  /// Whether it is read on some path after \p Call: in \p F, in a helper, or
  /// after every call of \p F. With \p FailsCapture, the checked end of a
  /// stream capture around the call counts too.
  bool isReadAfter(const Function &F, const clang::Expr &Call, Unseen Assumed,
                   bool FailsCapture = false);

private:
  bool isReadByCallers(const Function &F, Unseen Assumed, bool FailsCapture);

  Unit &U;
  std::map<std::tuple<const Function *, Unseen, bool>, bool> ByCallers;
  unsigned Depth = 0;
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
