#include "project/stated/PythonText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_tidy {

static PythonToken takeString(StringRef &Text, StringRef Prefix) {
  const std::string Triple(3, Text.front());
  const StringRef Quote = Text.take_front(Text.starts_with(Triple) ? 3 : 1);
  Text = Text.drop_front(Quote.size());
  PythonToken Literal{"", true};
  while (!Text.empty() && !Text.consume_front(Quote)) {
    const bool IsEscaped = Text.consume_front("\\");
    const StringRef C = Text.take_front();
    Literal.Text += !IsEscaped && C == "{" && Prefix.contains_insensitive('f')
                        ? UnknownText
                        : C;
    Text = Text.substr(1);
  }
  return Literal;
}

static bool startsBlock(PythonTokens Line) {
  return !Line.empty() &&
         is_contained({"if", "elif", "else", "for", "while", "def", "class",
                       "try", "except", "finally", "with"},
                      Line[0].Text);
}

std::vector<PythonLine> parsePython(StringRef Text) {
  std::vector<PythonLine> Lines(1);
  Text.consume_front("\xEF\xBB\xBF");
  const auto StartLine = [&](size_t Indent) {
    (Lines.back().Tokens.empty() ? Lines.back() : Lines.emplace_back()).Indent =
        Indent;
  };
  for (int Open = 0; !(Text = Text.ltrim(" \t\r")).empty();) {
    std::vector<PythonToken> &Tokens = Lines.back().Tokens;
    const StringRef Name = Text.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
    const StringRef After = Text.drop_front(Name.size());
    if (Text.starts_with("#")) {
      Text = Text.drop_until([](char C) { return C == '\n'; });
    } else if (Text.consume_front("\\")) {
      Text = Text.split('\n').second;
    } else if (Text.consume_front("\n")) {
      if (Open <= 0)
        StartLine(Text.size() - Text.ltrim(" \t").size());
    } else if (Open <= 0 && startsBlock(Tokens) && Text.consume_front(":")) {
      // What follows `if x:` on its line is its block.
      StartLine(Lines.back().Indent + 1);
    } else if ((After.starts_with("\"") || After.starts_with("'")) &&
               Name.find_first_not_of("rRbBuUfF") == StringRef::npos) {
      Text = After;
      Tokens.push_back(takeString(Text, Name));
    } else {
      const size_t Signs = 1 + Text.substr(1).starts_with("=") *
                                   StringRef("=!+<>").contains(Text[0]);
      const StringRef Word = Name.empty() ? Text.take_front(Signs) : Name;
      Open += StringRef("([{").contains(Word[0]) -
              StringRef(")]}").contains(Word[0]);
      Tokens.push_back({Word.str()});
      Text = Text.drop_front(Word.size());
    }
  }
  if (Lines.back().Tokens.empty())
    Lines.pop_back();
  return Lines;
}

std::pair<PythonTokens, std::optional<PythonTokens>>
splitAt(PythonTokens Tokens, StringRef Word) {
  int Open = 0;
  for (const auto [At, Each] : enumerate(Tokens)) {
    if (Open == 0 && Each.is(Word))
      return {Tokens.take_front(At), Tokens.drop_front(At + 1)};
    Open += (Each.is("(") || Each.is("[") || Each.is("{")) -
            (Each.is(")") || Each.is("]") || Each.is("}"));
  }
  return {Tokens, std::nullopt};
}

SmallVector<PythonTokens> commaItems(PythonTokens Tokens) {
  SmallVector<PythonTokens> Items;
  for (std::optional Rest = Tokens; Rest;)
    std::tie(Items.emplace_back(), Rest) = splitAt(*Rest, ",");
  return Items;
}

static std::string asPython(Truth Holds) {
  return !Holds ? UnknownText.str() : *Holds ? "1" : "";
}

static std::string valueOfName(StringRef Name,
                               const BuildVariables &Variables) {
  if (const auto Found = Variables.find(Name); Found != Variables.end())
    return Found->second;
  return StringSwitch<StringRef>(Name)
      .Cases({"True", "CUDA_HOME", "torch.cuda.is_available"}, "1")
      .Cases({"False", "None", "torch.version.hip", "ROCM_HOME",
              "IS_HIP_EXTENSION", "IS_WINDOWS"},
             "")
      .Case("sys.platform", "linux")
      .Case("os.name", "posix")
      .Case("platform.system", "Linux")
      .Case("__name__", "__main__")
      .Default(UnknownText)
      .str();
}

std::string pythonValue(PythonTokens Expression,
                        const BuildVariables &Variables, unsigned Depth) {
  if (Expression.empty() || Depth > ReadingBudget::MostDepth)
    return UnknownText.str();
  const auto Value = [&](PythonTokens Part) {
    return pythonValue(Part, Variables, Depth + 1);
  };
  const auto Holds = [&](PythonTokens Part) { return truthOf(Value(Part)); };
  if (const auto [Left, Right] = splitAt(Expression, "or"); Right)
    return asPython(disjunction(Holds(Left), Holds(*Right)));
  if (const auto [Left, Right] = splitAt(Expression, "and"); Right)
    return asPython(conjunction(Holds(Left), Holds(*Right)));
  const PythonToken &First = Expression.front();
  if (First.is("not"))
    return asPython(negation(Holds(Expression.drop_front())));
  for (const StringRef Operator : {"==", "!=", "is"})
    if (const auto [Left, Right] = splitAt(Expression, Operator); Right) {
      const bool IsNot = !Right->empty() && Right->front().is("not");
      const std::string A = Value(Left), B = Value(Right->drop_front(IsNot));
      return isUnknown(A + B)
                 ? UnknownText.str()
                 : asPython((A == B) != (IsNot || Operator == "!="));
    }
  if (Expression.size() == 1)
    return First.IsString ? First.Text : valueOfName(First.Text, Variables);

  // A call, or an expression in brackets.
  const bool IsCall = Expression[1].is("(") && !First.is("(");
  const auto [Inside, After] = splitAt(Expression.drop_front(1 + IsCall), ")");
  if (!(IsCall || First.is("(")) || !After || !After->empty())
    return UnknownText.str();
  if (!IsCall)
    return Value(Inside);
  const auto [Argument, Default] = splitAt(Inside, ",");
  if (First.is("os.getenv") || First.is("os.environ.get"))
    return sys::Process::GetEnv(Value(Argument))
        .value_or(Default ? Value(*Default) : "");
  if (First.is("sys.platform.startswith"))
    return asPython(StringRef("linux").starts_with(Value(Argument)));
  return Inside.empty() ? valueOfName(First.Text, {}) : UnknownText.str();
}

} // namespace cuda_tidy
