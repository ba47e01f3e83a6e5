#include "precompile/NamesUsed.h"
#include "llvm/Support/DJB.h"

using namespace clang;

namespace cuda_tidy {

uint32_t macroKey(StringRef Name, bool TakesArguments) {
  return llvm::djbHash(TakesArguments ? "(" : "", llvm::djbHash(Name));
}

bool usesMacro(StringRef Names, uint32_t Key) {
  using Stored = llvm::support::unaligned_uint32_t;
  return llvm::binary_search(
      ArrayRef(reinterpret_cast<const Stored *>(Names.data()),
               Names.size() / sizeof(Stored)),
      Key);
}

NamesUsed::NamesUsed(Preprocessor &PP) : PP(PP) {
  PP.setTokenWatcher([this](const Token &Tok) {
    if (Tok.is(tok::l_paren) && Previous)
      Called.insert(Previous);
    Previous = Tok.isAnnotation() ? nullptr : Tok.getIdentifierInfo();
  });
}

std::string NamesUsed::take() const {
  std::vector<uint32_t> Keys;
  for (const auto &Entry : PP.getIdentifierTable())
    Keys.push_back(macroKey(Entry.first(), false));
  for (const IdentifierInfo *Function : Called)
    Keys.push_back(macroKey(Function->getName(), true));
  llvm::sort(Keys);
  return {reinterpret_cast<const char *>(Keys.data()),
          Keys.size() * sizeof(uint32_t)};
}

} // namespace cuda_tidy
