#include "report/StatedTargets.h"
#include "project/Sources.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

/// Matches a line up to a target of \p Names, such as "sm_35, sm_50", in a flag
/// or in CMake's list. Comments do not count.
static Regex lineNaming(StringRef Names) {
  Strings Numbers;
  for (const StringRef Name : split(Names, ", "))
    Numbers.emplace_back(
        Name.drop_until(llvm::isDigit).take_while(llvm::isDigit));
  return {"^[^#]*(sm_|compute_|ARCHITECTURES([^#]*[^#0-9])?)(" +
              join(Numbers, "|") + ")([^0-9]|$)",
          Regex::Newline};
}

void noteStatedTargets(MutableArrayRef<Finding> Findings,
                       ArrayRef<std::string> BuildFiles) {
  for (Finding &F : Findings) {
    StringRef Names = F.Main.Text;
    if (!Names.consume_front(DroppedTargetsPrefix))
      continue;
    const Regex Line = lineNaming(Names.split(", which").first);
    for (const StringRef File : SetVector<StringRef>(from_range, BuildFiles)) {
      const std::string Text = textOfFile(File.str()).value_or("");
      if (SmallVector<StringRef> Parts; Line.match(Text, &Parts))
        F.Notes.push_back(
            {"this build file names such a target",
             {File.str(), unsigned(Parts[3].data() - Text.data()), 0},
             {},
             {}});
    }
  }
}

} // namespace cuda_tidy
