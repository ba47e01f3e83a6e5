#include "SaveRuns.h"
#include "Files.h"
#include "Translation.h"
#include "analysis/builds/Headers.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"
#include <csignal>

using namespace llvm;

namespace cuda_tidy {

using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;

namespace {

struct FileSettings {
  CompileCommand Command;
  /// For cuda-tidy, from .clangd.
  Strings Options;
  std::string Configuration;
};

} // namespace

static std::mutex RememberedLock;
static std::vector<std::weak_ptr<CompilationDatabase>> Databases;
static StringMap<FileSettings> SettingsByFile;

void rememberDatabase(const std::shared_ptr<CompilationDatabase> &Listed) {
  const std::scoped_lock Guard(RememberedLock);
  Databases.push_back(Listed);
}

void rememberCommand(const CompileCommand &C,
                     ArrayRef<std::string> AddedFlags) {
  // The rest are clangd's own, or choose a side.
  constexpr StringRef Passed[] = {"-D",       "-U",       "-I",
                                  "-isystem", "-include", "-std="};
  Strings Options;
  bool IsValue = false;
  for (const StringRef Flag : AddedFlags)
    if (Flag.starts_with("--cuda-path="))
      Options.push_back(Flag.str());
    else if (std::exchange(IsValue, is_contained(Passed, Flag)) ||
             any_of(Passed,
                    [&](StringRef Start) { return Flag.starts_with(Start); }))
      Options.push_back("--extra-arg=" + Flag.str());
  const std::scoped_lock Guard(RememberedLock);
  FileSettings &Own = SettingsByFile[absolutePath(C.Filename, C.Directory)];
  Own.Command = C;
  Own.Options = std::move(Options);
}

void rememberOptions(StringRef File,
                     const clang::tidy::ClangTidyOptions &Options) {
  const clang::tidy::GlobList Enabled(Options.Checks.value_or(""));
  std::string Checks;
#define CUDA_CHECK(Class, Name, Kind)                                          \
  Checks += Enabled.contains(Name) ? "," Name : "";
#include "Checks.def"
  // Stock checks would make it slow, and clangd has run them.
  clang::tidy::ClangTidyOptions Own;
  Own.Checks = "-*,-cuda-tidy-*" + Checks;
  Own.CheckOptions = Options.CheckOptions;
  // An editor marks each line, and a quick fix changes that one.
  Own.CheckOptions["cuda-unchecked-call.ReportEach"] = "true";
  Own.CheckOptions["cuda-unchecked-launch.ReportEach"] = "true";
  Own.WarningsAsErrors = Options.WarningsAsErrors;
  const std::scoped_lock Guard(RememberedLock);
  SettingsByFile[File].Configuration =
      Checks.empty() ? "" : configurationAsText(Own);
}

/// The commands of the database that gives or lends \p C.
static std::vector<CompileCommand> projectOf(const CompileCommand &C) {
  StringRef Listed = C.Heuristic;
  const std::string Source = Listed.consume_front("inferred from ")
                                 ? Listed.str()
                                 : absolutePath(C.Filename, C.Directory);
  const std::scoped_lock Guard(RememberedLock);
  for (const auto &Each : reverse(Databases))
    if (const auto Database = Each.lock();
        Database && !Database->getCompileCommands(Source).empty())
      return Database->getAllCompileCommands();
  return {};
}

SaveRuns::~SaveRuns() {
  {
    const std::scoped_lock Guard(Lock);
    IsEnding = true;
    stopChild();
  }
  Wake.notify_one();
  Worker.join();
}

void SaveRuns::stopChild() const {
  if (Child > 0)
    kill(Child, SIGTERM);
}

void SaveRuns::start(std::string File, unsigned Save) {
  const std::scoped_lock Guard(Lock);
  erase(Waiting, File);
  Waiting.push_back(std::move(File));
  LatestSave = Save;
  HasNewSave = true;
  stopChild();
  Wake.notify_one();
}

void SaveRuns::work() {
  while (true) {
    std::unique_lock Guard(Lock);
    Wake.wait(Guard, [&] { return IsEnding || !Waiting.empty(); });
    if (IsEnding)
      return;
    const Request Saved{Waiting.back(), LatestSave};
    HasNewSave = false;
    Guard.unlock();
    serve(Saved);
    Guard.lock();
    if (!HasNewSave)
      Waiting.pop_back();
  }
}

void SaveRuns::serve(const Request &Saved) {
  FileSettings Own;
  {
    const std::scoped_lock Guard(RememberedLock);
    Own = SettingsByFile.lookup(Saved.File);
  }
  const std::vector<CompileCommand> Project = projectOf(Own.Command);
  const bool IsSource = !isHeaderName(Saved.File);
  if (Own.Configuration.empty() ||
      (none_of(Project, needsTranslation) &&
       !(IsSource && needsTranslation(Own.Command))))
    return;
  RunResult Alone{Saved.Save, Own.Command.Directory, {}, {Saved.File}, false,
                  ""};
  RunResult Whole{Saved.Save, Own.Command.Directory, {}, {}, true, ""};
  json::Array Entries;
  for (const CompileCommand &C : Project) {
    Whole.Sources.push_back(absolutePath(C.Filename, C.Directory));
    Entries.push_back(json::Object{{"directory", C.Directory},
                                   {"file", C.Filename},
                                   {"arguments", C.CommandLine}});
  }

  SmallString<128> Scratch;
  Error Failure =
      errorCodeToError(sys::fs::createUniqueDirectory("cuda-clangd", Scratch));
  const scope_exit CleanUp(
      [&] { std::ignore = sys::fs::remove_directories(Scratch); });
  if (!Failure)
    Failure =
        writeWholeFile((Scratch + "/compile_commands.json").str(),
                       formatv("{0}", json::Value(std::move(Entries))).str());
  if (Failure) {
    Alone.Failure =
        "cannot write to the temporary folder: " + toString(std::move(Failure));
    return Deliver(std::move(Alone));
  }
  Strings Arguments = Own.Options;
  Arguments.push_back("--config=" + Own.Configuration);
  if (Project.empty()) {
    // Clangd has made up the compiler.
    append_values(Arguments, Saved.File, "--");
    copy_if(drop_begin(Own.Command.CommandLine), std::back_inserter(Arguments),
            [&](StringRef Word) {
              return Word != Own.Command.Filename && Word != "--";
            });
    run(std::move(Alone), Arguments, Scratch);
    return;
  }
  Arguments.push_back(("-p=" + Scratch).str());
  // Until the cache holds the project, the file alone answers much sooner.
  if (IsSource &&
      (!HasSeenProject || !is_contained(Whole.Sources, Saved.File))) {
    Arguments.push_back(Saved.File);
    if (!run(std::move(Alone), Arguments, Scratch))
      return;
    Arguments.pop_back();
  }
  HasSeenProject |= run(std::move(Whole), Arguments, Scratch);
}

bool SaveRuns::run(RunResult Result, ArrayRef<std::string> Arguments,
                   StringRef Scratch) {
  const std::string Program =
      (sys::path::parent_path(
           sys::fs::getMainExecutable("cuda-clangd", nullptr)) +
       "/cuda-tidy")
          .str();
  const std::string Out = (Scratch + "/out").str(),
                    Errors = (Scratch + "/errors").str();
  // The answer to a keystroke comes first.
  SmallVector<StringRef> Line{"env",  "-C",    Result.Folder,
                              "nice", Program, "--output-format=json"};
  append_range(Line, Arguments);
  std::unique_lock Guard(Lock);
  if (IsEnding || HasNewSave)
    return false;
  for (const std::string &Old : {Out, Errors})
    std::ignore = sys::fs::remove(Old);
  const sys::ProcessInfo Process = sys::ExecuteNoWait(
      "/usr/bin/env", Line, std::nullopt, {StringRef(), Out, Errors});
  Child = Process.Pid;
  Guard.unlock();
  if (Process.Pid > 0)
    sys::Wait(Process, std::nullopt);
  Guard.lock();
  Child = 0;
  if (IsEnding || HasNewSave)
    return false;
  Guard.unlock();

  const auto TextOf = [](StringRef File) {
    const auto Text = MemoryBuffer::getFile(File);
    return Text ? (*Text)->getBuffer().str() : Text.getError().message();
  };
  if (auto Report = expectedToOptional(json::parse(TextOf(Out))))
    Result.Findings = std::move(*Report->getAsObject()->getArray("findings"));
  else
    Result.Failure =
        "cuda-tidy did not finish: " + json::fixUTF8(TextOf(Errors));
  Deliver(std::move(Result));
  return true;
}

} // namespace cuda_tidy
