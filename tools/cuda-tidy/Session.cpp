#include "Session.h"
#include "CheckGlobs.h"
#include "Log.h"
#include "Protocol.h"
#include "cache/ResultCache.h"
#include "manual/CheckPages.h"
#include "parse/CxxLibrary.h"
#include "run/Analyse.h"
#include "run/ExplainedErrors.h"
#include "run/SpelledNames.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#define DONT_GET_PLUGIN_LOADER_OPTION
#include "llvm/Support/PluginLoader.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include <set>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

/// Once in the process, which may have several sessions.
static void warnOnce(const std::string &Text) {
  static StringSet<> Warned;
  if (Warned.insert(Text).second)
    printWarning(Text);
}

Expected<TargetList> Session::targetsFor(const Task &T) {
  const ToolkitVersion Version =
      T.Work.Cuda && !Given.Migrate ? T.Work.Cuda->Version : newestToolkit();
  for (const std::string &List :
       {Given.Architectures.value_or(""),
        T.Settings.Options.CheckOptions.lookup(ArchitecturesOption).Value,
        join(T.Work.Compile.Architectures, ",")}) {
    Expected<TargetSpec> Spec = TargetSpec::parse(List);
    if (!Spec)
      return Spec.takeError();
    if (Spec->empty())
      continue;
    for (const std::string &Remark : Spec->remarks(Version))
      warnOnce(Remark);
    if (!Given.Migrate)
      return Spec->resolve(Version);
    TargetList Current;
    for (const Target Each : Spec->resolve(Version))
      addTargets(Current, {successorOf(Each)});
    return Current;
  }
  return T.Work.isCuda() ? TargetList{defaultTarget(Version)} : TargetList();
}

/// Has cuda-removed-api report the targets in the flags of \p T that its
/// toolkit has dropped. Many commands have the same, and only the first gets a
/// finding.
void Session::nameDroppedTargets(Task &T) {
  const std::optional<TargetSpec> Spec = expectedToOptional(
      TargetSpec::parse(join(T.Work.Compile.Architectures, ",")));
  if (!Spec || !T.Work.isNvccDialect())
    return;
  const ToolkitVersion Version =
      Given.Migrate ? newestToolkit() : T.Work.Cuda->Version;
  TargetList Dropped = Spec->resolve(Version);
  // Whoever names other targets is not asking about these.
  if (!Given.Migrate &&
      (Given.Architectures ||
       T.Settings.Options.CheckOptions.contains(ArchitecturesOption)))
    return;
  erase_if(Dropped, [&](Target Each) {
    return gpuOf(Each).LastToolkit.value_or(Version) >= Version;
  });
  if (const std::string Names = targetNames(Dropped);
      !Dropped.empty() && NamedAsDropped.insert(Names).second)
    T.Settings.Options.CheckOptions[DroppedTargetsOption] = StringRef(Names);
}

/// Host code allocates and launches for the GPUs that the CUDA code is built
/// for.
static void shareTargetsWithHostCode(TargetList All, ArrayRef<Job *> Jobs) {
  for (const Job *J : Jobs)
    addTargets(All, J->Targets);
  for (Job *J : Jobs)
    if (J->Targets.empty())
      J->Targets = All;
}

static bool isOurCheck(StringRef Check) { return pageOf(Check) != nullptr; }

/// Globs on the command line were chosen for this program, and a file's may not
/// have been.
void Session::warnIfCudaChecksAreLost(StringRef File, StringRef Globs) {
  if (!dropsCudaChecksUnawares(Globs))
    return;
  using Provider = clang::tidy::ClangTidyOptionsProvider;
  const auto Sources = Config.sourcesFor(File);
  for (const auto &[Options, Source] : reverse(Sources)) {
    if (!dropsCudaChecksUnawares("cuda-*," + Options.Checks.value_or("")))
      continue;
    const std::string Name =
        Source == Provider::OptionsSourceTypeConfigCommandLineOption
            ? tidyOption<std::string>("config-file").value_or("")
        : Source == Provider::OptionsSourceTypeCheckCommandLineOption ? ""
                                                                      : Source;
    if (!Name.empty())
      warnOnce("no CUDA check runs, as the Checks of '" + Name +
               "' turn them off; " + EnableChecksAdvice.str());
    return;
  }
}

Expected<Task> Session::prepare(CompileCommand Entry) {
  const ErrorOr<vfs::Status> Status = Config.files()->status(Entry.Filename);
  if (!Status)
    return errorCodeToError(Status.getError());
  if (!Config.files()->exists(Entry.Directory))
    return createStringError("its build folder '" + Entry.Directory +
                             "' does not exist");
  Task T;
  if (Error Failure = Config.settingsFor(Entry.Filename).moveInto(T.Settings))
    return Failure;
  T.Settings.EveryPass = Given.EveryPass;
  if (Given.OnlyChecks)
    T.Settings.Options.Checks = Given.OnlyChecks;
  else if (Given.Migrate)
    T.Settings.Options.Checks = checksThatExplainErrors("*");
  if (Given.Migrate)
    T.Settings.Options.CheckOptions[MigratesOption] = "true";
  const clang::tidy::ClangTidyOptions &Tidy = T.Settings.Options;
  const auto [Enabled, IsNew] =
      EnabledChecks.try_emplace(Tidy.Checks.value_or(""));
  if (IsNew)
    Enabled->second = enabledChecks(T.Settings);
  if (!Given.OnlyChecks) {
    warnIfCudaChecksAreLost(Entry.Filename, Tidy.Checks.value_or(""));
    T.Settings.Options.Checks = withGapsReported(Tidy.Checks.value_or(""));
  }
  if (Enabled->second.empty() && !tidyFlag("allow-no-checks"))
    return createStringError("no checks are enabled");
  T.Settings.IgnoresLibraries = !Tidy.SystemHeaders.value_or(false) &&
                                !T.Settings.AllowCustomChecks &&
                                all_of(Enabled->second, isOurCheck);
  T.Settings.IsLinked =
      !Given.OnlyChecks && any_of(Enabled->second, isOurCheck);

  for (const std::string &Removed : Tidy.RemovedArgs.value_or(Strings()))
    erase(Entry.CommandLine, Removed);
  Job &J = T.Work;
  if (Error Failure = translateCommand(Entry).moveInto(J.Compile))
    return Failure;
  for (const std::string &Flag : J.Compile.UnknownFlags)
    warnOnce("ignoring the unknown flag '" + Flag + "'");
  J.FlagsBefore = Given.ExtraArgsBefore;
  append_range(J.FlagsBefore, Tidy.ExtraArgsBefore.value_or(Strings()));
  J.FlagsAfter = Given.ExtraArgs;
  append_range(J.FlagsAfter, Tidy.ExtraArgs.value_or(Strings()));

  const StringRef Compiler = J.Compile.Compiler;
  if (!J.isCuda() && !isNvcc(Compiler)) {
    // A host compiler's command names the toolkit itself, if it needs it.
    if (Compiler.empty())
      J.Cuda = expectedToOptional(Toolkits.find(J.Compile));
  } else if (Error Failure = Toolkits.find(J.Compile).moveInto(J.Cuda)) {
    return Failure;
  }
  if (isNvcc(Compiler) && sys::path::has_parent_path(Compiler) &&
      !Compiler.contains('$') &&
      !sys::fs::exists(absolutePath(Compiler, J.Compile.Directory)))
    warnOnce(("'" + Compiler + "' does not exist; using the toolkit in '" +
              J.Cuda->Root + "'")
                 .str());
  if (Error Failure = targetsFor(T).moveInto(J.Targets))
    return Failure;
  if (Error Failure = requireCxxLibrary(J))
    return Failure;
  return T;
}

Expected<Job> Session::jobFor(const CompileCommand &Entry) {
  Expected<Task> T = prepare(Entry);
  if (!T)
    return T.takeError();
  return std::move(T->Work);
}

std::string Session::reproducerFor(StringRef File) const {
  Strings Line = Given.Reproducer;
  Line.push_back(File.str());
  if (Given.Input.Flags) {
    Line.emplace_back("--");
    append_range(Line, *Given.Input.Flags);
  }
  return shellCommand(Line);
}

/// One line that is written over, on a terminal only.
static void showProgress(size_t Done, size_t Count, StringRef File) {
  if (!sys::Process::StandardErrIsDisplayed() || tidyFlag("quiet"))
    return;
  errs() << "\r\x1b[K";
  if (Done < Count)
    errs() << "[" << Done << "/" << Count << "] "
           << sys::path::filename(File).take_front(60);
}

std::optional<Store> Session::openCache() {
  if (Given.NoCache || Given.CacheBytes == 0)
    return std::nullopt;
  Strings Programs{sys::fs::getMainExecutable("cuda-tidy", nullptr)};
  for (unsigned I = 0; I < PluginLoader::getNumPlugins(); ++I)
    Programs.push_back(PluginLoader::getPlugin(I));
  Expected<Store> Opened =
      Store::open(Given.CacheFolder, Given.CacheBytes, Programs);
  if (Opened)
    return std::move(*Opened);
  // A home folder that is missing or read-only is usual in a container.
  const std::string Reason = toString(Opened.takeError());
  if (!Given.CacheFolder.empty())
    warnOnce("running without a cache: " + Reason);
  return std::nullopt;
}

Session::OutcomeList Session::work(ArrayRef<Outcome *> Pending,
                                   const FileSystem &Files, const Store *Cache,
                                   bool ShowsStack) {
  const auto Analyse = [&](size_t Index) {
    if (!ShowsStack) {
      sys::unregisterHandlers();
      surviveClosedStreams();
    }
    const Task &T = *Pending[Index]->Of;
    const auto Seen = makeIntrusiveRefCnt<Snapshot>(Files);
    const JobResult Result = analyse(T.Work, T.Settings, Seen, Cache,
                                     Given.Limits.processes() / Pending.size());
    if (Cache)
      ResultCache(*Cache, *Seen).add(T.Work, T.Settings, *Seen, Result);
    return serialize(Result);
  };
  OutcomeList Crashed;
  size_t Done = 0;
  showProgress(Done, Pending.size(), "");
  runInWorkers(Pending.size(), Given.Limits, Analyse,
               [&](size_t Index, Expected<std::string> Bytes) {
                 Outcome &O = *Pending[Index];
                 showProgress(++Done, Pending.size(), O.File);
                 if (auto Result = Bytes ? deserialize(*Bytes) : std::nullopt) {
                   O.Result = std::move(*Result);
                   O.Reproducer.clear();
                   return;
                 }
                 O.Result.Failure = Bytes ? "the analysis ended early"
                                          : toString(Bytes.takeError());
                 O.Reproducer = reproducerFor(O.File);
                 if (StringRef(O.Result.Failure).starts_with(CrashPrefix))
                   Crashed.push_back(&O);
               });
  return Crashed;
}

void Session::complete(ArrayRef<Outcome *> Outcomes, const FileSystem &Files) {
  OutcomeList Left(Outcomes);
  erase_if(Left, [](const Outcome *O) { return !O->Of; });
  const bool IsAlone = Left.size() == 1;
  if (const std::optional<Store> Cache =
          Left.empty() ? std::nullopt : openCache()) {
    ResultCache Known(*Cache, *Files);
    erase_if(Left, [&](Outcome *O) {
      std::optional<JobResult> Result =
          Known.find(O->Of->Work, O->Of->Settings);
      if (Result)
        O->Result = std::move(*Result);
      return Result.has_value();
    });
    if (Left.empty())
      return;
    // What crashes with precompiled headers gets a second try without.
    Left = work(Left, Files, &*Cache, /*ShowsStack=*/false);
    Cache->prune();
  }
  // Stack dumps would mingle, so they are left to the run that reproduces one.
  work(Left, Files, nullptr, /*ShowsStack=*/IsAlone);
}

std::vector<Outcome> Session::run(ArrayRef<CompileCommand> Commands) {
  std::vector<Outcome> Outcomes;
  std::set<std::pair<Strings, TargetList>> Seen;
  for (const CompileCommand &Entry : Commands) {
    Expected<Task> T = prepare(Entry);
    if (!T) {
      Outcomes.push_back(
          {Entry.Filename, {{}, {}, toString(T.takeError())}, ""});
      continue;
    }
    // A file that is built twice in the same way is analysed once.
    Strings Key = clangArguments(T->Work, {});
    Key.push_back(T->Work.Compile.Directory);
    Key.push_back(dialectKey(T->Work));
    if (!Seen.emplace(std::move(Key), T->Work.Targets).second)
      continue;
    if (!Given.OnlyChecks)
      nameDroppedTargets(*T);
    Outcomes.push_back({Entry.Filename, {}, "", std::move(*T)});
  }
  SmallVector<Job *> Jobs;
  for (Outcome &O : Outcomes)
    if (O.Of)
      Jobs.push_back(&O.Of->Work);
  shareTargetsWithHostCode(TargetsElsewhere, Jobs);
  complete(to_vector(make_pointer_range(Outcomes)));
  return Outcomes;
}

std::vector<Outcome> Session::parseAgain(ArrayRef<const Outcome *> Earlier,
                                         const FileSystem &Files) {
  std::vector<Outcome> Outcomes;
  for (const Outcome *Old : Earlier) {
    TidySettings &Settings =
        Outcomes.emplace_back(Outcome{Old->File, {}, "", Old->Of}).Of->Settings;
    Settings.Options.Checks =
        checksThatExplainErrors(Settings.Options.Checks.value_or(""));
    Settings.Profile = Settings.AllowCustomChecks = Settings.IsLinked = false;
    Settings.IgnoresLibraries = !Settings.Options.SystemHeaders.value_or(false);
  }
  complete(to_vector(make_pointer_range(Outcomes)), Files);
  return Outcomes;
}

StringSet<> filesReadBy(ArrayRef<Outcome> Outcomes) {
  StringSet<> Files;
  for (const Outcome &O : Outcomes)
    for (const ReadFile &Read : O.Result.Read)
      Files.insert(identityOf(Read.File));
  return Files;
}

void dropIncluded(std::vector<CompileCommand> &Headers,
                  const StringSet<> &Included) {
  erase_if(Headers, [&](const CompileCommand &Header) {
    return Included.contains(identityOf(Header.Filename));
  });
}

/// "'a.cu' is", or "'a.cu' and 2 more files are".
static std::string subjectOf(StringRef First, size_t Count) {
  return "'" + First.str() +
         (Count == 1 ? "' is"
                     : "' and " + counted(Count - 1, "more file") + " are");
}

std::vector<Outcome> Session::runLoose(ArrayRef<CompileCommand> Files) {
  const auto Borrowers = filter_to_vector(
      Files, [](const CompileCommand &C) { return !C.Heuristic.empty(); });
  if (!Borrowers.empty())
    warnOnce(subjectOf(Borrowers.front().Filename, Borrowers.size()) +
             " not in the database; using the flags of " +
             (Borrowers.size() == 1 ? "'" + Borrowers.front().Heuristic + "'"
                                    : "the nearest file for each"));
  std::vector<Outcome> Outcomes = run(Files);
  // One that is made to be included by another need not compile alone.
  StringSet<> Analysed;
  for (const Outcome &O : Outcomes)
    if (O.Result.Failure.empty())
      Analysed.insert_range(filesReadBy(O).keys());
  erase_if(Outcomes, [&](const Outcome &O) {
    return !O.Result.Failure.empty() && Analysed.contains(identityOf(O.File));
  });
  return Outcomes;
}

/// Whether the file of \p O has kernels, and the preprocessor has left none.
static bool hasLostItsKernels(const Outcome &O, vfs::FileSystem &Files) {
  if (!O.Of || !O.Of->Work.isCuda() || O.Result.Summaries.empty() ||
      !O.Result.Failure.empty() ||
      any_of(O.Result.Summaries, [](const UnitSummary &Unit) {
        return !Unit.UsedKernels.empty() || !Unit.OtherKernels.empty() ||
               !Unit.Templates.empty();
      }))
    return false;
  bool HasKernel = false;
  if (const auto Text = Files.getBufferForFile(O.File))
    forEachName((*Text)->getBuffer(), [&](StringRef Name, unsigned) {
      HasKernel |= Name == "__global__";
    });
  return HasKernel;
}

std::vector<Outcome> Session::runAll(Inputs Found) {
  for (const std::string &Remark : Found.Remarks)
    warnOnce(Remark);
  std::vector<Outcome> Outcomes = run(Found.Commands);
  dropIncluded(Found.Loose, filesReadBy(Outcomes));
  std::vector<Outcome> Loose = runLoose(Found.Loose);
  // Such as a header for HIP, under `#ifdef USE_ROCM`.
  erase_if(Loose, [&](const Outcome &O) {
    const bool IsOfOtherBuild = !O.Result.Failure.empty() &&
                                any_of(O.Result.Findings, isCompileError) &&
                                Found.Parts.contains(identityOf(O.File));
    if (IsOfOtherBuild)
      warnOnce("'" + O.File +
               "' is not analysed: only another build includes it, and it does "
               "not compile alone");
    return IsOfOtherBuild;
  });
  append_range(Outcomes, std::move(Loose));

  for (const Outcome &O : Outcomes)
    if ((Found.AreFlagsInferred || Found.Databases.empty()) &&
        hasLostItsKernels(O, *Config.files()))
      warnOnce("the flags turn off all kernels of '" + O.File +
               "'; pass the macro that it tests with --extra-arg=-DNAME");

  const StringSet<> Read = filesReadBy(Outcomes);
  erase_if(Found.Unlisted, [&](const std::string &File) {
    return Read.contains(identityOf(File));
  });
  if (!Found.Unlisted.empty())
    warnOnce(subjectOf(Found.Unlisted.front(), Found.Unlisted.size()) +
             " not in the database, and not analysed unless named");
  return Outcomes;
}

} // namespace cuda_tidy
