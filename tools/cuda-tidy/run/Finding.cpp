#include "run/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cuda_tidy {

// MessagePack, because source text need not be UTF-8, as JSON and YAML demand.
// Each struct lists its fields once, for both directions.

static auto fields(Span &S) { return std::tie(S.File, S.Offset, S.Length); }
static auto fields(Edit &E) { return std::tie(E.Where, E.Text); }
static auto fields(Target &T) { return std::tie(T.CC, T.Suffix); }
static auto fields(ReadFile &R) { return std::tie(R.File, R.Hash); }
static auto fields(Message &M) {
  return std::tie(M.Text, M.Where, M.Highlights, M.Edits);
}
static auto fields(Finding &F) {
  return std::tie(F.Check, F.Level, F.Main, F.Notes, F.Targets, F.OnHost,
                  F.NamesTargets, F.IsTrusted);
}
static auto fields(JobResult &R) {
  return std::tie(R.Findings, R.Read, R.Failure);
}

template <class T> using HasElements = typename T::value_type;

template <class T> static void write(msgpack::Writer &Out, T &Value) {
  if constexpr (std::is_same_v<T, std::string>) {
    Out.write(StringRef(Value));
  } else if constexpr (std::is_scalar_v<T>) {
    Out.write(static_cast<uint64_t>(Value));
  } else if constexpr (is_detected<HasElements, T>::value) {
    Out.write(static_cast<uint64_t>(Value.size()));
    for (auto &Element : Value)
      write(Out, Element);
  } else {
    std::apply([&](auto &...Field) { (write(Out, Field), ...); },
               fields(Value));
  }
}

template <class T> static bool read(msgpack::Reader &In, T &Value) {
  msgpack::Object Item;
  const auto Next = [&](msgpack::Type Kind) {
    return expectedToOptional(In.read(Item)).value_or(false) &&
           Item.Kind == Kind;
  };
  if constexpr (std::is_same_v<T, std::string>) {
    if (!Next(msgpack::Type::String))
      return false;
    Value = Item.Raw;
    return true;
  } else if constexpr (std::is_scalar_v<T>) {
    if (!Next(msgpack::Type::UInt))
      return false;
    Value = static_cast<T>(Item.UInt);
    return true;
  } else if constexpr (is_detected<HasElements, T>::value) {
    if (!Next(msgpack::Type::UInt))
      return false;
    for (uint64_t Left = Item.UInt; Left > 0; --Left)
      if (!read(In, Value.emplace_back()))
        return false;
    return true;
  } else {
    return std::apply([&](auto &...Field) { return (read(In, Field) && ...); },
                      fields(Value));
  }
}

std::string serialize(const JobResult &Result) {
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  msgpack::Writer Out(Stream);
  write(Out, const_cast<JobResult &>(Result));
  return Bytes;
}

std::optional<JobResult> deserialize(StringRef Bytes) {
  msgpack::Reader In(Bytes);
  JobResult Result;
  return read(In, Result) ? std::optional(std::move(Result)) : std::nullopt;
}

const std::string &identityOf(const std::string &Path) {
  static StringMap<std::string> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Path, Path);
  if (SmallString<256> Real;
      IsNew && !Path.empty() && !sys::fs::real_path(Path, Real))
    Entry->second = Real.str();
  return Entry->second;
}

} // namespace cuda_tidy
