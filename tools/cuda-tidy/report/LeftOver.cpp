#include "report/LeftOver.h"
#include "Log.h"
#include "formats/Report.h"
#include "report/Print.h"

using namespace llvm;

namespace cuda_tidy {

void printLeftOver(ArrayRef<Finding> Findings, SourceLines &Sources,
                   raw_ostream &Out) {
  if (Findings.empty())
    return;
  Out << "Left for a person:\n";
  const std::string Here = absolutePath(".");
  std::optional<std::string> Heading;
  for (const Finding &F : Findings) {
    const auto &[File, Offset, Length] = F.Main.Where;
    const std::string Name = File.empty() ? "the configuration"
                                          : asLogText(reportedPath(File, Here));
    if (std::exchange(Heading, Name) != Name)
      Out << "\n" << Name << "\n";
    const Position At = Sources.positionOf(File, Offset);
    // In the form that editors jump to.
    Out << "  " << Name << ":" << At.Line << ":" << At.Column << ": "
        << (isCompileError(F) ? "error: " : "warning: ")
        << asLogText(F.Main.Text + targetSuffix(F)) << " [" << F.Check << "]\n";
    for (const Message &Note : F.Notes)
      if (StringRef(Note.Text).starts_with(NoFixPrefix) ||
          !Note.Edits.empty() ||
          (isCompileError(F) && &Note == &F.Notes.front()))
        Out << "    " << asLogText(Note.Text) << "\n";
    if (!F.IsTrusted && !isCompileError(F) && !F.Main.Edits.empty())
      Out << "    it has a repair, which waits until the file's other errors "
             "are mended, or for --fix-errors\n";
  }
}

} // namespace cuda_tidy
