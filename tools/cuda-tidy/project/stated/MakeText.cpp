#include "project/stated/MakeText.h"
#include "project/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cuda_tidy {

std::string quotedForMake(StringRef Text) {
  return join(split(Text, '$'), "$$");
}

Strings wordsOfMake(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return {Words.begin(), Words.end()};
}

size_t findOutsideBrackets(StringRef Text, StringRef Chars) {
  int Open = 0;
  for (const auto [At, C] : enumerate(Text)) {
    if (Open == 0 && Chars.contains(C))
      return At;
    Open += (C == '(' || C == '{') - (C == ')' || C == '}');
  }
  return StringRef::npos;
}

std::optional<StringRef> stemOf(StringRef Pattern, StringRef Word) {
  const auto [Front, Back] = Pattern.split('%');
  if (Word.consume_front(Front) && Word.consume_back(Back) &&
      (Word.empty() || Front != Pattern))
    return Word;
  return std::nullopt;
}

std::string withStem(StringRef Pattern, StringRef Stem) {
  const auto [Front, Back] = Pattern.split('%');
  return Front == Pattern ? Pattern.str() : (Front + Stem + Back).str();
}

std::optional<std::string> MakeText::definitionOf(StringRef Name) const {
  if (const auto Found = Variables.find(Name); Found != Variables.end())
    return Found->second;
  return sys::Process::GetEnv(Name);
}

std::string MakeText::expand(StringRef Text) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  std::string Result;
  while (!Text.empty()) {
    if (Depth > ReadingBudget::MostDepth)
      return UnknownText.str();
    const auto [Plain, Rest] = Text.split('$');
    const bool HasBrackets = Rest.starts_with("(") || Rest.starts_with("{");
    const StringRef Inside = Rest.substr(
        HasBrackets,
        HasBrackets ? findOutsideBrackets(Rest.substr(1), ")}") : 1);
    const std::string Value = !HasBrackets && (Inside == "$" || Inside.empty())
                                  ? Inside.str()
                                  : reference(Inside);
    if (!Budget.spend(Plain.size() + Value.size()))
      return UnknownText.str();
    Result += (Plain + Value).str();
    Text = Rest.substr(Inside.size() + (HasBrackets ? 2 : 0));
  }
  return Result;
}

/// \p Text is what the brackets after a `$` hold.
std::string MakeText::reference(StringRef Text) {
  const size_t Blank = findOutsideBrackets(Text, " \t");
  const StringRef Function = Text.take_front(Blank);
  if (Blank == StringRef::npos || Function.contains(':')) {
    const std::string Whole = expand(Text);
    const auto [Name, Substitution] = StringRef(Whole).split(':');
    const std::string Value = isUnknown(Name)
                                  ? UnknownText.str()
                                  : expand(definitionOf(Name).value_or(""));
    const auto [From, To] = Substitution.split('=');
    const StringRef Stem = From.contains('%') ? "" : "%";
    return Substitution.empty() ? Value
                                : apply("patsubst", {(Stem + From).str(),
                                                     (Stem + To).str(), Value});
  }
  SmallVector<StringRef> Arguments;
  for (StringRef Rest = Text.drop_front(Blank).ltrim();;) {
    const size_t Comma = findOutsideBrackets(Rest, ",");
    Arguments.push_back(Rest.take_front(Comma));
    if (Comma == StringRef::npos)
      break;
    Rest = Rest.drop_front(Comma + 1);
  }
  if (std::optional<std::string> Value = control(Function, Arguments))
    return *Value;
  Strings Values;
  for (const StringRef Argument : Arguments)
    Values.push_back(expand(Argument));
  return apply(Function, std::move(Values));
}

/// The functions that expand their arguments themselves. None for any other.
std::optional<std::string> MakeText::control(StringRef Function,
                                             ArrayRef<StringRef> Arguments) {
  const auto Argument = [&](size_t At) {
    return At < Arguments.size() ? expand(Arguments[At]) : "";
  };
  const auto First = [&] { return StringRef(Argument(0)).trim().str(); };
  if (Function == "if") {
    const std::string Test = First();
    return isUnknown(Test) ? UnknownText.str() : Argument(Test.empty() ? 2 : 1);
  }
  if (Function == "eval") {
    Evaluate(expand(join(Arguments, ",")));
    return "";
  }
  if (Function != "foreach" && Function != "call")
    return std::nullopt;
  BuildVariables Hidden;
  const auto Bind = [&](const std::string &Name, StringRef Value) {
    Hidden.try_emplace(Name, Variables.lookup(Name));
    Variables[Name] = quotedForMake(Value);
  };
  Strings Parts;
  const std::string Name = First();
  if (Function == "foreach") {
    for (const std::string &Word : wordsOfMake(Argument(1))) {
      Bind(Name, Word);
      Parts.push_back(Argument(2));
    }
  } else {
    Strings Values;
    for (size_t At = 1; At < Arguments.size(); ++At)
      Values.push_back(Argument(At));
    for (const auto [At, Value] : enumerate(Values))
      Bind(utostr(At + 1), Value);
    Parts.push_back(expand(definitionOf(Name).value_or("")));
  }
  for (const auto &[Bound, Old] : Hidden)
    Variables[Bound] = Old;
  return join(Parts, " ");
}

std::string MakeText::apply(StringRef Function, Strings Arguments) const {
  const Strings Words = wordsOfMake(Arguments.back());
  const bool HasUnknown = any_of(Arguments, isUnknown);
  Arguments.resize(std::max<size_t>(Arguments.size(), 3));
  if (is_contained({"info", "warning", "error"}, Function))
    return "";
  if (Function == "origin")
    return definitionOf(Arguments[0]) ? "file" : "undefined";
  if (Function == "shell")
    return StringSwitch<std::string>(join(Words, " "))
        .Case("pwd", Directory)
        .Cases({"uname", "uname -s"}, "Linux")
        .Default(UnknownText.str());
  if (Function == "subst" && !Arguments[0].empty() &&
      Budget.spend(StringRef(Arguments[2]).count(Arguments[0]) *
                   Arguments[1].size()))
    return join(split(Arguments[2], Arguments[0]), Arguments[1]);
  if (Function == "findstring" &&
      StringRef(Arguments[1]).contains(Arguments[0]))
    return Arguments[0];
  if (Function == "findstring")
    return HasUnknown ? UnknownText.str() : "";
  if (Function == "or")
    return *std::find_if(Arguments.begin(), Arguments.end() - 1,
                         [](StringRef Each) { return !Each.trim().empty(); });
  if (size_t At = 1; Function == "firstword" || Function == "lastword" ||
                     (Function == "word" && to_integer(Arguments[0], At))) {
    At = Function == "lastword" ? Words.size() : At;
    return At - 1 < Words.size() ? Words[At - 1] : "";
  }
  Strings Results;
  for (const std::string &Word : Words)
    if (std::string Each = applyToWord(Function, Arguments, Word);
        !Each.empty() && Budget.spend(Each.size()))
      Results.push_back(std::move(Each));
  if (Function == "sort") {
    sort(Results);
    Results.erase(unique(Results), Results.end());
  }
  return join(Results, " ");
}

std::string MakeText::applyToWord(StringRef Function,
                                  ArrayRef<std::string> Arguments,
                                  StringRef Word) const {
  const StringRef First = StringRef(Arguments[0]).trim();
  const size_t Name = Word.rfind('/') + 1;
  if (Function == "strip" || Function == "sort" || isUnknown(Word))
    return Word.str();
  if (Function == "addprefix" || Function == "addsuffix")
    return (Function == "addprefix" ? First + Word : Word + First).str();
  if (Function == "patsubst") {
    const std::optional<StringRef> Stem = stemOf(First, Word);
    return Stem ? withStem(StringRef(Arguments[1]).trim(), *Stem) : Word.str();
  }
  if ((Function == "filter" || Function == "filter-out") && !isUnknown(First))
    return any_of(wordsOfMake(First),
                  [&](StringRef Pattern) { return stemOf(Pattern, Word); }) ==
                   (Function == "filter")
               ? Word.str()
               : "";
  if (Function == "dir")
    return Name == 0 ? "./" : Word.take_front(Name).str();
  if (Function == "notdir")
    return Word.drop_front(Name).str();
  if (Function == "basename")
    return Word.drop_back(sys::path::extension(Word).size()).str();
  if (Function == "abspath" || Function == "realpath")
    return absolutePath(Word, Directory);
  if (Function != "wildcard")
    return UnknownText.str();
  Strings Paths = pathsMatching(Word, Directory);
  for (std::string &Path : Paths)
    if (!Word.starts_with("/") && StringRef(Path).starts_with(Directory + "/"))
      Path.erase(0, Directory.size() + 1);
  return join(Paths, " ");
}

} // namespace cuda_tidy
