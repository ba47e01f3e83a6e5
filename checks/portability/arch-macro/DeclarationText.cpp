#include "portability/arch-macro/DeclarationText.h"
#include "analysis/preprocessor/Condition.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_tidy {

static bool has(ArrayRef<TextToken> Text, StringRef Wanted) {
  return llvm::any_of(Text, [&](const TextToken &W) { return W.is(Wanted); });
}

static ArrayRef<TextToken> inside(ArrayRef<TextToken> Text, size_t Open) {
  return Text.slice(Open + 1, closingBracket(Text, Open) - Open - 1);
}

static Words withoutQualifiers(ArrayRef<TextToken> Text) {
  Words Out;
  for (size_t At = 0; At < Text.size(); ++At) {
    const StringRef W = Text[At].Text;
    const StringRef Next = At + 1 < Text.size() ? Text[At + 1].Text : "";
    if (W == "[" && Next == "[")
      At = closingBracket(Text, At);
    else if (llvm::is_contained({"__attribute__", "alignas", "__align__"}, W))
      At = closingBracket(Text, At + 1);
    else if (llvm::is_contained({"public", "private", "protected", "std"}, W))
      ++At;
    else if (!llvm::is_contained({"const", "volatile", "mutable", "typedef",
                                  "__restrict__", "__restrict",
                                  "__grid_constant__"},
                                 W))
      Out.push_back(Text[At]);
  }
  return Out;
}

static QualType namedType(StringRef Name, const ASTContext &Context) {
  const QualType Builtin = llvm::StringSwitch<QualType>(Name)
                               .Case("bool", Context.BoolTy)
                               .Case("char", Context.CharTy)
                               .Case("short", Context.ShortTy)
                               .Case("int", Context.IntTy)
                               .Case("unsigned", Context.UnsignedIntTy)
                               .Case("long", Context.LongTy)
                               .Case("float", Context.FloatTy)
                               .Case("double", Context.DoubleTy)
                               .Default({});
  if (!Builtin.isNull())
    return Builtin;
  for (const NamedDecl *D :
       Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
    if (const auto *Type = dyn_cast<TypeDecl>(D); Type && !D->isInvalidDecl())
      return D->getASTContext().getCanonicalTypeDeclType(Type);
  return {};
}

static uint64_t sizeOf(ArrayRef<TextToken> Type, const ASTContext &Context) {
  if (Type.empty())
    return 0;
  if (Type.back().is("*") || Type.back().is("&"))
    return Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity();
  if (Type.size() > 1 && (Type[0].is("unsigned") || Type[0].is("signed")))
    Type = Type.drop_front();
  if (Type.size() > 1 && Type.back().is("int"))
    Type = Type.drop_back();
  if (Type.size() == 2 && Type[0].is("long") && Type[1].is("long"))
    return Context.getTypeSizeInChars(Context.LongLongTy).getQuantity();
  const QualType Named =
      Type.size() == 1 ? namedType(Type[0].Text, Context) : QualType();
  return Named.isNull() || Named->isIncompleteType() || !Named->isObjectType()
             ? 0
             : Context.getTypeSizeInChars(Named).getQuantity();
}

/// Reads `type name[extent] = value`. \p Shared is the type that an earlier
/// declarator of the same declaration gave.
static Part declarator(ArrayRef<TextToken> Text, Words &Shared,
                       const ASTContext &Context) {
  Part P{Text, "", "", 0};
  ArrayRef<TextToken> Head = Text.take_until([](const TextToken &W) {
    return W.is("[") || W.is("=") || W.is("{") || W.is(":");
  });
  ArrayRef<TextToken> Tail = Text.drop_front(Head.size());
  if (Head.size() + Shared.size() > 1 && !Head.empty() &&
      Head.back().isName() &&
      !Context.Idents.get(Head.back().Text).isKeyword(Context.getLangOpts())) {
    P.Name = Head.back().Text;
    Head = Head.drop_back();
  }
  Words Type = Shared;
  llvm::append_range(Type, Head);
  Shared =
      ArrayRef(Type).take_until([](const TextToken &W) { return W.is("*"); });

  for (const TextToken &W : Type) {
    const QualType Named = namedType(W.Text, Context);
    P.Type += (Named.isNull() ? W.Text.str() : Named.getAsString()) + " ";
  }
  P.Size = sizeOf(Type, Context);
  while (Tail.size() > 2 && Tail[0].is("[")) {
    const ArrayRef<TextToken> Extent = inside(Tail, 0);
    const std::optional<Verdict> Value = evaluateCondition(Extent, {});
    const bool HasNames =
        llvm::any_of(Extent, [](auto &W) { return W.isName(); });
    P.Count *= Value && !HasNames ? Value->Number : 0;
    Tail = Tail.drop_front(std::min(Extent.size() + 2, Tail.size()));
  }
  if (!Tail.empty() && Tail[0].is(":"))
    P.Size = 0;
  return P;
}

/// Cuts at each `;` and after the body of each function.
static SmallVector<ArrayRef<TextToken>> declarations(ArrayRef<TextToken> Text) {
  SmallVector<ArrayRef<TextToken>> All;
  for (ArrayRef<TextToken> Rest : splitAt(Text, ";")) {
    for (size_t At = 0; At < Rest.size(); ++At) {
      if (!Rest[At].is("{"))
        continue;
      const bool IsBody = has(withoutQualifiers(Rest.take_front(At)), "(");
      At = closingBracket(Rest, At);
      // Braces in a constructor's initializers are followed by more of it.
      if (IsBody && At + 1 < Rest.size() && !Rest[At + 1].is(",") &&
          !Rest[At + 1].is("{")) {
        All.push_back(Rest.take_front(At + 1));
        Rest = Rest.drop_front(At + 1);
        At = 0;
      }
    }
    All.push_back(Rest);
  }
  return All;
}

static Parts dataMembers(ArrayRef<TextToken> Body, const ASTContext &Context) {
  Parts Members;
  for (const ArrayRef<TextToken> Declaration : declarations(Body)) {
    const Words Plain = withoutQualifiers(Declaration);
    const ArrayRef<TextToken> Head = ArrayRef(Plain).take_until(
        [](const TextToken &W) { return W.is("=") || W.is("{") || W.is("["); });
    // One with no name is a member, of a size that is not worked out.
    if (Head.size() == 1 && (Head[0].is("union") || Head[0].is("struct")))
      Members.emplace_back().Size = 0;
    if (Head.size() < 2 || has(Declaration, "typedef") ||
        llvm::any_of(Head, [](const TextToken &W) {
          return llvm::is_contained({"(", "static", "using", "friend",
                                     "template", "operator", "enum", "struct",
                                     "class", "union"},
                                    W.Text);
        }))
      continue;
    Words Shared;
    // Commas between template arguments separate nothing.
    for (const ArrayRef<TextToken> One :
         splitAt(Plain, has(Head, "<") ? "" : ","))
      Members.push_back(declarator(One, Shared, Context));
  }
  return Members;
}

static Parts parameters(ArrayRef<TextToken> List, const ASTContext &Context) {
  Parts All;
  const Words Plain = withoutQualifiers(List);
  for (const ArrayRef<TextToken> One : splitAt(Plain, ",")) {
    Words Shared;
    if (One.size() != 1 || !One[0].is("void"))
      All.push_back(declarator(One, Shared, Context));
  }
  return All;
}

/// The parts of \p D, if its name at \p At is where \p Text declares it.
static std::optional<Parts> partsAt(const NamedDecl &D,
                                    ArrayRef<TextToken> Text, size_t At) {
  const ASTContext &Context = D.getASTContext();
  size_t Begin = At;
  while (Begin && !llvm::is_contained({";", "{", "}"}, Text[Begin - 1].Text))
    --Begin;
  const ArrayRef<TextToken> Before = Text.slice(Begin, At - Begin);
  const ArrayRef<TextToken> After = Text.drop_front(At + 1).take_until(
      [](const TextToken &W) { return W.is(";") || W.is("{"); });
  const StringRef Next = After.empty() ? "" : After[0].Text;
  const size_t End = At + 1 + After.size();

  if (isa<FunctionDecl>(D) && Next == "(")
    return parameters(inside(Text, At + 1), Context);
  if (isa<RecordDecl>(D) && End < Text.size() && Text[End].is("{") &&
      llvm::is_contained({"", ":", "final", "<"}, Next) &&
      (has(Before, "struct") || has(Before, "class") || has(Before, "union")) &&
      !has(Before, ":"))
    return dataMembers(inside(Text, End), Context);
  if (isa<VarDecl>(D) && Next == "=") {
    Part Value{After.drop_front(), "", "", 0};
    for (const TextToken &W : Value.Text)
      Value.Type += W.Text;
    return Parts{Value};
  }
  if (!isa<TypedefNameDecl>(D))
    return std::nullopt;
  Words Shared;
  if (has(Before, "using") && Next == "=") {
    Words Type = withoutQualifiers(After.drop_front());
    Type.push_back(Text[At]);
    return Parts{declarator(Type, Shared, Context)};
  }
  if (has(Before, "typedef") && (Next.empty() || Next == "["))
    return Parts{declarator(withoutQualifiers(Text.slice(Begin, End - Begin)),
                            Shared, Context)};
  return std::nullopt;
}

std::optional<Parts> partsOf(const NamedDecl &D, ArrayRef<TextToken> Text) {
  // `typedef struct { ... } Name` is known by the name after it.
  const auto *Record = dyn_cast<RecordDecl>(&D);
  const NamedDecl *Alias =
      Record ? Record->getTypedefNameForAnonDecl() : nullptr;
  if (!D.getIdentifier() && !Alias)
    return std::nullopt;
  SmallVector<Parts, 1> Found;
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At].is("{")) {
      const size_t Close = closingBracket(Text, At);
      if (Alias && Close + 1 < Text.size() &&
          Text[Close + 1].is(Alias->getName()))
        Found.push_back(dataMembers(inside(Text, At), D.getASTContext()));
      At = Close;
    } else if (!Alias && Text[At].is(D.getName())) {
      if (std::optional<Parts> Here = partsAt(D, Text, At))
        Found.push_back(std::move(*Here));
    }
  }
  if (Found.size() != 1)
    return std::nullopt;
  return Found[0];
}

bool haveSameTypes(const Parts &A, const Parts &B) {
  return llvm::equal(A, B, [](auto &X, auto &Y) { return X.Type == Y.Type; });
}

bool differInLayout(const Parts &A, const Parts &B) {
  // Ignore the parts that both have at the start or at the end.
  const auto IsSame = [](const Part &X, const Part &Y) {
    return X.Name == Y.Name && X.Type == Y.Type && X.Size == Y.Size &&
           X.Count == Y.Count;
  };
  ArrayRef<Part> X = A, Y = B;
  while (!X.empty() && !Y.empty() && IsSame(X.front(), Y.front()))
    X = X.drop_front(), Y = Y.drop_front();
  while (!X.empty() && !Y.empty() && IsSame(X.back(), Y.back()))
    X = X.drop_back(), Y = Y.drop_back();
  if (X.empty() || Y.empty())
    return X.size() != Y.size();
  const auto IsSameButForExtent = [](const Part &P, const Part &Q) {
    return P.Name == Q.Name && P.Type == Q.Type && P.Count && Q.Count;
  };
  if (llvm::equal(X, Y, IsSameButForExtent) ||
      std::is_permutation(X.begin(), X.end(), Y.begin(), Y.end(), IsSame))
    return true;

  // The bytes of the members that the other lacks; none if unknown.
  const auto Extra = [&](ArrayRef<Part> Own,
                         ArrayRef<Part> Other) -> std::optional<uint64_t> {
    uint64_t Bytes = 0;
    for (const Part &P : Own) {
      if (llvm::any_of(Other, [&](const Part &Q) { return IsSame(P, Q); }))
        continue;
      if (!P.Size || !P.Count)
        return std::nullopt;
      Bytes += P.Size * P.Count;
    }
    return Bytes;
  };
  const std::optional<uint64_t> OfX = Extra(X, Y), OfY = Extra(Y, X);
  return OfX != OfY && ((OfX && OfY) || OfX == 0u || OfY == 0u);
}

} // namespace cuda_tidy
