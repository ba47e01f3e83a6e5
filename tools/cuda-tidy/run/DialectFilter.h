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
  /// A target's pass \p CoversHost if it stands for the host's too.
  DialectFilter(clang::tidy::ClangTidyContext &Context, Frontend &Clang,
                Side Parsed, bool CoversHost)
      : ClangTidyDiagnosticConsumer(Context, nullptr,
                                    /*RemoveIncompatibleErrors=*/false),
        Tidy(Context), Clang(Clang), Parsed(Parsed), CoversHost(CoversHost) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Null except during the parse.
  const clang::Sema *State = nullptr;
  const Conditionals *Text = nullptr;

  RejectedExpressions Rejected;
  /// What NOLINT comments have taken out of the CUDA checks' findings.
  std::vector<Finding> Silenced;

private:
  bool isExcused(const clang::Diagnostic &Error) const;
  bool isInGuessedBranch(const clang::Diagnostic &Info) const;

  clang::tidy::ClangTidyContext &Tidy;
  Frontend &Clang;
  const Side Parsed;
  const bool CoversHost;
  std::vector<clang::SourceLocation> FailedConditions;
  bool IsDropping = false, IsInError = false;
};

} // namespace cuda_tidy

#endif
