#include "analysis/device/InlinePtx.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cuda_tidy {
namespace {

class PtxReader {
public:
  explicit PtxReader(StringRef Text) : Text(Text) {}
  std::vector<PtxInstruction> read();

private:
  void skipSpace();
  StringRef takeWord();
  void skipDirective();
  void readInstruction(StringRef Opcode, StringRef Predicate);
  void readOperands();

  StringRef Text;
  std::vector<PtxInstruction> Found;
};

} // namespace

void PtxReader::skipSpace() {
  while (true) {
    Text = Text.ltrim();
    if (Text.consume_front("//"))
      Text = Text.split('\n').second;
    else if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else
      return;
  }
}

/// A name or a number, with the escapes of the asm statement that are in it.
StringRef PtxReader::takeWord() {
  const StringRef Start = Text;
  while (!Text.empty()) {
    if (Text.consume_front("::") || Text.consume_front("%="))
      continue;
    if (Text.consume_front("%["))
      Text = Text.drop_until([](char C) { return C == ']'; }).substr(1);
    else if (llvm::isAlnum(Text[0]) || StringRef("_$%").contains(Text[0]))
      Text = Text.drop_front();
    else
      break;
  }
  return Start.take_front(Start.size() - Text.size());
}

void PtxReader::skipDirective() {
  // These two end with their line.
  if (const StringRef Name = takeWord(); Name == "loc" || Name == "file") {
    Text = Text.split('\n').second;
    return;
  }
  for (skipSpace(); !Text.empty() && !Text.consume_front(";"); skipSpace())
    Text = Text.drop_front();
}

void PtxReader::readInstruction(StringRef Opcode, StringRef Predicate) {
  PtxInstruction &Instruction = Found.emplace_back();
  Instruction.Opcode = Opcode;
  Instruction.Predicate = Predicate;
  // Ptxas allows space before each dot.
  for (skipSpace(); Text.consume_front("."); skipSpace()) {
    Instruction.Qualifiers.push_back(takeWord());
    Instruction.IsPartial |= Instruction.Qualifiers.back().contains('%');
  }
  readOperands();
}

void PtxReader::readOperands() {
  const size_t Index = Found.size() - 1;
  int Depth = 0;
  bool StartsOperand = true;
  for (; !Text.empty() && !Text.consume_front(";"); skipSpace()) {
    Found[Index].ScalarOperands +=
        StartsOperand && !Text.starts_with("{") && !Text.starts_with("%{");
    if (StartsOperand)
      Found[Index].Operands.push_back(Text.take_front(0));
    StartsOperand = Depth == 0 && Text[0] == ',';
    const llvm::scope_exit Extend([&] {
      if (StringRef &Last = Found[Index].Operands.back(); !StartsOperand)
        Last = StringRef(Last.data(), Text.data() - Last.data());
    });
    if (StringRef Word = takeWord(); !Word.empty()) {
      Word = Word.drop_front(Word.starts_with("%%"));
      if (Word.size() > 1 && Word[0] == '%' && llvm::isAlpha(Word[1]))
        Found.emplace_back().Opcode = Word;
      continue;
    }
    Depth += StringRef("{[(").contains(Text[0]);
    Depth -= StringRef("}])").contains(Text[0]);
    Text = Text.drop_front();
  }
}

std::vector<PtxInstruction> PtxReader::read() {
  const char *AtSign = nullptr;
  StringRef Predicate;
  for (skipSpace(); !Text.empty(); skipSpace()) {
    if (Text.consume_front(".")) {
      skipDirective();
      continue;
    }
    const StringRef Word = takeWord();
    if (Word.empty()) {
      AtSign = Text[0] == '@' ? Text.data() : AtSign;
      Text = Text.drop_front();
      continue;
    }
    skipSpace();
    // A lone percent sign escapes a brace.
    if (!AtSign && Word != "%" && !Text.starts_with(":"))
      readInstruction(Word, Predicate);
    Predicate = AtSign ? StringRef(AtSign + 1, Word.end() - AtSign - 1) : "";
    AtSign = nullptr;
  }
  return std::move(Found);
}

std::vector<PtxInstruction> ptxInstructions(StringRef Text) {
  return PtxReader(Text).read();
}

bool mayWaitOrExit(llvm::StringRef Text) {
  return llvm::any_of(ptxInstructions(Text), [](const PtxInstruction &Each) {
    return llvm::is_contained({"bar", "barrier", "mbarrier", "exit", "call"},
                              Each.Opcode);
  });
}

} // namespace cuda_tidy
