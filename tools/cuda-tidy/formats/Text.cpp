#include "formats/Text.h"
#include "run/Finding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <filesystem>

using namespace llvm;

namespace cuda_tidy {

std::string asUtf8(StringRef Bytes) {
  std::string Text;
  while (!Bytes.empty()) {
    const unsigned char First = Bytes.front();
    const unsigned Size =
        getUTF8SequenceSize(Bytes.bytes_begin(), Bytes.bytes_end());
    if (Size > 0)
      Text += Bytes.take_front(Size);
    else
      Text += {static_cast<char>(0xC0 | First >> 6),
               static_cast<char>(0x80 | (First & 0x3F))};
    Bytes = Bytes.drop_front(std::max(Size, 1U));
  }
  return Text;
}

unsigned countCharacters(StringRef Bytes) {
  return count_if(asUtf8(Bytes), [](char C) { return (C & 0xC0) != 0x80; });
}

std::string percentEncoded(StringRef Text, function_ref<bool(char)> IsSpecial) {
  std::string Encoded;
  for (const char &C : Text) {
    if (C == '%' || IsSpecial(C))
      Encoded += "%" + toHex(StringRef(&C, 1));
    else
      Encoded += C;
  }
  return Encoded;
}

std::string percentDecoded(StringRef Text) {
  std::string Decoded;
  while (!Text.empty()) {
    uint8_t Byte = 0;
    const bool IsEscape = Text.size() >= 3 && Text[0] == '%' &&
                          tryGetHexFromNibbles(Text[1], Text[2], Byte);
    Decoded += IsEscape ? static_cast<char>(Byte) : Text[0];
    Text = Text.drop_front(IsEscape ? 3 : 1);
  }
  return Decoded;
}

std::string relativePath(const std::string &File, const std::string &Folder) {
  const auto Between = [](const std::string &To, const std::string &From) {
    return std::filesystem::path(To).lexically_proximate(From).generic_string();
  };
  const auto IsOutside = [](StringRef Path) { return Path.starts_with("../"); };
  // A link that leads out of the project goes by its name within it.
  const std::string Resolved = Between(identityOf(File), identityOf(Folder));
  const std::string AsSpelled = Between(File, Folder);
  return IsOutside(Resolved) && !IsOutside(AsSpelled) ? AsSpelled : Resolved;
}

} // namespace cuda_tidy
