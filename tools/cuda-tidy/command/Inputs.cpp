#include "command/Inputs.h"
#include "command/Json.h"
#include "command/Sources.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <utility>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

constexpr StringLiteral DatabaseName = "compile_commands.json";

namespace {

struct Entry {
  std::string RealPath;
  CompileCommand Command;
};
using Database = std::vector<Entry>;

class InputFinder {
public:
  explicit InputFinder(const InputRequest &Request) : Request(Request) {}
  Expected<Inputs> run();

private:
  Expected<const Database *> load(const std::string &Path);
  Expected<const Database *> databaseFor(StringRef Path);
  Error addFolder(StringRef Folder, const Database *Known);
  void addEntries(const Database &Known, StringRef Prefix);
  void addFile(StringRef File, const Database *Known);
  CompileCommand bareCommand(StringRef File) const;

  const InputRequest &Request;
  StringMap<Database> Loaded;
  InstalledPackages Packages{*vfs::getRealFileSystem()};
  /// The files and folders of installed packages that were not taken.
  Words LeftOut;
  Inputs Found;
};

} // namespace

bool compilesCuda(const CompileCommand &C) {
  return namesLanguage(C.CommandLine, "cu") ||
         namesLanguage(C.CommandLine, "cuda") ||
         languageOfFile(C.Filename) == Command::Language::Cuda;
}

/// Reduces `cd X && COMPILE && MORE`, as Ninja's rules may have it, to the step
/// that compiles, or to nothing.
static void keepCompileStep(CompileCommand &C) {
  if (!is_contained(C.CommandLine, "&&"))
    return;
  const Words Line = std::exchange(C.CommandLine, {});
  for (ArrayRef<std::string> Rest = Line; !Rest.empty();) {
    const ArrayRef<std::string> Step =
        Rest.take_until([](StringRef Word) { return Word == "&&"; });
    Rest = Rest.drop_front(std::min(Step.size() + 1, Rest.size()));
    if (Step.size() == 2 && Step[0] == "cd") {
      C.Directory = absolutePath(Step[1], C.Directory);
    } else if (isNvcc(compilerOf(Step)) || is_contained(Step, "-c")) {
      C.CommandLine = Step;
      return;
    }
  }
}

/// A recording of a build also holds its dependency scans and the host
/// compiler's runs that nvcc starts, and Ninja lists every rule.
static bool isAnalysable(const CompileCommand &C) {
  const StringRef Name = sys::path::filename(C.Filename);
  const StringRef Compiler = sys::path::filename(compilerOf(C.CommandLine));
  return (languageOfFile(Name) || compilesCuda(C)) && !Compiler.empty() &&
         Compiler != "cmake" && !Name.starts_with("tmpxft_") &&
         !Name.contains(".cudafe1.") &&
         none_of(C.CommandLine, [](StringRef Word) {
           return Word == "-M" || Word == "-MM" ||
                  Word == "--generate-dependencies" ||
                  Word.starts_with("-D__CUDA_API_VER_MAJOR__=");
         });
}

bool reduceToCompileStep(CompileCommand &C) {
  C.Filename = absolutePath(C.Filename, C.Directory);
  keepCompileStep(C);
  return isAnalysable(C);
}

CompileCommand borrowCommand(const CompileCommand &Lender, StringRef File) {
  CompileCommand Borrowed = Lender;
  Borrowed.Filename = File;
  if (compilesCuda(Lender) && !languageOfFile(File))
    append_values(Borrowed.CommandLine, "-x",
                  isNvcc(compilerOf(Borrowed.CommandLine)) ? "cu" : "cuda");
  else if (languageOfFile(Lender.Filename) == Command::Language::C &&
           !languageOfFile(File))
    append_values(Borrowed.CommandLine, "-x", "c");
  return Borrowed;
}

Expected<const Database *> InputFinder::load(const std::string &Path) {
  if (const auto Known = Loaded.find(Path); Known != Loaded.end())
    return &Known->second;
  if (!sys::fs::exists(Path))
    return createStringError(
        "there is no compilation database at '" + Path +
        "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  // Clang's reader takes a database that is cut short for a shorter one.
  std::string Problem;
  StringRef Json = (*Text)->getBuffer().rtrim();
  Json.consume_front("\xEF\xBB\xBF");
  std::unique_ptr<clang::tooling::JSONCompilationDatabase> Parsed;
  if (Json.empty())
    Problem = "it is empty";
  else if (Error Failure =
               parseJson(json::isUTF8(Json) ? Json.str() : json::fixUTF8(Json))
                   .takeError())
    Problem = toString(std::move(Failure));
  else
    Parsed = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
        Json, Problem, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return createStringError("cannot read the compilation database '" + Path +
                             "': " + Problem);

  Database Entries;
  for (CompileCommand &C : Parsed->getAllCompileCommands()) {
    C.Directory = absolutePath(C.Directory, sys::path::parent_path(Path));
    if (reduceToCompileStep(C))
      Entries.push_back({realPath(C.Filename), std::move(C)});
  }
  if (Entries.empty())
    return createStringError("the compilation database '" + Path +
                             "' has no CUDA, C++ or C files");
  Found.Databases.push_back(Path);
  return &(Loaded[Path] = std::move(Entries));
}

Expected<const Database *> InputFinder::databaseFor(StringRef Path) {
  if (Request.Flags)
    return nullptr;
  if (!Request.BuildPath.empty()) {
    const std::string Given = absolutePath(Request.BuildPath);
    return load(sys::fs::is_regular_file(Given)
                    ? Given
                    : (Given + "/" + DatabaseName).str());
  }
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    for (const StringRef Folder : {"/", "/build/"})
      if (const std::string Candidate = (Path + Folder + DatabaseName).str();
          sys::fs::exists(Candidate))
        return load(Candidate);
  return nullptr;
}

CompileCommand InputFinder::bareCommand(StringRef File) const {
  return {absolutePath("."), File, Request.Flags.value_or(Words()), ""};
}

/// The command of the same language whose file shares most of \p File's path.
static const Entry *nearestEntry(const Database &Known, StringRef File) {
  const auto Language = languageOfFile(File);
  const Entry *Best = nullptr;
  size_t BestLength = 0;
  for (const Entry &E : Known) {
    const size_t Length = std::mismatch(File.begin(), File.end(),
                                        E.RealPath.begin(), E.RealPath.end())
                              .first -
                          File.begin();
    if ((!Language ||
         Language == (compilesCuda(E.Command) ? Command::Language::Cuda
                                              : languageOfFile(E.RealPath))) &&
        Length > BestLength) {
      Best = &E;
      BestLength = Length;
    }
  }
  return Best;
}

void InputFinder::addFile(StringRef File, const Database *Known) {
  const std::string Real = realPath(File);
  const size_t Before = Found.Commands.size();
  for (const Entry &E : Known ? ArrayRef(*Known) : ArrayRef<Entry>())
    if (E.RealPath == Real)
      Found.Commands.push_back(E.Command);
  if (Found.Commands.size() > Before)
    return;

  const Entry *Nearest =
      Known && sys::fs::exists(File) ? nearestEntry(*Known, Real) : nullptr;
  if (!Nearest) {
    if (Known && !Request.BuildPath.empty() && sys::fs::exists(File))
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

void InputFinder::addEntries(const Database &Known, StringRef Prefix) {
  for (const Entry &E : Known) {
    if (!StringRef(E.RealPath).starts_with(Prefix))
      continue;
    if (Packages.holds(E.Command.Filename))
      LeftOut.push_back(E.Command.Filename);
    else
      Found.Commands.push_back(E.Command);
  }
}

Error InputFinder::addFolder(StringRef Folder, const Database *Known) {
  const size_t Before = Found.Commands.size() + Found.LooseHeaders.size();
  const auto FoundNothing = [&] {
    return Found.Commands.size() + Found.LooseHeaders.size() == Before;
  };
  const std::string Prefix =
      (StringRef(realPath(Folder)).rtrim('/') + "/").str();
  if (Known)
    addEntries(*Known, Prefix);
  if (!FoundNothing())
    return Error::success();

  Expected<Listing> OnDisk = sourcesIn(Folder, Packages);
  if (!OnDisk)
    return OnDisk.takeError();
  append_range(LeftOut, OnDisk->Packages);
  for (const std::string &File : OnDisk->Files) {
    // A database that was only found nearby says nothing about this folder.
    addFile(File, Request.BuildPath.empty() ? nullptr : Known);
    if (sys::path::extension(File) == ".cuh") {
      Found.LooseHeaders.push_back(std::move(Found.Commands.back()));
      Found.Commands.pop_back();
    }
  }
  if (FoundNothing())
    return createStringError("there are no CUDA, C++ or C files in '" + Folder +
                             "'");
  return Error::success();
}

/// The project that holds the files of \p Commands. Those that the build
/// generated do not count, because \p Build may be anywhere.
static std::string projectOf(ArrayRef<CompileCommand> Commands,
                             StringRef Build) {
  const auto IsIn = [](StringRef Folder, const CompileCommand &C) {
    return StringRef(C.Filename).starts_with((Folder + "/").str());
  };
  StringRef Folder;
  for (const CompileCommand &C : Commands) {
    if (IsIn(Build, C))
      continue;
    if (Folder.empty())
      Folder = sys::path::parent_path(C.Filename);
    while (sys::path::has_relative_path(Folder) && !IsIn(Folder, C))
      Folder = sys::path::parent_path(Folder);
  }
  if (Folder.empty())
    Folder = Build;
  return sys::path::has_relative_path(Folder) ? projectAround(Folder) : "";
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
    Packages.claim(Found.Databases.front());
    addEntries(**Known, "");
    if (Found.Commands.empty())
      return createStringError("every file in '" + Found.Databases.front() +
                               "' is part of an installed package; name the "
                               "folder to check");
    Found.Project = projectOf(
        Found.Commands,
        sys::path::parent_path(absolutePath(Found.Databases.front())));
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
    if (Error Failure = addFolder(Path, *Known))
      return Failure;
  }
  if (!LeftOut.empty())
    Found.Remarks.push_back(
        "installed packages are not checked unless they are named: '" +
        LeftOut.front() + "'" +
        (LeftOut.size() > 1
             ? " and " + std::to_string(LeftOut.size() - 1) + " more"
             : ""));
  return std::move(Found);
}

Expected<Inputs> findInputs(const InputRequest &Request) {
  return InputFinder(Request).run();
}

} // namespace cuda_tidy
