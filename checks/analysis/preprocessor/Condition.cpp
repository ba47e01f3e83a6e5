#include "analysis/preprocessor/Condition.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_tidy {

std::optional<int64_t> integerOf(const TextToken &W) {
  int64_t Number = 0;
  if (W.Text.rtrim("uUlL").getAsInteger(0, Number))
    return std::nullopt;
  return Number;
}

bool isComparison(const TextToken &W) {
  return llvm::is_contained({"<", "<=", ">", ">=", "==", "!="}, W.Text);
}

static unsigned precedence(StringRef Operator) {
  static const llvm::StringMap<unsigned> Levels{
      {"?", 1},  {"||", 2}, {"or", 2}, {"&&", 3}, {"and", 3}, {"|", 4},
      {"&", 5},  {"==", 6}, {"!=", 6}, {"<", 7},  {"<=", 7},  {">", 7},
      {">=", 7}, {"+", 8},  {"-", 8},  {"*", 9},  {"/", 9},   {"%", 9}};
  return Levels.lookup(Operator);
}

static int64_t apply(StringRef Operator, int64_t A, int64_t B) {
  // Unsigned, so that overflow wraps.
  const uint64_t X = A, Y = B;
  return llvm::StringSwitch<int64_t>(Operator)
      .Case("|", A | B)
      .Case("&", A & B)
      .Case("==", A == B)
      .Case("!=", A != B)
      .Case("<", A < B)
      .Case("<=", A <= B)
      .Case(">", A > B)
      .Case(">=", A >= B)
      .Case("+", X + Y)
      .Case("-", X - Y)
      .Case("*", X * Y)
      .Case("/", B > 0 ? A / B : 0)
      .Default(B > 0 ? A % B : 0);
}

namespace {

struct Value {
  int64_t Number = 0;
  /// Set if the value is one token: a build's macro, or a literal.
  const TextToken *Macro = nullptr, *Literal = nullptr;
  bool IsUndefined = false, ComparesUndefined = false;
};

struct Evaluator {
  ArrayRef<TextToken> Rest;
  const Build &B;
  Verdict Result = {};
  bool Failed = false;

  bool eat(StringRef Text) {
    if (Rest.empty() || !Rest.front().is(Text))
      return false;
    Rest = Rest.drop_front();
    return true;
  }

  Value operand() {
    if (eat("(")) {
      const Value Inner = expression(1);
      Failed |= !eat(")");
      return Inner;
    }
    if (eat("!") || eat("not")) {
      const Value Inner = operand();
      return {!Inner.Number, nullptr, nullptr, false, Inner.ComparesUndefined};
    }
    if (eat("-"))
      return {apply("-", 0, operand().Number)};
    if (Rest.empty()) {
      Failed = true;
      return {};
    }
    const TextToken &W = take();
    if (const auto Macro = B.find(W.Text); Macro != B.end())
      return {Macro->second.value_or(0), &W, nullptr, !Macro->second};
    if (W.isName())
      return {W.is("true")};
    Failed |= !integerOf(W);
    return {integerOf(W).value_or(0), nullptr, &W};
  }

  Value combine(const Value &L, const TextToken &Operator, const Value &R) {
    Value Both;
    Both.ComparesUndefined = L.ComparesUndefined || R.ComparesUndefined;
    if (const unsigned Level = precedence(Operator.Text); Level <= 3) {
      // An operand that settles the matter hides what the other compares.
      const bool Settles = Level == 2;
      Both.Number = Settles ? L.Number || R.Number : L.Number && R.Number;
      for (const Value &V : {L, R})
        if ((V.Number != 0) == Settles)
          Both.ComparesUndefined &= V.ComparesUndefined;
      return Both;
    }
    Both.Number = apply(Operator.Text, L.Number, R.Number);
    if (!isComparison(Operator)) {
      Both.IsUndefined = L.IsUndefined || R.IsUndefined;
      return Both;
    }
    for (const auto &[One, Other] : {std::pair(L, R), std::pair(R, L)}) {
      Both.ComparesUndefined |= One.IsUndefined && Other.Number > 1;
      if (One.Macro && Other.Literal)
        Result.Comparisons.push_back({*One.Macro, Operator, *Other.Literal});
    }
    return Both;
  }

  const TextToken &take() {
    const TextToken &First = Rest.front();
    Rest = Rest.drop_front();
    return First;
  }

  Value expression(unsigned Lowest) {
    Value Left = operand();
    while (!Rest.empty() && precedence(Rest.front().Text) >= Lowest) {
      const TextToken &Operator = take();
      if (!Operator.is("?")) {
        Left =
            combine(Left, Operator, expression(precedence(Operator.Text) + 1));
        continue;
      }
      const Value Then = expression(1);
      Failed |= !eat(":");
      const Value Else = expression(1);
      Left = Left.Number ? Then : Else;
    }
    return Left;
  }
};

} // namespace

std::optional<Verdict> evaluateCondition(ArrayRef<TextToken> Text,
                                         const Build &B) {
  // Bounds the recursion.
  constexpr size_t Longest = 2000;
  if (Text.size() > Longest)
    return std::nullopt;
  Evaluator E{Text, B};
  const Value V = E.expression(1);
  if (E.Failed || !E.Rest.empty())
    return std::nullopt;
  E.Result.Number = V.Number;
  E.Result.ComparesUndefined = V.ComparesUndefined;
  return E.Result;
}

} // namespace cuda_tidy
