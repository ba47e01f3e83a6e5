#include "project/stated/CMakeVariables.h"
#include "project/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

CMakeWords wordsAfter(CMakeWords Words, StringRef Keyword) {
  const CMakeWords Rest =
      Words.drop_until([&](StringRef Word) { return Word == Keyword; });
  return Rest.drop_front(!Rest.empty());
}

CMakeWords wordsBefore(CMakeWords Words, StringRef Keyword) {
  return Words.take_until([&](StringRef Word) { return Word == Keyword; });
}

/// \p Words are two or more.
static void computeString(CMakeWords Words, BuildVariables &Variables) {
  const StringRef Does = Words[0];
  const size_t Output =
      std::min(StringSwitch<size_t>(Does)
                   .Cases({"APPEND", "PREPEND", "CONCAT"}, 1)
                   .Case("JOIN", 2)
                   .Case("REPLACE", 3)
                   .Case("REGEX", Words[1] == "REPLACE" ? 4 : 3)
                   .Default(Words.size()),
               Words.size() - 1);
  const std::string Input = join(Words.drop_front(Output + 1), "");
  std::string &Value = Variables[Words[Output]];
  constexpr size_t LongestText = 1 << 20;
  if (Does == "APPEND")
    Value += Input;
  else if (Does == "PREPEND" || Does == "CONCAT")
    Value = Input + (Does == "CONCAT" ? "" : Value);
  else if (Does == "TOUPPER" || Does == "TOLOWER")
    Value = Does == "TOUPPER" ? StringRef(Words[1]).upper()
                              : StringRef(Words[1]).lower();
  else if (Does == "REPLACE" && Output == 3 && !Words[1].empty() &&
           Input.size() * Words[2].size() < LongestText)
    Value = join(split(Input, Words[1]), Words[2]);
  else
    Value = UnknownText;
}

/// \p Words are two or more.
static void computeList(CMakeWords Words, BuildVariables &Variables) {
  const StringRef Does = Words[0];
  const CMakeWords Given = Words.drop_front(2);
  Strings Items = itemsOf(Variables.lookup(Words[1]));
  if (is_contained({"LENGTH", "GET", "JOIN", "SUBLIST", "FIND"}, Does)) {
    Variables[Words.back()] = UnknownText;
    return;
  }
  if (Does == "APPEND" || Does == "PREPEND") {
    Items.insert(Does == "APPEND" ? Items.end() : Items.begin(), Given.begin(),
                 Given.end());
  } else if (Does == "REMOVE_ITEM") {
    erase_if(Items, [&](auto &Item) { return is_contained(Given, Item); });
  } else if (Does == "FILTER" && Given.size() == 3) {
    const Regex Pattern(Given[2]);
    erase_if(Items, [&](StringRef Item) {
      return Pattern.match(Item) == (Given[0] == "EXCLUDE");
    });
  } else if (!is_contained({"REMOVE_DUPLICATES", "SORT", "REVERSE"}, Does)) {
    Items = {UnknownText.str()};
  }
  Variables[Words[1]] = join(Items, ";");
}

/// \p Words are a prefix, three lists of keywords, and the arguments.
static void parseArguments(CMakeWords Words, BuildVariables &Variables) {
  const std::string Prefix = Words[0] + "_";
  const Strings Switches = itemsOf(Words[1]), OfOne = itemsOf(Words[2]),
                OfMany = itemsOf(Words[3]);
  std::string Filled = "UNPARSED_ARGUMENTS";
  Variables.erase(Prefix + Filled);
  for (const std::string &Name :
       concat<const std::string>(Switches, OfOne, OfMany))
    Variables.erase(Prefix + Name);
  for (const std::string &Word : Words.drop_front(4))
    if (is_contained(Switches, Word))
      Variables[Prefix + Word] = "TRUE";
    else if (is_contained(OfOne, Word) || is_contained(OfMany, Word))
      Filled = Word;
    else if (std::string &List = Variables[Prefix + Filled]; List.empty())
      List = Word;
    else
      List += ";" + Word;
}

void computeVariables(StringRef Command, CMakeWords Words, StringRef Source,
                      BuildVariables &Variables) {
  const StringRef First = Words[0];
  const bool HasTwo = Words.size() > 1;
  if (Command == "string" && HasTwo)
    return computeString(Words, Variables);
  if (Command == "list" && HasTwo)
    return computeList(Words, Variables);
  if (Command == "cmake_parse_arguments" && First == "PARSE_ARGV" &&
      Words.size() == 6) {
    Strings All = Words.drop_front(2),
            Given = itemsOf(Variables.lookup("ARGV"));
    size_t Skipped = 0;
    to_integer(Words[1], Skipped);
    append_range(All, drop_begin(Given, std::min(Skipped, Given.size())));
    return parseArguments(All, Variables);
  }
  if (Command == "cmake_parse_arguments" && Words.size() >= 4)
    return parseArguments(Words, Variables);
  if (Command == "file" && HasTwo && First.starts_with("GLOB")) {
    Strings Found;
    for (const StringRef Pattern : Words.drop_front(2))
      if (Pattern.contains('.'))
        append_range(Found, pathsMatching(Pattern, Source, First != "GLOB"));
    Variables[Words[1]] = join(Found, ";");
    return;
  }
  if (Command.starts_with("pkg_"))
    addCMakePackage(Variables, First);
  // Any of its words may name a new variable. Only some commands replace one.
  for (const auto [At, Word] : enumerate(Words))
    if (!Variables.contains(Word) || (At == 0 && Command.starts_with("get_")) ||
        (At == 1 && Command == "math") ||
        (At > 0 && StringRef(Words[At - 1]).ends_with("_VARIABLE")))
      Variables[Word] = UnknownText;
}

} // namespace cuda_tidy
