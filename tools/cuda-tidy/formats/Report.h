// A run's findings with lines, columns and UTF-8 text, and the formats for
// programs that they are written in.

#ifndef CUDA_TIDY_FORMATS_REPORT_H
#define CUDA_TIDY_FORMATS_REPORT_H

#include "fix/FixPlan.h"
#include "formats/Fingerprint.h"
#include "llvm/Support/JSON.h"

namespace cuda_tidy {

struct TextRegion {
  /// Relative to the current folder if it lies within, else absolute; empty for
  /// the command line or the configuration. Bytes, as the file system has them.
  std::string Path;
  Position Begin;
  /// Just past the last character, if that is known.
  std::optional<Position> End;

  /// "PATH:LINE:COLUMN: ", or nothing without a path.
  std::string prefix() const;
};

struct Report {
  struct Replacement {
    TextRegion Where;
    std::string Text;
  };

  struct Remark {
    std::string Text;
    TextRegion Where;
    /// Whole, whichever other fixes are applied. Sorted by file and place.
    std::vector<Replacement> Fix;
  };

  struct Item {
    std::string Check;
    Finding::Severity Level;
    Category Kind;
    Remark Main;
    std::vector<Remark> Notes;
    std::vector<std::string> Targets;
    std::string Fingerprint;

    bool isError() const { return Level >= Finding::Severity::WarningAsError; }
    /// "error", "warning" or "note".
    llvm::StringRef levelName() const;
  };

  /// One item for each file that was not analysed.
  std::vector<Item> Failures;
  std::vector<Item> Findings;
  size_t Analysed = 0;
  /// How many findings the baseline took out.
  size_t Baselined = 0;
  /// How many were left out, as nothing launches their kernels.
  size_t Unlaunched = 0;
  /// Their paths are in the form of the findings'.
  std::vector<KernelTemplate> Uninstantiated = {};
  /// Of all files.
  TargetList Targets = {};
};

/// \p File as TextRegion has it. \p Here is the current folder.
std::string reportedPath(const std::string &File, const std::string &Here);

/// A finding that stands for \p File, so that no format shows it as clean.
Finding notAnalysed(const std::string &File, llvm::StringRef Reason);

std::vector<Report::Item> toItems(llvm::ArrayRef<Finding> Findings,
                                  llvm::ArrayRef<Fingerprint> Fingerprints,
                                  FixPolicy Policy, SourceLines &Sources);

void writeSarif(const Report &R, llvm::raw_ostream &Out);
void writeGitHub(const Report &R, llvm::raw_ostream &Out);
void writeGitLab(const Report &R, llvm::raw_ostream &Out);
void writeJson(const Report &R, llvm::raw_ostream &Out);
void writeJsonFields(const Report &R, llvm::json::OStream &J);
void writeHtml(const Report &R, SourceLines &Sources, llvm::raw_ostream &Out);
void writeStatistics(const Report &R, llvm::raw_ostream &Out);

} // namespace cuda_tidy

#endif
