#include "link/PythonPlace.h"
#include "models/Frameworks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

static bool spells(PythonTokens Tokens, StringRef Word) {
  return any_of(Tokens, [&](const PythonToken &Each) { return Each.is(Word); });
}

static auto naming(Framework Does) {
  return [Does](const PythonToken &Each) {
    const auto [Scope, Name] = StringRef(Each.Text).rsplit('.');
    return !Each.IsString && pythonRow(Scope, Name) == Does;
  };
}

std::optional<PythonPlace> PythonPlace::around(StringRef Keyword) const {
  size_t Indent = Module[At].Indent;
  for (size_t Line = At; Line-- > 0;)
    if (Module[Line].Indent < Indent) {
      if (Module[Line].Tokens[0].is(Keyword))
        return PythonPlace{Module, Line};
      Indent = Module[Line].Indent;
    }
  return std::nullopt;
}

bool PythonPlace::hasDeviceSet() const {
  const std::optional<PythonPlace> Def = around("def");
  if (!Def)
    return false;
  // A constant need not be the tensor's device.
  const auto Chooses = [](PythonTokens Tokens, Framework By) {
    const PythonTokens Call = Tokens.drop_until(naming(By));
    return Call.size() > 2 && !Call[2].IsString && !isDigit(Call[2].Text[0]);
  };
  size_t Indent = Module[At].Indent;
  for (size_t Line = At - 1; Line > Def->At; --Line) {
    const auto &[Own, Tokens] = Module[Line];
    if ((Own <= Indent && Chooses(Tokens, Framework::SetsDevice)) ||
        (Own < Indent && Tokens[0].is("with") &&
         Chooses(Tokens, Framework::GuardClass)))
      return true;
    Indent = std::min(Indent, Own);
  }
  // Autograd runs a backward pass on a thread that has the device set.
  return isInBackward();
}

bool PythonPlace::isInAutogradFunction() const {
  const std::optional<PythonPlace> Class = around("class");
  return Class && any_of(Class->tokens(), naming(Framework::AutogradFunction));
}

bool PythonPlace::isInBackward() const {
  const std::optional<PythonPlace> Def = around("def");
  return Def && Def->tokens().size() > 1 && Def->tokens()[1].is("backward") &&
         isInAutogradFunction();
}

bool PythonPlace::isGradient(PythonTokens Tensor) const {
  if (Tensor.size() != 1 || !isInBackward())
    return false;
  const StringRef Name = Tensor[0].Text;
  const PythonPlace Def = *around("def");
  const auto MayMind = [&](const PythonToken &Each) {
    const auto [Object, Member] = StringRef(Each.Text).split('.');
    const Framework Does = pythonRow("torch", Member);
    return Object == Name && Framework::Stride <= Does &&
           Does <= Framework::TestsDensity;
  };
  // Any other decorator may make the arguments contiguous.
  for (const PythonLine &Line : reverse(Module.take_front(Def.At))) {
    if (!Line.Tokens[0].is("@") || Line.Tokens.size() < 2)
      break;
    if (const StringRef Decorator = Line.Tokens[1].Text;
        !Decorator.starts_with("torch.") &&
        !is_contained({"staticmethod", "once_differentiable", "custom_bwd"},
                      Decorator))
      return false;
  }
  for (const PythonLine &Line : Module.slice(Def.At + 1, At - Def.At - 1)) {
    const PythonTokens Tokens = Line.Tokens;
    const auto [Left, Right] = splitAt(Tokens, "=");
    // `check(grad)` and `assert dense(grad)`, but not another call of `_C`.
    const bool MaySetOrTest =
        Right ||
        !(StringRef(Tokens[0].Text).contains('.') || Tokens[0].is("if"));
    if ((MaySetOrTest && spells(Left, Name)) || any_of(Tokens, MayMind))
      return false;
  }
  // `*grads` is a tuple.
  return any_of(drop_begin(commaItems(Def.tokens().drop_front(2).drop_while(
                    [](auto &Each) { return Each.is("("); }))),
                [&](PythonTokens Parameter) {
                  return !Parameter.empty() && Parameter[0].is(Name);
                });
}

/// Whether `forward` has saved a dense tensor at \p Index.
bool PythonPlace::isSavedDense(size_t Index, unsigned &Steps) const {
  const std::optional<PythonPlace> Class = around("class");
  bool IsSaved = false;
  for (size_t Line = Class ? Class->At + 1 : Module.size();
       Line < Module.size() && Module[Line].Indent > Module[Class->At].Indent;
       ++Line) {
    const PythonPlace Each{Module, Line};
    if (Each.tokens().size() < 3 ||
        !StringRef(Each.tokens()[0].Text).ends_with(".save_for_backward"))
      continue;
    const auto Saved = commaItems(Each.tokens().drop_front(2).drop_back());
    IsSaved = Index < Saved.size() && Each.isDense(Saved[Index], Steps);
    if (!IsSaved)
      break;
  }
  return IsSaved;
}

static PythonTokens withoutBrackets(PythonTokens Tokens) {
  if (Tokens.empty() || !Tokens[0].is("("))
    return Tokens;
  const auto [Inside, After] = splitAt(Tokens.drop_front(), ")");
  return After && After->empty() ? Inside : Tokens;
}

/// Goes back through the function, to a line that always runs and decides it.
bool PythonPlace::isDenseName(StringRef Name, unsigned &Steps) const {
  const std::optional<PythonPlace> Def = around("def");
  bool IsMended = false;
  const std::string Test = (Name + ".is_contiguous").str();
  size_t Indent = Module[At].Indent;
  for (size_t Line = At - 1; Def && Line > Def->At; --Line) {
    const PythonPlace Earlier{Module, Line};
    const PythonTokens Tokens = Earlier.tokens();
    const bool AlwaysRuns = Module[Line].Indent <= Indent;
    const bool IsAround = Module[Line].Indent < Indent;
    Indent = std::min(Indent, Module[Line].Indent);
    // The block of `if not x.is_contiguous():` has been read by now.
    if (AlwaysRuns && spells(Tokens, Test) && !spells(Tokens, "or") &&
        (Tokens[0].is("assert")
             ? !spells(Tokens, "not")
             : Tokens[0].is("if") && Tokens.size() == 5 &&
                   Tokens[1].is("not") && !IsAround && IsMended))
      return true;
    IsMended = !AlwaysRuns &&
               (IsMended || Tokens[0].is("raise") || Tokens[0].is(Name));
    const auto [Object, Method] = StringRef(Tokens[0].Text).split('.');
    if ((Object == Name && pythonRow("torch", Method) == Framework::Resizes) ||
        (Tokens[0].is("for") && spells(splitAt(Tokens, "in").first, Name)) ||
        spells(splitAt(Tokens, "as").second.value_or(PythonTokens()), Name))
      return false;
    const auto [Left, Right] = splitAt(Tokens, "=");
    const auto Targets = commaItems(withoutBrackets(Left));
    const auto *Target = find_if(Targets, [&](PythonTokens Each) {
      return !Each.empty() && Each[0].is(Name) &&
             (Each.size() == 1 || Each[1].is(":"));
    });
    if (!Right || Target == Targets.end())
      continue;
    const size_t Index = Target - Targets.begin();
    const auto Values = commaItems(withoutBrackets(*Right));
    if (Right->size() == 1 &&
                StringRef(Right->front().Text).ends_with(".saved_tensors")
            ? !Earlier.isSavedDense(Index, Steps)
            : Values.size() != Targets.size() ||
                  !Earlier.isDense(Values[Index], Steps))
      return false;
    if (AlwaysRuns)
      return true;
  }
  return false;
}

bool PythonPlace::isDense(PythonTokens Tensor, unsigned &Steps) const {
  constexpr unsigned MostSteps = 256;
  Tensor = withoutBrackets(Tensor);
  if (Tensor.empty() || ++Steps > MostSteps)
    return false;
  if (Tensor.size() == 1)
    return Tensor[0].is("None") || isDenseName(Tensor[0].Text, Steps);
  // A chain of calls, in which each keeps or settles the layout of the last.
  bool IsDense = false;
  for (bool IsFirst = true; !Tensor.empty(); IsFirst = false) {
    const PythonToken &Word = Tensor[0];
    if (Word.is("(") || Word.is("[")) {
      const auto After =
          splitAt(Tensor.drop_front(), Word.is("(") ? ")" : "]").second;
      Tensor = After.value_or(PythonTokens());
      IsDense = false;
      continue;
    }
    const auto [Object, Method] = StringRef(Word.Text).rsplit('.');
    if (Word.IsString || (!IsFirst && !StringRef(Word.Text).starts_with(".")))
      return false;
    Tensor.consume_front();
    if (Tensor.empty() || !Tensor[0].is("(")) {
      IsDense = false;
      continue;
    }
    const auto [Arguments, After] = splitAt(Tensor.drop_front(), ")");
    Tensor = After.value_or(PythonTokens());
    const Framework Does = pythonRow("torch", Method);
    if (spells(Arguments, "memory_format"))
      IsDense = spells(Arguments, "torch.contiguous_format");
    else if (Does == Framework::MakesDense || createsDense(Does))
      IsDense = true;
    else if (!createsLike(Does) && Does != Framework::Reshapes &&
             !(Framework::Converts <= Does && Does <= Framework::ToDevice))
      IsDense = false;
    else if (Object == "torch")
      IsDense = isDense(commaItems(Arguments).front(), Steps);
    else if (IsFirst || !Object.empty())
      IsDense = IsFirst && isDenseName(Object, Steps);
  }
  return IsDense;
}

} // namespace cuda_tidy
