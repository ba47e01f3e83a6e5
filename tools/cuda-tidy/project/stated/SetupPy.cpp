// Follows the string literals of a setup.py, or of a module that compiles its
// extension on import, to the extensions that get them.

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
  /// The keys and keywords that it stands under, the outermost first.
  Strings Keys = {};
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
  PythonLiterals literalsOfCall(const std::string &Name,
                                PythonTokens Arguments);
  PythonLiterals call(const std::string &Name, PythonTokens Arguments);
  void passOver(PythonBlock Lines);
  void addExtension(const PythonLiterals &Arguments);

  StatedBuild Result;
  std::string Folder, ArchList;
  ReadingBudget Budget;
  BuildVariables Tests;
  StringMap<PythonLiterals> Values;
  /// Each starts with its `def`.
  StringMap<PythonBlock> Functions;
  /// Set once the running function has returned.
  std::optional<PythonLiterals> Returned;
  unsigned Depth = 0;
  /// Whether a statement that has run names the key "nvcc".
  bool HasNvccFlags = false;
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

static bool namesCudaExtensionIn(PythonBlock Lines) {
  return any_of(Lines, [](const PythonLine &Line) {
    return any_of(Line.Tokens, namesCudaExtension);
  });
}

static bool namesJitFlagsIn(PythonBlock Lines) {
  return any_of(Lines, [](const PythonLine &Line) {
    return any_of(drop_begin(Line.Tokens),
                  [](auto &Each) { return Each.is(JitFlagsKeyword); });
  });
}

/// Whether \p Lines set `args["nvcc"]`, which only a build with CUDA reads.
static bool startsNvccFlags(PythonBlock Lines) {
  return any_of(Lines, [&](const PythonLine &Line) {
    const PythonTokens Tokens = Line.Tokens;
    return Line.Indent == Lines.front().Indent && Tokens.size() > 4 &&
           Tokens[1].is("[") && Tokens[2].IsString &&
           Tokens[2].Text == "nvcc" && Tokens[4].is("=");
  });
}

/// Forgets the variables that \p Lines, which may or may not run, replace.
void SetupReader::passOver(PythonBlock Lines) {
  for (const PythonLine &Line : Lines) {
    const PythonTokens Tokens = Line.Tokens;
    const std::string &Name = Tokens[0].Text;
    if (Tokens.size() < 2 || !Tokens[1].is("="))
      continue;
    Tests[Name] = UnknownText;
    if (none_of(Tokens.drop_front(), [&](auto &Each) { return Each.is(Name); }))
      Values.erase(Name);
  }
}

void SetupReader::run(PythonBlock Lines) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  while (!Lines.empty() && !Returned && Depth < ReadingBudget::MostDepth &&
         Budget.spend(Lines[0].Tokens.size())) {
    const PythonTokens Head = Lines.front().Tokens;
    if (Head[0].is("if")) {
      runIf(Lines);
      continue;
    }
    const PythonBlock Body = takeBlock(Lines);
    if (Head[0].is("def") && Head.size() > 1)
      Functions[Head[1].Text] = {Body.begin() - 1, Body.end()};
    else if (Body.empty())
      runStatement(Head);
    else if (Head[0].is("try") && !namesCudaExtensionIn(Body) &&
             !namesJitFlagsIn(Body))
      passOver(Body);
    else if (!Head[0].is("class") &&
             (!Head[0].is("except") || namesJitFlagsIn(Body)))
      run(Body);
  }
}

void SetupReader::runIf(PythonBlock &Lines) {
  const size_t Indent = Lines.front().Indent;
  const auto GoesOn = [&] {
    return !Lines.empty() && Lines[0].Indent == Indent &&
           (Lines[0].Tokens[0].is("elif") || Lines[0].Tokens[0].is("else"));
  };
  Truth WasTaken = false;
  do {
    const PythonTokens Head = Lines.front().Tokens;
    const PythonBlock Body = takeBlock(Lines);
    const Truth Holds = Head[0].is("else")
                            ? true
                            : truthOf(pythonValue(Head.drop_front(), Tests));
    Truth IsTaken = conjunction(negation(WasTaken), Holds);
    const bool IsAlone = Head[0].is("if") && !GoesOn();
    // It is the build with CUDA that is to be checked.
    if (WasTaken != true && Holds != false &&
        (namesCudaExtensionIn(Body) || namesJitFlagsIn(Body) ||
         (IsAlone && !HasNvccFlags && startsNvccFlags(Body))))
      IsTaken = true;
    WasTaken = disjunction(WasTaken, IsTaken == true ? true : Holds);
    if (IsTaken == true)
      run(Body);
    else if (!IsTaken)
      passOver(Body);
  } while (GoesOn());
}

static void putUnder(const std::string &Key, PythonLiterals &Value) {
  for (PythonLiteral &Each : Value)
    Each.Keys.insert(Each.Keys.begin(), Key);
}

static bool isUnder(StringRef Key, const PythonLiteral &Literal) {
  return !Literal.Keys.empty() && Literal.Keys[0] == Key;
}

void SetupReader::runStatement(PythonTokens Tokens) {
  const std::string &First = Tokens[0].Text;
  if (First == "import" || First == "from")
    return;
  HasNvccFlags |= any_of(Tokens, [](const PythonToken &Each) {
    return Each.IsString && Each.Text == "nvcc";
  });
  if (First == "return") {
    PythonLiterals Value = literalsOfList(Tokens.drop_front());
    Returned = std::move(Value);
    return;
  }
  if (Tokens.size() > 2 && Tokens[2].Text == "TORCH_CUDA_ARCH_LIST" &&
      StringRef(First).starts_with("os.environ"))
    for (const PythonToken &Each : Tokens.drop_front(3))
      ArchList = Each.IsString ? Each.Text : ArchList;
  if (const auto [Left, Value] = splitAt(Tokens, "="); Value) {
    const PythonTokens Target = splitAt(Left, ":").first;
    if (!splitAt(Target, "[").second) {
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
  }
  // What is left changes a part: `flags += x`, `args["nvcc"].append(x)`.
  StringRef Name, Method;
  std::tie(Name, Method) = StringRef(First).split('.');
  PythonTokens Rest = Tokens.drop_front();
  if (!Values.contains(Name)) {
    literalsOfList(Tokens);
    return;
  }
  const bool HasKey = Rest.size() > 3 && Rest[0].is("[") && Rest[2].is("]");
  const std::string Key = HasKey ? pythonValue(Rest[1], Tests) : "";
  Rest = Rest.drop_front(HasKey ? 3 : 0);
  if (Method.empty() && !Rest.empty())
    Method = StringRef(Rest.consume_front().Text).ltrim('.');
  PythonLiterals More = literalsOfList(Rest);
  if (HasKey)
    putUnder(Key, More);
  PythonLiterals &Whole = Values[Name];
  erase_if(Whole, [&](const PythonLiteral &Old) {
    return Method == "="
               ? isUnder(Key, Old)
               : Method == "remove" &&
                     any_of(More, [&](const PythonLiteral &Each) {
                       return Each.Text == Old.Text && Each.Keys == Old.Keys;
                     });
  });
  if (is_contained({"=", "+=", "append", "extend", "insert", "update"}, Method))
    append_range(Whole, More);
}

PythonLiterals SetupReader::call(const std::string &Name,
                                 PythonTokens Arguments) {
  // Before the arguments, whose defaults may call the function again.
  if (!Budget.spend((Values.size() + Tests.size() + 1) * sizeof(PythonLiteral) *
                    16))
    return {};
  const PythonBlock Definition = Functions[Name];
  const PythonTokens Head = Definition.front().Tokens;
  const SmallVector<PythonTokens> Given = commaItems(Arguments);
  StringMap<PythonLiterals> Inside = Values;
  BuildVariables TestsInside = Tests;
  for (const auto [At, Parameter] : enumerate(commaItems(
           splitAt(Head.drop_front(std::min<size_t>(3, Head.size())), ")")
               .first))) {
    if (Parameter.empty())
      continue;
    std::optional<PythonTokens> Value = splitAt(Parameter, "=").second;
    for (const auto [Place, Argument] : enumerate(Given))
      if (const auto [Keyword, Named] = splitAt(Argument, "=");
          Named ? Keyword.size() == 1 && Keyword[0].is(Parameter[0].Text)
                : Place == At && !Argument.empty())
        Value = Named.value_or(Argument);
    Inside[Parameter[0].Text] = literalsOfList(Value.value_or(PythonTokens()));
    TestsInside[Parameter[0].Text] =
        pythonValue(Value.value_or(PythonTokens()), Tests);
  }

  const SaveAndRestore Scope(Values, std::move(Inside));
  const SaveAndRestore ScopeOfTests(Tests, std::move(TestsInside));
  const SaveAndRestore Running(Returned, {});
  run(Definition.drop_front());
  return Returned.value_or(PythonLiterals());
}

PythonLiterals SetupReader::literalsOfCall(const std::string &Name,
                                           PythonTokens Arguments) {
  if (Functions.contains(Name))
    return call(Name, Arguments);
  PythonLiterals Given = literalsOfList(Arguments);
  if (StringRef(Name).ends_with(".join")) {
    // Of `os.path.join(here, "csrc", "a.cu")`, the literals give the path.
    return {{join(map_range(Given, std::mem_fn(&PythonLiteral::Text)), "/")}};
  }
  // The class may have been put in a variable of any name.
  if (Name == "dict" || !(StringRef(Name).ends_with("CUDAExtension") ||
                          any_of(Given, [](auto &Each) {
                            return isUnder("extra_compile_args", Each) ||
                                   isUnder(JitFlagsKeyword, Each) ||
                                   isUnder("define_macros", Each);
                          })))
    return Given;
  addExtension(Given);
  return {};
}

/// \p Tokens are separated by commas.
PythonLiterals SetupReader::literalsOfList(PythonTokens Tokens) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  PythonLiterals All;
  if (Depth > ReadingBudget::MostDepth)
    return All;
  for (const PythonTokens Item : commaItems(Tokens)) {
    auto [Key, Value] = splitAt(Item, "=");
    if (!Value)
      std::tie(Key, Value) = splitAt(Item, ":");
    PythonLiterals Own = literalsOfItem(Value.value_or(Item));
    if (Value && !Key.empty())
      putUnder(Key[0].Text, Own);
    if (Budget.spend(Own.size() * sizeof(PythonLiteral) * 4))
      append_range(All, Own);
  }
  return All;
}

/// Takes what the brackets hold that \p Tokens start with, if they do.
static std::optional<PythonTokens>
takeBrackets(PythonTokens &Tokens, StringRef Open, StringRef Close) {
  if (Tokens.empty() || !Tokens[0].is(Open))
    return std::nullopt;
  const auto [Inside, After] = splitAt(Tokens.drop_front(), Close);
  Tokens = After.value_or(PythonTokens());
  return Inside;
}

/// The macro of a pair such as `("WITH_CUDA", None)`, if \p Pair is one.
static std::optional<PythonLiteral> macroOf(PythonTokens Pair) {
  if (Pair.size() != 3 || !Pair[0].IsString ||
      StringRef(Pair[0].Text).starts_with("-") ||
      !(Pair[2].IsString || Pair[2].is("None") || isDigit(Pair[2].Text[0])))
    return std::nullopt;
  return PythonLiteral{"-D" + Pair[0].Text +
                           (Pair[2].is("None") ? "" : "=" + Pair[2].Text),
                       {},
                       true};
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
    PythonLiterals Part;
    if (const auto Round = takeBrackets(Tokens, "(", ")")) {
      const std::optional<PythonLiteral> Macro = macroOf(*Round);
      Part = Macro ? PythonLiterals{*Macro} : literalsOfList(*Round);
    } else if (const auto Square = takeBrackets(Tokens, "[", "]")) {
      Part = literalsOfList(*Square);
    } else if (const auto Curly = takeBrackets(Tokens, "{", "}")) {
      Part = literalsOfList(*Curly);
    } else if (const PythonToken &First = Tokens.consume_front();
               First.IsString) {
      // Only `"-a -b".split()` is known, of the ways to go on with a string.
      if (Tokens.empty() || Tokens[0].is(".split"))
        for (std::string &Word :
             Tokens.empty() ? Strings{First.Text} : splitWords(First.Text))
          Part.push_back({std::move(Word)});
    } else if (!isAlpha(First.Text[0]) && First.Text[0] != '_') {
      continue;
    } else if (const auto Arguments = takeBrackets(Tokens, "(", ")")) {
      Part = StringRef(First.Text).ends_with(".copy")
                 ? Values.lookup(StringRef(First.Text).split('.').first)
                 : literalsOfCall(First.Text, *Arguments);
    } else {
      Part = Values.lookup(First.Text);
    }
    if (const auto Index = takeBrackets(Tokens, "[", "]")) {
      const std::string Key = pythonValue(*Index, Tests);
      erase_if(Part, [&](auto &Each) { return !isUnder(Key, Each); });
      for (PythonLiteral &Each : Part)
        Each.Keys.erase(Each.Keys.begin());
    }
    if (Budget.spend(Part.size() * sizeof(PythonLiteral)))
      append_range(All, Part);
  }
  return All;
}

void SetupReader::addExtension(const PythonLiterals &Arguments) {
  Strings Files{"%.cu", "%.cpp"}, OfHost, OfCuda;
  for (const PythonLiteral &Each : Arguments) {
    const std::string Keyword = Each.Keys.empty() ? "sources" : Each.Keys[0];
    if (Keyword == JitFlagsKeyword || Keyword == "extra_cflags") {
      (Keyword == JitFlagsKeyword ? OfCuda : OfHost).push_back(Each.Text);
      continue;
    }
    if (Keyword == "sources" && isSource(Each.Text))
      Files.push_back(Each.Text);
    const std::string Flag =
        Keyword == "undef_macros" ? "-U" + Each.Text
        : Keyword == "include_dirs" || Keyword == "extra_include_paths"
            ? "-I" + Each.Text
        : Keyword == (Each.IsMacro ? "define_macros" : "extra_compile_args")
            ? Each.Text
            : "";
    const bool IsForBoth = Each.Keys.size() < 2;
    if (IsForBoth || Each.Keys[1] == "cxx")
      OfHost.push_back(Flag);
    if (IsForBoth || Each.Keys[1] == "nvcc")
      OfCuda.push_back(Flag);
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
  Result.IsJit = !namesCudaExtensionIn(Lines) && namesJitFlagsIn(Lines);
  Result.IsTorchExtension = Result.IsJit || namesCudaExtensionIn(Lines);
  if (!Result.IsTorchExtension)
    return std::move(Result);
  Folder = sys::path::parent_path(Path);
  run(Lines);
  // Such a module often compiles when a function is first called.
  for (const PythonLine &Line : Lines)
    if (Result.IsJit && Result.Compilations.empty() && Line.Tokens.size() > 1 &&
        Line.Tokens[0].is("def") && Functions.contains(Line.Tokens[1].Text))
      call(Line.Tokens[1].Text, {});
  if (Result.Compilations.empty())
    addExtension({});
  return std::move(Result);
}

StatedBuild readSetupPy(const std::string &Path) {
  return SetupReader().read(Path);
}

} // namespace cuda_tidy
