#include "parse/Prelude.h"

using namespace llvm;

namespace cuda_tidy {

constexpr StringLiteral NvccPrelude =
#include "NvccPrelude.inc"
    ;

/// Beside clang's wrapper, where its quoted includes look first.
static std::string besideWrapper(const Twine &Name) {
  return (resourceFolder() + "/include/" + Name).str();
}

std::string preludePath(const Job &J) {
  return besideWrapper(J.isNvccDialect() ? "__cuda_tidy_nvcc.h"
                                         : "__clang_cuda_runtime_wrapper.h");
}

void addPreludeFiles(const Job &J, vfs::InMemoryFileSystem &Files) {
  if (!J.isCuda())
    return;
  const auto Add = [&](const Twine &Path, const Twine &Text) {
    Files.addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text.str()));
  };
  // A project's header of the same name must not capture these includes.
  const auto Pin = [&](StringRef Name) {
    Add(besideWrapper(Name),
        "#include \"" + J.Cuda->IncludeFolders[0] + "/" + Name + "\"\n");
  };
  for (const StringRef Name :
       {"cuda_runtime.h", "driver_types.h", "host_config.h", "host_defines.h"})
    Pin(Name);
  if (!J.isNvccDialect())
    return Pin("cuda.h");

  Add(preludePath(J), NvccPrelude);
  // nvcc includes neither. The wrapper wants the version from the first, and
  // the second, which minimal toolkits lack, for a fix that is not needed here.
  Add(besideWrapper("cuda.h"),
      "#define CUDA_VERSION " + Twine(versionNumber(J.Cuda->Version)) + "\n");
  Add(besideWrapper("curand_mtgp32_kernel.h"), "");
}

} // namespace cuda_tidy
