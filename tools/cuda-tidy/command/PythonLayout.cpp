#include "command/PythonLayout.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

const std::string &programPrefix() {
  static const std::string Prefix(sys::path::parent_path(
      sys::path::parent_path(sys::fs::getMainExecutable("", nullptr))));
  return Prefix;
}

Strings packageFoldersOf(StringRef Prefix) {
  Strings Found;
  for (const StringRef Libraries : {"/lib", "/lib64"})
    for (const std::string &Version : entriesOf((Prefix + Libraries).str()))
      for (const char *Name : {"/site-packages", "/dist-packages"})
        if (sys::path::filename(Version).starts_with("python") &&
            sys::fs::is_directory(Version + Name))
          Found.push_back(Version + Name);
  return Found;
}

} // namespace cuda_tidy
