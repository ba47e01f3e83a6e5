// Follows the string literals of a setup.py to the extensions that get them.

#include "project/Sources.h"
#include "project/Torch.h"
#include "project/stated/PythonText.h"
#include "project/stated/Stated.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

struct PythonLiteral {
  std::string Text;
  /// "cxx" or "nvcc", if it stands under that key.
  std::string Key = {};
  /// Whether it is made of a pair such as `("WITH_CUDA", None)`.
  bool IsMacro = false;
};

/// The literals that a value is made of, whatever its structure.
using PythonLiterals = std::vector<PythonLiteral>;
using PythonBlock = ArrayRef<PythonLine>;

class SetupReader {
public:
  StatedBuild read(const std::string &Path);

private:
  void run(PythonBlock Lines);
  void runIf(PythonBlock &Lines);
  void runStatement(PythonTokens Tokens);
  PythonLiterals literalsOfList(PythonTokens Tokens);
  PythonLiterals literalsOfItem(PythonTokens Tokens);
  PythonLiterals literalsOfName(const std::string &Name);
  void addExtension(PythonTokens Arguments);

  StatedBuild Result;
  std::string Folder, ArchList;
  ReadingBudget Budget;
  BuildVariables Tests;
  /// Of each variable, and of what each function returns.
  StringMap<PythonLiterals> Values;
  /// Those that have not been called yet.
  StringMap<PythonBlock> Functions;
  std::string Running;
  unsigned Depth = 0;
};

} // namespace

/// Takes the lines that are indented below the first of \p Lines, and that one.
static PythonBlock takeBlock(PythonBlock &Lines) {
  const size_t Indent = Lines.consume_front().Indent;
  const PythonBlock Body = Lines.take_while(
      [&](const PythonLine &Line) { return Line.Indent > Indent; });
  Lines = Lines.drop_front(Body.size());
  return Body;
}

static bool namesCudaExtension(const PythonToken &Name) {
  return !Name.IsString && StringRef(Name.Text).ends_with("CUDAExtension");
}

void SetupReader::run(PythonBlock Lines) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  while (!Lines.empty() && Depth < ReadingBudget::MostDepth) {
    const PythonTokens Head = Lines.front().Tokens;
    if (Head[0].is("if")) {
      runIf(Lines);
      continue;
    }
    const PythonBlock Body = takeBlock(Lines);
    if (Head[0].is("def") && Head.size() > 1)
      Functions[Head[1].Text] = Body;
    else if (Body.empty())
      runStatement(Head);
    else if (!Head[0].is("class") && !Head[0].is("except"))
      run(Body);
  }
}

void SetupReader::runIf(PythonBlock &Lines) {
  const size_t Indent = Lines.front().Indent;
  Truth WasTaken = false;
  do {
    const PythonTokens Head = Lines.front().Tokens;
    const PythonBlock Body = takeBlock(Lines);
    const Truth Holds = Head[0].is("else")
                            ? true
                            : truthOf(pythonValue(Head.drop_front(), Tests));
    Truth IsTaken = conjunction(negation(WasTaken), Holds);
    // It is the build with CUDA that is to be checked.
    if (WasTaken != true && Holds != false &&
        any_of(Body, [](const PythonLine &Line) {
          return any_of(Line.Tokens, namesCudaExtension);
        }))
      IsTaken = true;
    WasTaken = disjunction(WasTaken, IsTaken == true ? true : Holds);
    if (IsTaken == true)
      run(Body);
    else if (!IsTaken)
      for (const PythonLine &Line : Body)
        if (Tests.contains(Line.Tokens[0].Text))
          Tests[Line.Tokens[0].Text] = UnknownText;
  } while (!Lines.empty() && Lines[0].Indent == Indent &&
           (Lines[0].Tokens[0].is("elif") || Lines[0].Tokens[0].is("else")));
}

static std::string keyAmong(PythonTokens Tokens) {
  for (const PythonToken &Each : Tokens)
    if (Each.IsString && (Each.Text == "cxx" || Each.Text == "nvcc"))
      return Each.Text;
  return "";
}

void SetupReader::runStatement(PythonTokens Tokens) {
  const std::string &First = Tokens[0].Text;
  if (First == "import" || First == "from")
    return;
  if (Tokens.size() > 2 && Tokens[2].Text == "TORCH_CUDA_ARCH_LIST" &&
      StringRef(First).starts_with("os.environ"))
    for (const PythonToken &Each : Tokens.drop_front(3))
      ArchList = Each.IsString ? Each.Text : ArchList;
  const auto [Target, Value] = splitAt(Tokens, "=");
  if (Value && !splitAt(Target, "[").second) {
    const PythonLiterals New = literalsOfList(*Value);
    const std::string Test =
        Target.size() == 1 ? pythonValue(*Value, Tests) : UnknownText.str();
    for (const PythonToken &Name : Target)
      if (!Name.is(",")) {
        Values[Name.Text] = New;
        Tests[Name.Text] = Test;
      }
    return;
  }
  // As in `flags += x`, `flags.append(x)` and `args["nvcc"] = x`.
  PythonLiterals More = literalsOfList(Tokens.drop_front(
      StringRef(First).contains('.') || Values.contains(First)));
  if (any_of(Tokens, [](const PythonToken &Each) {
        return StringRef(Each.Text).ends_with(".remove");
      }))
    return;
  const std::string Key = keyAmong(Tokens.take_front(3));
  for (PythonLiteral &Each : More)
    Each.Key = Key.empty() ? Each.Key : Key;
  append_range(
      Values[First == "return" ? Running : StringRef(First).split('.').first],
      More);
}

PythonLiterals SetupReader::literalsOfName(const std::string &Name) {
  if (const auto Found = Functions.find(Name); Found != Functions.end()) {
    const PythonBlock Body = Found->second;
    Functions.erase(Found);
    const SaveAndRestore Within(Running, Name);
    run(Body);
  }
  const PythonLiterals Own = Values.lookup(StringRef(Name).split('.').first);
  return Budget.spend(Own.size() * sizeof(PythonLiteral)) ? Own
                                                          : PythonLiterals();
}

/// \p Tokens are separated by commas.
PythonLiterals SetupReader::literalsOfList(PythonTokens Tokens) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  PythonLiterals All;
  for (std::optional Rest = Tokens; Rest && Depth < ReadingBudget::MostDepth;) {
    auto [Item, Next] = splitAt(*Rest, ",");
    Rest = Next;
    const auto [Key, Value] = splitAt(Item, ":");
    for (PythonLiteral &Each : literalsOfItem(Value.value_or(Item))) {
      Each.Key = Value && Each.Key.empty() ? keyAmong(Key) : Each.Key;
      All.push_back(std::move(Each));
    }
  }
  return All;
}

PythonLiterals SetupReader::literalsOfItem(PythonTokens Tokens) {
  if (const auto [Then, Rest] = splitAt(Tokens, "if"); Rest) {
    const auto [Test, Else] = splitAt(*Rest, "else");
    const Truth Holds = truthOf(pythonValue(Test, Tests));
    return Holds ? literalsOfList(*Holds ? Then : Else.value_or(PythonTokens()))
                 : PythonLiterals();
  }
  PythonLiterals All;
  while (!Tokens.empty()) {
    const PythonToken &First = Tokens.consume_front();
    if (First.IsString) {
      // Only `"-a -b".split()` is known, of the ways to go on with a string.
      if (Tokens.empty() || Tokens[0].is(".split"))
        for (std::string &Word :
             Tokens.empty() ? Strings{First.Text} : splitWords(First.Text))
          All.push_back({std::move(Word)});
      continue;
    }
    if (StringRef(First.Text).ends_with(".join") && !Tokens.empty() &&
        Tokens[0].is("(")) {
      // Of `os.path.join(here, "csrc", "a.cu")`, the literals give the path.
      const auto [Inside, After] = splitAt(Tokens.drop_front(), ")");
      Tokens = After.value_or(PythonTokens());
      Strings Parts;
      for (PythonLiteral &Each : literalsOfList(Inside))
        Parts.push_back(std::move(Each.Text));
      All.push_back({join(Parts, "/")});
      continue;
    }
    const size_t Kind = StringRef("([{").find(First.Text);
    if (Kind == StringRef::npos) {
      append_range(All, literalsOfName(First.Text));
      continue;
    }
    const auto [Inside, After] =
        splitAt(Tokens, StringRef(")]}").substr(Kind, 1));
    Tokens = After.value_or(PythonTokens());
    if (splitAt(Inside, "extra_compile_args").second ||
        splitAt(Inside, "define_macros").second)
      addExtension(Inside);
    else if (First.is("(") && Inside.size() == 3 && Inside[0].IsString &&
             !StringRef(Inside[0].Text).starts_with("-") &&
             (Inside[2].IsString || Inside[2].is("None") ||
              isDigit(Inside[2].Text[0])))
      All.push_back({"-D" + Inside[0].Text +
                         (Inside[2].is("None") ? "" : "=" + Inside[2].Text),
                     "", true});
    else
      append_range(All, literalsOfList(Inside));
  }
  return All;
}

void SetupReader::addExtension(PythonTokens Arguments) {
  Strings Files{"%.cu", "%.cpp"}, OfHost, OfCuda;
  for (std::optional Rest = Arguments; Rest;) {
    const auto [Argument, Next] = splitAt(*Rest, ",");
    Rest = Next;
    const auto [Name, Value] = splitAt(Argument, "=");
    const std::string Keyword =
        Value && !Name.empty() ? Name[0].Text : "sources";
    for (const PythonLiteral &Each : literalsOfList(Value.value_or(Argument))) {
      if (Keyword == "sources" && isSource(Each.Text))
        Files.push_back(Each.Text);
      const std::string Flag =
          Keyword == "undef_macros"   ? "-U" + Each.Text
          : Keyword == "include_dirs" ? "-I" + Each.Text
          : Keyword == (Each.IsMacro ? "define_macros" : "extra_compile_args")
              ? Each.Text
              : "";
      if (Each.Key != "nvcc")
        OfHost.push_back(Flag);
      if (Each.Key != "cxx")
        OfCuda.push_back(Flag);
    }
  }
  for (const std::string &File : Files) {
    Compilation &New = Result.Compilations.emplace_back(
        Compilation{absolutePath(File, Folder), isCudaSource(File), {}});
    New.Flags.read(New.IsCuda ? OfCuda : OfHost, Folder);
    if (New.IsCuda && New.Flags.Targets.empty())
      addTorchTargets(ArchList, New.Flags);
  }
}

StatedBuild SetupReader::read(const std::string &Path) {
  const std::vector<PythonLine> Lines =
      parsePython(textOfFile(Path).value_or(""));
  Result.Files.push_back(Path);
  Result.IsTorchExtension = any_of(Lines, [](const PythonLine &Line) {
    return any_of(Line.Tokens, namesCudaExtension);
  });
  if (!Result.IsTorchExtension)
    return std::move(Result);
  Folder = sys::path::parent_path(Path);
  run(Lines);
  if (Result.Compilations.empty())
    addExtension({});
  return std::move(Result);
}

StatedBuild readSetupPy(const std::string &Path) {
  return SetupReader().read(Path);
}

} // namespace cuda_tidy
