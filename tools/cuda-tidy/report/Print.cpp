#include "report/Print.h"
#include "Protocol.h"
#include "clang-tidy/ClangTidy.h"
#include "report/Causes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace clang::tidy;

namespace cuda_tidy {

static tooling::DiagnosticMessage toTidy(const Message &M) {
  tooling::DiagnosticMessage Result(M.Text);
  Result.FilePath = M.Where.File;
  Result.FileOffset = M.Where.Offset;
  for (const Span &S : M.Highlights) {
    tooling::FileByteRange &Range = Result.Ranges.emplace_back();
    Range.FilePath = S.File;
    Range.FileOffset = S.Offset;
    Range.Length = S.Length;
  }
  for (const auto &[Where, Text] : M.Edits) {
    tooling::Replacements &InFile = Result.Fix[Where.File];
    const tooling::Replacement Change(Where.File, Where.Offset, Where.Length,
                                      Text);
    // Only insertions at one place can meet within a fix; they are joined.
    if (llvm::errorToBool(InFile.add(Change)))
      InFile = InFile.merge(tooling::Replacements(
          {Where.File, InFile.getShiftedCodePosition(Where.Offset), 0, Text}));
  }
  return Result;
}

std::string targetSuffix(const Finding &F) {
  if (!F.NamesTargets)
    return "";
  return F.Targets.empty() ? (TargetsPrefix + "the host)").str()
                           : onTargets(F.Targets);
}

static std::vector<ClangTidyError> toTidy(ArrayRef<Finding> Findings) {
  using Severity = Finding::Severity;
  std::vector<ClangTidyError> Errors;
  for (const Finding &F : Findings) {
    ClangTidyError &E = Errors.emplace_back(
        F.Check,
        isCompileError(F)             ? ClangTidyError::Error
        : F.Level == Severity::Remark ? ClangTidyError::Remark
                                      : ClangTidyError::Warning,
        absolutePath("."), F.Level == Severity::WarningAsError);
    E.Message = toTidy(F.Main);
    E.Message.Message += targetSuffix(F);
    for (const Message &Note : F.Notes)
      E.Notes.push_back(toTidy(Note));
  }
  return Errors;
}

/// A file may have shrunk since it was read, and clang trusts every offset.
static void fitToFiles(Message &M, llvm::vfs::FileSystem &Files) {
  const auto IsOutside = [&](const Span &S) {
    const auto Status = Files.status(S.File);
    return Status && S.Offset + S.Length > Status->getSize();
  };
  if (IsOutside(M.Where))
    M.Where.Offset = 0;
  llvm::erase_if(M.Highlights, IsOutside);
  llvm::erase_if(M.Edits, [&](const Edit &E) { return IsOutside(E.Where); });
}

/// Clang quotes all lines from a message to its edits, and numbers them wrongly
/// where that would be too many.
static void dropFarEdits(Message &M, llvm::vfs::FileSystem &Files) {
  constexpr size_t MostLinesBetween = 3;
  if (M.Edits.empty())
    return;
  const auto Text = Files.getBufferForFile(M.Where.File);
  llvm::erase_if(M.Edits, [&](const Edit &E) {
    const auto [From, To] = std::minmax(E.Where.Offset, M.Where.Offset);
    return E.Where.File != M.Where.File || !Text ||
           (*Text)->getBuffer().slice(From, To).count('\n') > MostLinesBetween;
  });
}

void printFindings(std::vector<Finding> Findings, std::optional<bool> UseColor,
                   const FileSystem &Files) {
  for (Finding &F : Findings) {
    shortenUses(F);
    for (Message &M : llvm::concat<Message>(MutableArrayRef(F.Main), F.Notes)) {
      fitToFiles(M, *Files);
      dropFarEdits(M, *Files);
    }
  }
  ClangTidyOptions Options;
  Options.UseColor = UseColor;
  ClangTidyContext Context(std::make_unique<DefaultOptionsProvider>(
      ClangTidyGlobalOptions(), Options));
  unsigned ErrorCount = 0;
  handleErrors(toTidy(Findings), Context, FB_NoFix, ErrorCount, Files);
  llvm::outs().flush();
}

llvm::Error exportFindings(ArrayRef<Finding> Findings, StringRef MainFile,
                           StringRef Path) {
  // In place, since IDEs and run-clang-tidy create the file and hold it open.
  std::error_code Failure;
  llvm::raw_fd_ostream Out(Path, Failure);
  if (!Failure) {
    exportReplacements(MainFile, toTidy(Findings), Out);
    Out.flush();
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? llvm::createFileError(Path, Failure)
                 : llvm::Error::success();
}

} // namespace cuda_tidy
