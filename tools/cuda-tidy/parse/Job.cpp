#include "parse/Job.h"
#include "Protocol.h"
#include "arch/TargetSpec.h"
#include "command/PythonLayout.h"
#include "parse/Prelude.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace llvm;

namespace cuda_tidy {

#ifdef CUDA_TIDY_WHEEL
static std::string findResourceFolder() {
  return programPrefix() + "/share/cuda-tidy/clang";
}
#else
/// The headers lie beside libclang-cpp, wherever LLVM has been moved. Debian
/// has a second copy of the library without them, which LD_LIBRARY_PATH may
/// select.
static std::string findResourceFolder() {
  Dl_info Library;
  SmallString<256> Folder;
  if (dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Library) &&
      !sys::fs::real_path(sys::path::parent_path(Library.dli_fname) +
                              "/clang/" CLANG_VERSION_MAJOR_STRING,
                          Folder))
    return std::string(Folder);
  return CUDA_TIDY_CLANG_RESOURCE_DIR;
}
#endif

StringRef resourceFolder() {
  static const std::string Folder = findResourceFolder();
  return Folder;
}

static void define(Strings &Line, const Twine &Name, const Twine &Value) {
  // Through -Xclang, to come after what clang's driver defines.
  append_values(Line, "-Xclang", ("-U" + Name).str(), "-Xclang",
                ("-D" + Name + "=" + Value).str());
}

static bool hasTargetsOfCommand(const Job &J) {
  const auto Spec =
      expectedToOptional(TargetSpec::parse(join(J.Compile.Architectures, ",")));
  return Spec && Spec->resolve(J.Cuda->Version) == J.Targets;
}

static void defineTargetMacros(Strings &Line, const Job &J, Side S) {
  SmallVector<std::string> List;
  for (const Target T : J.Targets)
    List.push_back(utostr(T.archMacro()));
  List.erase(unique(List), List.end());
  define(Line, "__CUDA_ARCH_LIST__", join(List, ","));
  if (!J.Compile.OnlySpecific.empty() && hasTargetsOfCommand(J))
    define(Line, OnlySpecificMacro, join(J.Compile.OnlySpecific, ","));
  if (S)
    for (const auto &[Name, Value] : macrosOf(*S, J.Cuda->Version))
      define(Line, Name, Twine(Value));
}

/// Clang knows neither every toolkit nor every target. So it is told of a pair
/// that it does know, and the real ones reach the code through paths and
/// macros.
static void addCudaArguments(Strings &Line, const Job &J, Side S) {
  append_values(Line, "-x", "cuda", "-nocudainc", "-nocudalib",
                "--no-cuda-version-check", "-Wno-unknown-cuda-version",
                "--cuda-path=" + J.Cuda->Root, "--offload-arch=sm_75",
                S ? "--cuda-device-only" : "--cuda-host-only", "-Xclang",
                "-target-sdk-version=12.9", "-isystem",
                (resourceFolder() + "/include/cuda_wrappers").str(), "-include",
                preludePath(J));
  defineTargetMacros(Line, J, S);
  // An editor's command defines the macro, which the toolkit must not see.
  // nvcc takes `typeof` under any standard.
  if (J.Compile.IsNvcc)
    append_values(Line, "-U__NVCC__", "-fgnu-keywords",
                  "-Wno-missing-template-arg-list-after-template-kw");
  // nvcc's host pass does not ask what device code may use. Outside HIP, this
  // flag does no more than to switch that question off.
  if (J.Compile.IsNvcc && !S)
    append_values(Line, "-Xclang", "--hipstdpar");
  if (J.Compile.IsRelocatable)
    append_values(Line, "-fgpu-rdc", "-D__CUDACC_RDC__");
}

Strings clangArguments(const Job &J, Side S) {
  const bool IsC = J.Compile.Lang == Command::Language::C;
  Strings Line{IsC ? "clang" : "clang++", "-fsyntax-only", "-resource-dir",
               resourceFolder().str()};
  append_range(Line, J.FlagsBefore);
  append_range(Line, J.Compile.Flags);
  // An error that is let pass must not use up the limit.
  append_values(Line, "-ferror-limit=0", "-Wno-unknown-warning-option",
                "-Qunused-arguments", "-fno-spell-checking");
  if (J.isCuda())
    addCudaArguments(Line, J, S);
  else
    append_values(Line, "-x", IsC ? "c" : "c++");
  if (J.Cuda)
    for (const std::string &Folder : J.Cuda->IncludeFolders)
      // Moved up, Debian's /usr/include would break the C++ library.
      if (Folder != "/usr/include")
        append_values(Line, "-isystem", Folder);
  if (sys::path::extension(J.Compile.File).contains('h'))
    Line.emplace_back("-Wno-pragma-once-outside-header");
  append_range(Line, J.FlagsAfter);
  Line.push_back(J.Compile.File);
  return Line;
}

SmallVector<std::pair<std::string, unsigned>> macrosOfNvcc(const Job &J) {
  const ToolkitVersion Version = J.Cuda->Version;
  SmallVector<std::pair<std::string, unsigned>> Macros;
  for (const std::string Prefix : {"__CUDACC_VER_", "__CUDA_API_VER_"}) {
    Macros.emplace_back(Prefix + "MAJOR__", Version.getMajor());
    Macros.emplace_back(Prefix + "MINOR__", Version.getMinor().value_or(0));
  }
  Macros.emplace_back("__CUDACC_VER_BUILD__", 0);
  for (const std::string &Name : J.Compile.NvccMacros)
    Macros.emplace_back(Name, 1);
  return Macros;
}

std::string dialectKey(const Job &J) {
  return join_items(' ', utostr(J.Compile.IsNvcc),
                    utostr(J.Compile.HasClangHost),
                    J.Cuda ? J.Cuda->Version.getAsString() : "",
                    join(J.Compile.NvccMacros, ","));
}

} // namespace cuda_tidy
