#include "command/Sources.h"
#include "llvm/Support/Path.h"
#include <deque>
#include <set>

using namespace llvm;

namespace cuda_tidy {

bool isSource(StringRef Name) { return languageOfFile(Name).has_value(); }

bool isCudaSource(StringRef Name) {
  return sys::path::extension(Name).equals_insensitive(".cu");
}

Expected<Listing> sourcesIn(StringRef Folder, InstalledPackages &Packages,
                            bool (*IsWanted)(StringRef)) {
  std::set<std::string> Seen;
  const std::string Top = realPath(Folder);
  for (StringRef Above = sys::path::parent_path(Top); !Above.empty();
       Above = sys::path::parent_path(Above))
    Seen.emplace(Above);
  Listing Found;
  // Links wait until the end, so that a file keeps its plainest name.
  std::deque<std::string> Pending{Folder.str()};
  while (!Pending.empty()) {
    const std::string Path = std::move(Pending.front());
    Pending.pop_front();
    if (!Seen.insert(realPath(Path)).second)
      continue;
    if (Path != Folder && Packages.holds(Path)) {
      Found.Packages.push_back(Path);
      continue;
    }
    if (!sys::fs::is_directory(Path)) {
      Found.Files.push_back(Path);
      continue;
    }
    Strings Inside;
    std::error_code Failure;
    for (sys::fs::directory_iterator Next(Path, Failure), End;
         Next != End && !Failure; Next.increment(Failure))
      if (const StringRef Name = sys::path::filename(Next->path());
          !Name.starts_with(".") && Name != "CMakeFiles" &&
          (IsWanted(Name) || sys::fs::is_directory(Next->path())))
        Inside.push_back(Next->path());
    if (Failure)
      return createFileError(Path, Failure);
    sort(Inside);
    for (const std::string &Each : Inside)
      Pending.insert(sys::fs::is_symlink_file(Each) ? Pending.end()
                                                    : Pending.begin(),
                     Each);
  }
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
