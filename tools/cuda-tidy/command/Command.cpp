#include "command/Command.h"
#include "command/GccFlags.h"
#include "command/NvccFlags.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

using Language = Command::Language;

std::optional<Language> languageOfFile(StringRef Path) {
  return StringSwitch<std::optional<Language>>(sys::path::extension(Path))
      .Cases({".cu", ".cuh"}, Language::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, Language::Cxx)
      .Case(".c", Language::C)
      .Default(std::nullopt);
}

bool isNvcc(StringRef Program) {
  return sys::path::filename(Program).contains("nvcc");
}

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Full(Path);
  if (!Directory.empty())
    sys::path::make_absolute(Directory, Full);
  if (sys::fs::make_absolute(Full))
    return Path.str();
  // `link/..` is not the folder that holds the link.
  SmallString<256> Short = Full;
  sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  const bool IsSame = Short == Full || !sys::fs::exists(Full) ||
                      sys::fs::equivalent(Short, Full);
  return std::string(IsSame ? Short : Full);
}

Words splitWords(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  cl::TokenizeGNUCommandLine(Text, Saver, Split);
  return {Split.begin(), Split.end()};
}

static bool isFlag(StringRef Word) {
  return Word.starts_with("-") || Word.starts_with("@");
}

/// How many words come before the flags: launchers, then the compiler.
static size_t programCount(ArrayRef<std::string> Line) {
  // Anything may launch nvcc, `cmake -E env A=b` included.
  for (const auto [Index, Word] : enumerate(Line)) {
    if (sys::path::stem(Word) == "nvcc" && !isFlag(Word) &&
        !StringRef(Word).contains('=') && !languageOfFile(Word) &&
        (Index == 0 || !isFlag(Line[Index - 1])))
      return Index + 1;
  }
  size_t Count = 0;
  while (Count < Line.size() &&
         is_contained<std::initializer_list<StringRef>>(
             {"ccache", "sccache", "distcc", "icecc", "buildcache"},
             sys::path::stem(Line[Count])))
    ++Count;
  return Count + (Count < Line.size() && !isFlag(Line[Count]));
}

static Expected<Words> expandResponseFiles(ArrayRef<std::string> Flags,
                                           StringRef Directory) {
  SmallVector<const char *> Line;
  for (const std::string &Flag : Flags)
    Line.push_back(Flag.c_str());
  BumpPtrAllocator Memory;
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Directory)
                          .expandResponseFiles(Line))
    return Failure;
  for (const StringRef Word : Line)
    if (Word.starts_with("@"))
      return createStringError("cannot read response file '" +
                               Word.drop_front() + "'");
  return Words(Line.begin(), Line.end());
}

/// Flags with no compiler before them are nvcc's for CUDA code, unless one of
/// them can only be clang's.
static bool looksLikeNvcc(ArrayRef<std::string> Flags, Language Lang) {
  const auto HasAny = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Flags, [&](StringRef Flag) {
      return any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); });
    });
  };
  if (HasAny(
          {"--cuda-", "--offload-", "-nocuda", "-Xclang", "-xc", "--target"}) ||
      is_contained(Flags, "cuda"))
    return false;
  return Lang == Language::Cuda || is_contained(Flags, "cu") ||
         HasAny(
             {"-x=cu", "-arch", "-gencode", "--generate-code", "-Xcompiler"});
}

Expected<Command>
translateCommand(const clang::tooling::CompileCommand &Given) {
  Command Result;
  Result.Directory = absolutePath(Given.Directory);
  Result.File = absolutePath(Given.Filename, Result.Directory);
  Result.Lang = languageOfFile(Result.File).value_or(Language::Cxx);

  const ArrayRef<std::string> Line = Given.CommandLine;
  const size_t Programs = programCount(Line);
  if (Programs > 0)
    Result.Compiler = Line[Programs - 1];
  Expected<Words> Flags =
      expandResponseFiles(Line.drop_front(Programs), Result.Directory);
  if (!Flags)
    return Flags.takeError();

  if (Programs > 0 ? isNvcc(Result.Compiler)
                   : looksLikeNvcc(*Flags, Result.Lang)) {
    if (Error Failure = readNvccFlags(*Flags, Result))
      return Failure;
    return Result;
  }
  if (Result.Lang == Language::C && StringRef(Result.Compiler).contains("++"))
    Result.Lang = Language::Cxx;
  readGccFlags(*Flags, Result);
  // Editors send clang's flags for files that nvcc builds.
  Result.IsNvcc = Result.Lang == Language::Cuda &&
                  !sys::path::filename(Result.Compiler).contains("clang") &&
                  Result.Architectures.empty();
  return Result;
}

} // namespace cuda_tidy
