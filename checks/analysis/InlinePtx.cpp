#include "analysis/InlinePtx.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cuda_tidy {

static StringRef takeWord(StringRef &Text) {
  const StringRef Start = Text;
  while (!Text.empty()) {
    if (llvm::isAlnum(Text[0]) || StringRef("_.$%=@!").contains(Text[0]))
      Text = Text.drop_front();
    else if (!Text.consume_front("::"))
      break;
  }
  return Start.drop_back(Text.size());
}

llvm::SmallVector<StringRef> ptxMnemonics(StringRef Text) {
  llvm::SmallVector<StringRef> Found;
  bool ExpectsOpcode = true;
  while (!Text.empty()) {
    if (Text.consume_front("//")) {
      Text = Text.split('\n').second;
    } else if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
    } else if (const StringRef Word = takeWord(Text); Word.empty()) {
      ExpectsOpcode |= Text[0] == ';';
      Text = Text.drop_front();
    } else if (Word[0] == '%') {
      Found.push_back(Word.drop_front(Word.starts_with("%%")));
    } else if (ExpectsOpcode && Word[0] != '@' &&
               !Text.ltrim().starts_with(":")) {
      ExpectsOpcode = false;
      if (Word[0] != '.')
        Found.push_back(Word);
    }
  }
  return Found;
}

} // namespace cuda_tidy
