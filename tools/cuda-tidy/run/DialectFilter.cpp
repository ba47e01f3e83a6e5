#include "run/DialectFilter.h"
#include "Category.h"
#include "run/Spans.h"

using namespace clang;

namespace cuda_tidy {

bool DialectFilter::isExcused(const Diagnostic &Error) const {
  if (isHarmlessForNvcc(Error) || (State && isInUnreadMember(Error, *State)))
    return true;
  if (!Parsed)
    return State && instantiatesDeviceCode(*State);
  return isOfTooNewLibrary(Error, *Parsed) ||
         (!CoversHost && State && isOperatorOfHostCode(Error, *State));
}

/// Holds in a branch that clang has taken only since it could not evaluate an
/// earlier condition. The build may well take another.
bool DialectFilter::isInGuessedBranch(const Diagnostic &Info) const {
  if (FailedConditions.empty() || !Text || Info.getLocation().isInvalid())
    return false;
  const SourceLocation Loc =
      Info.getSourceManager().getFileLoc(Info.getLocation());
  return llvm::any_of(Text->branchesAround(Loc), [&](const auto &Branch) {
    return llvm::any_of(FailedConditions, [&](SourceLocation Failed) {
      return Branch.ChainBegin <= Failed && Failed < Branch.Range.getBegin();
    });
  });
}

void DialectFilter::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                     const Diagnostic &Info) {
  const bool IsNvccError =
      Level >= DiagnosticsEngine::Error && Clang.job().Compile.IsNvcc;
  if (Level != DiagnosticsEngine::Note) {
    IsDropping = (IsNvccError && isExcused(Info)) || namesOwnBuiltin(Info) ||
                 isInGuessedBranch(Info);
    IsInError = IsNvccError;
  }
  if (IsDropping)
    return;
  if (isInCondition(Info))
    FailedConditions.push_back(
        Info.getSourceManager().getFileLoc(Info.getLocation()));
  if (IsInError)
    Rejected.record(Info);
  if (IsNvccError)
    patchForNvcc(Info, Clang.patches());
  const unsigned Before = Tidy.getStats().ErrorsIgnoredNOLINT;
  ClangTidyDiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (Tidy.getStats().ErrorsIgnoredNOLINT == Before)
    return;
  if (const std::string Check = Tidy.getCheckName(Info.getID());
      categoryOfCheck(Check) != Category::Other) {
    Silenced.emplace_back().Check = Check;
    Silenced.back().Main.Where =
        toSpan(Clang, Info.getSourceManager(), Info.getLocation());
  }
}

} // namespace cuda_tidy
