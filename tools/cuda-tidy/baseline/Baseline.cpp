#include "baseline/Baseline.h"
#include "command/Command.h"
#include "command/Json.h"
#include "formats/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

constexpr int FormatVersion = 1;

/// A path must come back byte for byte, whatever its encoding.
static std::string storedPath(StringRef Path) {
  const bool IsText = json::isUTF8(Path);
  return percentEncoded(Path, [&](char C) { return !IsText && !isASCII(C); });
}

static bool fromJSON(const json::Value &Value, Baseline::Entry &E,
                     json::Path At) {
  json::ObjectMapper Fields(Value, At);
  std::string Fingerprint;
  if (!Fields || !Fields.map("file", E.File) || !Fields.map("check", E.Check) ||
      !Fields.map("code", E.Code) || !Fields.map("message", E.Message) ||
      !Fields.map("fingerprint", Fingerprint) ||
      !Fields.map("above", E.Above) || !Fields.map("below", E.Below))
    return false;
  E.File = percentDecoded(E.File);
  const auto [Hash, Copy] = StringRef(Fingerprint).split(':');
  E.Hash = Hash;
  if (!Hash.empty() && all_of(Hash, isHexDigit) && to_integer(Copy, E.Copy, 10))
    return true;
  At.field("fingerprint").report("expected HASH:NUMBER");
  return false;
}

Error parseBaseline(StringRef Text, Baseline &Into) {
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.trim().empty())
    return createStringError("it is empty");
  if (Text.contains("\n<<<<<<< "))
    return createStringError("it has a merge conflict");
  Expected<json::Value> Parsed = parseJson(asUtf8(Text));
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  const int64_t Version =
      Top ? Top->getInteger("cudaTidyBaseline").value_or(0) : 0;
  if (Version < 1)
    return createStringError("it is not a baseline of cuda-tidy's");
  if (Version > FormatVersion)
    return createStringError(
        "it has version " + Twine(Version) +
        " and needs a newer cuda-tidy; this one reads version " +
        Twine(FormatVersion));
  json::Path::Root At("baseline");
  json::ObjectMapper Fields(*Parsed, At);
  Strings Includers;
  if (!Fields.map("findings", Into.Entries) ||
      !Fields.map("includers", Includers))
    return At.getError();
  for (const std::string &File : Includers)
    Into.Includers.insert(percentDecoded(File));
  return Error::success();
}

Expected<Baseline> readBaseline(StringRef Path) {
  const auto Refuse = [&](const Twine &Why) {
    return createStringError("cannot read the baseline '" + Path + "': " + Why);
  };
  if (!sys::fs::exists(Path))
    return Refuse("it does not exist; --write-baseline makes one");
  if (!sys::fs::is_regular_file(Path))
    return Refuse("it is not a regular file");
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return Refuse(Text.getError().message());
  Baseline Result;
  Result.Folder = sys::path::parent_path(absolutePath(Path));
  if (Error Failure = parseBaseline((*Text)->getBuffer(), Result))
    return Refuse(toString(std::move(Failure)));
  return Result;
}

static void writeEntry(const Baseline::Entry &E, raw_ostream &Out) {
  json::OStream J(Out);
  J.object([&] {
    J.attribute("file", storedPath(E.File));
    J.attribute("check", E.Check);
    J.attribute("code", E.Code);
    J.attribute("message", E.Message);
    J.attribute("fingerprint", E.Hash + ":" + utostr(E.Copy));
    J.attribute("above", E.Above);
    J.attribute("below", E.Below);
  });
}

std::string baselineText(Baseline B) {
  // Not by line, so that moving code does not reorder the file.
  sort(B.Entries, [](const Baseline::Entry &X, const Baseline::Entry &Y) {
    return std::tie(X.File, X.Check, X.Code, X.Hash, X.Copy) <
           std::tie(Y.File, Y.Check, Y.Code, Y.Hash, Y.Copy);
  });
  std::string Text;
  raw_string_ostream Out(Text);
  json::OStream J(Out, 2);
  J.object([&] {
    J.attribute("cudaTidyBaseline", FormatVersion);
    J.attributeArray("findings", [&] {
      for (const Baseline::Entry &E : B.Entries)
        J.rawValue([&](raw_ostream &Line) { writeEntry(E, Line); });
    });
    J.attributeArray("includers", [&] {
      for (const std::string &File : B.Includers)
        J.value(storedPath(File));
    });
  });
  Out << "\n";
  return Text;
}

} // namespace cuda_tidy
