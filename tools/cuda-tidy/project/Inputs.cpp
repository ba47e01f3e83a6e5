#include "project/Inputs.h"
#include "Log.h"
#include "project/Databases.h"
#include "project/Inference.h"
#include "project/OwnFiles.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

constexpr StringRef DatabaseName = "compile_commands.json";

namespace {

using Database = CompileDatabase;
using Entry = Database::Entry;

class InputFinder {
public:
  explicit InputFinder(const InputRequest &Request) : Request(Request) {}
  Expected<Inputs> run();

private:
  Expected<const Database *> load(const std::string &Path, StringRef Hint);
  Expected<const Database *> databaseFor(StringRef Path);
  const Database *databaseLeftAround(const std::string &Path);
  Error addFolder(StringRef Folder, const Database *Known);
  Error addDatabase(const Database &Known);
  void addEntries(const Database &Known, StringRef Prefix,
                  const StringSet<> &Linked = {});
  void addUnlisted(ArrayRef<std::string> Files, const Database &Known,
                   bool AnalysesCuda);
  void addFile(StringRef File, const Database *Known);
  CompileCommand bareCommand(StringRef File) const;
  bool namesDatabase() const {
    return !Request.BuildPath.empty() || !Request.BuildLog.empty();
  }

  const InputRequest &Request;
  StringMap<Database> Loaded;
  InstalledPackages Packages{*vfs::getRealFileSystem()};
  /// The files and folders of installed packages that were not taken.
  Strings LeftOut;
  Inputs Found;
  Inference Inferred{Found, Request.CudaPath};
};

} // namespace

Expected<const Database *> InputFinder::load(const std::string &Path,
                                             StringRef Hint) {
  if (const auto Known = Loaded.find(Path); Known != Loaded.end())
    return &Known->second;
  Expected<Database> Read = Request.BuildLog.empty() ? readDatabase(Path, Hint)
                                                     : readBuildLog(Path, Hint);
  if (!Read)
    return Read.takeError();
  if (Read->Move)
    Found.Remarks.push_back("'" + Path + "' was written for '" +
                            Read->Move->From + "', which is read as '" +
                            Read->Move->To + "'");
  Found.Databases.push_back(Path);
  return &(Loaded[Path] = std::move(*Read));
}

/// Whether \p Known, which \p Folder holds, has nothing to do with the project
/// further down that the user works in, and that \p Path lies in.
static bool isOfOuterProject(const Database &Known, StringRef Folder,
                             StringRef Path) {
  const auto Covers = [&](const std::string &Real) {
    return any_of(Known.Entries,
                  [&](const Entry &E) { return isWithin(E.RealPath, Real); });
  };
  if (Covers(realPath(Path)))
    return false;
  const std::string Top = topAround(Path.str());
  return !isWithin(Folder, Top) && isWithin(absolutePath("."), Top) &&
         (sys::fs::exists(Top + "/.git") || !buildFilesIn(Top).empty() ||
          !databasesLeftIn(Top).empty()) &&
         !Covers(realPath(Top));
}

Expected<const Database *> InputFinder::databaseFor(StringRef Path) {
  if (Request.Flags)
    return nullptr;
  if (!Request.BuildLog.empty())
    return load(absolutePath(Request.BuildLog), Path);
  if (!Request.BuildPath.empty())
    return load(databaseAt(absolutePath(Request.BuildPath)), Path);
  for (StringRef Above = Path; !Above.empty();
       Above = sys::path::parent_path(Above))
    for (const StringRef Folder : {"/", "/build/"})
      if (const std::string Candidate = (Above + Folder + DatabaseName).str();
          sys::fs::exists(Candidate)) {
        Expected<const Database *> Known = load(Candidate, Above);
        if (!Known || !isOfOuterProject(**Known, Above, Path))
          return Known;
        erase(Found.Databases, Candidate);
        return databaseLeftAround(Path.str());
      }
  return databaseLeftAround(Path.str());
}

/// The newest that compiles CUDA code and is still of use, if there is one.
const Database *InputFinder::databaseLeftAround(const std::string &Path) {
  const std::string Top = topAround(Path);
  for (const std::string &Candidate : databasesLeftIn(Top)) {
    Expected<const Database *> Known = load(Candidate, Top);
    const std::string Lost = Known ? lostPackageOf(**Known) : "";
    if (!Known)
      Found.Remarks.push_back(toString(Known.takeError()) + "; it is not used");
    else if (!Lost.empty())
      Found.Remarks.push_back(
          ("'" + Twine(Candidate) + "' is not used, as '" + Lost + "' is gone")
              .str());
    else if (any_of((*Known)->Entries,
                    [](const Entry &E) { return compilesCuda(E.Command); })) {
      Found.Origin = "using the commands of '" + Candidate + "'";
      return *Known;
    }
    erase(Found.Databases, Candidate);
  }
  return nullptr;
}

CompileCommand InputFinder::bareCommand(StringRef File) const {
  return {absolutePath("."), File, Request.Flags.value_or(Strings()), ""};
}

void InputFinder::addFile(StringRef File, const Database *Known) {
  const std::string Real = realPath(File);
  const size_t Before = Found.Commands.size();
  for (const Entry &E : Known ? ArrayRef(Known->Entries) : ArrayRef<Entry>())
    if (E.RealPath == Real)
      Found.Commands.push_back(E.Command);
  if (Found.Commands.size() > Before)
    return;

  const Entry *Nearest =
      Known && sys::fs::exists(File) ? Known->nearestTo(Real) : nullptr;
  if (!Nearest) {
    if (!namesDatabase() && !Request.Flags && sys::fs::exists(File))
      return Inferred.addFile(File.str());
    if (Known && sys::fs::exists(File))
      Found.Remarks.push_back(
          ("'" + File + "' is not in the database; using no flags").str());
    return Found.Commands.push_back(bareCommand(File));
  }
  Found.Commands.push_back(borrowCommand(Nearest->Command, File));
  Found.Remarks.push_back(("'" + File +
                           "' is not in the database; using the flags of '" +
                           Nearest->Command.Filename + "'")
                              .str());
}

/// Those whose real path starts with \p Prefix, or is one of \p Linked.
void InputFinder::addEntries(const Database &Known, StringRef Prefix,
                             const StringSet<> &Linked) {
  for (const Entry &E : Known.Entries) {
    if (!StringRef(E.RealPath).starts_with(Prefix) &&
        !Linked.contains(E.RealPath))
      continue;
    if (Packages.holds(E.Command.Filename))
      LeftOut.push_back(E.Command.Filename);
    else
      Found.Commands.push_back(E.Command);
  }
}

/// Takes those of \p Files that the database lacks.
void InputFinder::addUnlisted(ArrayRef<std::string> Files,
                              const Database &Known, bool AnalysesCuda) {
  StringSet<> Listed;
  for (const Entry &E : Known.Entries)
    Listed.insert(E.RealPath);
  for (const std::string &File : Files) {
    const std::string Real = realPath(File);
    if (Listed.contains(Real))
      continue;
    const Entry *Nearest = Known.nearestTo(Real);
    if (!AnalysesCuda || !isCudaSource(File)) {
      Found.Unlisted.push_back(File);
      continue;
    }
    Found.Loose.push_back(borrowCommand(Nearest->Command, File));
    Found.Loose.back().Heuristic = Nearest->Command.Filename;
  }
}

Error InputFinder::addFolder(StringRef Folder, const Database *Known) {
  const size_t Before = Found.Commands.size() + Found.Loose.size();
  const auto FoundNothing = [&] {
    return Found.Commands.size() + Found.Loose.size() == Before;
  };
  Expected<Listing> OnDisk = sourcesIn(Folder, Packages);
  if (!OnDisk)
    return OnDisk.takeError();
  dropUntracked(OnDisk->Files, Folder.str());
  if (Known) {
    StringSet<> RealPaths;
    for (const std::string &File : OnDisk->Files)
      RealPaths.insert(realPath(File));
    addEntries(*Known, (StringRef(realPath(Folder)).rtrim('/') + "/").str(),
               RealPaths);
  }
  if (!FoundNothing()) {
    addUnlisted(OnDisk->Files, *Known, /*AnalysesCuda=*/true);
    return Error::success();
  }

  append_range(LeftOut, OnDisk->Packages);
  if (const Strings Others = dropSubmodules(OnDisk->Files, Folder.str());
      !Others.empty())
    Found.Remarks.push_back(
        "submodules are not checked unless they are named: " +
        firstAndCount(Others));
  // A database that was only found nearby says nothing about this folder.
  if (!namesDatabase() && !Request.Flags)
    Inferred.addFolder(Folder.str(), std::exchange(OnDisk->Files, {}));
  for (const std::string &File : OnDisk->Files) {
    addFile(File, Known);
    if (sys::path::extension(File) == ".cuh") {
      Found.Loose.push_back(std::move(Found.Commands.back()));
      Found.Commands.pop_back();
    }
  }
  if (FoundNothing())
    return createStringError("there are no CUDA, C++ or C files in '" + Folder +
                             "'");
  return Error::success();
}

/// The folder that holds the files of \p Commands. Those that the build
/// generated do not count, because \p Build may be anywhere.
static std::string commonFolder(ArrayRef<CompileCommand> Commands,
                                StringRef Build) {
  StringRef Folder;
  for (const CompileCommand &C : Commands) {
    if (isWithin(C.Filename, Build))
      continue;
    if (Folder.empty())
      Folder = sys::path::parent_path(C.Filename);
    while (sys::path::has_relative_path(Folder) &&
           !isWithin(C.Filename, Folder))
      Folder = sys::path::parent_path(Folder);
  }
  if (Folder.empty())
    Folder = Build;
  return sys::path::has_relative_path(Folder) ? Folder.str() : "";
}

/// The value of \p Name in the CMake cache of \p Build; empty if it has none.
static std::string cmakeVariable(StringRef Build, StringRef Name) {
  if (const auto Text = MemoryBuffer::getFile(Build + "/CMakeCache.txt"))
    for (line_iterator Line(**Text); !Line.is_at_end(); ++Line)
      if (Line->split(':').first == Name)
        return Line->split('=').second.str();
  return "";
}

Error InputFinder::addDatabase(const Database &Known) {
  const std::string &Path = Found.Databases.front();
  Packages.claim(Path);
  addEntries(Known, "");
  if (Found.Commands.empty())
    return createStringError("every file in '" + Path +
                             "' is part of an installed package; name the "
                             "folder to check");
  const StringRef Build = sys::path::parent_path(Path);
  std::string Top = commonFolder(Found.Commands, Build);
  if (Top.empty())
    return Error::success();
  Found.Project = projectAround(Top);
  Found.IsWholeProject = !Request.IsBuildStep;
  if (Request.IsBuildStep)
    return Error::success();

  // FindCUDA runs nvcc in custom commands, which CMake does not record.
  const bool UsesFindCuda =
      none_of(Found.Commands, compilesCuda) &&
      !cmakeVariable(Build, "CUDA_NVCC_EXECUTABLE").empty();
  // A checkout may hold many projects, so its top is too wide to search.
  const std::string Home = cmakeVariable(Build, "CMAKE_HOME_DIRECTORY");
  for (const std::string &Wider :
       {Known.Move ? moved(Home, *Known.Move) : Home, Build.str(),
        sys::path::parent_path(Build).str()})
    if (!Wider.empty() && isWithin(Top, Wider) &&
        (!Home.empty() || isWithin(Wider, Found.Project))) {
      Top = Wider;
      break;
    }
  Expected<Listing> OnDisk = sourcesIn(Top, Packages, isCudaSource);
  if (OnDisk)
    addUnlisted(OnDisk->Files, Known, UsesFindCuda);
  else
    Found.Remarks.push_back("cannot look for files that the database lacks: " +
                            toString(OnDisk.takeError()));
  return Error::success();
}

Expected<Inputs> InputFinder::run() {
  const std::string Here = absolutePath(".");
  Packages.claim(Here);
  if (Request.Paths.empty()) {
    Expected<const Database *> Known = databaseFor(Here);
    if (!Known)
      return Known.takeError();
    if (!*Known)
      return createStringError(
          "no input; name files or folders, or a build folder with -p");
    if (Error Failure = addDatabase(**Known))
      return Failure;
  }
  for (const std::string &Given : Request.Paths) {
    const std::string Path = absolutePath(Given);
    Expected<const Database *> Known = databaseFor(Path);
    if (!Known)
      return Known.takeError();
    if (!sys::fs::is_directory(Path)) {
      addFile(Path, *Known);
      continue;
    }
    Packages.claim(Path);
    Found.Project = projectAround(Path);
    Found.IsWholeProject |= identityOf(Found.Project) == identityOf(Path);
    if (Error Failure = addFolder(Path, *Known))
      return Failure;
  }
  if (!LeftOut.empty())
    Found.Remarks.push_back(
        "installed packages are not checked unless they are named: " +
        firstAndCount(LeftOut));
  if (std::string Summary = Inferred.summary(); !Summary.empty())
    Found.Origin = std::move(Summary);
  return std::move(Found);
}

Expected<Inputs> findInputs(const InputRequest &Request) {
  return InputFinder(Request).run();
}

} // namespace cuda_tidy
