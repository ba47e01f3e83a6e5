#include "Log.h"
#include "ExitStatus.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cuda_tidy {

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string firstAndCount(ArrayRef<std::string> Names) {
  return "'" + Names.front() + "'" +
         (Names.size() > 1 ? " and " + utostr(Names.size() - 1) + " more" : "");
}

std::string asLogText(const Twine &Text) {
  std::string Line;
  for (const char C : Text.str()) {
    if (C == '\n' || C == '\r')
      Line += C == '\n' ? "\\n" : "\\r";
    else if (C == '[' && StringRef(Line).ends_with("##"))
      Line += "\\[";
    else
      Line += C;
  }
  return Line;
}

int fail(Error Failure) {
  printError(toString(std::move(Failure)));
  return NotAnalysed;
}

void printError(const Twine &Text) {
  WithColor::error(errs(), "cuda-tidy") << asLogText(Text) << "\n";
}

void printWarning(const Twine &Text) {
  WithColor::warning(errs(), "cuda-tidy") << asLogText(Text) << "\n";
}

std::string shellCommand(ArrayRef<std::string> Line) {
  const auto Quote = [](StringRef Word) {
    if (!Word.empty() && all_of(Word, [](char C) {
          return isAlnum(C) || StringRef("_-+=/.,:@").contains(C);
        }))
      return Word.str();
    return "'" + join(to_vector(split(Word, '\'')), "'\\''") + "'";
  };
  return join(map_range(Line, Quote), " ");
}

} // namespace cuda_tidy
