// Turns plain structs into bytes and back. MessagePack, because source text
// need not be UTF-8, as JSON and YAML demand. Each struct lists its members
// once, for both directions, in a function `fields`.

#ifndef CUDA_TIDY_RUN_SERIALIZE_H
#define CUDA_TIDY_RUN_SERIALIZE_H

#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"

namespace cuda_tidy {

template <class T> using HasElements = typename T::value_type;

template <class T> void pack(llvm::msgpack::Writer &Out, const T &Value) {
  if constexpr (std::is_same_v<T, std::string>) {
    Out.write(llvm::StringRef(Value));
  } else if constexpr (std::is_scalar_v<T>) {
    Out.write(static_cast<uint64_t>(Value));
  } else if constexpr (llvm::is_detected<HasElements, T>::value) {
    Out.write(static_cast<uint64_t>(Value.size()));
    for (const auto &Element : Value)
      pack(Out, Element);
  } else {
    std::apply([&](auto &...Field) { (pack(Out, Field), ...); },
               fields(const_cast<T &>(Value)));
  }
}

template <class T> bool unpack(llvm::msgpack::Reader &In, T &Value) {
  using llvm::msgpack::Type;
  llvm::msgpack::Object Item;
  const auto Next = [&](Type Kind) {
    return llvm::expectedToOptional(In.read(Item)).value_or(false) &&
           Item.Kind == Kind;
  };
  if constexpr (std::is_same_v<T, std::string>) {
    if (!Next(Type::String))
      return false;
    Value = Item.Raw;
    return true;
  } else if constexpr (std::is_scalar_v<T>) {
    if (!Next(Type::UInt))
      return false;
    Value = static_cast<T>(Item.UInt);
    return true;
  } else if constexpr (llvm::is_detected<HasElements, T>::value) {
    if (!Next(Type::UInt))
      return false;
    for (uint64_t Left = Item.UInt; Left > 0; --Left)
      if (!unpack(In, Value.emplace_back()))
        return false;
    return true;
  } else {
    return std::apply(
        [&](auto &...Field) { return (unpack(In, Field) && ...); },
        fields(Value));
  }
}

template <class... T> std::string toBytes(const T &...Values) {
  std::string Bytes;
  llvm::raw_string_ostream Stream(Bytes);
  llvm::msgpack::Writer Out(Stream);
  (pack(Out, Values), ...);
  return Bytes;
}

/// False if \p Bytes are cut short or damaged.
template <class... T> bool fromBytes(llvm::StringRef Bytes, T &...Values) {
  llvm::msgpack::Reader In(Bytes);
  return (unpack(In, Values) && ...);
}

} // namespace cuda_tidy

#endif
