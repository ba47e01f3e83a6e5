#include "command/Sources.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

bool isSource(StringRef Name) { return languageOfFile(Name).has_value(); }

Expected<Listing> sourcesIn(StringRef Folder, InstalledPackages &Packages,
                            bool (*IsWanted)(StringRef)) {
  Listing Found;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator Next(Folder, Failure, false), End;
       Next != End && !Failure; Next.increment(Failure)) {
    const std::string &Path = Next->path();
    const StringRef Name = sys::path::filename(Path);
    if (Name.starts_with(".") || Name == "CMakeFiles") {
      Next.no_push();
    } else if (!sys::fs::is_directory(Path)) {
      if (IsWanted(Name))
        (Packages.holds(Path) ? Found.Packages : Found.Files).push_back(Path);
    } else if (Packages.holds(Path)) {
      Found.Packages.push_back(Path);
      Next.no_push();
    }
  }
  if (Failure)
    return createFileError(Folder, Failure);
  sort(Found.Files);
  sort(Found.Packages);
  return Found;
}

std::string projectAround(StringRef Folder) {
  const std::string Here = absolutePath(".");
  StringRef Top = Folder;
  for (StringRef Above = Folder; sys::path::has_relative_path(Above);
       Above = sys::path::parent_path(Above)) {
    if (sys::fs::exists(Above + "/.git"))
      return Above.str();
    if (Above == Here)
      Top = Above;
  }
  return Top.str();
}

} // namespace cuda_tidy
