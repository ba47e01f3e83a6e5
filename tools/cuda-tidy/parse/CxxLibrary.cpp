#include "parse/CxxLibrary.h"
#include "parse/Frontend.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include <atomic>

using namespace llvm;

namespace cuda_tidy {

/// Host code for another system may well do without.
static bool needsCxxLibrary(const Job &J) {
  if (J.Compile.Lang == Command::Language::C)
    return false;
  const auto IsForElsewhere = [](StringRef Flag) {
    return Flag.starts_with("-nostd") || Flag.starts_with("--target") ||
           Flag == "-target" || Flag == "-ffreestanding";
  };
  return J.isCuda() ||
         none_of(concat<const std::string>(J.FlagsBefore, J.Compile.Flags,
                                           J.FlagsAfter),
                 IsForElsewhere);
}

Error requireCxxLibrary(const Job &J) {
  // Asking clang's driver about each file would slow a cached run.
  static std::atomic<bool> WasFound = false;
  if (WasFound || !needsCxxLibrary(J))
    return Error::success();
  const auto Invocation =
      invocationOf(clangArguments(J, {}), J.Compile.Directory);
  // The parse will say what is wrong with the flags.
  if (!Invocation)
    return Error::success();
  for (const auto &Folder : Invocation->getHeaderSearchOpts().UserEntries)
    // Clang's wrappers for CUDA have a <cmath> and a <new>, but not this.
    if (sys::fs::exists(
            absolutePath(Folder.Path + "/cstdlib", J.Compile.Directory))) {
      WasFound = true;
      return Error::success();
    }
  return createStringError(
      "the C++ library's headers were not found; install g++ ('apt-get install "
      "g++' or 'dnf install gcc-c++')");
}

} // namespace cuda_tidy
