// Reads a Makefile's variables and rules, and follows its default goal to the
// recipes that compile.

#include "command/CompileDatabase.h"
#include "project/Sources.h"
#include "project/stated/MakeText.h"
#include "project/stated/Stated.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

struct MakeRule {
  std::string Target;
  Strings Prerequisites, Recipe;
};

/// What a Makefile shares with those that it starts.
struct MakeRun {
  StatedBuild Result;
  ReadingBudget Budget;
  StringSet<> Started, Compiled;
  unsigned Depth = 0;
};

class MakeReader {
public:
  MakeReader(MakeRun &Run, StringRef Directory)
      : Run(Run), Text(Directory.str(), Run.Budget) {
    Text.Evaluate = [this](StringRef Lines) { readText(Lines); };
  }

  /// \p Words are the arguments of `make`: goals and variables.
  void make(const std::string &File, ArrayRef<std::string> Words);

private:
  void readFile(const std::string &Path);
  void readText(StringRef Contents);
  Truth condition(StringRef Line);
  void readStatement(StringRef Line);
  bool assign(StringRef Line);
  void readRule(StringRef Targets, StringRef Rest);

  std::string onSearchPath(const std::string &Name);
  MakeRule ruleFor(const std::string &Target);
  void build(const std::string &Target);
  void readRecipe(const MakeRule &Rule);
  void readSubMake(const ShellStep &Step, StringRef Item);

  MakeRun &Run;
  MakeText Text;
  StringSet<> Simple, Overridden, Exported, Built;
  std::vector<MakeRule> Rules;
  StringMap<SmallVector<size_t, 1>> RulesByTarget;
  SmallVector<size_t> PatternRules;
  /// Where the rules start that the next recipe line belongs to.
  size_t OpenRules = 0;
  /// A target or a pattern, and an assignment that holds for it.
  std::vector<std::pair<std::string, std::string>> TargetVariables;
  Strings SearchPath;
  /// Once the default goal is done, other goals add only new files.
  bool WantsOnlyNewFiles = false;
  bool ExportsAll = false;
};

} // namespace

constexpr StringLiteral BuiltInVariables = R"(
CC ?= cc
CXX ?= c++
MAKE = make
)";
constexpr StringLiteral BuiltInRules = R"(
%.o: %.cpp ; c++ $(CXXFLAGS) $(CPPFLAGS) -c $<
%.o: %.cc ; c++ $(CXXFLAGS) $(CPPFLAGS) -c $<
%.o: %.c ; cc $(CFLAGS) $(CPPFLAGS) -c $<
)";

void MakeReader::readFile(const std::string &Path) {
  const std::optional<std::string> Contents = textOfFile(Path);
  if (!Contents)
    return;
  Run.Result.Files.push_back(Path);
  Text.Variables["MAKEFILE_LIST"] += " " + quotedForMake(Path);
  readText(*Contents);
}

Truth MakeReader::condition(StringRef Line) {
  auto [Keyword, Rest] = getToken(Line, " \t(");
  Rest = Rest.trim();
  if (Keyword == "ifdef" || Keyword == "ifndef") {
    const std::string Value = Text.definitionOf(Text.expand(Rest)).value_or("");
    return isUnknown(Value) ? Truth() : Value.empty() == (Keyword == "ifndef");
  }
  Strings Sides = splitWords(Rest);
  if (Rest.consume_front("(") && Rest.consume_back(")")) {
    const size_t Comma = std::min(findOutsideBrackets(Rest, ","), Rest.size());
    Sides = {Rest.take_front(Comma).str(), Rest.substr(Comma + 1).str()};
  }
  Sides.resize(2);
  for (std::string &Side : Sides)
    Side = StringRef(Text.expand(Side)).trim().str();
  if (any_of(Sides, isUnknown))
    return std::nullopt;
  return (Sides[0] == Sides[1]) == (Keyword == "ifeq");
}

void MakeReader::readText(StringRef Contents) {
  const SaveAndRestore Deeper(Run.Depth, Run.Depth + 1);
  if (Run.Depth > ReadingBudget::MostDepth ||
      !Run.Budget.spend(Contents.size()))
    return;
  // Each open `if`, and whether the text around it is read.
  SmallVector<std::pair<BranchChain, bool>> Open;
  bool IsRead = true;
  const Strings Lines = logicalLines(Contents, '\\', " ");
  for (size_t At = 0; At < Lines.size(); ++At) {
    const StringRef Whole = Lines[At];
    if (Whole.starts_with("\t") && OpenRules < Rules.size()) {
      for (MakeRule &Rule :
           drop_begin(Rules, IsRead ? OpenRules : Rules.size()))
        Rule.Recipe.push_back(Whole.str());
      continue;
    }
    const StringRef Line =
        Whole.take_front(findOutsideBrackets(Whole, "#")).trim();
    const auto [Keyword, Rest] = getToken(Line, " \t(");
    if (is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Keyword)) {
      Open.emplace_back(BranchChain(Text.Variables), IsRead);
      IsRead = IsRead && Open.back().first.enter(condition(Line));
    } else if (Keyword == "else" && !Open.empty()) {
      IsRead = Open.back().second &&
               Open.back().first.enter(Rest.empty() ? true : condition(Rest));
    } else if (Keyword == "endif" && !Open.empty()) {
      Open.back().first.finish();
      IsRead = Open.pop_back_val().second;
    } else if (Keyword == "define") {
      Strings Body;
      for (++At; At < Lines.size() && getToken(Lines[At]).first != "endef";
           ++At)
        Body.push_back(Lines[At]);
      if (IsRead)
        Text.Variables[getToken(Rest, " \t=:").first] = join(Body, "\n");
    } else if (IsRead && !Line.empty()) {
      readStatement(Line);
    }
  }
}

/// False if \p Line is no assignment.
bool MakeReader::assign(StringRef Line) {
  const size_t Sign = findOutsideBrackets(Line, "=");
  const StringRef Left = Line.take_front(Sign);
  const StringRef Operator = Left.drop_front(Left.rtrim(":+?!").size());
  if (Sign == StringRef::npos ||
      findOutsideBrackets(Left.drop_back(Operator.size()), ":") !=
          StringRef::npos)
    return false;
  const Strings Words =
      wordsOfMake(Text.expand(Left.drop_back(Operator.size())));
  if (Words.empty() ||
      (Overridden.contains(Words.back()) && !is_contained(Words, "override")))
    return true;
  const std::string &Name = Words.back();
  if (is_contained(Words, "export"))
    Exported.insert(Name);
  const std::optional<std::string> Old = Text.definitionOf(Name);
  if (Operator == "?" && Old)
    return true;
  if (Operator.starts_with(":"))
    Simple.insert(Name);
  else if (Operator != "+")
    Simple.erase(Name);
  std::string Value = Line.drop_front(Sign + 1).trim().str();
  if (Simple.contains(Name))
    Value = quotedForMake(Text.expand(Value));
  Text.Variables[Name] = Operator == "!"          ? UnknownText.str()
                         : Operator == "+" && Old ? *Old + " " + Value
                                                  : Value;
  return true;
}

void MakeReader::readStatement(StringRef Line) {
  OpenRules = Rules.size();
  if (assign(Line))
    return;
  const auto [Keyword, Rest] = getToken(Line);
  if (const size_t Colon = findOutsideBrackets(Line, ":");
      Colon != StringRef::npos && Keyword != "vpath")
    return readRule(Line.take_front(Colon), Line.drop_front(Colon).ltrim(':'));
  const Strings Words = wordsOfMake(Text.expand(Line));
  ExportsAll |= Line == "export";
  if (Keyword == "export")
    Exported.insert_range(Words);
  else if (Keyword == "vpath" && Words.size() > 2)
    append_range(SearchPath, drop_begin(Words, 2));
  else if (is_contained({"include", "-include", "sinclude"}, Keyword))
    for (const std::string &Pattern : drop_begin(Words))
      for (const std::string &File : pathsMatching(Pattern, Text.Directory))
        readFile(File);
  if (Keyword.ends_with("include"))
    OpenRules = Rules.size();
}

void MakeReader::readRule(StringRef Targets, StringRef Rest) {
  const size_t Semicolon = findOutsideBrackets(Rest, ";");
  const StringRef Needs = Rest.take_front(Semicolon);
  const Strings Names = wordsOfMake(Text.expand(Targets));
  if (findOutsideBrackets(Needs, "=") != StringRef::npos) {
    for (const std::string &Name : Names)
      TargetVariables.emplace_back(Name, Rest);
    return;
  }
  const std::string Expanded = Text.expand(Needs);
  // As in `$(OBJECTS): %.o: %.cu`.
  const auto [Pattern, OfPattern] = StringRef(Expanded).split(':');
  for (const std::string &Name : Names) {
    MakeRule Rule{Name, wordsOfMake(Expanded), {}};
    if (!OfPattern.empty()) {
      Rule.Prerequisites = wordsOfMake(OfPattern);
      for (std::string &Each : Rule.Prerequisites)
        Each = withStem(Each, stemOf(Pattern.trim(), Name).value_or("%"));
    } else if (const size_t Dot = Name.rfind('.');
               Name[0] == '.' && languageOfFile("x" + Name.substr(0, Dot))) {
      // As in `.cu.o:`.
      Rule = {"%" + Name.substr(Dot), {"%" + Name.substr(0, Dot)}, {}};
    }
    if (Semicolon != StringRef::npos)
      Rule.Recipe.push_back(Rest.drop_front(Semicolon + 1).str());
    (StringRef(Rule.Target).contains('%')
         ? PatternRules.emplace_back()
         : RulesByTarget[Name].emplace_back()) = Rules.size();
    Rules.push_back(std::move(Rule));
  }
}

/// The path of \p Name by `VPATH`; empty if it is not on disk.
std::string MakeReader::onSearchPath(const std::string &Name) {
  if (sys::fs::exists(absolutePath(Name, Text.Directory)))
    return Name;
  const std::string List = Text.expand("$(VPATH) ") + join(SearchPath, " ");
  SmallVector<StringRef> Folders;
  SplitString(List, Folders, ": \t");
  for (const StringRef Folder : Folders)
    if (const std::string Path = (Folder + "/" + Name).str();
        sys::fs::exists(absolutePath(Path, Text.Directory)))
      return Path;
  return "";
}

MakeRule MakeReader::ruleFor(const std::string &Target) {
  MakeRule Whole{Target, {}, {}};
  const auto Add = [&](const MakeRule &Part) {
    Strings &Needs = Whole.Prerequisites;
    // `$<` comes from the rule that has the recipe.
    Needs.insert(Part.Recipe.empty() ? Needs.end() : Needs.begin(),
                 Part.Prerequisites.begin(), Part.Prerequisites.end());
    append_range(Whole.Recipe, Part.Recipe);
  };
  for (const size_t Index : RulesByTarget.lookup(Target))
    Add(Rules[Index]);
  // Of the patterns that fit, Make takes the one with the shortest stem.
  std::optional<std::pair<size_t, MakeRule>> Best;
  for (const size_t Index : PatternRules) {
    const std::optional<StringRef> Stem = stemOf(Rules[Index].Target, Target);
    if (!Whole.Recipe.empty() || !Stem || Rules[Index].Recipe.empty() ||
        (Best && Best->first <= Stem->size()))
      continue;
    MakeRule Instance = Rules[Index];
    for (std::string &Each : Instance.Prerequisites)
      Each = withStem(Each, *Stem);
    if (none_of(Instance.Prerequisites,
                [&](const std::string &Each) {
                  return languageOfFile(Each) && onSearchPath(Each).empty();
                }) &&
        (Rules[Index].Target != "%" || onSearchPath(Target).empty())) {
      Text.Variables["*"] = quotedForMake(*Stem);
      Best = {Stem->size(), std::move(Instance)};
    }
  }
  if (Best)
    Add(Best->second);
  return Whole;
}

void MakeReader::build(const std::string &Target) {
  const SaveAndRestore Deeper(Run.Depth, Run.Depth + 1);
  if (Run.Depth > ReadingBudget::MostDepth || !Built.insert(Target).second ||
      !Run.Budget.spend(PatternRules.size() + TargetVariables.size()))
    return;
  std::optional<BuildVariables> Outside;
  for (size_t At = 0; At < TargetVariables.size(); ++At)
    if (const auto [Pattern, Assignment] = TargetVariables[At];
        stemOf(Pattern, Target)) {
      if (!Outside)
        Outside = Text.Variables;
      assign(Assignment);
    }
  const MakeRule Rule = ruleFor(Target);
  readRecipe(Rule);
  for (const std::string &Each : Rule.Prerequisites)
    build(Each);
  if (Outside)
    Text.Variables = std::move(*Outside);
}

void MakeReader::readRecipe(const MakeRule &Rule) {
  if (Rule.Recipe.empty())
    return;
  Strings Needs;
  for (const std::string &Each : Rule.Prerequisites) {
    if (Each == "|")
      break;
    const std::string Found = onSearchPath(Each);
    Needs.push_back(quotedForMake(Found.empty() ? Each : Found));
  }
  BuildVariables &Variables = Text.Variables;
  Variables["@"] = quotedForMake(Rule.Target);
  Variables["<"] = Needs.empty() ? "" : Needs.front();
  for (const StringRef All : {"^", "+", "?"})
    Variables[All] = join(Needs, " ");
  for (const std::string &Line : Rule.Recipe) {
    const std::string Expanded = Text.expand(Line);
    // Of `for d in a b; do $(MAKE) -C $$d; done`.
    Strings Items{UnknownText.str()};
    for (ShellStep &Step :
         stepsOf(StringRef(Expanded).ltrim("\t @-+"), Text.Directory)) {
      if (Step.Words.front() == "for" && Step.Words.size() > 3)
        Items = ArrayRef(Step.Words).drop_front(3);
      if (Step.Words.front() == "make") {
        for (const std::string &Item : Items)
          readSubMake(Step, Item);
        continue;
      }
      for (const std::string &Word : std::exchange(Step.Words, {}))
        append_range(Step.Words, isSource(Word) && StringRef(Word).contains('*')
                                     ? pathsMatching(Word, Step.Directory)
                                     : Strings{Word});
      if (Step.Words.empty())
        continue;
      // Only a compiler that the recipe names says so, not the guess below.
      const bool IsCxx =
          sys::path::filename(compilerOf(Step.Words)).contains("++");
      // As in `NVCC := $(shell which nvcc)`.
      if (Step.Words.front() == UnknownText)
        Step.Words.front() = any_of(Step.Words, isCudaSource) ? "nvcc" : "c++";
      for (const clang::tooling::CompileCommand &C :
           compilationsOf(std::move(Step)))
        if (Run.Compiled.insert(C.Filename).second || !WantsOnlyNewFiles) {
          Compilation &New = Run.Result.Compilations.emplace_back(
              Compilation{C.Filename, compilesCuda(C), {}, WantsOnlyNewFiles});
          New.Flags.read(C.CommandLine, C.Directory);
          New.Flags.IsCxx = IsCxx || namesLanguage(C.CommandLine, "c++");
        }
    }
  }
}

/// \p Item stands for a shell variable in the folder's name.
void MakeReader::readSubMake(const ShellStep &Step, StringRef Item) {
  std::string Directory = Step.Directory, File;
  Strings Words;
  for (size_t At = 1; At < Step.Words.size(); ++At) {
    const std::string &Word = Step.Words[At];
    if (Word == "-C" && At + 1 < Step.Words.size())
      Directory = absolutePath(Step.Words[++At], Directory);
    else if (Word == "-f" && At + 1 < Step.Words.size())
      File = Step.Words[++At];
    else if (Word[0] != '-')
      Words.push_back(Word);
  }
  Directory = absolutePath(join(split(Directory, UnknownText), Item));
  MakeReader Inner(Run, Directory);
  Inner.WantsOnlyNewFiles = WantsOnlyNewFiles;
  if (ExportsAll)
    Exported.insert_range(Text.Variables.keys());
  for (const StringRef Name : Exported.keys())
    Inner.Text.Variables[Name] =
        quotedForMake(Text.expand(("$(" + Name + ")").str()));
  Inner.make(File.empty() ? makefileIn(Directory)
                          : absolutePath(File, Directory),
             Words);
}

void MakeReader::make(const std::string &File, ArrayRef<std::string> Words) {
  if (!Run.Started.insert(File + " " + join(Words, " ")).second)
    return;
  Text.Variables["CURDIR"] = Text.Variables["PWD"] =
      quotedForMake(Text.Directory);
  readText(BuiltInVariables);
  Strings Goals;
  for (const std::string &Word : Words)
    if (assign(Word))
      Overridden.insert(getToken(Word, "=:+").first);
    else
      Goals.push_back(Word);
  readFile(File);
  const size_t OwnRules = Rules.size();
  OpenRules = OwnRules;
  readText(BuiltInRules);

  if (Goals.empty())
    Goals = wordsOfMake(Text.expand("$(.DEFAULT_GOAL)"));
  const auto IsGoal = [](const MakeRule &Rule) {
    const StringRef Name = Rule.Target;
    return !Name.contains('%') && (Name[0] != '.' || Name.contains('/'));
  };
  if (const auto First = find_if(Rules, IsGoal);
      Goals.empty() && First != Rules.end())
    Goals.push_back(First->Target);
  for (const std::string &Goal : Goals)
    build(Goal);

  WantsOnlyNewFiles = true;
  // A recipe may add rules, so each is copied.
  for (size_t At = 0; At < OwnRules; ++At)
    if (const MakeRule Rule = Rules[At]; IsGoal(Rule))
      build(Rule.Target);
    else
      readRecipe(Rule);
}

StatedBuild readMakefile(const std::string &Path) {
  MakeRun Run;
  MakeReader(Run, sys::path::parent_path(Path)).make(Path, {});
  return std::move(Run.Result);
}

} // namespace cuda_tidy
