#include "command/Command.h"
#include "command/GccFlags.h"
#include "command/NvccFlags.h"
#include "command/RefusedFlags.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

using Language = Command::Language;

std::optional<Language> languageOfFile(StringRef Path) {
  return StringSwitch<std::optional<Language>>(sys::path::extension(Path))
      .Cases({".cu", ".cuh", ".CU"}, Language::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, Language::Cxx)
      .Case(".c", Language::C)
      .Default(std::nullopt);
}

bool isNvcc(StringRef Program) {
  return sys::path::filename(Program).contains_insensitive("nvcc");
}

Strings splitWords(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  cl::TokenizeGNUCommandLine(Text, Saver, Split);
  return {Split.begin(), Split.end()};
}

static bool isFlag(StringRef Word) {
  return Word.starts_with("-") || Word.starts_with("@");
}

static bool isLauncher(StringRef Word) {
  const bool IsAssignment = !isFlag(Word) && Word.find('=') < Word.find('/');
  return IsAssignment ||
         is_contained<std::initializer_list<StringRef>>(
             {"ccache", "sccache", "distcc", "icecc", "buildcache", "env"},
             sys::path::stem(Word));
}

/// How many words come before the flags: launchers, then the compiler.
static size_t programCount(ArrayRef<std::string> Line) {
  // Anything may launch nvcc, `cmake -E env A=b` included.
  StringRef Previous;
  for (const auto [Index, Word] : enumerate(Line)) {
    const StringRef Name = sys::path::filename(Word);
    if (Name == "nvcc" && !isFlag(Word) && !StringRef(Word).contains('=') &&
        !is_contained<std::initializer_list<StringRef>>(
            {"-o", "-I", "-L", "-D", "-MT", "-isystem", "-iquote"}, Previous))
      return Index + 1;
    Previous = Word;
  }
  size_t Count = 0;
  while (Count < Line.size() && isLauncher(Line[Count]))
    ++Count;
  return Count + (Count < Line.size() && !isFlag(Line[Count]));
}

StringRef compilerOf(ArrayRef<std::string> Line) {
  const size_t Programs = programCount(Line);
  return Programs > 0 ? StringRef(Line[Programs - 1]) : StringRef();
}

static Expected<Strings> expandResponseFiles(ArrayRef<std::string> Flags,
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
  return Strings(Line.begin(), Line.end());
}

bool namesLanguage(ArrayRef<std::string> Line, StringRef Name) {
  StringRef Previous;
  for (const StringRef Word : Line) {
    StringRef Joined = Word;
    if ((Joined.consume_front("-x") || Joined.consume_front("--x"))
            ? Joined.ltrim('=') == Name
            : (Previous == "-x" || Previous == "--x") && Word == Name)
      return true;
    Previous = Word;
  }
  return false;
}

/// Flags with no compiler before them are nvcc's for CUDA code, unless one of
/// them can only be clang's.
static bool looksLikeNvcc(ArrayRef<std::string> Flags, Language Lang) {
  const auto HasAny = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Flags, [&](StringRef Flag) {
      return any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); });
    });
  };
  if (HasAny({"--cuda-", "--offload-", "-nocuda", "-Xclang", "-xc",
              "--target="}) ||
      namesLanguage(Flags, "cuda"))
    return false;
  return Lang == Language::Cuda || namesLanguage(Flags, "cu") ||
         HasAny({"-arch", "-gencode", "--generate-code", "--gpu-", "-Xcompiler",
                 "--compiler-", "--expt-", "--extended-", "--use_fast_math",
                 "-rdc", "-lineinfo", "--options-file"});
}

/// An IDE spells out the macros and the header folders that are built into the
/// project's compiler. Clang has its own, and CUDA's headers need those.
static void dropCompilersOwnFlags(Strings &Flags) {
  const Regex OwnFolder(
      "/(lib/gcc|include/c\\+\\+|clang/[0-9.]+/include)(/|$)|"
      "^/usr(/local)?/include(/[^/]*-linux-gnu(/c\\+\\+.*)?)?$");
  const bool ListsMacros = any_of(
      Flags, [](StringRef Flag) { return Flag.starts_with("-D__GNUC__="); });
  const auto IsOwnMacro = [&](StringRef Name) {
    return Name == "__CUDACC__" || Name == "__NVCC__" ||
           Name == "__CUDA_ARCH__" ||
           (ListsMacros && Name.starts_with("__") &&
            !Name.starts_with("__CUDA"));
  };
  const Strings Given = std::exchange(Flags, {});
  for (size_t At = 0; At < Given.size(); ++At) {
    StringRef Flag = Given[At];
    if (Flag == "-isystem" && At + 1 < Given.size() &&
        OwnFolder.match(Given[At + 1]))
      ++At;
    else if (!Flag.starts_with("-nostdinc") &&
             !(Flag.consume_front("-D") && IsOwnMacro(Flag.split('=').first)))
      Flags.push_back(Given[At]);
  }
}

/// What clang makes errors of, and GCC (for C, before 14) only warns about.
static void acceptWhatGccAccepts(Command &Result) {
  const SmallVector<StringRef> InC{"implicit-function-declaration",
                                   "implicit-int",
                                   "int-conversion",
                                   "incompatible-pointer-types",
                                   "incompatible-function-pointer-types",
                                   "return-mismatch",
                                   "parentheses"};
  const SmallVector<StringRef> InCxx{
      "c++11-narrowing", "register", "parentheses",
      "reserved-user-defined-literal",
      "missing-template-arg-list-after-template-kw"};
  for (const StringRef Warning : Result.Lang == Language::C ? InC : InCxx)
    Result.Flags.push_back(("-Wno-error=" + Warning).str());
}

Expected<Command>
translateCommand(const clang::tooling::CompileCommand &Given) {
  Command Result;
  Result.Directory = absolutePath(Given.Directory);
  Result.File = absolutePath(Given.Filename, Result.Directory);
  Result.Lang = languageOfFile(Result.File).value_or(Language::Cxx);

  const ArrayRef<std::string> Line = Given.CommandLine;
  const size_t Programs = programCount(Line);
  Result.Compiler = compilerOf(Line);
  Expected<Strings> Flags =
      expandResponseFiles(Line.drop_front(Programs), Result.Directory);
  if (!Flags)
    return Flags.takeError();

  const StringRef Name = sys::path::filename(Result.Compiler);
  const bool IsClang = Name.contains("clang");
  if (Programs > 0 ? isNvcc(Name) : looksLikeNvcc(*Flags, Result.Lang)) {
    if (Error Failure = readNvccFlags(*Flags, Result))
      return Failure;
  } else {
    if (Result.Lang == Language::C && Name.contains("++"))
      Result.Lang = Language::Cxx;
    readGccFlags(*Flags, Result);
    if (Programs == 0 && Result.Lang == Language::Cuda)
      dropCompilersOwnFlags(Result.Flags);
    // Editors send clang's flags for files that nvcc builds.
    Result.IsNvcc = Result.Lang == Language::Cuda && !IsClang &&
                    Result.Architectures.empty();
  }
  if (!IsClang)
    setAsideRefusedFlags(Result);
  if (Result.Lang != Language::Cuda && !IsClang && !Result.HasClangHost)
    acceptWhatGccAccepts(Result);
  return Result;
}

} // namespace cuda_tidy
