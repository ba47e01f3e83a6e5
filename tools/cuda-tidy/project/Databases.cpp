#include "project/Databases.h"
#include "project/BuildLog.h"
#include "project/Ninja.h"
#include "project/Sources.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

std::string databaseAt(const std::string &Path) {
  if (sys::fs::is_regular_file(Path))
    return Path;
  const std::string Json = Path + "/compile_commands.json",
                    Ninja = Path + "/build.ninja";
  return !sys::fs::exists(Json) && sys::fs::exists(Ninja) ? Ninja : Json;
}

Expected<CompileDatabase> readDatabase(const std::string &Path,
                                       StringRef Hint) {
  if (!StringRef(Path).ends_with(".ninja"))
    return CompileDatabase::read(Path, Hint);
  Expected<std::vector<CompileCommand>> Commands = commandsInNinjaFile(Path);
  if (!Commands)
    return Commands.takeError();
  if (Commands->empty())
    return createStringError("'" + Path + "' compiles no CUDA, C++ or C file");
  return CompileDatabase::of(std::move(*Commands), Path, Hint);
}

Expected<CompileDatabase> readBuildLog(const std::string &Path,
                                       StringRef Hint) {
  const auto Text = MemoryBuffer::getFileAsStream(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  const auto CountFound = [](ArrayRef<CompileCommand> All) {
    return count_if(All, [](auto &C) { return sys::fs::exists(C.Filename); });
  };
  // Its paths start where the build was run: here, or where the log was saved.
  std::vector<CompileCommand> Commands =
      commandsInLog((*Text)->getBuffer(), absolutePath("."));
  if (std::vector<CompileCommand> Beside = commandsInLog(
          (*Text)->getBuffer(), sys::path::parent_path(Path).str());
      CountFound(Beside) > CountFound(Commands))
    Commands = std::move(Beside);
  if (Commands.empty())
    return createStringError(
        "the build log '" + Path +
        "' holds no compile command; 'make -Bn' prints them all, and so does a "
        "clean build with VERBOSE=1 or -v");
  return CompileDatabase::of(std::move(Commands), Path, Hint);
}

Strings databasesLeftIn(StringRef Project) {
  std::vector<std::pair<sys::TimePoint<>, std::string>> Found;
  // As people name them, and setuptools, scikit-build, CLion, CMake's presets
  // and Meson.
  for (const StringRef Pattern :
       {".", "build*", "build/*", "Build", "_build", "_skbuild/*/cmake-build",
        "cmake-build-*", "out", "out/build/*"})
    for (const std::string &Folder : pathsMatching(Pattern, Project))
      if (sys::fs::file_status Status;
          sys::fs::is_directory(Folder) &&
          !sys::fs::status(databaseAt(Folder), Status))
        Found.emplace_back(Status.getLastModificationTime(),
                           databaseAt(Folder));
  sort(Found, std::greater<>());
  return {make_second_range(Found).begin(), make_second_range(Found).end()};
}

std::string lostPackageOf(const CompileDatabase &Known) {
  for (const CompileDatabase::Entry &E : Known.Entries)
    for (StringRef Word : E.Command.CommandLine) {
      Word.consume_front("-I");
      if (const size_t At = Word.find("/site-packages/");
          Word.starts_with("/") && At != StringRef::npos &&
          !sys::fs::exists(Word.take_front(At)))
        return Word.str();
    }
  return "";
}

} // namespace cuda_tidy
