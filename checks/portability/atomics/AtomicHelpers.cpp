#include "portability/atomics/AtomicHelpers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace cuda_tidy {

static bool isInteger(AtomicType T) { return T <= AtomicType::ULongLong; }
static bool isFloatVector(AtomicType T) {
  return T == AtomicType::Float2 || T == AtomicType::Float4;
}
static bool isUnsigned(AtomicType T) {
  return typeName(T).starts_with("unsigned");
}

static unsigned bitsOf(AtomicType T, unsigned LongBits) {
  switch (T) {
  case AtomicType::Char:
  case AtomicType::SChar:
  case AtomicType::UChar:
    return 8;
  case AtomicType::Short:
  case AtomicType::UShort:
  case AtomicType::Half:
  case AtomicType::Bfloat:
    return 16;
  case AtomicType::Int:
  case AtomicType::UInt:
  case AtomicType::Float:
  case AtomicType::Half2:
  case AtomicType::Bfloat2:
    return 32;
  case AtomicType::Long:
  case AtomicType::ULong:
    return LongBits;
  case AtomicType::LongLong:
  case AtomicType::ULongLong:
  case AtomicType::Double:
  case AtomicType::Float2:
    return 64;
  case AtomicType::Float4:
  case AtomicType::Bits128:
  case AtomicType::Other:
    break;
  }
  return 128;
}

static AtomicType unsignedOfSize(unsigned Bits) {
  return Bits == 8    ? AtomicType::UChar
         : Bits == 16 ? AtomicType::UShort
         : Bits == 32 ? AtomicType::UInt
                      : AtomicType::ULongLong;
}

std::string helperName(AtomicFunction Function) {
  return "portableA" + Function.name().substr(1);
}

std::optional<AtomicType> exactStandIn(AtomicOverload Overload,
                                       unsigned LongBits) {
  const unsigned Bits = bitsOf(Overload.Type, LongBits);
  const AtomicOp Operation = Overload.Function.Op;
  if (!isInteger(Overload.Type) || Bits == 8)
    return std::nullopt;
  // Only comparisons can tell signed from unsigned.
  const bool Compares =
      Operation == AtomicOp::Min || Operation == AtomicOp::Max ||
      Operation == AtomicOp::Inc || Operation == AtomicOp::Dec;
  AtomicType StandIn = unsignedOfSize(Bits);
  if (Compares && !isUnsigned(Overload.Type))
    StandIn = Bits == 64   ? AtomicType::LongLong
              : Bits == 32 ? AtomicType::Int
                           : AtomicType::Other;
  if (StandIn == Overload.Type ||
      !AtomicOverload{Overload.Function, StandIn}.firstToolkit())
    return std::nullopt;
  return StandIn;
}

/// Arithmetic on halves goes through float, which rounds the same and needs
/// neither a recent GPU nor the operators that some projects switch off.
static std::string inFloat(AtomicType T, StringRef Pattern) {
  const auto Apply = [&](StringRef ToFloat) {
    return formatv(Pattern.data(), (ToFloat + "(old)").str(),
                   (ToFloat + "(value)").str())
        .str();
  };
  const auto OnPair = [&](StringRef Pack) {
    return (Pack + "(\n        " + Apply("__low2float") + ",\n        " +
            Apply("__high2float") + ")")
        .str();
  };
  switch (T) {
  case AtomicType::Half:
    return "__float2half(" + Apply("__half2float") + ")";
  case AtomicType::Bfloat:
    return "__float2bfloat16(" + Apply("__bfloat162float") + ")";
  case AtomicType::Half2:
    return OnPair("__floats2half2_rn");
  case AtomicType::Bfloat2:
    return OnPair("__floats2bfloat162_rn");
  default:
    return formatv(Pattern.data(), "old", "value");
  }
}

/// The new value, from `old` and `value`; empty if \p T has no such operation.
static std::string nextValue(AtomicOp Operation, AtomicType T) {
  const bool Integer = isInteger(T);
  if (Operation == AtomicOp::Exch || Operation == AtomicOp::CAS)
    return "value";
  if (isFloatVector(T))
    return "";
  switch (Operation) {
  // Unsigned, since a signed overflow would be undefined.
  case AtomicOp::Add:
    return Integer ? "bits + value" : inFloat(T, "{0} + {1}");
  case AtomicOp::Sub:
    return Integer ? "bits - value" : inFloat(T, "{0} - {1}");
  case AtomicOp::Min:
    return Integer ? "value < old ? value : old"
                   : inFloat(T, T == AtomicType::Double ? "fmin({0}, {1})"
                                                        : "fminf({0}, {1})");
  case AtomicOp::Max:
    return Integer ? "value > old ? value : old"
                   : inFloat(T, T == AtomicType::Double ? "fmax({0}, {1})"
                                                        : "fmaxf({0}, {1})");
  case AtomicOp::Inc:
    return isUnsigned(T) ? "old >= value ? 0 : old + 1" : "";
  case AtomicOp::Dec:
    return isUnsigned(T) ? "old == 0 || old > value ? value : old - 1" : "";
  case AtomicOp::And:
    return Integer ? "old & value" : "";
  case AtomicOp::Or:
    return Integer ? "old | value" : "";
  default:
    return Integer ? "old ^ value" : "";
  }
}

/// The toolkit's vector additions are atomic for each element alone.
static bool isElementwise(AtomicOverload Overload) {
  return isFloatVector(Overload.Type) && Overload.Function.Op == AtomicOp::Add;
}

std::optional<AtomicOverload> helperFoundation(AtomicOverload Overload,
                                               unsigned LongBits) {
  // Device-wide serves a block as well, but nothing replaces system-wide.
  const AtomicScope Scope = Overload.Function.Scope == AtomicScope::System
                                ? AtomicScope::System
                                : AtomicScope::Device;
  if (isElementwise(Overload))
    return AtomicOverload{
        {AtomicOp::Add, Scope}, AtomicType::Float, Overload.OnSharedMemory};
  const unsigned Bits = bitsOf(Overload.Type, LongBits);
  if (Bits > 64 || nextValue(Overload.Function.Op, Overload.Type).empty())
    return std::nullopt;
  return AtomicOverload{{AtomicOp::CAS, Scope},
                        unsignedOfSize(std::max(Bits, 32U)),
                        Overload.OnSharedMemory};
}

static StringRef valueNames(AtomicFunction Function) {
  return Function.Op == AtomicOp::CAS ? "compare, value" : "value";
}

static std::string elementwiseBody(AtomicType T, AtomicFunction Add) {
  std::string Body = formatv("  {0} old;\n", typeName(T));
  for (const char Field : StringRef(T == AtomicType::Float2 ? "xy" : "xyzw"))
    Body += formatv("  old.{0} = {1}(&address->{0}, value.{0});\n", Field,
                    Add.name());
  return Body + "  return old;\n";
}

/// The loop compares bits, not values, so that a NaN cannot keep it spinning.
static std::string swapLoopBody(AtomicOverload Overload, AtomicOverload Swap,
                                unsigned Bits) {
  const StringRef Value = typeName(Overload.Type), Word = typeName(Swap.Type);
  const StringRef Raw = typeName(unsignedOfSize(Bits));
  const bool IsPartOfWord = Bits < 32;
  std::string Body;
  llvm::raw_string_ostream Out(Body);
  if (IsPartOfWord)
    Out << "  const size_t offset = reinterpret_cast<size_t>(address) % 4;\n"
           "  const unsigned int shift = static_cast<unsigned int>(offset) * "
           "8;\n"
        << formatv("  const unsigned int mask = {0:x}u << shift;\n",
                   (1U << Bits) - 1)
        << "  unsigned int *word = reinterpret_cast<unsigned int *>(\n"
           "      reinterpret_cast<char *>(address) - offset);\n";
  else
    Out << formatv("  {0} *word = reinterpret_cast<{0} *>(address);\n", Word);
  if (Overload.Function.Op == AtomicOp::CAS)
    Out << formatv("  {0} wanted;\n", Raw)
        << "  memcpy(&wanted, &compare, sizeof wanted);\n";
  Out << formatv("  {0} seen = *word, expected;\n  {1} old;\n", Word, Value)
      << "  do {\n    expected = seen;\n"
      << (IsPartOfWord
              ? formatv("    {0} bits = static_cast<{0}>(seen >> shift);\n",
                        Raw)
              : formatv("    {0} bits = seen;\n", Raw))
      << "    memcpy(&old, &bits, sizeof old);\n";
  if (Overload.Function.Op == AtomicOp::CAS)
    Out << "    if (bits == wanted)\n      memcpy(&bits, &value, sizeof "
           "bits);\n";
  else
    Out << formatv("    const {0} next = {1};\n", Value,
                   nextValue(Overload.Function.Op, Overload.Type))
        << "    memcpy(&bits, &next, sizeof bits);\n";
  Out << "    seen = " << Swap.Function.name()
      << (IsPartOfWord ? "(word, expected,\n"
                         "        (expected & ~mask) | static_cast<unsigned "
                         "int>(bits) << shift);\n"
                       : "(word, expected, bits);\n")
      << "  } while (seen != expected);\n  return old;\n";
  return Body;
}

namespace {

struct NativeCall {
  std::string Condition;
  std::string Body;
  /// Whether every GPU that has the helper's foundation has this as well.
  bool IsAlwaysThere;
};

} // namespace

static std::optional<NativeCall> nativeCall(AtomicOverload Overload,
                                            AtomicOverload Foundation,
                                            unsigned LongBits) {
  const AtomicOverload Native{
      Overload.Function,
      Overload.firstToolkit()
          ? Overload.Type
          : exactStandIn(Overload, LongBits).value_or(Overload.Type)};
  // The helper may be compiled with any toolkit, so use the strictest, which is
  // the earliest.
  const std::optional<ToolkitVersion> Since = Native.firstToolkit();
  const std::optional<Capability> Lowest =
      Since ? Native.lowestCapability(*Since) : std::nullopt;
  if (!Since || !Lowest)
    return std::nullopt;
  NativeCall Call;
  Call.IsAlwaysThere = Lowest <= Foundation.lowestCapability(*Since);
  Call.Condition = formatv("defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= {0}",
                           Target{*Lowest}.archMacro());
  if (!Since->empty())
    Call.Condition +=
        formatv(" && CUDART_VERSION >= {0}", versionNumber(*Since));
  const std::string Name = Native.Function.name();
  const StringRef Values = valueNames(Native.Function);
  Call.Body =
      Native.Type == Overload.Type
          ? formatv("  return {0}(address, {1});\n", Name, Values).str()
          : formatv("  return {0}(reinterpret_cast<{1} *>(address), {2});\n",
                    Name, typeName(Native.Type), Values)
                .str();
  return Call;
}

static std::string helperBody(AtomicOverload Overload,
                              AtomicOverload Foundation, unsigned LongBits) {
  llvm::SmallVector<AtomicScope> Scopes{Overload.Function.Scope};
  if (Scopes[0] == AtomicScope::Block)
    Scopes.push_back(AtomicScope::Device);
  std::string Branches;
  std::string Last =
      isElementwise(Overload)
          ? elementwiseBody(Overload.Type, Foundation.Function)
          : swapLoopBody(Overload, Foundation, bitsOf(Overload.Type, LongBits));
  for (const AtomicScope Scope : Scopes) {
    const std::optional<NativeCall> Call = nativeCall(
        {{Overload.Function.Op, Scope}, Overload.Type}, Foundation, LongBits);
    // The native vector additions trap on shared memory.
    if (Call && isElementwise(Overload))
      return formatv("#if {0}\n  if (__isGlobal(address))\n  {1}#endif\n{2}",
                     Call->Condition, Call->Body, Last);
    if (Call && Call->IsAlwaysThere)
      Last = Call->Body;
    else if (Call)
      Branches += (Branches.empty() ? "#if " : "#elif ") + Call->Condition +
                  "\n" + Call->Body;
  }
  return Branches.empty() ? Last : Branches + "#else\n" + Last + "#endif\n";
}

/// __CUDACC__, since the file may be a header that host compilers read too.
static std::string guarded(AtomicFunction Function, StringRef Tag,
                           StringRef Text) {
  llvm::SmallVector<StringRef> Words;
  const std::string Name = Function.name();
  llvm::SplitString(StringRef(Name).drop_front(strlen("atomic")), Words, "_");
  llvm::SplitString(Tag, Words, "_ ");
  return formatv("#if defined(__CUDACC__) && !defined(PORTABLE_ATOMIC_{0})\n"
                 "#define PORTABLE_ATOMIC_{0}\n{1}#endif\n\n",
                 StringRef(llvm::join(Words, "_")).upper(), Text);
}

static std::string parameters(AtomicFunction Function, StringRef Pointee,
                              StringRef Value) {
  return formatv(Function.Op == AtomicOp::CAS
                     ? "{0} *address, {1} compare, {1} value"
                     : "{0} *address, {1} value",
                 Pointee, Value);
}

std::string helperSource(AtomicOverload Overload, unsigned LongBits) {
  // One text for each overload, wherever the call's address points.
  Overload.OnSharedMemory = false;
  const std::optional<AtomicOverload> Foundation =
      helperFoundation(Overload, LongBits);
  if (!Foundation)
    return "";
  const StringRef Name = typeName(Overload.Type);
  std::string Text;
  if (Name.starts_with("__half"))
    Text = "#include <cuda_fp16.h>\n";
  else if (Name.starts_with("__nv_bfloat"))
    Text = "#include <cuda_bf16.h>\n";
  Text += formatv("__device__ inline {0} {1}({2}) {{\n", Name,
                  helperName(Overload.Function),
                  parameters(Overload.Function, Name, Name));
  Text += helperBody(Overload, *Foundation, LongBits) + "}\n";
  // Where a long has another size, size_t and int64_t are other types.
  if (Overload.Type == AtomicType::Long || Overload.Type == AtomicType::ULong)
    Text = (LongBits == 64 ? "#ifdef" : "#ifndef") + (" __LP64__\n" + Text) +
           "#endif\n";
  return guarded(Overload.Function, Name, Text);
}

StringRef guardOf(StringRef Block) {
  return Block.split("#define ").second.split('\n').first;
}

std::string forwarderSource(AtomicFunction Function) {
  // The type comes from the address alone, so values convert as usual.
  return guarded(Function, "other",
                 formatv("// Every other type goes to the toolkit.\n"
                         "template <class T>\n__device__ inline T {0}({1}) {{\n"
                         "  return {2}(address, {3});\n}\n",
                         helperName(Function),
                         parameters(Function, "T", "decltype(T())"),
                         Function.name(), valueNames(Function))
                     .str());
}

} // namespace cuda_tidy
