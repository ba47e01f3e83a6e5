// Keeps from clang-tidy the diagnostics that the real build would not lead to.

#ifndef CUDA_TIDY_RUN_DIALECTFILTER_H
#define CUDA_TIDY_RUN_DIALECTFILTER_H

#include "analysis/preprocessor/Conditionals.h"
#include "clang-tidy/ClangTidyDiagnosticConsumer.h"
#include "parse/Frontend.h"
#include "parse/NvccErrors.h"
#include "parse/RejectedExpressions.h"
#include "run/Finding.h"

namespace cuda_tidy {

class DialectFilter : public clang::tidy::ClangTidyDiagnosticConsumer {
public:
  /// \p OnlyFor is the target of a pass that does not stand for the host too.
  DialectFilter(clang::tidy::ClangTidyContext &Context, Frontend &Clang,
                Side OnlyFor)
      : ClangTidyDiagnosticConsumer(Context, nullptr,
                                    /*RemoveIncompatibleErrors=*/false),
        Tidy(Context), Clang(Clang), OnlyFor(OnlyFor) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Null except during the parse.
  const clang::Sema *State = nullptr;
  const Conditionals *Text = nullptr;
  bool IsOfHost = false;

  RejectedExpressions Rejected;
  /// What NOLINT comments have taken out of the CUDA checks' findings.
  std::vector<Finding> Silenced;

private:
  bool isExcused(const clang::Diagnostic &Error) const;
  bool isInGuessedBranch(const clang::Diagnostic &Info) const;

  clang::tidy::ClangTidyContext &Tidy;
  Frontend &Clang;
  const Side OnlyFor;
  std::vector<clang::SourceLocation> FailedConditions;
  bool IsDropping = false, IsInError = false;
};

} // namespace cuda_tidy

#endif
