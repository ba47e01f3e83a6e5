#include "project/OwnFiles.h"
#include "command/Relocate.h"
#include "project/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cuda_tidy {

/// What git prints, split at zero bytes; nothing outside a checkout.
static Strings askGit(StringRef Folder, ArrayRef<StringRef> Question) {
  // The PATH of a Python environment may hold nothing else.
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    Git = "/usr/bin/git";
  SmallString<128> Output;
  if (sys::fs::createTemporaryFile("cuda-tidy-git", "", Output))
    return {};
  const FileRemover Remover(Output);
  // That setting could name a program of the project's.
  SmallVector<StringRef> Line{"git", "-c", "core.fsmonitor=", "-C", Folder};
  append_range(Line, Question);
  sys::ExecuteAndWait(*Git, Line, std::nullopt, {"", Output.str(), ""});
  const std::string Text = textOfFile(Output.str().str()).value_or("");
  SmallVector<StringRef> Parts;
  StringRef(Text).split(Parts, '\0', -1, /*KeepEmpty=*/false);
  return {Parts.begin(), Parts.end()};
}

static bool isIgnored(const std::string &Folder) {
  return !askGit(Folder, {"check-ignore", "."}).empty();
}

static bool isBuildOutput(StringRef Folder) {
  // Setuptools copies sources there.
  return sys::fs::exists(Folder + "/CMakeCache.txt")
             ? !sys::fs::exists(Folder + "/CMakeLists.txt")
             : sys::fs::exists(Folder + "/meson-private") ||
                   (sys::path::filename(Folder) == "build" &&
                    sys::fs::exists(Folder + "/../setup.py"));
}

/// Returns the paths that \p IsUnwanted holds for: files, or folders of theirs.
static Strings dropBelow(Strings &Files, StringRef Folder,
                         function_ref<bool(StringRef)> IsUnwanted) {
  Strings Dropped;
  StringMap<bool> Known;
  erase_if(Files, [&](StringRef Path) {
    for (; Path != Folder && isWithin(Path, Folder);
         Path = sys::path::parent_path(Path)) {
      const auto [Entry, IsNew] = Known.try_emplace(Path);
      if (IsNew && IsUnwanted(Path)) {
        Entry->second = true;
        Dropped.push_back(Path.str());
      }
      if (Entry->second)
        return true;
    }
    return false;
  });
  return Dropped;
}

void dropUntracked(Strings &Files, const std::string &Folder) {
  StringSet<> Ignored;
  // A folder that the user names is wanted, even if git ignores all of it.
  if (!isIgnored(Folder))
    for (const StringRef Path :
         askGit(Folder, {"ls-files", "-z", "--others", "--ignored",
                         "--exclude-standard", "--directory"}))
      Ignored.insert(absolutePath(Path.rtrim('/'), Folder));
  StringSet<> Tracked;
  for (const StringRef Path : askGit(Folder, {"ls-files", "-z"}))
    Tracked.insert(absolutePath(Path, Folder));
  Strings Others = Files;
  erase_if(Others, [&](StringRef File) { return Tracked.contains(File); });
  erase_if(Files, [&](StringRef File) { return !Tracked.contains(File); });
  dropBelow(Others, Folder, [&](StringRef Path) {
    return Ignored.contains(Path) || isBuildOutput(Path);
  });
  append_range(Files, Others);
  sort(Files);
}

Strings dropSubmodules(Strings &Files, const std::string &Folder) {
  // A plain folder of several checkouts is the user's own.
  if (!sys::fs::exists(projectAround(Folder) + "/.git") || isIgnored(Folder))
    return {};
  return dropBelow(Files, Folder, [](StringRef Path) {
    return sys::fs::exists(Path + "/.git");
  });
}

std::string topAround(const std::string &Path) {
  std::string Top =
      sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path).str();
  std::string Project = projectAround(Top);
  if (sys::fs::exists(Project + "/.git")) {
    if (!isIgnored(Top))
      return Project;
    Project = isWithin(Top, absolutePath(".")) && isIgnored(absolutePath("."))
                  ? absolutePath(".")
                  : Top;
  }
  const std::string Start = Top;
  // Above the current folder, the first folder without one ends the search.
  for (StringRef Above = Start; sys::path::has_relative_path(Above);
       Above = sys::path::parent_path(Above))
    if (!buildFilesIn(Above.str()).empty())
      Top = Above;
    else if (!isWithin(Above, Project))
      break;
  return Top;
}

} // namespace cuda_tidy
