#include "command/NvccFlags.h"
#include "command/GccFlags.h"
#include "command/NvccTargets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <utility>

using namespace llvm;

namespace cuda_tidy {
namespace {

enum class Takes : uint8_t { Flag, Value, List };

enum class Meaning : uint8_t {
  Ignore,
  Include,
  SystemInclude,
  PreInclude,
  Define,
  Undefine,
  OptionsFile,
  HostFlags,
  HostCompiler,
  Standard,
  Language,
  Optimize,
  TemplateDepth,
  NoExceptions,
  Architecture,
  Code,
  SingleOutput,
  GenerateCode,
  Relocatable,
  AlwaysRelocatable,
  WholeProgram,
  ExtendedLambda,
  RelaxedConstexpr,
  DeviceDebug,
  DeviceOptimize,
  Tile,
  TilePreview,
  AnyHostCompiler,
  LegacyLaunch,
  StandardLibrary,
  FastMath,
  DefaultStream,
  ForwardUnknown
};

struct NvccOption {
  StringRef Long, Short;
  Takes Kind;
  Meaning Means;
};

constexpr NvccOption NvccOptions[] = {
#define NVCC_OPTION(Long, Short, Kind, Means)                                  \
  {Long, Short, Takes::Kind, Meaning::Means},
#include "command/NvccOptions.def"
};

struct Match {
  const NvccOption *Option = nullptr;
  std::optional<StringRef> Value;
};

class NvccReader {
public:
  explicit NvccReader(Command &Result) : Result(Result) {}
  Error read(ArrayRef<std::string> Flags);
  void finish();

private:
  Error apply(Meaning Means, StringRef Value);
  Error readOptionsFile(StringRef Name);

  Command &Result;
  NvccTargets Targets;
  Strings HostFlags, Unknown;
  std::string Standard, Optimization;
  SmallVector<sys::fs::UniqueID> OpenFiles;
  bool ForwardsUnknown = false, IsAlwaysRelocatable = false;
  bool DebugsDevice = false, OptimizesDevice = false;
};

} // namespace

static Match findOption(StringRef Word) {
  const bool IsLong = Word.consume_front("--");
  if (!IsLong)
    Word = Word.drop_front();
  const auto [Name, Value] = Word.split('=');
  for (const NvccOption &Option : NvccOptions)
    if (Name == (IsLong ? Option.Long : Option.Short))
      return {&Option,
              Word.contains('=') ? std::optional(Value) : std::nullopt};
  // One-letter options, except -x, may touch their value. Host flags such as
  // -march and -traditional start with letters whose value must be a number.
  if (IsLong || Word.size() < 2 || Word[0] == 'x' ||
      (StringRef("mte").contains(Word[0]) && !isDigit(Word[1])))
    return {};
  for (const NvccOption &Option : NvccOptions)
    if (Option.Kind != Takes::Flag && Option.Short == Word.take_front())
      return {&Option, Word.drop_front()};
  return {};
}

/// Splits at commas outside double quotes. A backslash escapes any character.
static Strings splitList(StringRef List) {
  Strings Items(1);
  bool IsQuoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    if (List[I] == '\\' && I + 1 < List.size()) {
      Items.back() += List[++I];
    } else if (List[I] == ',' && !IsQuoted) {
      Items.emplace_back();
    } else {
      IsQuoted ^= List[I] == '"';
      Items.back() += List[I];
    }
  }
  erase(Items, "");
  return Items;
}

/// Unlike a shell, nvcc takes a single quote for an ordinary character.
static Strings splitOptionsFile(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return splitWords(join(split(Text, '\''), "\\'"));
}

static std::string unquoted(StringRef Word) { return Word.trim('"').str(); }

Error NvccReader::readOptionsFile(StringRef Name) {
  const std::string Path = absolutePath(unquoted(Name), Result.Directory);
  sys::fs::UniqueID Identity;
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents || sys::fs::getUniqueID(Path, Identity))
    return createStringError("cannot read response file '" + Path +
                             "': " + Contents.getError().message());
  if (is_contained(OpenFiles, Identity))
    return createStringError("response file '" + Path + "' includes itself");
  OpenFiles.push_back(Identity);
  Error Failure = read(splitOptionsFile((*Contents)->getBuffer()));
  OpenFiles.pop_back();
  return Failure;
}

Error NvccReader::apply(Meaning Means, StringRef Value) {
  Strings &Flags = Result.Flags;
  switch (Means) {
  case Meaning::Ignore:
    break;
  case Meaning::Include:
    append_values(Flags, "-I", unquoted(Value));
    break;
  case Meaning::SystemInclude:
    append_values(Flags, "-isystem", unquoted(Value));
    break;
  case Meaning::PreInclude:
    addPreInclude(unquoted(Value), Result);
    break;
  case Meaning::Define:
    Flags.push_back(("-D" + Value).str());
    break;
  case Meaning::Undefine:
    Flags.push_back(("-U" + Value).str());
    break;
  case Meaning::OptionsFile:
    return readOptionsFile(Value);
  case Meaning::HostFlags:
    // nvcc hands these to a shell.
    append_range(HostFlags, splitWords(Value));
    break;
  case Meaning::HostCompiler:
    Result.HasClangHost = sys::path::filename(Value).contains("clang");
    break;
  case Meaning::Standard:
    Standard = Value;
    break;
  case Meaning::Language:
    // Editors call every file C++, whatever its extension.
    if (Result.Compiler.empty() && Result.Lang == Command::Language::Cuda)
      break;
    Result.Lang = Value == "cu"  ? Command::Language::Cuda
                  : Value == "c" ? Command::Language::C
                                 : Command::Language::Cxx;
    break;
  case Meaning::Optimize:
    Optimization = Value;
    break;
  case Meaning::TemplateDepth:
    Flags.push_back(("-ftemplate-depth=" + Value).str());
    break;
  case Meaning::NoExceptions:
    Flags.emplace_back("-fno-exceptions");
    break;
  case Meaning::Architecture:
    Targets.setArchitecture(unquoted(Value));
    break;
  case Meaning::Code:
    Targets.addCode(Value);
    break;
  case Meaning::SingleOutput:
    Targets.setSingleOutput();
    break;
  case Meaning::GenerateCode:
    Targets.addGenerateCode(Value);
    break;
  case Meaning::Relocatable:
    Result.IsRelocatable = Value != "false";
    break;
  case Meaning::AlwaysRelocatable:
    IsAlwaysRelocatable = true;
    break;
  case Meaning::WholeProgram:
    Flags.emplace_back("-D__CUDACC_EWP__");
    break;
  case Meaning::ExtendedLambda:
    Result.NvccMacros.emplace_back("__CUDACC_EXTENDED_LAMBDA__");
    break;
  case Meaning::RelaxedConstexpr:
    Result.NvccMacros.emplace_back("__CUDACC_RELAXED_CONSTEXPR__");
    break;
  case Meaning::DeviceDebug:
    DebugsDevice = true;
    break;
  case Meaning::DeviceOptimize:
    OptimizesDevice = true;
    break;
  case Meaning::Tile:
    Result.NvccMacros.emplace_back("__CUDACC_TILE__");
    append_values(Flags, "-D__NV_TL__=__tile__",
                  "-D__NV_TL_BUILTIN__=__tile_builtin__");
    break;
  case Meaning::TilePreview:
    Flags.push_back("-D__CUDACC_TILE_PREVIEW_" + Value.upper() + "__=1");
    break;
  case Meaning::AnyHostCompiler:
    Flags.emplace_back("-D__NV_NO_HOST_COMPILER_CHECK=1");
    break;
  case Meaning::LegacyLaunch:
    Flags.emplace_back("-D__NV_LEGACY_LAUNCH");
    break;
  case Meaning::StandardLibrary:
    HostFlags.push_back(("-stdlib=" + Value).str());
    break;
  case Meaning::FastMath:
    Flags.emplace_back("-fgpu-approx-transcendentals");
    break;
  case Meaning::DefaultStream:
    if (Value == "per-thread")
      Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  case Meaning::ForwardUnknown:
    ForwardsUnknown = true;
    break;
  }
  return Error::success();
}

Error NvccReader::read(ArrayRef<std::string> Flags) {
  for (size_t I = 0; I < Flags.size(); ++I) {
    const StringRef Word = Flags[I];
    if (Word.size() < 2 || !Word.starts_with("-"))
      continue;
    const bool HasOperand =
        I + 1 < Flags.size() && !StringRef(Flags[I + 1]).starts_with("-");
    auto [Option, Value] = findOption(Word);
    if (!Option) {
      Unknown.push_back(Word.str());
      if (HasOperand)
        Unknown.push_back(Flags[++I]);
      continue;
    }
    // GCC's -Werror, unlike nvcc's, stands alone.
    if (Word == "-Werror" && !HasOperand)
      continue;
    if (Option->Kind != Takes::Flag && !Value) {
      if (++I == Flags.size())
        return createStringError("nvcc option '" + Word + "' lacks its value");
      Value = Flags[I];
    }
    for (const std::string &Item : Option->Kind == Takes::List
                                       ? splitList(*Value)
                                       : Strings{Value.value_or("").str()})
      if (Error Failure = apply(Option->Means, Item))
        return Failure;
  }
  return Error::success();
}

void NvccReader::finish() {
  Result.IsNvcc = true;
  Result.IsRelocatable |= IsAlwaysRelocatable;
  if (DebugsDevice && !OptimizesDevice)
    Result.NvccMacros.emplace_back("__CUDACC_DEBUG__");
  Targets.finish(Result);
  // Flags that were given without a compiler may be anybody's.
  if (ForwardsUnknown || Result.Compiler.empty())
    append_range(HostFlags, Unknown);
  else
    copy_if(Unknown, std::back_inserter(Result.UnknownFlags),
            [](StringRef Word) { return Word.starts_with("-"); });
  if (!Optimization.empty())
    HostFlags.push_back("-O" + Optimization);
  if (!Standard.empty())
    HostFlags.push_back("-std=" + Standard);
  // nvcc gives the preprocessor the host's flags first.
  const Strings Own = std::exchange(Result.Flags, {});
  readGccFlags(HostFlags, Result);
  append_range(Result.Flags, Own);
}

static Strings flagsFromEnvironment(StringRef Name) {
  return splitWords(sys::Process::GetEnv(Name).value_or(""));
}

Error readNvccFlags(ArrayRef<std::string> Flags, Command &Result) {
  Strings Line = flagsFromEnvironment("NVCC_PREPEND_FLAGS");
  append_range(Line, Flags);
  append_range(Line, flagsFromEnvironment("NVCC_APPEND_FLAGS"));
  NvccReader Reader(Result);
  if (Error Failure = Reader.read(Line))
    return Failure;
  Reader.finish();
  return Error::success();
}

} // namespace cuda_tidy
