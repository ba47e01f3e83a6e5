#include "analysis/preprocessor/Variants.h"
#include "analysis/preprocessor/Condition.h"
#include "analysis/preprocessor/Preamble.h"
#include "analysis/preprocessor/RawTokens.h"
#include "analysis/preprocessor/WrittenTokens.h"

using namespace clang;

namespace cuda_tidy {

static bool opens(const TextToken &W) {
  return W.is("(") || W.is("[") || W.is("{");
}

size_t closingBracket(ArrayRef<TextToken> Text, size_t Open) {
  for (int Depth = 0; Open < Text.size(); ++Open) {
    const TextToken &W = Text[Open];
    Depth += opens(W) - (W.is(")") || W.is("]") || W.is("}"));
    if (Depth <= 0)
      break;
  }
  return Open;
}

SmallVector<ArrayRef<TextToken>> splitAt(ArrayRef<TextToken> Text,
                                         StringRef Separator) {
  SmallVector<ArrayRef<TextToken>> Parts;
  size_t Begin = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (opens(Text[At])) {
      At = closingBracket(Text, At);
    } else if (Text[At].is(Separator)) {
      Parts.push_back(Text.slice(Begin, At - Begin));
      Begin = At + 1;
    }
  }
  if (Begin < Text.size())
    Parts.push_back(Text.drop_front(Begin));
  return Parts;
}

const Chain::Branch *Chain::choice(unsigned B) const {
  for (const Branch &Each : Branches)
    if (Each.Chosen[B])
      return &Each;
  return nullptr;
}

bool Chain::varies() const {
  return llvm::any_of(Branches, [](const Branch &B) {
    return B.Chosen.any() && !B.Chosen.all();
  });
}

struct Variants::Expansion {
  unsigned B;
  /// The `#if`, if a condition is expanded and not code.
  SourceLocation Directive;
  size_t Position;
  /// Whether another build may get another result.
  bool Varies = false;
  /// Macros can grow a text exponentially.
  unsigned Budget = 1000;
  SmallVector<StringRef> Open = {};
};

Variants::Variants(Unit &U, std::vector<Build> All)
    : U(U), Builds(std::move(All)) {
  const SourceManager &SM = U.sources();
  size_t Bytes = SM.getFileIDSize(SM.getMainFileID());
  for (const FileID File : userFiles(U)) {
    const SourceLocation Directive = SM.getIncludeLoc(File);
    if (Directive.isInvalid())
      continue;
    Included[outOfPreamble(SM.getExpansionLoc(Directive), SM)] = File;
    Bytes += SM.getFileIDSize(File);
  }
  // Growing would copy megabytes, while pages that stay unused cost nothing.
  constexpr size_t BytesInToken = 3;
  Code.reserve(Bytes / BytesInToken);
  const State Top{nullptr, llvm::SmallBitVector(Builds.size(), true)};
  // Those of -include come first.
  for (const auto &[Loc, File] : Included)
    if (!SM.getFileEntryRefForID(SM.getFileID(Loc)))
      scan(File, Top);
  scan(SM.getMainFileID(), Top);
}

void Variants::scan(FileID File, State Now) {
  const SourceManager &SM = U.sources();
  const SourceLocation Start = SM.getLocForStartOfFile(File);
  const char *Buffer = SM.getBufferData(File).data();
  const auto WordOf = [&](const RawToken &Tok) -> TextToken {
    const SourceLocation Loc = Tok.getLocation();
    StringRef Text(Buffer + (Loc.getRawEncoding() - Start.getRawEncoding()),
                   Tok.getLength());
    // A token at the start of a continued line includes the line break.
    while (Text.starts_with("\\\n") || Text.starts_with("\\\r"))
      Text = Text.drop_front().ltrim();
    return {Text,
            Loc,
            Loc,
            Now.In,
            Now.In,
            Now.IsRead,
            static_cast<unsigned>(Code.size())};
  };
  RawTokens Tokens(Start, SM, U.preprocessor().getLangOpts());
  SmallVector<State> Outer;
  for (RawToken Tok = Tokens.next(); !Tok.isEnd();) {
    if (!Tok.startsDirective()) {
      Code.push_back(WordOf(Tok));
      Readers.push_back(Now.Reached);
      Tok = Tokens.next();
      continue;
    }
    const SourceLocation Hash = Tok.getLocation();
    Words Line;
    while (Tok = Tokens.next(), !Tok.isAtStartOfLine() && !Tok.isEnd())
      Line.push_back(WordOf(Tok));
    const StringRef Kind = Line.empty() ? "" : Line[0].Text;

    if (Kind.starts_with("if")) {
      Outer.push_back(Now);
      Now.In =
          &Chains.emplace_back(Chain{Hash,
                                     Now.In,
                                     {},
                                     Now.Reached,
                                     llvm::SmallBitVector(Now.Reached.size())});
      addBranch(Hash, Line, Outer.back(), Now);
    } else if (!Outer.empty() && (Kind.starts_with("el") || Kind == "endif")) {
      Now.In->Branches.back().End = Code.size();
      Now.In->Range.setEnd(Hash);
      if (Kind == "endif")
        Now = Outer.pop_back_val();
      else
        addBranch(Hash, Line, Outer.back(), Now);
    } else if (Line.size() > 1 && (Kind == "define" || Kind == "undef")) {
      addMacro(Line, Now);
    } else if (Line.size() > 1 && Kind.starts_with("include")) {
      TextToken Header = Line[1];
      Header.Text = StringRef(Header.Text.data(),
                              Line.back().Text.end() - Header.Text.data())
                        .trim("<>\"");
      const auto Next = Included.lower_bound(Hash);
      if (Next != Included.end() && Next->first <= Tok.getLocation())
        scan(Next->second, Now);
      else
        Includes.push_back({Header, {}, {}, true, Now.Reached});
    }
  }
  // A chain that never ends has no code.
  for (; !Outer.empty(); Now = Outer.pop_back_val())
    Now.In->Branches.back().End = Now.In->Branches.back().Begin;
}

void Variants::addMacro(ArrayRef<TextToken> Line, const State &Now) {
  Directive Macro{Line[1],     {},         {}, Line[0].is("define"),
                  Now.Reached, Code.size()};
  ArrayRef<TextToken> Body = Line.drop_front(2);
  if (!Body.empty() && Body[0].is("(") &&
      Body[0].Text.data() == Line[1].Text.end()) {
    const size_t Close = closingBracket(Body, 0);
    Macro.Parameters.emplace();
    for (const ArrayRef<TextToken> Name :
         splitAt(Body.slice(1, Close - 1), ","))
      if (!Name.empty())
        Macro.Parameters->push_back(Name[0].is("...") ? "__VA_ARGS__"
                                                      : Name[0].Text);
    Body = Body.drop_front(std::min(Close + 1, Body.size()));
  }
  Macro.Body = Body;
  Macros[Line[1].Text].push_back(std::move(Macro));
}

void Variants::addBranch(SourceLocation Hash, ArrayRef<TextToken> Line,
                         const State &Outer, State &Now) {
  Chain &C = *Now.In;
  llvm::SmallBitVector Undecided(Builds.size(), true);
  bool WasEvaluated = Outer.IsRead;
  const auto WasTaken = [&](SourceLocation Name) {
    return llvm::any_of(U.conditionals().branchesAround(Name),
                        [&](auto &B) { return B.Range.getBegin() == Name; });
  };
  for (const Chain::Branch &Earlier : C.Branches) {
    Undecided.reset(Earlier.Chosen);
    WasEvaluated &= !WasTaken(Earlier.Condition[0].Loc);
  }
  Now.IsRead = WasEvaluated && WasTaken(Line[0].Loc);
  Chain::Branch New{Hash, Line, Undecided, {}, Code.size(), Code.size()};

  Words Condition = Line.drop_front();
  if (Line[0].Text.ends_with("def"))
    Condition.insert(Condition.begin(), {"defined", {}, {}});
  if (Line[0].Text.ends_with("ndef"))
    Condition.insert(Condition.begin(), {"!", {}, {}});
  for (unsigned B = 0; B < Builds.size() && !Line[0].is("else"); ++B) {
    Expansion E{B, Hash, Code.size()};
    Words Expanded;
    expand(Condition, E, Expanded);
    const std::optional<Verdict> V = evaluateCondition(Expanded, Builds[B]);
    if (!V || !E.Varies) {
      // The real preprocessor knows best.
      New.Chosen = Undecided;
      if (WasEvaluated ? !Now.IsRead : !V || !V->Number)
        New.Chosen.reset();
      break;
    }
    New.Chosen[B] = Undecided[B] && V->Number;
    if (Undecided[B] && V->ComparesUndefined)
      C.ComparesUndefined.set(B);
    if (V->Comparisons.size() > New.Comparisons.size())
      New.Comparisons = V->Comparisons;
  }
  Now.Reached = Outer.Reached & New.Chosen;
  C.Branches.push_back(std::move(New));
}

std::optional<Variants::Directive> Variants::definition(StringRef Name,
                                                        Expansion &E) const {
  const auto Own = Macros.find(Name);
  if (Own != Macros.end()) {
    const auto Later = llvm::partition_point(
        Own->second, [&](auto &Macro) { return Macro.Position <= E.Position; });
    for (const Directive &Macro :
         llvm::reverse(llvm::make_range(Own->second.begin(), Later))) {
      E.Varies |= Macro.Reached.any() && !Macro.Reached.all();
      if (Macro.Reached[E.B])
        return Macro.IsDefined ? std::optional(Macro) : std::nullopt;
    }
  }
  if (E.Directive.isInvalid())
    return std::nullopt;

  // From the command line or a library.
  Preprocessor &PP = U.preprocessor();
  const MacroInfo *Real =
      PP.getMacroDefinitionAtLoc(PP.getIdentifierInfo(Name), E.Directive)
          .getMacroInfo();
  if (!Real ||
      (Own != Macros.end() && llvm::any_of(Own->second, [&](auto &Macro) {
         return Macro.Name.Loc ==
                outOfPreamble(Real->getDefinitionLoc(), U.sources());
       })))
    return std::nullopt;
  Directive Macro;
  if (Real->isFunctionLike()) {
    Macro.Parameters.emplace();
    for (const IdentifierInfo *Parameter : Real->params())
      Macro.Parameters->push_back(Parameter->getName());
  }
  for (const Token &Tok : Real->tokens())
    Macro.Body.push_back(
        {{U.sources().getCharacterData(Tok.getLocation()), Tok.getLength()},
         Tok.getLocation(),
         {}});
  return Macro;
}

/// The body of \p Macro for its use at \p Name. Text that is quoted or pasted
/// becomes a placeholder.
static Words substitute(const Variants::Directive &Macro, const TextToken &Name,
                        ArrayRef<TextToken> Inside) {
  const SmallVector<ArrayRef<TextToken>> Arguments = splitAt(Inside, ",");
  const ArrayRef<TextToken> Body = Macro.Body;
  ArrayRef<StringRef> Parameters;
  if (Macro.Parameters)
    Parameters = *Macro.Parameters;
  Words Out;
  for (size_t At = 0; At < Body.size(); ++At) {
    TextToken W{Body[At].Text, Body[At].Loc, Name.Use,
                Body[At].In,   Name.UsedIn,  Name.IsRead};
    const size_t Index = llvm::find(Parameters, W.Text) - Parameters.begin();
    if (W.is("##") && !Out.empty() && Out.back().is(","))
      continue;
    if (W.is("#") || W.is("##")) {
      if (W.is("##") && !Out.empty())
        Out.pop_back();
      W.Text = "@";
      Out.push_back(W);
      ++At;
    } else if (Index == Parameters.size()) {
      Out.push_back(W);
    } else if (Index < Arguments.size()) {
      // The last parameter takes what is left.
      Out.insert(Out.end(), Arguments[Index].begin(),
                 Index + 1 == Parameters.size() ? Inside.end()
                                                : Arguments[Index].end());
    }
  }
  return Out;
}

void Variants::expand(ArrayRef<TextToken> Text, Expansion &E,
                      Words &Out) const {
  for (size_t At = 0; At < Text.size(); ++At) {
    const TextToken &W = Text[At];
    const bool IsCalled = At + 1 < Text.size() && Text[At + 1].is("(");
    if (E.Directive.isValid() && W.is("defined") &&
        At + 1 + IsCalled < Text.size()) {
      const StringRef Name = Text[At + 1 + IsCalled].Text;
      const auto Own = Builds[E.B].find(Name);
      E.Varies |= Own != Builds[E.B].end();
      const bool IsDefined = Own != Builds[E.B].end()
                                 ? Own->second.has_value()
                                 : definition(Name, E).has_value();
      Out.push_back({IsDefined ? "1" : "0", {}, {}});
      At += IsCalled ? 3 : 1;
      continue;
    }
    std::optional<Directive> Macro;
    if (Builds[E.B].contains(W.Text)) {
      E.Varies = true;
    } else if (W.isName() && !llvm::is_contained(E.Open, W.Text)) {
      if (E.Open.empty() && E.Directive.isInvalid() && Macros.contains(W.Text))
        E = {E.B, {}, W.Position};
      if (E.Budget)
        Macro = definition(W.Text, E);
    }
    if (!Macro || (Macro->Parameters && !IsCalled)) {
      Out.push_back(W);
      continue;
    }
    --E.Budget;
    ArrayRef<TextToken> Inside;
    if (Macro->Parameters) {
      const size_t Close = closingBracket(Text, At + 1);
      Inside = Text.slice(At + 2, Close - At - 2);
      At = Close;
    }
    constexpr size_t LongestArguments = 20000;
    if (Inside.size() > LongestArguments)
      E.Budget = 0;
    E.Open.push_back(W.Text);
    expand(substitute(*Macro, W, Inside), E, Out);
    E.Open.pop_back();
  }
}

Words Variants::read(unsigned B, SourceRange Range) const {
  size_t Begin = 0, End = Code.size();
  if (Range.isValid()) {
    const auto IsBefore = [this](const TextToken &W, SourceLocation Loc) {
      return U.sources().isBeforeInTranslationUnit(W.Loc, Loc);
    };
    Begin = llvm::lower_bound(Code, Range.getBegin(), IsBefore) - Code.begin();
    End = llvm::lower_bound(Code, Range.getEnd(), IsBefore) - Code.begin();
    End += End < Code.size() && Code[End].Loc == Range.getEnd();
  }
  Words Text, Out;
  Text.reserve(End - std::min(Begin, End));
  Out.reserve(Text.capacity());
  for (size_t At = Begin; At < End; ++At)
    if (Readers[At][B])
      Text.push_back(Code[At]);
  Expansion E{B, {}, Begin};
  expand(Text, E, Out);
  return Out;
}

} // namespace cuda_tidy
