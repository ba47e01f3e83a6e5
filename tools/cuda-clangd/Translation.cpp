#include "Translation.h"
#include "arch/TargetSpec.h"
#include "command/CompileDatabase.h"
#include "stock/StockPrelude.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <mutex>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

/// A command names its translation in this macro. That way the name passes to
/// the headers that borrow the command, and clangd notices when it changes.
constexpr llvm::StringLiteral KeyMacro = "__CUDA_TIDY_TRANSLATION__=";

static std::mutex KnownLock;
static std::map<std::string, Translation, std::less<>> Known;

/// The flag that leads translationOf to \p T, or to one that parses alike.
static std::string remember(const Translation &T) {
  std::string Traits = T.Problem;
  if (const std::optional<Job> &J = T.Work)
    raw_string_ostream(Traits)
        << J->isCuda() << dialectKey(*J) << ' ' << targetNames(J->Targets);
  const std::string Key = utostr(xxh3_64bits(Traits));
  const std::scoped_lock Guard(KnownLock);
  Known.try_emplace(Key, T);
  return ("-D" + KeyMacro + Key).str();
}

const Translation *translationOf(const clang::CompilerInvocation &Invocation) {
  for (const auto &[Text, IsUndef] : Invocation.getPreprocessorOpts().Macros)
    if (StringRef Key = Text; Key.consume_front(KeyMacro)) {
      const std::scoped_lock Guard(KnownLock);
      const auto Found = Known.find(Key);
      return Found == Known.end() ? nullptr : &Found->second;
    }
  return nullptr;
}

bool needsTranslation(const CompileCommand &C) {
  return compilesCuda(C) || isNvcc(compilerOf(C.CommandLine));
}

/// Clangd makes up a compiler for compile_flags.txt, and for no flags at all.
static CompileCommand withoutMadeUpCompiler(CompileCommand C) {
  if (!C.CommandLine.empty() &&
      (C.Heuristic == "clangd fallback" ||
       sys::path::filename(C.CommandLine[0]) == NoCompiler))
    C.CommandLine.erase(C.CommandLine.begin());
  return C;
}

/// The first list that is valid and not empty counts.
static TargetList targetsFor(const Job &J, StringRef Configured,
                             std::string &Problem) {
  for (const std::string &List :
       {Configured.str(), join(J.Compile.Architectures, ",")}) {
    Expected<TargetSpec> Spec = TargetSpec::parse(List);
    if (!Spec)
      Problem = toString(Spec.takeError());
    else if (!Spec->empty())
      return Spec->resolve(J.Cuda->Version);
  }
  return {defaultTarget(J.Cuda->Version)};
}

/// On disk, so that the editor can jump into it.
static Expected<StockPrelude> writePrelude(const Job &J) {
  SmallString<128> Cache;
  if (!sys::path::cache_directory(Cache))
    return createStringError("there is no cache folder; set XDG_CACHE_HOME");
  StockPrelude Prelude(J, absolutePath((Cache + "/cuda-clangd").str()));
  if (Error Failure = Prelude.write())
    return createStringError("cannot write to the cache folder (" +
                             toString(std::move(Failure)) +
                             "); set XDG_CACHE_HOME");
  return Prelude;
}

static Expected<Strings> translate(const CompileCommand &C,
                                   const UserSettings &Settings) {
  Job J;
  if (Error Failure =
          translateCommand(withoutMadeUpCompiler(C)).moveInto(J.Compile))
    return Failure;
  // Clangd appends these flags itself, but the translation must agree.
  std::string CudaPath;
  bool IsHostSide = !J.isCuda();
  for (StringRef Flag : Settings.AddedFlags) {
    IsHostSide |= Flag == "--cuda-host-only";
    if (Flag.consume_front("--cuda-path="))
      CudaPath = absolutePath(Flag, J.Compile.Directory);
  }
  if (Error Failure = ToolkitFinder(CudaPath).find(J.Compile).moveInto(J.Cuda))
    return Failure;
  std::string Problem;
  J.Targets = targetsFor(J, Settings.Architectures, Problem);

  std::optional<StockPrelude> Prelude;
  if (J.isCuda())
    if (Error Failure = writePrelude(J).moveInto(Prelude))
      return Failure;
  // A header may borrow the command, and clang has no type for CUDA headers.
  append_values(J.FlagsAfter, "-Wno-pragma-once-outside-header",
                remember({J, Problem}));
  // The toolkit declares least for the lowest target, so that shows errors.
  return argumentsOnDisk(J, IsHostSide ? Side() : J.Targets.front(),
                         Prelude ? &*Prelude : nullptr);
}

void translateForClangd(CompileCommand &C, const UserSettings &Settings) {
  if (Error Failure = translate(C, Settings).moveInto(C.CommandLine))
    C.CommandLine = {"clang++", "-xc++",
                     remember({std::nullopt, toString(std::move(Failure))}),
                     C.Filename};
}

} // namespace cuda_tidy
