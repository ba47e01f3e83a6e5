// What the run after a save has found in one document, in the editor's terms.

#ifndef CUDA_TIDY_CLANGD_SAVEDFINDINGS_H
#define CUDA_TIDY_CLANGD_SAVEDFINDINGS_H

#include "SaveRuns.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cuda_tidy {

/// What the editor and clangd have agreed on.
struct Dialogue {
  /// How columns are counted: "utf-8", "utf-16" or "utf-32".
  std::string Encoding = "utf-16";
  bool HasRelatedInformation = false;
};

class SavedFindings {
public:
  SavedFindings() = default;
  SavedFindings(const RunResult &Run, llvm::StringRef File,
                const Dialogue &Terms);

  /// \p Live are clangd's diagnostics for the present text.
  llvm::json::Array mergedWith(const llvm::json::Array &Live);

  /// Moves the findings with their lines, and drops those on changed lines.
  void follow(const llvm::lsp::TextDocumentContentChangeEvent &Change);

  /// The quick fixes for those of \p Diagnostics that came from here.
  llvm::json::Array fixesFor(const llvm::json::Array &Diagnostics,
                             llvm::StringRef Uri) const;

private:
  struct Found {
    llvm::json::Object Diagnostic;
    llvm::json::Array Edits = {};
  };

  std::vector<Found> Findings;
  /// Clangd's findings whose assumption another file has proved wrong.
  std::vector<Found> Refuted;
  /// Whether the run saw the whole project, and the text is still the same.
  bool CanRefute = false;
};

} // namespace cuda_tidy

#endif
