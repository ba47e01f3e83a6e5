#include "project/Shell.h"
#include "command/CompileDatabase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

/// How long the `...`, $(...) or $NAME is that \p Text starts with.
static size_t substitutionLength(StringRef Text) {
  if (Text.starts_with("`"))
    return std::min(Text.find('`', 1), Text.size() - 1) + 1;
  if (!Text.starts_with("$(") && !Text.starts_with("${"))
    return 1 + Text.drop_front()
                   .take_while([](char C) { return isAlnum(C) || C == '_'; })
                   .size();
  size_t At = 1;
  for (int Open = 0; At < Text.size();) {
    const char C = Text[At++];
    Open += (C == '(' || C == '{') - (C == ')' || C == '}');
    if (Open == 0)
      break;
  }
  return At;
}

std::vector<ShellStep> stepsOf(StringRef Line, std::string Directory) {
  std::vector<ShellStep> Steps;
  Strings OutsideSubshell;
  std::string Text;
  bool IsRedirection = false;
  const auto EndStep = [&] {
    Strings Words = splitWords(std::exchange(Text, ""));
    while (!Words.empty() &&
           is_contained({"if", "then", "else", "do", "{"}, Words.front()))
      Words.erase(Words.begin());
    if (std::exchange(IsRedirection, false) || Words.empty())
      return;
    if (Words.size() == 2 && Words[0] == "cd")
      Directory = absolutePath(Words[1], Directory);
    else
      Steps.push_back({std::move(Words), Directory});
  };
  for (char Quote = 0; !Line.empty();) {
    const char C = Line.front();
    size_t Length = C == '\\' ? 2 : 1;
    if (Quote != '\'' && (C == '`' || C == '$')) {
      Length = substitutionLength(Line);
      Text += UnknownText;
    } else if (!Quote && StringRef(";&|()<>\n").contains(C)) {
      EndStep();
      IsRedirection = C == '<' || C == '>';
      if (C == '(')
        OutsideSubshell.push_back(Directory);
      if (C == ')' && !OutsideSubshell.empty()) {
        Directory = OutsideSubshell.back();
        OutsideSubshell.pop_back();
      }
    } else {
      if (C == '"' || C == '\'')
        Quote = !Quote ? C : Quote == C ? '\0' : Quote;
      Text += Line.take_front(Length);
    }
    Line = Line.substr(Length);
  }
  EndStep();
  return Steps;
}

static bool isCompiler(StringRef Word) {
  static const Regex Name(
      "^(nvcc(_wrapper)?|(.*-)?(cc|c\\+\\+|gcc|g\\+\\+|"
      "clang|clang\\+\\+)(-[0-9.]+)?|mpi(cc|cxx|c\\+\\+))$");
  return !Word.starts_with("-") && !Word.contains('=') &&
         Name.match(sys::path::filename(Word));
}

std::vector<CompileCommand> compilationsOf(ShellStep Step) {
  Strings &Words = Step.Words;
  const auto Compiler = find_if(Words, isCompiler);
  // A launcher, a time stamp or Ninja's `[3/10]` may come first.
  if (std::any_of(Words.begin(), Compiler, [](StringRef Word) {
        return Word == "echo" || Word == "printf" || Word.starts_with("#");
      }))
    return {};
  Words.erase(Words.begin(), Compiler);
  // As in `nvcc warning : ...`, or a quiet build's `cc a.c`.
  if (is_contained(Words, ":") ||
      none_of(Words, [](StringRef Word) { return Word.starts_with("-"); }))
    return {};

  std::vector<CompileCommand> Found;
  for (size_t At = 1; At < Words.size(); ++At) {
    const StringRef Word = Words[At];
    if (Word.starts_with("-") || isUnknown(Word) || !languageOfFile(Word) ||
        is_contained({"-o", "-include", "--pre-include", "-MF", "-MT"},
                     Words[At - 1]))
      continue;
    if (CompileCommand C(Step.Directory, Word, Words, "");
        reduceToCompileStep(C))
      Found.push_back(std::move(C));
  }
  return Found;
}

Strings logicalLines(StringRef Text, char Continuation, StringRef Joint) {
  Text.consume_front("\xEF\xBB\xBF");
  Strings Lines;
  bool Continues = false;
  for (StringRef Line : split(Text, '\n')) {
    Line.consume_back("\r");
    if (Continues)
      Lines.back() += (Joint + Line.ltrim()).str();
    else
      Lines.push_back(Line.str());
    Continues = (Line.size() - Line.rtrim(Continuation).size()) % 2 == 1;
    if (Continues)
      Lines.back().pop_back();
  }
  return Lines;
}

} // namespace cuda_tidy
