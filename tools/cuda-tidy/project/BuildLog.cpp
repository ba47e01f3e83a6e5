#include "project/BuildLog.h"
#include "project/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

static std::string withoutColours(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    const auto [Text, Escape] = Line.split('\x1b');
    Plain += Text;
    Line = Escape.drop_until(isAlpha).substr(1);
  }
  return Plain;
}

/// Drops a word such as `pkg-config --cflags x`, and the option that takes it.
static void dropUnknownWords(Strings &Words) {
  Strings Known;
  for (std::string &Word : Words)
    if (!isUnknown(Word))
      Known.push_back(std::move(Word));
    else if (!Known.empty() &&
             is_contained({"-I", "-D", "-L", "-o", "-isystem", "-Xcompiler",
                           "-Xlinker", "-ccbin", "-arch", "-gencode"},
                          Known.back()))
      Known.pop_back();
  Words = std::move(Known);
}

std::vector<CompileCommand> commandsInLog(StringRef Text,
                                          const std::string &Directory) {
  // Of Make, Ninja and `cmake --build -v`.
  const Regex Change("(Entering directory|Leaving directory|Change Dir:) "
                     "[`'\"]?(.*[^'\"])['\"]?$");
  Strings Entered{Directory};
  std::vector<CompileCommand> Commands;
  for (const std::string &Raw : logicalLines(Text, '\\', " ")) {
    const std::string Line = withoutColours(Raw);
    if (SmallVector<StringRef> Parts; Change.match(Line, &Parts)) {
      const std::string Folder = absolutePath(Parts[2], Entered.back());
      // In a parallel build, folders are not left in order.
      if (!Parts[1].starts_with("Leaving"))
        Entered.push_back(Folder);
      else if (const auto Last =
                   std::find(Entered.rbegin(), Entered.rend() - 1, Folder);
               Last != Entered.rend() - 1)
        Entered.erase(std::next(Last).base());
      continue;
    }
    const auto CommandsIn = [&](const std::string &Folder) {
      std::vector<CompileCommand> Found;
      for (ShellStep &Step : stepsOf(Line, Folder)) {
        dropUnknownWords(Step.Words);
        append_range(Found, compilationsOf(std::move(Step)));
      }
      return Found;
    };
    // Nor need a line come from the folder that was entered last.
    std::vector<CompileCommand> Found = CommandsIn(Entered.back());
    for (const std::string &Folder : reverse(Entered))
      if (!Found.empty() && !sys::fs::exists(Found.front().Filename))
        if (std::vector<CompileCommand> Other = CommandsIn(Folder);
            !Other.empty() && sys::fs::exists(Other.front().Filename))
          Found = std::move(Other);
    append_range(Commands, Found);
  }
  return Commands;
}

} // namespace cuda_tidy
