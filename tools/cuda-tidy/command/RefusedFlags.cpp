#include "command/RefusedFlags.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Tooling/Tooling.h"
#include <map>
#include <mutex>

using namespace clang;

namespace cuda_tidy {

using Language = Command::Language;

/// Whether clang gets through an empty file with \p Flags.
static bool runsWith(const Strings &Flags) {
  constexpr StringRef File = "/empty";
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Memory->addFile(File, 0, llvm::MemoryBuffer::getMemBuffer(""));
  auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Memory);
  Strings Line{"clang", "-fsyntax-only", "-w", "-fno-caret-diagnostics"};
  llvm::append_range(Line, Flags);
  Line.emplace_back(File);
  tooling::ToolInvocation Invocation(
      Line, std::make_unique<PreprocessOnlyAction>(), Files.get());
  // It counts errors, and prints none.
  DiagnosticConsumer Counter;
  Invocation.setDiagnosticConsumer(&Counter);
  return Invocation.run() && Counter.getNumErrors() == 0;
}

static bool accepts(Strings Flags, Language Lang, bool OnDevice) {
  if (Lang == Language::Cuda)
    llvm::append_values(Flags, "-xcuda", "-nocudainc", "-nocudalib",
                        "--cuda-path=/", "--offload-arch=sm_75",
                        OnDevice ? "--cuda-device-only" : "--cuda-host-only");
  else
    Flags.emplace_back(Lang == Language::C ? "-xc" : "-xc++");
  static std::mutex Lock;
  static std::map<Strings, bool> Known;
  const std::scoped_lock Guard(Lock);
  const auto [Entry, IsNew] = Known.try_emplace(Flags);
  if (IsNew)
    Entry->second = runsWith(Flags);
  return Entry->second;
}

static bool isAcceptedInEachPass(const Strings &Flags, Language Lang) {
  return accepts(Flags, Lang, /*OnDevice=*/false) &&
         (Lang != Language::Cuda || accepts(Flags, Lang, /*OnDevice=*/true));
}

/// The families of flags that choose features of the language or the machine.
static bool mayBeRefused(StringRef Flag, StringRef Previous) {
  return Flag.size() > 2 && Flag[0] == '-' &&
         StringRef("fmpO").contains(Flag[1]) && !Previous.starts_with("-X");
}

void setAsideRefusedFlags(Command &Result) {
  Strings Tried;
  StringRef Previous;
  for (const std::string &Flag : Result.Flags)
    if (mayBeRefused(Flag, std::exchange(Previous, Flag)))
      Tried.push_back(Flag);
  if (Tried.empty() || isAcceptedInEachPass(Tried, Result.Lang))
    return;

  // Each on top of those before it, since some are refused only together.
  Tried.clear();
  const auto Keep = [&](const Strings &Spelled) {
    Strings All = Tried;
    llvm::append_range(All, Spelled);
    if (!isAcceptedInEachPass(All, Result.Lang))
      return false;
    Tried = std::move(All);
    llvm::append_range(Result.Flags, Spelled);
    return true;
  };
  const Strings Given = std::exchange(Result.Flags, {});
  Previous = "";
  for (const std::string &Flag : Given)
    if (!mayBeRefused(Flag, std::exchange(Previous, Flag)))
      Result.Flags.push_back(Flag);
    else if (!Keep({Flag}) &&
             !(Result.Lang == Language::Cuda && Keep({"-Xarch_host", Flag})))
      Result.UnknownFlags.push_back(Flag);
}

} // namespace cuda_tidy
