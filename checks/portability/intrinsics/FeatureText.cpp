// The uses of features that only the text shows, as an error drops them from
// the AST.

#include "analysis/preprocessor/RawTokens.h"
#include "portability/intrinsics/FeatureUses.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {

static bool startsWith(ArrayRef<WrittenToken> Text, ArrayRef<StringRef> Words) {
  return Text.size() >= Words.size() &&
         llvm::all_of(llvm::zip_first(Words, Text), [](const auto &Pair) {
           return std::get<0>(Pair) == std::get<1>(Pair).Text;
         });
}

/// The files that open `namespace nvcuda`.
static SmallVector<SourceLocation> nvcudaBlocks(Unit &U) {
  SmallVector<SourceLocation> Blocks;
  for (const NamedDecl *Found : U.context().getTranslationUnitDecl()->lookup(
           U.preprocessor().getIdentifierInfo("nvcuda")))
    for (const Decl *Block : Found->redecls())
      Blocks.push_back(U.sources().getFileLoc(Block->getLocation()));
  return Blocks;
}

/// A qualified name must be declared even in host code.
void FeatureUses::addNamespaces(ArrayRef<WrittenToken> Text) {
  Preprocessor &PP = U.preprocessor();
  const SmallVector<SourceLocation> Blocks = nvcudaBlocks(U);
  const bool HasWmma = PP.isMacroDefined("__CUDA_MMA_H__") &&
                       llvm::all_of(Blocks, [&](SourceLocation Block) {
                         return U.toolkit().contains(Block);
                       });
  const bool IsWmmaAlone = llvm::all_of(Blocks, [&](SourceLocation Block) {
    return llvm::sys::path::stem(U.sources().getFilename(Block)) == "mma";
  });

  llvm::StringSet<> Wmma{"wmma"}, Groups{"cooperative_groups"}, Own;
  for (auto Rest = Text; Rest.size() > 4; Rest = Rest.drop_front()) {
    if (!llvm::is_contained({"namespace", "struct", "class"}, Rest[0].Text))
      continue;
    const auto Value = Rest.drop_front(Rest[3].Text == "::" ? 4 : 3);
    if (Rest[2].Text == "=" && startsWith(Value, {"nvcuda", "::", "wmma", ";"}))
      Wmma.insert(Rest[1].Text);
    else if (Rest[2].Text == "=" &&
             startsWith(Value, {"cooperative_groups", ";"}))
      Groups.insert(Rest[1].Text);
    else if (Rest[2].Text == "=" || Rest[2].Text == "{")
      Own.insert(Rest[1].Text);
  }

  for (size_t I = 1; I + 2 < Text.size(); ++I) {
    const auto Rest = Text.drop_front(I);
    const StringRef Name = Rest[0].Text, Before = Text[I - 1].Text;
    const bool IsScope = Rest[1].Text == "::" && !Own.contains(Name);
    if (HasWmma && (startsWith(Rest, {"nvcuda", "::", "wmma"}) ||
                    (IsScope && Wmma.contains(Name) && Before != "::") ||
                    (IsWmmaAlone && Before == "namespace" &&
                     startsWith(Rest, {"nvcuda", ";"}))))
      addWritten(findFeature("wmma"), Rest[0].Loc);
    else if (IsScope && Groups.contains(Name))
      if (const Feature *Row =
              findFeature(("cooperative_groups::" + Rest[2].Text).str()))
        addWritten(Row, Rest[2].Loc);
  }
  if (const auto Arch = macroIntegers(PP, "__CUDA_ARCH__");
      HasWmma && !Own.contains("wmma") && Arch.size() == 1 &&
      !findFeature("wmma")->existsOn({Arch[0] / 10}, U.toolkit().version()))
    addLostFragments(Text);
}

/// Where wmma is undeclared, so is each variable or alias of a fragment.
void FeatureUses::addLostFragments(ArrayRef<WrittenToken> Text) {
  struct Lost {
    StringRef Name;
    int Scope;
    bool IsType;
  };
  SmallVector<Lost> Names;
  int Braces = 0, Parens = 0, Nesting = 0;
  size_t Start = 0;
  bool IsDeclaring = false;
  for (size_t I = 1; I + 1 < Text.size(); ++I) {
    const StringRef Word = Text[I].Text, Before = Text[I - 1].Text;
    Braces += (Word == "{") - (Word == "}");
    Parens += (Word == "(") - (Word == ")");
    Nesting += (Word == "<") + (Word == "[") - (Word == ">") - (Word == "]") -
               2 * (Word == ">>");
    if (Word == ";" || Word == "{" || Word == "}") {
      llvm::erase_if(Names, [&](const Lost &L) { return L.Scope > Braces; });
      Start = I + 1;
      IsDeclaring = false;
    } else if (Nesting <= 0 && (Word == "=" || Word == "(" || Word == ")" ||
                                (Word == "," && Parens > 0))) {
      IsDeclaring = false;
    }
    if (!isValidAsciiIdentifier(Word) || Word == "const")
      continue;
    if (IsDeclaring && Nesting == 0 && Before != "::")
      Names.push_back(
          {Word, Braces + (Parens > 0), Text[Start].Text == "typedef"});
    const Lost *Known =
        llvm::find_if(Names, [&](const Lost &L) { return L.Name == Word; });
    const bool IsLost = Known != Names.end() && Before != "." &&
                        Before != "->" && Before != "::";
    if (IsLost)
      addWritten(findFeature("wmma"), Text[I].Loc);
    if (IsDeclaring || !((IsLost && Known->IsType) ||
                         startsWith(Text.drop_front(std::max<size_t>(I, 2) - 2),
                                    {"wmma", "::", "fragment"})))
      continue;
    if (Text[Start].Text == "using")
      Names.push_back({Text[Start + 1].Text, Braces, true});
    IsDeclaring = true;
    Nesting = 0;
  }
}

static bool hasThirdArgument(ArrayRef<WrittenToken> Text) {
  int Depth = 0, Commas = 0;
  for (const WrittenToken &Tok : Text) {
    Depth += (Tok.Text == "(") - (Tok.Text == ")");
    // A comma after it may belong to a template.
    if (Depth == 0 || (Depth == 1 && Tok.Text == "<"))
      break;
    Commas += Depth == 1 && Tok.Text == ",";
  }
  return Commas == 2;
}

/// Clang drops the attributes that its own target lacks. Nvcc refuses them even
/// on a template without instantiations.
void FeatureUses::addAttributes(ArrayRef<WrittenToken> Text) {
  for (auto Rest = Text; !Rest.empty(); Rest = Rest.drop_front()) {
    const auto [Name, Loc] = Rest.front();
    const Feature *Row = Name.starts_with("__") ? findFeature(Name) : nullptr;
    if (Row && Row->Kind == FeatureKind::Attribute &&
        U.preprocessor().isMacroDefined(Name) &&
        (Name != "__launch_bounds__" || hasThirdArgument(Rest.drop_front())))
      Uses.push_back({Row, Loc});
  }
}

namespace {

/// The function templates and the members of templates.
struct Templates {
  explicit Templates(Unit &U);

  RangeMap<const Stmt *> Bodies;
  /// By body. The function is null if clang gave up on the instantiation.
  llvm::DenseMap<const Stmt *,
                 SmallVector<std::pair<const FunctionDecl *, const Function *>>>
      Instantiations;
};

} // namespace

Templates::Templates(Unit &U) {
  SmallVector<const Decl *> Pending(U.code().topLevel());
  while (!Pending.empty()) {
    const Decl *D = Pending.pop_back_val();
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      D = Friend->getFriendDecl();
    if (const auto *Template = dyn_cast_or_null<TemplateDecl>(D))
      D = Template->getTemplatedDecl();
    if (const auto *F = dyn_cast_or_null<FunctionDecl>(D)) {
      if (const Stmt *Body = F->isDependentContext() ? F->getBody() : nullptr)
        Bodies.add(
            U.sources().getExpansionRange(Body->getSourceRange()).getAsRange(),
            Body);
    } else if (const auto *Scope = dyn_cast_or_null<DeclContext>(D)) {
      llvm::append_range(Pending, Scope->decls());
    }
  }
  const auto Add = [&](const FunctionDecl &Decl, const Function *In) {
    if (const FunctionDecl *Pattern = Decl.getTemplateInstantiationPattern())
      Instantiations[Pattern->getBody()].emplace_back(&Decl, In);
  };
  for (const Function &F : U.code().functions())
    Add(F.decl(), &F);
  for (const FunctionDecl *Failed : U.code().failedInstantiations())
    Add(*Failed, nullptr);
}

/// Nvcc reads the body of a template only to instantiate it.
void FeatureUses::addWritten(const Feature *What, SourceLocation Loc) {
  Templates &All = U.get<Templates>();
  const SmallVector<const Stmt *> Around = All.Bodies.around(Loc);
  if (Around.empty())
    return Uses.push_back({What, Loc});
  for (const auto &[Decl, In] : All.Instantiations[Around.front()])
    Uses.push_back({What, Loc, Decl, In, Around.front()});
}

void FeatureUses::scanSkipped(SourceRange Range) {
  const bool IsInFunction = !U.code().around(Range).empty();
  RawTokens Tokens(Range, U.sources(), U.context().getLangOpts());
  RawToken Before = Tokens.next();
  for (RawToken Tok = Tokens.next(); !Tok.isEnd();
       Before = Tok, Tok = Tokens.next()) {
    HidesInclude |= Before.name() == "include" && Tok.is(tok::string_literal);
    if (Tok.name() == "operator" ||
        (!Tok.name().empty() && Before.mayEndType() &&
         (!IsInFunction || !Before.name().empty())))
      Hidden.insert(Tok.name());
  }
}

} // namespace cuda_tidy
