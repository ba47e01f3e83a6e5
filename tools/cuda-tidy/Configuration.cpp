#include "Configuration.h"
#include "Options.h"
#include "clang-tidy/ClangTidy.h"
#include "clang/Format/Format.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace clang::tidy;

namespace cuda_tidy {
namespace {

/// An option that names a broken .clang-tidy, so that it is cached with it.
constexpr StringLiteral BrokenMark = "CudaTidy.Broken";

/// Clang-tidy only prints that a file is broken, and goes on without it.
template <class Provider> struct Strict : Provider {
  template <class... Arguments>
  explicit Strict(Arguments &&...Rest)
      : Provider(std::forward<Arguments>(Rest)...) {
    this->ConfigHandlers.front().second = [](MemoryBufferRef Text) {
      ErrorOr<ClangTidyOptions> Parsed = parseConfiguration(Text);
      if (Parsed)
        return Parsed;
      ClangTidyOptions Marked;
      Marked.CheckOptions[BrokenMark] = Text.getBufferIdentifier();
      return ErrorOr<ClangTidyOptions>(Marked);
    };
  }
};

} // namespace

static ClangTidyOptions defaults() {
  ClangTidyOptions Options = ClangTidyOptions::getDefaults();
  // The modules' defaults are merged in by clang-tidy itself.
  Options.CheckOptions.clear();
  Options.Checks = "cuda-*";
  Options.HeaderFilterRegex = ".*";
  Options.HeaderFileExtensions->emplace_back("cuh");
  Options.ImplementationFileExtensions->emplace_back("cu");
  Options.User = sys::Process::GetEnv("USER");
  return Options;
}

static ClangTidyOptions overrides() {
  ClangTidyOptions Options;
  Options.Checks = tidyOption<std::string>("checks");
  Options.WarningsAsErrors = tidyOption<std::string>("warnings-as-errors");
  Options.HeaderFilterRegex = tidyOption<std::string>("header-filter");
  Options.ExcludeHeaderFilterRegex =
      tidyOption<std::string>("exclude-header-filter");
  Options.SystemHeaders = tidyOption<bool>("system-headers");
  Options.FormatStyle = tidyOption<std::string>("format-style");
  Options.UseColor = tidyOption<bool>("use-color");
  if (const auto IsStrict = tidyOption<bool>("strict"))
    Options.CheckOptions[StrictOption] = *IsStrict ? "true" : "false";
  if (const cl::Option *Removed =
          cl::getRegisteredOptions().lookup("removed-arg");
      Removed && Removed->getNumOccurrences() > 0) {
    const auto &List = *static_cast<const cl::list<std::string> *>(Removed);
    Options.RemovedArgs.emplace(List.begin(), List.end());
  }
  return Options;
}

static Expected<std::optional<ClangTidyOptions>> givenConfiguration() {
  std::optional<std::string> Text = tidyOption<std::string>("config");
  const auto File = tidyOption<std::string>("config-file");
  if (File && Text)
    return createStringError("give either --config or --config-file, not both");
  if (File) {
    const auto Contents = MemoryBuffer::getFile(*File);
    if (!Contents)
      return createFileError(*File, Contents.getError());
    Text = (*Contents)->getBuffer();
  }
  if (!Text || (!File && Text->empty()))
    return std::nullopt;
  const std::string Source = File.value_or("--config");
  const ErrorOr<ClangTidyOptions> Parsed = parseConfiguration({*Text, Source});
  if (!Parsed)
    return createStringError("invalid configuration in '" + Source + "'");
  return *Parsed;
}

static Expected<FileSystem> fileSystem() {
  // Each worker has a current folder of its own.
  const FileSystem Real = vfs::createPhysicalFileSystem();
  const auto Overlay = tidyOption<std::string>("vfsoverlay");
  if (!Overlay)
    return Real;
  auto Text = MemoryBuffer::getFile(*Overlay);
  if (!Text)
    return createFileError(*Overlay, Text.getError());
  if (FileSystem Layered = vfs::getVFSFromYAML(std::move(*Text), nullptr,
                                               *Overlay, nullptr, Real))
    return Layered;
  return createStringError("invalid file system overlay in '" + *Overlay + "'");
}

Expected<Configuration> Configuration::create() {
  Configuration Result;
  std::optional<ClangTidyOptions> Given;
  if (Error Failure = fileSystem().moveInto(Result.Files))
    return Failure;
  if (Error Failure = givenConfiguration().moveInto(Given))
    return Failure;
  ClangTidyGlobalOptions Global;
  if (parseLineFilter(tidyOption<std::string>("line-filter").value_or(""),
                      Global))
    return createStringError("invalid --line-filter");
  // "file" means another style for each file, so it is read with the fixes.
  if (const auto Style = tidyOption<std::string>("format-style");
      Style && *Style != "file" &&
      errorToBool(clang::format::getStyle(*Style, "-", "none").takeError()))
    return createStringError("invalid --format-style '" + *Style + "'");
  Result.ProviderOn =
      [Global,
       Given](FileSystem Files) -> std::unique_ptr<ClangTidyOptionsProvider> {
    if (Given)
      return std::make_unique<Strict<ConfigOptionsProvider>>(
          Global, defaults(), *Given, overrides(), std::move(Files));
    return std::make_unique<Strict<FileOptionsProvider>>(
        Global, defaults(), overrides(), std::move(Files));
  };
  Result.GivenOptions = configurationAsText(overrides()) +
                        (Given ? configurationAsText(*Given) : "");
  Result.Provider = Result.ProviderOn(Result.Files);
  return Result;
}

void Configuration::addFiles(const StringMap<std::string> &Texts) {
  if (Texts.empty())
    return;
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto &[Path, Text] : Texts)
    Memory->addFile(Path, 0, MemoryBuffer::getMemBufferCopy(Text, Path));
  std::ignore = Memory->setCurrentWorkingDirectory(absolutePath("."));
  auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Memory);
  Both->pushOverlay(Files);
  Files = Both;
}

Expected<TidySettings> Configuration::settingsFor(StringRef File) const {
  TidySettings Settings;
  Settings.Global = Provider->getGlobalOptions();
  Settings.ProviderOn = ProviderOn;
  Settings.GivenOptions = GivenOptions;
  Settings.Options = Provider->getOptions(File);
  const ClangTidyOptions &Options = Settings.Options;
  if (const auto Mark = Options.CheckOptions.find(BrokenMark);
      Mark != Options.CheckOptions.end())
    return createStringError("invalid configuration in '" + Mark->second.Value +
                             "'");
  for (const auto &Filter :
       {Options.HeaderFilterRegex, Options.ExcludeHeaderFilterRegex})
    if (std::string Problem;
        Filter && !Filter->empty() && !Regex(*Filter).isValid(Problem))
      return createStringError("invalid header filter '" + *Filter +
                               "': " + Problem);
  Settings.AllowAlphaCheckers =
      tidyFlag("allow-enabling-analyzer-alpha-checkers");
  Settings.AllowCustomChecks = tidyFlag("experimental-custom-checks");
  Settings.Profile = tidyFlag("enable-check-profile");
  if (const auto Prefix = tidyOption<std::string>("store-check-profile"))
    Settings.ProfilePrefix = absolutePath(*Prefix);
  return Settings;
}

Strings enabledChecks(const TidySettings &Settings) {
  return getCheckNames(Settings.Options, Settings.AllowAlphaCheckers,
                       Settings.AllowCustomChecks);
}

} // namespace cuda_tidy
