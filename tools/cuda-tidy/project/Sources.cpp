#include "project/Sources.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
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
    // A link `a.cu` to `a.cpp` has the same text built as CUDA too.
    const std::string Real = realPath(Path);
    if (!Seen.insert(Real + (isCudaSource(Path) ? "/cu" : "")).second) {
      Found.Aliased.push_back(Real);
      continue;
    }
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

Strings pathsMatching(StringRef Pattern, StringRef Directory, bool AtAnyDepth) {
  if (sys::path::is_absolute(Pattern))
    Directory = "/";
  SmallVector<StringRef> Parts;
  Pattern.split(Parts, '/', -1, /*KeepEmpty=*/false);
  Strings Paths{Directory.str()};
  for (const StringRef &Part : Parts) {
    const auto Glob = expectedToOptional(GlobPattern::create(Part));
    const bool Descends = AtAnyDepth && &Part == &Parts.back();
    Strings Folders = std::exchange(Paths, {});
    for (size_t At = 0; At < Folders.size(); ++At) {
      if (!Glob || Part.find_first_of("*?[") == StringRef::npos) {
        if (sys::fs::exists(Folders[At] + "/" + Part))
          Paths.push_back(absolutePath(Part, Folders[At]));
        continue;
      }
      for (const std::string &Entry : entriesOf(Folders[At])) {
        const StringRef Name = sys::path::filename(Entry);
        if (Name.starts_with("."))
          continue;
        if (Glob->match(Name))
          Paths.push_back(Entry);
        if (Descends && !sys::fs::is_symlink_file(Entry))
          Folders.push_back(Entry);
      }
    }
  }
  sort(Paths);
  return Paths;
}

size_t sharedFolders(StringRef A, StringRef B) {
  const char *End = std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first;
  return A.take_front(End - A.begin()).count('/');
}

std::optional<std::string> textOfFile(const std::string &Path) {
  // Opening a named pipe would wait for ever.
  if (sys::fs::is_regular_file(Path))
    if (const auto Contents = MemoryBuffer::getFile(Path))
      return (*Contents)->getBuffer().str();
  return std::nullopt;
}

std::vector<IncludeLine> includeLinesOf(StringRef Text) {
  namespace scan = clang::dependency_directives_scan;
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Directives;
  clang::scanSourceForDependencyDirectives(Text, Tokens, Directives);
  std::vector<IncludeLine> Lines;
  for (const scan::Directive &Each : Directives)
    if (Each.Kind == scan::pp_include && Each.Tokens.size() >= 3) {
      const StringRef Name =
          Text.substr(Each.Tokens[2].Offset, Each.Tokens[2].Length);
      Lines.push_back({Name.trim("<>\"").str(), Name.starts_with("<")});
    }
  return Lines;
}

std::string makefileIn(const std::string &Folder) {
  for (const char *Name : {"/GNUmakefile", "/makefile"})
    if (sys::fs::exists(Folder + Name))
      return Folder + Name;
  return Folder + "/Makefile";
}

Strings buildFilesIn(const std::string &Folder) {
  Strings Files{Folder + "/setup.py", Folder + "/CMakeLists.txt",
                makefileIn(Folder)};
  erase_if(Files, [](auto &File) { return !sys::fs::is_regular_file(File); });
  return Files;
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
