// Reads the commands of a CMake project that decide flags. No command has any
// effect outside this reader.

#include "command/Relocate.h"
#include "project/Sources.h"
#include "project/stated/CMakeTargets.h"
#include "project/stated/CMakeVariables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include <deque>

using namespace llvm;

namespace cuda_tidy {
namespace {

using CMakeBlock = ArrayRef<CMakeCommand>;

class CMakeReader {
public:
  explicit CMakeReader(Strings Wanted) : Wanted(std::move(Wanted)) {}

  StatedBuild read(const std::string &Path, VersionTuple Toolkit);

private:
  void readDirectory(const std::string &Source, const std::string &Binary);
  void readFile(const std::string &Path);
  void run(CMakeBlock Commands);
  void runIf(CMakeBlock Commands);
  void runForEach(CMakeWords Words, CMakeBlock Body);
  void call(StringRef Name, CMakeWords Words);
  std::vector<CMakeArgument> expanded(const CMakeCommand &C);
  Strings wordsOf(const CMakeCommand &C);

  /// Each is false for a command that is not its own.
  bool setVariable(StringRef Name, CMakeWords Words);
  bool changeProject(StringRef Name, CMakeWords Words);
  bool changeDirectory(StringRef Name, CMakeWords Words);
  bool changeTarget(StringRef Name, CMakeWords Words);

  void addTarget(CMakeWords Words, bool IsOfFindCuda);
  void setProperties(CMakeWords Owners, CMakeWords Pairs, bool Appends = false);
  void leaveScope(BuildVariables Outside);
  std::string inSource(StringRef Path) const;
  /// Whether the current command runs wherever its subject exists.
  bool isCertainFor(const CMakeTarget &T) const {
    return T.Number >= DoubtSince;
  }
  void addCompilations(const CMakeTarget &T);

  StatedBuild Result;
  ReadingBudget Budget;
  BuildVariables Variables;
  /// What `set(... PARENT_SCOPE)` has set in the innermost scope.
  BuildVariables ForParent;
  std::deque<CMakeDirectory> Directories;
  CMakeDirectory *Here = nullptr;
  CMakeTargets Targets;
  /// Each is kept whole, as functions and macros point into it.
  std::deque<std::vector<CMakeCommand>> Parsed;
  /// From the `function` or `macro` on, without its end.
  StringMap<CMakeBlock> Functions;
  /// By the path of the source.
  StringMap<BuildVariables> SourceProperties;
  /// The variables of the cache, which every scope sees.
  StringSet<> Cached;
  /// Folders that are to be read even if an option leaves them out.
  Strings Wanted;
  unsigned Depth = 0;
  /// Numbers targets and directories as they are made.
  unsigned Made = 0, NumberOfHere = 0;
  /// Its value at the start of the innermost branch that may not be taken.
  unsigned DoubtSince = 0;
  /// Whether a branch that may not be taken has left this directory.
  bool MayHaveReturned = false;
  bool UsesCuda = false;
  /// `return`, `break` or `continue`, until its block has been left.
  StringRef Jump;
};

} // namespace

/// What CMake sets on Linux, where nvcc and GCC are found.
constexpr StringLiteral CMakePresets = R"(
set(UNIX 1)
set(LINUX 1)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER_ID GNU)
set(CMAKE_CXX_COMPILER_ID GNU)
set(CMAKE_COMPILER_IS_GNUCC 1)
set(CMAKE_COMPILER_IS_GNUCXX 1)
set(CMAKE_CUDA_COMPILER nvcc)
set(CMAKE_CUDA_COMPILER_ID NVIDIA)
set(CUDA_FOUND 1)
set(CUDAToolkit_FOUND 1)
foreach(language C CXX CUDA)
  set(CMAKE_${language}_FLAGS_RELEASE "-O3 -DNDEBUG")
  set(CMAKE_${language}_FLAGS_RELWITHDEBINFO "-O2 -DNDEBUG")
endforeach()
)";

/// How many commands the block has that \p Commands start with, less its end.
static size_t blockLength(CMakeBlock Commands) {
  const std::string Start = Commands.front().Name, End = "end" + Start;
  size_t Open = 0;
  return Commands
      .take_while([&](const CMakeCommand &C) {
        Open += C.Name == Start;
        return C.Name != End || --Open > 0;
      })
      .size();
}

std::string CMakeReader::inSource(StringRef Path) const {
  return Path.contains("$<") || isUnknown(Path)
             ? Path.str()
             : absolutePath(Path, Here->Source);
}

std::vector<CMakeArgument> CMakeReader::expanded(const CMakeCommand &C) {
  std::vector<CMakeArgument> All;
  for (const CMakeArgument &Each : C.Arguments) {
    const std::string Text = expandCMake(Each.Text, Variables, Budget);
    for (std::string &Item : Each.IsQuoted ? Strings{Text} : itemsOf(Text))
      All.push_back({std::move(Item), Each.IsQuoted});
  }
  return All;
}

Strings CMakeReader::wordsOf(const CMakeCommand &C) {
  Strings Words;
  for (CMakeArgument &Each : expanded(C))
    Words.push_back(std::move(Each.Text));
  return Words;
}

void CMakeReader::run(CMakeBlock Commands) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  while (!Commands.empty() && Jump.empty() &&
         Depth < ReadingBudget::MostDepth && Budget.spend(Variables.size())) {
    const StringRef Name = Commands.front().Name;
    const Strings Words = wordsOf(Commands.front());
    const CMakeBlock Block = Commands.take_front(
        is_contained({"if", "foreach", "while", "function", "macro"}, Name)
            ? blockLength(Commands)
            : 1);
    Commands = Commands.drop_front(Block.size());
    if (Name == "if")
      runIf(Block);
    else if (Name == "return" || Name == "break" || Name == "continue")
      Jump = Name;
    else if (Functions.contains(Name))
      call(Name, Words);
    else if (Words.empty() || Name.starts_with("end") || Name == "message")
      continue;
    else if (Name == "foreach")
      runForEach(Words, Block.drop_front());
    else if (Name == "function" || Name == "macro")
      Functions[StringRef(Words[0]).lower()] = Block;
    else if (!setVariable(Name, Words) && !changeProject(Name, Words) &&
             !changeDirectory(Name, Words) && !changeTarget(Name, Words))
      computeVariables(Name, Words, Here->Source, Variables);
  }
}

void CMakeReader::runIf(CMakeBlock Commands) {
  BranchChain Chain(Variables);
  while (!Commands.empty()) {
    const CMakeCommand &Head = Commands.consume_front();
    size_t Length = 0;
    while (Length < Commands.size() && Commands[Length].Name != "else" &&
           Commands[Length].Name != "elseif")
      Length += Commands[Length].Name == "if"
                    ? blockLength(Commands.drop_front(Length))
                    : 1;
    const CMakeBlock Body = Commands.take_front(Length);
    Commands = Commands.drop_front(Length);
    if (!Chain.enter(Head.Name == "else"
                         ? true
                         : cmakeCondition(expanded(Head), Variables)))
      continue;
    const SaveAndRestore Within(DoubtSince,
                                Chain.isInDoubt() ? Made : DoubtSince);
    run(Body);
    MayHaveReturned |= Chain.isInDoubt() && std::exchange(Jump, "") == "return";
  }
  Chain.finish();
}

void CMakeReader::runForEach(CMakeWords Words, CMakeBlock Body) {
  Strings Items = Words.drop_front();
  if (is_contained(Words, "RANGE")) {
    Items = {UnknownText.str()};
  } else if (is_contained(Words, "IN")) {
    Items = wordsAfter(Words, "ITEMS");
    for (const std::string &List :
         wordsBefore(wordsAfter(Words, "LISTS"), "ITEMS"))
      append_range(Items, itemsOf(cmakeValue(Variables, List).value_or("")));
  }
  for (const std::string &Item : Items) {
    Variables[Words[0]] = Item;
    run(Body);
    if (Jump == "return" || std::exchange(Jump, "") == "break")
      return;
  }
}

void CMakeReader::call(StringRef Name, CMakeWords Words) {
  const CMakeBlock Definition = Functions[Name];
  const bool HasScope = Definition.front().Name == "function";
  BuildVariables Outside = HasScope ? Variables : BuildVariables();
  const ArrayRef Parameters =
      ArrayRef(Definition.front().Arguments).drop_front();
  Variables["ARGV"] = join(Words, ";");
  Variables["ARGN"] =
      join(Words.drop_front(std::min(Parameters.size(), Words.size())), ";");
  for (const auto [At, Word] : enumerate(Words))
    Variables["ARGV" + utostr(At)] = Word;
  for (const auto [Parameter, Word] : zip(Parameters, Words))
    Variables[Parameter.Text] = Word;
  if (!HasScope)
    return run(Definition.drop_front());
  const SaveAndRestore Scope(ForParent, {});
  const SaveAndRestore Reached(MayHaveReturned);
  run(Definition.drop_front());
  Jump = "";
  leaveScope(std::move(Outside));
}

void CMakeReader::leaveScope(BuildVariables Outside) {
  for (const StringRef Name : Cached.keys())
    Outside.try_emplace(Name, Variables.lookup(Name));
  for (const auto &[Name, Value] : ForParent)
    Outside[Name] = Value;
  Variables = std::move(Outside);
}

bool CMakeReader::setVariable(StringRef Name, CMakeWords Words) {
  const std::string &First = Words[0];
  if (Name == "option" || (Name == "set" && is_contained(Words, "CACHE")))
    Cached.insert(First);
  if (Name == "set" && Words.back() == "PARENT_SCOPE") {
    ForParent[First] = join(wordsBefore(Words.drop_front(), Words.back()), ";");
  } else if (Name == "set") {
    if (!is_contained(Words, "CACHE") || Words.back() == "FORCE" ||
        !Variables.contains(First))
      Variables[First] = join(wordsBefore(Words.drop_front(), "CACHE"), ";");
  } else if (Name == "unset") {
    Variables.erase(First);
  } else if (Name == "option") {
    Variables.try_emplace(First, Words.size() > 2 ? Words[2] : "OFF");
  } else {
    return false;
  }
  return true;
}

bool CMakeReader::changeProject(StringRef Name, CMakeWords Words) {
  const std::string &First = Words[0];
  const auto Generate = [&](StringRef File, StringRef Text,
                            bool Appends = false) {
    std::string Path = absolutePath(File, Here->Binary);
    if (!isWithin(Path, GeneratedFolder))
      Path.insert(0, GeneratedFolder.str());
    if (isUnknown(File))
      return;
    if (!Appends)
      Result.Generated.erase(Path);
    Result.Generated[Path] += Text;
  };
  UsesCuda |= (Name == "project" || Name == "enable_language") &&
              is_contained(Words, "CUDA");
  if (Name == "project") {
    Variables["PROJECT_NAME"] = First;
    Variables.try_emplace("CMAKE_PROJECT_NAME", First);
    Variables["PROJECT_IS_TOP_LEVEL"] =
        Here == &Directories.front() ? "1" : "0";
    const CMakeWords Version = wordsAfter(Words, "VERSION");
    for (const std::string &Prefix : {std::string("PROJECT"), First}) {
      Variables[Prefix + "_SOURCE_DIR"] = Here->Source;
      Variables[Prefix + "_BINARY_DIR"] = Here->Binary;
      if (Version.empty())
        continue;
      Variables[Prefix + "_VERSION"] = Version[0];
      constexpr const char *Parts[] = {"MAJOR", "MINOR", "PATCH"};
      for (const auto [Part, Number] :
           zip(Parts, to_vector(split(Version[0], '.'))))
        Variables[Prefix + "_VERSION_" + Part] = Number;
    }
  } else if (Name == "find_package") {
    // CUDA code is checked as a machine with the toolkit would build it.
    const bool IsToolkit = First == "CUDA" || First == "CUDAToolkit";
    UsesCuda |= IsToolkit || First == "Torch";
    if (First != "CUDA")
      addCMakePackage(Variables, First);
    if (IsToolkit || is_contained(Words, "REQUIRED"))
      Variables[First + "_FOUND"] = "1";
  } else if (Name == "check_language" && First == "CUDA") {
    Variables.try_emplace("CMAKE_CUDA_COMPILER", "nvcc");
  } else if (Name == "find_program" && is_contained(Words, "nvcc")) {
    Variables[First] = "nvcc";
  } else if (Name == "add_subdirectory") {
    readDirectory(inSource(First), absolutePath(sys::path::is_absolute(First)
                                                    ? sys::path::filename(First)
                                                    : First,
                                                Here->Binary));
  } else if (Name == "include") {
    if (First == "CTest")
      Variables.try_emplace("BUILD_TESTING", "ON");
    readFile(inSource(First));
    for (const std::string &Folder :
         itemsOf(Variables.lookup("CMAKE_MODULE_PATH")))
      readFile(inSource((Twine(Folder) + "/" + First + ".cmake").str()));
  } else if (Name == "configure_file") {
    if (const std::optional<std::string> Template = textOfFile(inSource(First));
        Template && Words.size() > 1)
      Generate(Words[1], is_contained(Words, "COPYONLY")
                             ? *Template
                             : configured(*Template, Variables));
  } else if (Name == "file" && Words.size() > 1 &&
             (First == "WRITE" || First == "APPEND")) {
    Generate(inSource(Words[1]),
             join(split(join(Words.drop_front(2), ""), UnknownText), "0"),
             First == "APPEND");
  } else if (Name == "generate_export_header") {
    const auto [File, Text] = exportHeaderOf(Words);
    Generate(File, Text);
  } else {
    return Name == "enable_language" || Name == "install";
  }
  return true;
}

bool CMakeReader::changeDirectory(StringRef Name, CMakeWords Words) {
  CMakeUsage &Usage = Here->Usage;
  if (Name == "include_directories" || Name == "cuda_include_directories") {
    for (const std::string &Word : Words)
      (is_contained(Words, "SYSTEM") ? Usage.SystemFolders : Usage.Folders)
          .push_back(inSource(Word));
    return true;
  }
  if (Name == "remove_definitions") {
    for (const std::string &Word : Words)
      erase(Usage.Options, "SHELL:" + Word);
    return true;
  }
  if (!is_contained(
          {"add_definitions", "add_compile_options", "add_compile_definitions"},
          Name))
    return false;
  if (NumberOfHere < DoubtSince)
    return true;
  if (Name == "add_definitions")
    for (const std::string &Word : Words)
      Usage.Options.push_back(StringRef(Word).contains('"') ? Word
                                                            : "SHELL:" + Word);
  else
    append_range(Name == "add_compile_options" ? Usage.Options
                                               : Usage.Definitions,
                 Words);
  return true;
}

void CMakeReader::addTarget(CMakeWords Words, bool IsOfFindCuda) {
  CMakeTarget &T = Targets[Words[0]];
  T.In = Here;
  T.Number = Made++;
  T.IsOptional = DoubtSince > 0 || MayHaveReturned;
  if (IsOfFindCuda)
    T.OfFindCuda = {Variables, Here->Usage};
  append_range(T.Interface.Libraries, wordsAfter(Words, "ALIAS"));
  for (const std::string &Word : wordsBefore(Words.drop_front(), "OPTIONS"))
    T.Sources.push_back(inSource(Word));
  T.Properties["OPTIONS"] = join(wordsAfter(Words, "OPTIONS"), ";");
  for (const std::string Property :
       {"CUDA_ARCHITECTURES", "CUDA_STANDARD", "CXX_STANDARD",
        "CUDA_SEPARABLE_COMPILATION"})
    T.Properties[Property] = Variables.lookup("CMAKE_" + Property);
}

/// \p Owners are targets or sources.
void CMakeReader::setProperties(CMakeWords Owners, CMakeWords Pairs,
                                bool Appends) {
  for (; Pairs.size() >= 2; Pairs = Pairs.drop_front(2))
    for (const std::string &Owner : Owners) {
      const auto T = Targets.find(Owner);
      const bool IsTarget = T != Targets.end();
      std::string &Value =
          (IsTarget ? T->second.Properties
                    : SourceProperties[inSource(Owner)])[Pairs[0]];
      // A source is CUDA in the build that is to be checked.
      if (Pairs[0] == "LANGUAGE" ||
          (IsTarget ? isCertainFor(T->second) : NumberOfHere >= DoubtSince))
        Value = Appends ? (Twine(Value) + ";" + Pairs[1]).str() : Pairs[1];
      else if (!Appends)
        Value = UnknownText;
    }
}

bool CMakeReader::changeTarget(StringRef Name, CMakeWords Words) {
  if (is_contained({"add_library", "add_executable", "cuda_add_library",
                    "cuda_add_executable", "cuda_compile",
                    "pybind11_add_module"},
                   Name)) {
    addTarget(Words, Name.starts_with("cuda_"));
    return true;
  }
  if (Name == "set_target_properties" ||
      Name == "set_source_files_properties") {
    setProperties(wordsBefore(Words, "PROPERTIES"),
                  wordsAfter(Words, "PROPERTIES"));
    return true;
  }
  if (Name == "set_property") {
    if (const CMakeWords Rest = wordsAfter(Words, "PROPERTY"); !Rest.empty())
      setProperties(wordsBefore(Words, "PROPERTY"),
                    {Rest[0], join(Rest.drop_front(), ";")},
                    is_contained(Words, "APPEND"));
    return true;
  }
  if (!Name.consume_front("target_"))
    return false;
  const auto Found = Targets.find(Words[0]);
  const auto List =
      StringSwitch<Strings CMakeUsage::*>(Name)
          .Case("include_directories", is_contained(Words, "SYSTEM")
                                           ? &CMakeUsage::SystemFolders
                                           : &CMakeUsage::Folders)
          .Case("compile_definitions", &CMakeUsage::Definitions)
          .Case("compile_options", &CMakeUsage::Options)
          .Case("compile_features", &CMakeUsage::Features)
          .Case("link_libraries", &CMakeUsage::Libraries)
          .Default(nullptr);
  if (Found == Targets.end() ||
      (Name.starts_with("compile_") && !isCertainFor(Found->second)))
    return true;
  CMakeTarget &T = Found->second;
  StringRef Scope = "PUBLIC";
  for (const std::string &Word : Words.drop_front()) {
    const bool IsScope = is_contained({"PUBLIC", "PRIVATE", "INTERFACE"}, Word);
    Scope = IsScope ? Word : Scope;
    if (Name == "sources")
      T.Sources.push_back(inSource(Word));
    if (IsScope || !List)
      continue;
    const std::string Item =
        Name == "include_directories" ? inSource(Word) : Word;
    if (Scope != "INTERFACE")
      (T.Own.*List).push_back(Item);
    if (Scope != "PRIVATE")
      (T.Interface.*List).push_back(Item);
  }
  return true;
}

void CMakeReader::readFile(const std::string &Path) {
  const std::optional<std::string> Text = textOfFile(Path);
  if (!Text || !Budget.spend(Text->size()))
    return;
  Result.Files.push_back(Path);
  const std::string Outside = std::exchange(Variables["CMAKE_CURRENT_LIST_DIR"],
                                            sys::path::parent_path(Path).str());
  run(Parsed.emplace_back(parseCMake(*Text)));
  Jump = "";
  Variables["CMAKE_CURRENT_LIST_DIR"] = Outside;
}

void CMakeReader::readDirectory(const std::string &Source,
                                const std::string &Binary) {
  if (any_of(Directories, [&](auto &Each) { return Each.Source == Source; }))
    return;
  CMakeDirectory &New = Directories.emplace_back(
      CMakeDirectory{Source, Binary, Here ? Here->Usage : CMakeUsage(), {}});
  const SaveAndRestore Within(Here, &New);
  const SaveAndRestore Reached(MayHaveReturned);
  const SaveAndRestore Numbered(NumberOfHere, Made++);
  const SaveAndRestore Scope(ForParent, {});
  BuildVariables Outside = Variables;
  Variables["CMAKE_CURRENT_SOURCE_DIR"] = Source;
  Variables["CMAKE_CURRENT_BINARY_DIR"] = Binary;
  readFile(Source + "/CMakeLists.txt");
  for (const std::string &Folder : Wanted)
    if (isWithin(Folder, Source)) {
      const SaveAndRestore Optional(MayHaveReturned, true);
      readDirectory(Folder, Binary + Folder.substr(Source.size()));
    }
  // It stands for the files that no target names.
  addTarget({Source, "%.cu", "%.cpp", "%.c"},
            Variables.contains("CUDA_NVCC_FLAGS"));
  New.Variables = Variables;
  leaveScope(std::move(Outside));
}

void CMakeReader::addCompilations(const CMakeTarget &T) {
  StringMap<StatedFlags> ByLanguage;
  for (const std::string &Item :
       itemsOf(generated(join(T.Sources, ";"), "", ""))) {
    const std::string File = absolutePath(Item, T.In->Source);
    const std::optional<Command::Language> Own = languageOfFile(File);
    Result.HasUnknownSources |= isUnknown(File);
    if (!Own || isUnknown(File) || StringRef(File).ends_with(".cuh"))
      continue;
    const BuildVariables Properties = SourceProperties.lookup(File);
    const bool IsCuda =
        isCudaSource(File) || Properties.lookup("LANGUAGE") == "CUDA";
    const StringRef Language =
        IsCuda ? "CUDA"
        : Own == Command::Language::C && Properties.lookup("LANGUAGE") != "CXX"
            ? "C"
            : "CXX";
    if (!ByLanguage.contains(Language))
      ByLanguage[Language] = flagsOf(T, Language, Targets);
    Result.Compilations.push_back(
        {File, IsCuda, ByLanguage[Language],
         T.IsOptional && none_of(T.Sources, isCudaSource)});
    Result.Compilations.back().Flags.IsCxx = Language == "CXX";
    addPropertyFlags(Properties, T.In->Source,
                     Result.Compilations.back().Flags);
  }
}

StatedBuild CMakeReader::read(const std::string &Path, VersionTuple Toolkit) {
  const std::string Source = sys::path::parent_path(Path).str(),
                    Binary = GeneratedFolder.str() + Source;
  Variables = {{"CMAKE_SOURCE_DIR", Source}, {"CMAKE_BINARY_DIR", Binary}};
  if (!Toolkit.empty())
    addToolkitVersion(Variables, Toolkit);
  run(parseCMake(CMakePresets));
  readDirectory(Source, Binary);
  if (UsesCuda)
    for (const CMakeTarget &T : make_second_range(Targets))
      addCompilations(T);
  return std::move(Result);
}

StatedBuild readCMakeLists(const std::string &Path, VersionTuple Toolkit,
                           const Strings &Wanted) {
  return CMakeReader(Wanted).read(Path, Toolkit);
}

} // namespace cuda_tidy
