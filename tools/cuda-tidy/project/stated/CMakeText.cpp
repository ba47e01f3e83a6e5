#include "project/stated/CMakeText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VersionTuple.h"

using namespace llvm;

namespace cuda_tidy {

static bool isInCMakeName(char C) { return isAlnum(C) || C == '_'; }

/// Takes `[==[text]==]` from the start of \p Text.
static std::optional<StringRef> takeBracket(StringRef &Text) {
  const StringRef Signs =
      Text.substr(1).take_while([](char C) { return C == '='; });
  if (!Text.consume_front(("[" + Signs + "[").str()))
    return std::nullopt;
  const auto [Inside, Rest] = Text.split(("]" + Signs + "]").str());
  Text = Rest;
  return Inside;
}

static CMakeArgument takeArgument(StringRef &Text) {
  const bool IsQuoted = Text.starts_with("\"");
  size_t End = 0;
  // An unquoted one may hold quotes, as in -DNAME="a b".
  for (bool InQuotes = false; End < Text.size();) {
    const char C = Text[End];
    if (!InQuotes && End > 0 &&
        (IsQuoted || isSpace(C) || C == '(' || C == ')'))
      break;
    InQuotes ^= C == '"';
    End += C == '\\' ? 2 : 1;
  }
  StringRef Word = Text.take_front(End);
  Text = Text.substr(End);
  if (IsQuoted && Word.consume_front("\""))
    Word.consume_back("\"");
  return {Word.str(), IsQuoted};
}

std::vector<CMakeCommand> parseCMake(StringRef Text) {
  std::vector<CMakeCommand> Commands;
  for (unsigned Open = 0; !(Text = Text.ltrim()).empty();) {
    if (Text.consume_front("#")) {
      if (!takeBracket(Text))
        Text = Text.split('\n').second;
    } else if (Open == 0) {
      const StringRef Name = Text.take_while(isInCMakeName);
      Text = Text.drop_front(std::max<size_t>(Name.size(), 1)).ltrim(" \t");
      if (Text.consume_front("(")) {
        Commands.push_back({Name.lower(), {}});
        Open = 1;
      }
    } else if (const char C = Text.front(); C == '(' || C == ')') {
      Text = Text.drop_front();
      if (C == '(' ? ++Open : --Open)
        Commands.back().Arguments.push_back({std::string(1, C)});
    } else if (const std::optional<StringRef> Raw = takeBracket(Text)) {
      Commands.back().Arguments.push_back({Raw->str(), true});
    } else {
      Commands.back().Arguments.push_back(takeArgument(Text));
    }
  }
  return Commands;
}

Strings itemsOf(StringRef List) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ";");
  return {Items.begin(), Items.end()};
}

/// No variable can have a name with a line break.
static std::string packageKey(StringRef Package) {
  return "\n" + Package.upper();
}

void addCMakePackage(BuildVariables &Variables, StringRef Package) {
  Variables[packageKey(Package)] = UnknownText;
}

void addToolkitVersion(BuildVariables &Variables, VersionTuple Toolkit) {
  const std::string Major = utostr(Toolkit.getMajor()),
                    Minor = utostr(Toolkit.getMinor().value_or(0));
  for (const std::string Prefix : {"CUDA", "CUDAToolkit"}) {
    Variables[Prefix + "_VERSION_MAJOR"] = Major;
    Variables[Prefix + "_VERSION_MINOR"] = Minor;
  }
  for (const StringRef Name :
       {"CUDA_VERSION", "CUDA_VERSION_STRING", "CUDAToolkit_VERSION",
        "CMAKE_CUDA_COMPILER_VERSION"})
    Variables[Name] = Toolkit.getAsString();
}

std::optional<std::string> cmakeValue(const BuildVariables &Variables,
                                      StringRef Name) {
  if (const auto Found = Variables.find(Name); Found != Variables.end())
    return Found->second;
  if (Name.consume_front("ENV{"))
    return sys::Process::GetEnv(Name.rtrim('}'));
  // These are the user's to set.
  static const Regex Unset(
      "^(CMAKE_(BUILD_TYPE|CONFIGURATION_TYPES|MODULE_PATH|"
      "(C|CXX|CUDA)_(FLAGS|STANDARD|ARCHITECTURES).*)|"
      "CUDA_(NVCC_FLAGS.*|SEPARABLE_COMPILATION))$");
  if (Unset.match(Name))
    return std::nullopt;
  static const Regex OfSystem(
      "^(CMAKE_.*|CUDA_(VERSION|TOOLKIT|INCLUDE_DIRS|HOST_COMPILER).*)$");
  if (isUnknown(Name) || Name.ends_with("_FOUND") || OfSystem.match(Name) ||
      Variables.contains(packageKey(Name.split('_').first)))
    return UnknownText.str();
  return std::nullopt;
}

std::string expandCMake(StringRef Text, const BuildVariables &Variables,
                        ReadingBudget &Budget) {
  // The text so far, then the name of each reference that is still open.
  Strings Open(1);
  while (!Text.empty()) {
    if (Text.consume_front("${")) {
      Open.emplace_back();
    } else if (Text.consume_front("$ENV{")) {
      Open.emplace_back("ENV{");
    } else if (Open.size() > 1 && Text.consume_front("}")) {
      const std::string Value = cmakeValue(Variables, Open.back()).value_or("");
      if (!Budget.spend(Value.size()))
        return UnknownText.str();
      Open.pop_back();
      Open.back() += Value;
    } else if (Text.consume_front("\\n")) {
      Open.back() += '\n';
    } else if (Text.consume_front("\\t")) {
      Open.back() += '\t';
    } else if (Text.consume_front("\\r")) {
      Open.back() += '\r';
    } else if (!Text.consume_front("\\\n") && !Text.consume_front("\\\r\n")) {
      Text.consume_front("\\");
      Open.back() += Text.take_front();
      Text = Text.substr(1);
    }
  }
  return Open.front();
}

Truth isOn(StringRef Value) {
  if (isUnknown(Value))
    return std::nullopt;
  return !Value.ends_with("NOTFOUND") &&
         !is_contained<std::initializer_list<StringRef>>(
             {"", "0", "OFF", "NO", "FALSE", "N", "IGNORE"}, Value.upper());
}

namespace {

class ConditionReader {
public:
  ConditionReader(ArrayRef<CMakeArgument> Rest, const BuildVariables &Variables)
      : Rest(Rest), Variables(Variables) {}

  /// CMake gives AND and OR one precedence.
  Truth chain(unsigned Depth = 0) {
    for (Truth Value = test(Depth);;)
      if (take("AND"))
        Value = conjunction(Value, test(Depth));
      else if (take("OR"))
        Value = disjunction(Value, test(Depth));
      else
        return Rest.empty() || take(")") ? Value : std::nullopt;
  }

private:
  bool take(StringRef Keyword) {
    const bool IsNext =
        !Rest.empty() && !Rest[0].IsQuoted && Rest[0].Text == Keyword;
    Rest = Rest.drop_front(IsNext);
    return IsNext;
  }

  CMakeArgument next() {
    return Rest.empty() ? CMakeArgument() : Rest.consume_front();
  }

  std::string valueOf(const CMakeArgument &A) const {
    return A.IsQuoted ? A.Text : cmakeValue(Variables, A.Text).value_or(A.Text);
  }

  Truth test(unsigned Depth);
  Truth compare(const std::string &Left, StringRef Operator);

  ArrayRef<CMakeArgument> Rest;
  const BuildVariables &Variables;
};

} // namespace

Truth ConditionReader::test(unsigned Depth) {
  if (Depth > ReadingBudget::MostDepth)
    return std::nullopt;
  if (take("NOT"))
    return negation(test(Depth + 1));
  if (take("("))
    return chain(Depth + 1);
  if (take("DEFINED")) {
    const std::optional<std::string> Value = cmakeValue(Variables, next().Text);
    return isUnknown(Value.value_or("")) ? Truth() : Value.has_value();
  }
  if (take("EXISTS") || take("IS_DIRECTORY")) {
    const std::string Path = next().Text;
    // The compiler counts as found, under its bare name.
    return isUnknown(Path) ? Truth() : Path == "nvcc" || sys::fs::exists(Path);
  }
  if (take("TARGET") || take("POLICY") || take("COMMAND")) {
    next();
    return std::nullopt;
  }
  const CMakeArgument Left = next();
  if (!Rest.empty() && !is_contained({"AND", "OR", ")"}, Rest[0].Text))
    return compare(valueOf(Left), next().Text);
  const bool IsConstant =
      all_of(Left.Text, isDigit) ||
      is_contained({"ON", "YES", "TRUE", "Y"}, StringRef(Left.Text).upper());
  return isOn(IsConstant || isUnknown(Left.Text) ? Left.Text
              : Left.IsQuoted ? ""
                              : cmakeValue(Variables, Left.Text).value_or(""));
}

Truth ConditionReader::compare(const std::string &Left, StringRef Operator) {
  const std::string Right = valueOf(next());
  if (isUnknown(Left) || isUnknown(Right))
    return std::nullopt;
  if (Operator == "STREQUAL")
    return Left == Right;
  if (Operator == "MATCHES")
    return Regex(Right).match(Left);
  if (Operator == "IN_LIST")
    return is_contained(itemsOf(Right), Left);
  VersionTuple A, B;
  if (A.tryParse(Left) || B.tryParse(Right))
    return false;
  Operator.consume_front("VERSION_");
  return StringSwitch<Truth>(Operator)
      .Case("EQUAL", A == B)
      .Case("LESS", A < B)
      .Case("LESS_EQUAL", A <= B)
      .Case("GREATER", A > B)
      .Case("GREATER_EQUAL", A >= B)
      .Default(std::nullopt);
}

Truth cmakeCondition(ArrayRef<CMakeArgument> Arguments,
                     const BuildVariables &Variables) {
  return ConditionReader(Arguments, Variables).chain();
}

/// \p Text is what `$<` and `>` hold, with the inner ones replaced.
static std::string generatedOnce(StringRef Text, StringRef Language,
                                 StringRef Configuration) {
  const auto [Name, Value] = Text.split(':');
  const SmallVector<StringRef> Parts = to_vector(split(Value, ','));
  const auto Has = [&](StringRef Wanted) {
    return any_of(Parts,
                  [&](StringRef P) { return P.equals_insensitive(Wanted); });
  };
  if (Name == "1" || Name == "BUILD_INTERFACE")
    return Value.str();
  if (Name == "0" || Name == "INSTALL_INTERFACE")
    return "";
  const Truth Holds =
      isUnknown(Value) ? std::nullopt
                       : StringSwitch<Truth>(Name)
                             .Cases({"COMPILE_LANGUAGE", "COMPILE_LANG_AND_ID"},
                                    Has(Language))
                             .Case("CONFIG", Has(Configuration))
                             .Case("PLATFORM_ID", Has("Linux"))
                             .Case("CUDA_COMPILER_ID", Has("NVIDIA"))
                             .Case("BOOL", isOn(Value))
                             .Case("AND", !Has("0"))
                             .Case("OR", Has("1"))
                             .Case("NOT", Has("0"))
                             .Default(std::nullopt);
  return !Holds ? UnknownText.str() : *Holds ? "1" : "0";
}

std::string generated(StringRef Text, StringRef Language,
                      StringRef Configuration) {
  Strings Open(1);
  while (!Text.empty()) {
    if (Text.consume_front("$<")) {
      Open.emplace_back();
    } else if (Open.size() > 1 && Text.consume_front(">")) {
      const std::string Value =
          generatedOnce(Open.back(), Language, Configuration);
      Open.pop_back();
      Open.back() += Value;
    } else {
      Open.back() += Text.front();
      Text = Text.drop_front();
    }
  }
  return Open.front();
}

std::string configured(StringRef Template, const BuildVariables &Variables) {
  static const Regex Reference(R"(@([A-Za-z0-9_]+)@|\$\{([A-Za-z0-9_]+)\})"),
      Switch("^[ \t]*#[ \t]*cmakedefine(01)?[ \t]+([A-Za-z0-9_]+)(.*)"),
      Test("^[ \t]*#[ \t]*(el)?if");
  std::string Result;
  for (StringRef Rest : split(Template, '\n')) {
    std::string Line;
    SmallVector<StringRef> Parts;
    while (Reference.match(Rest, &Parts)) {
      Line += Rest.take_front(Parts[0].begin() - Rest.begin());
      Rest = Rest.drop_front(Parts[0].end() - Rest.begin());
      const std::string Value =
          cmakeValue(Variables, Parts[Parts[1].empty() ? 2 : 1]).value_or("");
      // Any text will do in a string, such as the name of a commit.
      if (!isUnknown(Value) || StringRef(Line).count('"') % 2 == 0)
        Line += Value;
    }
    Line += Rest;
    if (Switch.match(Line, &Parts)) {
      const bool IsSet =
          isOn(cmakeValue(Variables, Parts[2]).value_or("")) == true;
      const StringRef Number = IsSet ? " 1" : " 0";
      Line = !Parts[1].empty() ? ("#define " + Parts[2] + Number).str()
             : IsSet           ? ("#define " + Parts[2] + Parts[3]).str()
                               : "";
    }
    // A test must stay for its `#endif`. It is off, as an unknown switch is.
    if (isUnknown(Line))
      Line = Test.match(Line, &Parts) ? ("#" + Parts[1] + "if 0").str() : "";
    Result += Line + "\n";
  }
  return Result;
}

std::pair<std::string, std::string>
exportHeaderOf(ArrayRef<std::string> Words) {
  const auto Option = [&](StringRef Key, const std::string &Default) {
    const std::string *At = find(Words.drop_back(), Key);
    return At == &Words.back() ? Default : At[1];
  };
  const std::string Base = Option("BASE_NAME", Words[0]);
  const auto Macro = [&](const std::string &Kind) {
    std::string Name =
        Option("PREFIX_NAME", "") +
        Option(Kind + "_MACRO_NAME", StringRef(Base).upper() + "_" + Kind);
    std::replace_if(Name.begin(), Name.end(), std::not_fn(isInCMakeName), '_');
    return Name;
  };
  const std::string Old = Macro("DEPRECATED");
  std::string Text;
  for (const std::string &Name : {Macro("EXPORT"), Macro("NO_EXPORT"), Old,
                                  Old + "_EXPORT", Old + "_NO_EXPORT"})
    Text +=
        ("#ifndef " + Twine(Name) + "\n#define " + Name + "\n#endif\n").str();
  return {Option("EXPORT_FILE_NAME", StringRef(Base).lower() + "_export.h"),
          Text};
}

} // namespace cuda_tidy
