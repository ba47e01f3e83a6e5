#include "parse/ExpressionPatches.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_tidy {

/// Where the token at \p Loc starts or ends in the text that spells
/// \p Operator, be that a file, a macro's argument or a macro's definition.
std::optional<size_t> ExpressionPatches::offsetBeside(SourceLocation Loc,
                                                      SourceLocation Operator,
                                                      bool IsEnd) const {
  const auto LeaveMacro = [&] {
    const CharSourceRange Use = SM.getImmediateExpansionRange(Loc);
    Loc = IsEnd ? Use.getEnd() : Use.getBegin();
  };
  for (SourceLocation Parameter, Other;
       SM.isMacroArgExpansion(Operator, &Parameter);) {
    while (Loc.isMacroID() &&
           !(SM.isMacroArgExpansion(Loc, &Other) && Other == Parameter))
      LeaveMacro();
    if (Loc.isFileID())
      return std::nullopt;
    Operator = SM.getImmediateSpellingLoc(Operator);
    Loc = SM.getImmediateSpellingLoc(Loc);
  }
  while (Loc.isMacroID() && !SM.isWrittenInSameFile(Loc, Operator))
    LeaveMacro();
  if (!SM.isWrittenInSameFile(Loc, Operator))
    return std::nullopt;
  Loc = SM.getSpellingLoc(Loc);
  return SM.getFileOffset(Loc) +
         (IsEnd ? Lexer::MeasureTokenLength(Loc, SM, Language) : 0);
}

void ExpressionPatches::countInBytes(const Expr &Pointer,
                                     SourceLocation Operator, const Expr &Sum) {
  const auto Begin = offsetBeside(Pointer.getBeginLoc(), Operator, false),
             Middle = offsetBeside(Pointer.getEndLoc(), Operator, true),
             End = offsetBeside(Sum.getEndLoc(), Operator, true);
  if (!Begin || !Middle || !End)
    return;
  const auto [File, At] = SM.getDecomposedSpellingLoc(Operator);
  const StringRef Text = SM.getBufferData(File);
  const bool Assigns = Text[At + 1] == '=';
  std::string Bytes = Assigns ? "char *&" : "char *";
  std::string Result =
      Pointer.getType().getCanonicalType().getUnqualifiedType().getAsString();

  // A template or a macro must go on working for other types.
  if (Pointer.isTypeDependent() ||
      SM.getSpellingLoc(Operator) != SM.getFileLoc(Operator)) {
    if (!hasPrelude())
      return;
    const std::string Operand = "(" + Text.slice(*Begin, *Middle).str() + ")";
    const std::string Type = "decltype(" + Operand + ")";
    const std::string Choice = "__cuda_tidy_if_void<" + Type + ", ";
    Bytes = Choice + Bytes + ", " + Type + ">";
    Result = Choice + "__decay(" + Type + "), decltype((" + Bytes + ")" +
             Operand + Text.slice(*Middle, *End).str() + ")>";
  }
  const std::string Cast = ("(" + Bytes + " /*" + PatchMark + "*/)(").str();
  Wanted.add(SM, File, *Begin, 0, Assigns ? Cast : "(" + Result + ")(" + Cast);
  Wanted.add(SM, File, *Middle, 0, ")");
  if (!Assigns)
    Wanted.add(SM, File, *End, 0, ")");
}

bool ExpressionPatches::convertOperand(SourceRange Number, QualType To,
                                       SourceLocation Operator,
                                       SourceRange Object) {
  const auto Begin = offsetBeside(Number.getBegin(), Operator, false),
             End = offsetBeside(Number.getEnd(), Operator, true),
             OtherBegin = offsetBeside(Object.getBegin(), Operator, false),
             OtherEnd = offsetBeside(Object.getEnd(), Operator, true);
  if (!Begin || !End || !OtherBegin || !OtherEnd)
    return false;
  const FileID File = SM.getDecomposedSpellingLoc(Operator).first;
  const StringRef Text = SM.getBufferData(File);
  const StringRef Other = Text.slice(*OtherBegin, *OtherEnd);
  // A template or a macro may have two numbers here another time.
  Wanted.add(SM, File, *Begin, 0,
             llvm::formatv("(__type_pack_element</*{0}*/"
                           "__is_class(__decay(decltype(({1})))), "
                           "__decay(decltype(({2}))), {3}>)(",
                           PatchMark, Other, Text.slice(*Begin, *End),
                           To.isNull()
                               ? ("__decay(decltype((" + Other + ")))").str()
                               : To.getAsString(Language))
                 .str());
  Wanted.add(SM, File, *End, 0, ")");
  return true;
}

void ExpressionPatches::nameThroughClass(SourceLocation Object,
                                         SourceLocation Access) {
  const std::optional<size_t> Begin = offsetBeside(Object, Access, false);
  if (!Begin || !hasPrelude())
    return;
  const auto [File, At] = SM.getDecomposedSpellingLoc(Access);
  Wanted.add(SM, File, *Begin, 0, "__cuda_tidy_class<decltype(");
  Wanted.add(SM, File, At, SM.getBufferData(File)[At] == '.' ? 1 : 2, ")>::");
}

void ExpressionPatches::nameLastMemberThroughClass(SourceLocation Name) {
  Name = SM.getSpellingLoc(Name);
  SourceLocation Access;
  for (std::optional<Token> Next = Lexer::findNextToken(Name, SM, Language);
       Next && Next->isOneOf(tok::period, tok::arrow);) {
    Access = Next->getLocation();
    Next = Lexer::findNextToken(Access, SM, Language);
    if (Next)
      Next = Lexer::findNextToken(Next->getLocation(), SM, Language);
  }
  if (Access.isValid())
    nameThroughClass(Name, Access);
}

void ExpressionPatches::allowOnHost(SourceLocation Name) {
  const auto [File, At] = SM.getDecomposedSpellingLoc(Name);
  Wanted.add(SM, File, At, 0, "__attribute__((host)) ");
}

void ExpressionPatches::shiftAsUnsigned(SourceLocation Operator) {
  const auto [File, At] = SM.getDecomposedSpellingLoc(Operator);
  const StringRef Text = SM.getBufferData(File).substr(At);
  if (hasPrelude() && Text.starts_with("<<") && !Text.starts_with("<<="))
    Wanted.add(SM, File, At, 0, "<< __cuda_tidy_shift() ");
}

} // namespace cuda_tidy
