#include "command/NvidiaWheels.h"
#include "command/PythonLayout.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

const Strings &wheelToolkits() {
  static const Strings Roots = [] {
    Strings Found;
    for (const std::string &Packages : reachablePackageFolders())
      if (sys::fs::is_directory(Packages + "/nvidia/cu13"))
        Found.push_back(Packages + "/nvidia/cu13");
    return Found;
  }();
  return Roots;
}

/// Those of CUDA 12's runtime, compiler and CCCL would bring back headers that
/// the toolkit has removed.
static bool isLibraryWheel(StringRef Name) {
  return Name != "cu13" &&
         !is_contained({"cuda_runtime", "cuda_nvcc", "cuda_cccl"}, Name);
}

Strings wheelIncludeFolders() {
  Strings Found;
  for (const std::string &Root : wheelToolkits())
    append_values(Found, Root + "/include", Root + "/include/cccl");
  for (const std::string &Packages : reachablePackageFolders())
    for (const std::string &Wheel : entriesOf(Packages + "/nvidia"))
      if (isLibraryWheel(sys::path::filename(Wheel)))
        Found.push_back(Wheel + "/include");
  erase_if(Found, [](StringRef Path) { return !sys::fs::is_directory(Path); });
  return Found;
}

} // namespace cuda_tidy
