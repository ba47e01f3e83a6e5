#include "parse/Prelude.h"
#include "clang/Basic/CharInfo.h"
#include <set>

using namespace llvm;

namespace cuda_tidy {

constexpr llvm::StringLiteral NvccPrelude =
#include "NvccPrelude.inc"
    ;

/// CUDA 13.2 and later need this from a header that clang's wrapper skips. The
/// wrapper of LLVM 22.1.8 defines it, and that of 22.1.0 does not.
constexpr llvm::StringLiteral RsqrtSpecifier = R"(
#if !defined(_NV_RSQRT_SPECIFIER) && defined(__GLIBC__)
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
#define _NV_RSQRT_SPECIFIER noexcept(true)
#endif
#endif
#ifndef _NV_RSQRT_SPECIFIER
#define _NV_RSQRT_SPECIFIER
#endif
)";

/// Beside clang's wrapper, where its quoted includes look first.
static std::string besideWrapper(const Twine &Name) {
  return (resourceFolder() + "/include/" + Name).str();
}

std::string preludePath(const Job &J) {
  return besideWrapper(J.isNvccDialect() ? "__cuda_tidy_nvcc.h"
                                         : "__clang_cuda_runtime_wrapper.h");
}

/// The macros of the command whose names are not reserved to the compiler.
static std::set<StringRef> usersMacros(const Job &J) {
  std::set<StringRef> Names;
  bool IsValue = false;
  for (StringRef Flag : concat<const std::string>(
           J.FlagsBefore, J.Compile.Flags, J.FlagsAfter)) {
    if (!std::exchange(IsValue, Flag == "-D") && !Flag.consume_front("-D"))
      continue;
    const StringRef Name = Flag.take_while(
        [](char C) { return clang::isAsciiIdentifierContinue(C); });
    const bool IsReserved = Name.size() > 1 && Name[0] == '_' &&
                            (Name[1] == '_' || clang::isUppercase(Name[1]));
    // The wrapper needs the version.
    if (clang::isValidAsciiIdentifier(Name) && !IsReserved &&
        Name != "CUDA_VERSION")
      Names.insert(Name);
  }
  return Names;
}

void addPreludeFiles(const Job &J, vfs::InMemoryFileSystem &Files) {
  if (!J.isCuda())
    return;
  const auto Add = [&](const Twine &Path, const Twine &Text) {
    Files.addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text.str()));
  };
  // A project's header of the same name must not capture these includes.
  const auto Pin = [&](StringRef Name, const Twine &Then = "") {
    Add(besideWrapper(Name),
        "#include \"" + J.Cuda->IncludeFolders[0] + "/" + Name + "\"\n" + Then);
  };
  Pin("driver_types.h");
  Pin("host_config.h");
  Pin("host_defines.h", RsqrtSpecifier);
  if (!J.isNvccDialect()) {
    Pin("cuda_runtime.h");
    return Pin("cuda.h");
  }

  // Up to the end of cuda_runtime.h, the wrapper reads what nvcc reads. The
  // rest is clang's own or ours, and `-DN=1024` must not rename anything in it.
  std::string Hide, Show;
  for (const StringRef Name : usersMacros(J)) {
    Hide +=
        ("#pragma push_macro(\"" + Name + "\")\n#undef " + Name + "\n").str();
    Show += ("#pragma pop_macro(\"" + Name + "\")\n").str();
  }
  // Clang's clock() returns an int, so it makes way for the prelude's.
  Pin("cuda_runtime.h", "#ifdef __CUDA_TIDY_IN_WRAPPER\n#include <time.h>\n" +
                            Hide + "#define clock __clang_clock\n#endif\n");
  Add(besideWrapper("__cuda_tidy_show_macros.h"), Show);

  Add(preludePath(J), NvccPrelude);
  // nvcc includes neither. The wrapper wants the version from the first, and
  // the second, which minimal toolkits lack, for a fix that is not needed here.
  Add(besideWrapper("cuda.h"),
      "#define CUDA_VERSION " + Twine(versionNumber(J.Cuda->Version)) + "\n");
  Add(besideWrapper("curand_mtgp32_kernel.h"), "");
}

} // namespace cuda_tidy
