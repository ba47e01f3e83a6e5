// Workflow commands, which GitHub Actions shows as annotations.

#include "formats/Report.h"
#include "formats/Text.h"

using namespace llvm;

namespace cuda_tidy {

static std::string escapedMessage(StringRef Text) {
  return percentEncoded(Text, [](char C) { return C == '\r' || C == '\n'; });
}

static std::string escapedProperty(StringRef Text) {
  return percentEncoded(Text,
                        [](char C) { return StringRef("\r\n:,").contains(C); });
}

static void writeCommand(const Report::Item &I, raw_ostream &Out) {
  const auto &[Path, Begin, End] = I.Main.Where;
  Out << "::"
      << (I.Level == Finding::Severity::Remark ? "notice" : I.levelName())
      << " ";
  if (!Path.empty()) {
    Out << "file=" << escapedProperty(asUtf8(Path)) << ",line=" << Begin.Line;
    // GitHub takes columns only within one line.
    if (End && End->Line != Begin.Line)
      Out << ",endLine=" << End->Line;
    else
      Out << ",col=" << Begin.Column;
    if (End && End->Line == Begin.Line)
      Out << ",endColumn=" << End->Column;
    Out << ",";
  }
  // The job's log shows the message alone, so that names the place too.
  std::string Text = I.Main.Where.prefix() + I.Main.Text + " [" + I.Check + "]";
  for (const Report::Remark &Note : I.Notes)
    Text += "\n" + Note.Where.prefix() + "note: " + Note.Text;
  Out << "title=" << escapedProperty(I.Check) << "::" << escapedMessage(Text)
      << "\n";
}

void writeGitHub(const Report &R, raw_ostream &Out) {
  // Failures first, as GitHub shows only the first few annotations of a step.
  for (const Report::Item &I :
       concat<const Report::Item>(R.Failures, R.Findings))
    writeCommand(I, Out);
}

} // namespace cuda_tidy
