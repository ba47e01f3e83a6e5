#include "Queries.h"
#include "ExitStatus.h"
#include "Log.h"
#include "Options.h"
#include "Protocol.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/GlobList.h"

using namespace llvm;
using namespace clang::tidy;

namespace cuda_tidy {

static void dumpConfiguration(const TidySettings &Settings) {
  ClangTidyOptions Options =
      ClangTidyOptions::getDefaults().merge(Settings.Options, 0);
  Options.CheckOptions =
      getCheckOptions(Settings.Options, Settings.AllowAlphaCheckers,
                      Settings.AllowCustomChecks);
  filterCheckOptions(Options, enabledChecks(Settings));
  // Each check stores a copy of the one list that the driver reads.
  for (const std::string &Check : enabledChecks(Settings))
    Options.CheckOptions.erase((Check + "." + ArchitecturesOption).str());
  if (const auto List = Settings.Options.CheckOptions.find(ArchitecturesOption);
      List != Settings.Options.CheckOptions.end())
    Options.CheckOptions[ArchitecturesOption] = List->second;
  outs() << configurationAsText(Options) << "\n";
}

static int verifyConfiguration(StringRef File, const TidySettings &Settings) {
  const std::string List =
      Settings.Options.CheckOptions.lookup(ArchitecturesOption).Value;
  if (Error Failure = TargetSpec::parse(List).takeError())
    return fail(std::move(Failure));
  Strings Line{"--verify-config", File.str()};
  for (const StringRef Name : {"checks", "config", "config-file"})
    if (const auto Value = tidyOption<std::string>(Name))
      Line.push_back(("--" + Name + "=" + *Value).str());
  Line.emplace_back("--");
  return runStockClangTidy(Line) == 0 ? Analysed : NotAnalysed;
}

std::optional<int> answerQuery(const Configuration &Config, StringRef File) {
  if (none_of(std::array{"list-checks", "dump-config", "explain-config",
                         "verify-config"},
              tidyFlag))
    return std::nullopt;
  Expected<TidySettings> Settings = Config.settingsFor(File);
  if (!Settings)
    return fail(Settings.takeError());
  if (tidyFlag("verify-config"))
    return verifyConfiguration(File, *Settings);
  const Strings Checks = enabledChecks(*Settings);
  if (tidyFlag("dump-config")) {
    dumpConfiguration(*Settings);
  } else if (tidyFlag("explain-config")) {
    const auto Sources = Config.sourcesFor(File);
    for (const std::string &Check : Checks)
      for (const auto &[Options, Source] : reverse(Sources))
        if (Options.Checks && GlobList(*Options.Checks).contains(Check)) {
          outs() << "'" << Check << "' is enabled in the " << Source << ".\n";
          break;
        }
  } else if (Checks.empty() && !tidyFlag("allow-no-checks")) {
    printError("no checks are enabled");
    return NotAnalysed;
  } else {
    outs() << "Enabled checks:";
    for (const std::string &Check : Checks)
      outs() << "\n    " << Check;
    outs() << "\n\n";
  }
  return Analysed;
}

} // namespace cuda_tidy
