#include "formats/Fingerprint.h"
#include "formats/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace cuda_tidy {

std::string Fingerprint::text() const {
  return Hash + ":" + utostr(Copy) + (Variant > 1 ? "." + utostr(Variant) : "");
}

static std::string hashOf(ArrayRef<std::string> Parts) {
  constexpr size_t Bytes = 10;
  const auto Digest =
      SHA256::hash(arrayRefFromStringRef(join(Parts, StringRef("\0", 1))));
  return toHex(ArrayRef(Digest).take_front(Bytes), /*LowerCase=*/true);
}

static std::string withoutSpace(StringRef Code) {
  std::string Text = asUtf8(Code);
  erase_if(Text, isSpace);
  return Text;
}

std::string hashOfCode(ArrayRef<StringRef> Lines) {
  return hashOf(withoutSpace(join(Lines, "")));
}

/// For each line, which of the equal ones it is.
static std::vector<unsigned> numberCopies(ArrayRef<StringRef> Lines) {
  StringMap<unsigned> Counts;
  std::vector<unsigned> Copies;
  for (const StringRef Line : Lines)
    Copies.push_back(++Counts[withoutSpace(Line)]);
  return Copies;
}

std::vector<Fingerprint> fingerprintsOf(ArrayRef<Finding> Findings,
                                        const std::string &Root,
                                        SourceLines &Sources) {
  StringMap<std::vector<unsigned>> CopiesIn;
  StringMap<unsigned> Variants;
  std::vector<Fingerprint> Result;
  for (const Finding &F : Findings) {
    Fingerprint &Print = Result.emplace_back();
    if (const auto &[File, Offset, Length] = F.Main.Where; File.empty()) {
      Print.Hash = hashOf({checkOf(F).str(), F.Main.Text});
    } else {
      const ArrayRef<StringRef> Lines = Sources.linesOf(File);
      const auto [Index, Before] = Sources.locate(File, Offset);
      Print.Hash = hashOf({checkOf(F).str(), relativePath(File, Root),
                           withoutSpace(Lines[Index]),
                           utostr(withoutSpace(Before).size())});
      std::vector<unsigned> &Copies = CopiesIn[File];
      if (Copies.empty())
        Copies = numberCopies(Lines);
      Print.Copy = Copies[Index];
    }
    Print.Variant = ++Variants[Print.text()];
  }
  return Result;
}

} // namespace cuda_tidy
