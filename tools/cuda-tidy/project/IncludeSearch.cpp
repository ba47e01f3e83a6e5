#include "project/IncludeSearch.h"
#include "command/Relocate.h"
#include "parse/Job.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

const PythonEnvironment &IncludeSearch::python() {
  return Python ? *Python : Python.emplace();
}

bool IncludeSearch::exists(const std::string &Path) {
  const auto [Entry, IsNew] = Exists.try_emplace(Path);
  if (IsNew)
    Entry->second = sys::fs::is_regular_file(Path);
  return Entry->second || Generated.contains(Path);
}

const std::vector<IncludeLine> &
IncludeSearch::linesOf(const std::string &File) {
  const auto [Entry, IsNew] = Lines.try_emplace(File);
  if (IsNew)
    Entry->second =
        includeLinesOf(textOfFile(File).value_or(Generated.lookup(File)));
  return Entry->second;
}

/// Those of the C and C++ libraries, and of the packages of the system.
static const Strings &systemFolders() {
  static const Strings Folders = [] {
    Strings All{"/usr/include", resourceFolder().str() + "/include"};
    for (const StringRef Pattern : {"*-linux-gnu", "c++/*"})
      append_range(All, pathsMatching(Pattern, "/usr/include"));
    return All;
  }();
  return Folders;
}

/// The path of \p Name in the first of \p Folders that has it, or nothing.
std::string IncludeSearch::among(ArrayRef<std::string> Folders,
                                 const std::string &Name) {
  for (const std::string &Folder : Folders)
    if (exists((Twine(Folder) + "/" + Name).str()))
      return absolutePath(Name, Folder);
  return "";
}

/// Takes the file whose path ends in \p Name and lies nearest to \p In.
std::string IncludeSearch::findInProject(const IncludeLine &Line, StringRef In,
                                         StatedFlags &Flags) {
  const StringRef Name = Line.Name;
  if (!ByFileName) {
    ByFileName.emplace();
    InstalledPackages Packages(*vfs::getRealFileSystem());
    Packages.claim(Project);
    for (std::string &File :
         expectedToOptional(
             sourcesIn(Project, Packages, [](StringRef) { return true; }))
             .value_or(Listing())
             .Files)
      (*ByFileName)[sys::path::filename(File)].push_back(std::move(File));
  }
  Strings Candidates = ByFileName->lookup(sys::path::filename(Name));
  append_range(Candidates, map_range(Generated.keys(), [](StringRef Path) {
                 return Path.str();
               }));
  std::tuple<size_t, ptrdiff_t, std::string> Best;
  for (const StringRef Path : Candidates) {
    StringRef Place = Path;
    Place.consume_front(GeneratedFolder);
    if (StringRef Folder = Path;
        Path != In && Folder.consume_back(("/" + Name).str()))
      Best = std::max(Best, {sharedFolders(Place, In) + 1,
                             -ptrdiff_t(Place.count('/')), Folder.str()});
  }
  const std::string &Folder = std::get<std::string>(Best);
  if (Folder.empty())
    return "";
  // A stand-in such as win/unistd.h must not hide the system's header.
  const auto HidesHeader = [&] {
    return any_of(entriesOf(Folder), [&](StringRef Entry) {
      const std::string Own = sys::path::filename(Entry).str();
      return !among(systemFolders(), Own).empty() ||
             !among(ToolkitFolders, Own).empty();
    });
  };
  // Nobody can mend a finding in a file that exists only here.
  (isWithin(Folder, GeneratedFolder) ? Flags.SystemFolders
   : !Line.IsAngled                  ? Flags.QuoteFolders
   : HidesHeader()                   ? Flags.LastFolders
                                     : Flags.Folders)
      .push_back(Folder);
  return (Folder + "/" + Name).str();
}

void IncludeSearch::findInPackages(StringRef Name, StatedFlags &Flags) {
  const auto [Entry, IsNew] = InSystem.try_emplace(Name);
  Strings &Folders = Entry->second;
  if (IsNew && Name == "mpi.h") {
    for (const StringRef Pattern : {"*/mpi/mpi.h", "mpi/mpi.h"})
      for (const std::string &Path : pathsMatching(Pattern, "/usr/include"))
        Folders = {sys::path::parent_path(Path).str()};
  } else if (IsNew && Name == "Python.h") {
    Folders = {python().pythonFolder()};
  } else if (IsNew && Name.contains('/')) {
    // As Eigen/Core lies in eigen3. A bare name such as config.h is anybody's.
    for (const StringRef Top : {"/usr/include", "/usr/local/include"})
      for (const std::string &Folder : entriesOf(Top))
        if (Folders.empty() && exists(Folder + "/" + Name.str()))
          Folders = {Folder};
    if (Folders.empty())
      Folders = {python().folderOf(Name)};
    if (Name.starts_with("pybind11/"))
      Folders.push_back(python().pythonFolder());
  }
  for (const std::string &Folder : Folders)
    if (!Folder.empty() && !is_contained(Flags.SystemFolders, Folder))
      Flags.SystemFolders.push_back(Folder);
}

static bool isStandardHeader(StringRef Name) {
  namespace stdlib = clang::tooling::stdlib;
  return stdlib::Header::named(("<" + Name + ">").str(), stdlib::Lang::C) ||
         stdlib::Header::named(("<" + Name + ">").str());
}

/// The project's file that \p Line names; empty if it is none of them.
std::string IncludeSearch::find(const IncludeLine &Line, const std::string &In,
                                StatedFlags &Flags, IncludedFiles &Found) {
  const StringRef Name = Line.Name;
  const auto Among = [&](ArrayRef<std::string> Folders) {
    return among(Folders, Line.Name);
  };
  const StringRef Top = Name.contains('/') ? Name.split('/').first : "";
  Found.HasCccl |=
      is_contained({"thrust", "cub", "cuda", "cooperative_groups"}, Top) ||
      Name == "cooperative_groups.h";
  for (const Strings &Folders :
       {Line.IsAngled ? Strings() : Strings{sys::path::parent_path(In).str()},
        Flags.Folders, Line.IsAngled ? Strings() : Flags.QuoteFolders})
    if (std::string Path = Among(Folders); !Path.empty())
      return Path;
  if (is_contained({"torch", "ATen", "c10"}, Top)) {
    Found.HasTorch = true;
  } else if (!Among(ToolkitFolders).empty()) {
    Found.HasToolkit = true;
  } else if (std::string Path = Among(Flags.SystemFolders); !Path.empty()) {
    return isWithin(Path, Project) || Generated.contains(Path) ? Path : "";
  } else if (const bool IsOfSystem = !Among(systemFolders()).empty();
             // "error.h" is the project's, and "math.h" the C library's.
             !IsOfSystem || (!Line.IsAngled && !isStandardHeader(Name))) {
    Path = Among(Flags.LastFolders);
    if (Path.empty())
      Path = findInProject(Line, In, Flags);
    if (Path.empty() && !IsOfSystem && Among({"/usr/local/include"}).empty())
      findInPackages(Name, Flags);
    return Path;
  }
  return "";
}

IncludedFiles IncludeSearch::complete(const std::string &Source,
                                      StatedFlags &Flags) {
  // A toolkit that the build expects must not be mixed with the one in use.
  // A subfolder of it, such as nvtx3, stands for the same one there.
  Strings OfToolkit;
  for (Strings *Folders : {&Flags.Folders, &Flags.SystemFolders})
    erase_if(*Folders, [&](const std::string &Folder) {
      const bool IsSubfolder = exists(Folder + "/../cuda_runtime_api.h");
      for (const std::string &Own : ToolkitFolders)
        if (const std::string Same =
                Own + "/" + sys::path::filename(Folder).str();
            IsSubfolder && sys::fs::is_directory(Same) &&
            !is_contained(ToolkitFolders, Same))
          OfToolkit.push_back(Same);
      return !sys::fs::is_directory(Folder) || Folder == "/usr/include" ||
             exists(Folder + "/cuda_runtime_api.h") || IsSubfolder;
    });
  append_range(Flags.LastFolders, OfToolkit);
  IncludedFiles Found;
  Strings Pending{Source};
  for (size_t Next = 0; Next < Pending.size(); ++Next) {
    const std::string In = Pending[Next];
    for (const IncludeLine &Line : linesOf(In))
      if (std::string Path = find(Line, In, Flags, Found);
          !Path.empty() && identityOf(Path) != identityOf(Source) &&
          Found.Own.insert(identityOf(Path)).second)
        Pending.push_back(std::move(Path));
  }
  return Found;
}

} // namespace cuda_tidy
