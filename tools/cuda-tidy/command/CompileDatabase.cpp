#include "command/CompileDatabase.h"
#include "command/Json.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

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
  const Strings Line = std::exchange(C.CommandLine, {});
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

/// The include folders, macros and standard of a host file, as FindCUDA passes
/// them to nvcc.
static Strings sharedWithCuda(const CompileCommand &Host) {
  const Strings Flags =
      expectedToOptional(translateCommand(Host)).value_or(Command()).Flags;
  Strings Shared;
  for (size_t At = 0; At < Flags.size(); ++At) {
    const StringRef Flag = Flags[At];
    if (is_contained({"-I", "-D", "-U", "-isystem", "-iquote"}, Flag) &&
        At + 1 < Flags.size())
      append_values(Shared, Flag == "-iquote" ? "-I" : Flag.str(), Flags[++At]);
    else if (is_contained({"-I", "-D", "-U"}, Flag.take_front(2)))
      Shared.push_back(Flag.str());
    else if (Flag.starts_with("-std=") && Flag.contains("++"))
      Shared.push_back("-std=c++" + Flag.rsplit('+').second.str());
  }
  return Shared;
}

CompileCommand borrowCommand(const CompileCommand &Lender, StringRef File) {
  if (languageOfFile(File) == Command::Language::Cuda && !compilesCuda(Lender))
    return {Lender.Directory, File, sharedWithCuda(Lender), ""};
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

static Expected<std::vector<CompileCommand>>
commandsIn(const std::string &Path) {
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

  std::vector<CompileCommand> Commands;
  for (CompileCommand &C : Parsed->getAllCompileCommands()) {
    if (!sys::path::is_absolute(C.Directory) &&
        sys::path::is_absolute(C.Directory, sys::path::Style::windows))
      return createStringError("the compilation database '" + Path +
                               "' was written on Windows, for '" + C.Directory +
                               "'; write it again here");
    C.Directory = absolutePath(C.Directory, sys::path::parent_path(Path));
    if (reduceToCompileStep(C))
      Commands.push_back(std::move(C));
  }
  if (Commands.empty())
    return createStringError("the compilation database '" + Path +
                             "' has no CUDA, C++ or C files");
  return Commands;
}

Expected<CompileDatabase> CompileDatabase::read(const std::string &Path,
                                                StringRef Hint) {
  Expected<std::vector<CompileCommand>> Commands = commandsIn(Path);
  if (!Commands)
    return Commands.takeError();
  return of(std::move(*Commands), Path, Hint);
}

Expected<CompileDatabase>
CompileDatabase::of(std::vector<CompileCommand> Commands,
                    const std::string &Path, StringRef Hint) {
  CompileDatabase Result;
  const StringRef Folder = sys::path::parent_path(Path);
  Result.Move = findRelocation(Commands, Folder, Hint);
  if (Result.Move) {
    for (CompileCommand &C : Commands) {
      relocate(C, *Result.Move);
      // Often the database was copied without the rest of the build.
      if (!sys::fs::exists(C.Directory))
        C.Directory = Folder;
    }
  } else if (none_of(Commands, [](const CompileCommand &C) {
               return sys::fs::exists(sys::path::parent_path(C.Filename));
             })) {
    return createStringError(
        "the compilation database '" + Path +
        "' was written for another machine or checkout: none of its files, "
        "such as '" +
        Commands.front().Filename + "', is here; write it again");
  }
  for (CompileCommand &C : Commands)
    Result.Entries.push_back({realPath(C.Filename), std::move(C)});
  return Result;
}

const CompileDatabase::Entry *CompileDatabase::nearestTo(StringRef File) const {
  using Language = Command::Language;
  const auto Wanted = languageOfFile(File);
  const Entry *Best = nullptr;
  std::pair<bool, size_t> BestRank;
  for (const Entry &E : Entries) {
    const auto Own =
        compilesCuda(E.Command) ? Language::Cuda : languageOfFile(E.RealPath);
    const std::pair<bool, size_t> Rank(!Wanted || Wanted == Own,
                                       std::mismatch(File.begin(), File.end(),
                                                     E.RealPath.begin(),
                                                     E.RealPath.end())
                                               .first -
                                           File.begin());
    if ((Rank.first || Wanted == Language::Cuda) && Rank > BestRank) {
      Best = &E;
      BestRank = Rank;
    }
  }
  return Best;
}

} // namespace cuda_tidy
