#include "baseline/RunScope.h"
#include "CheckGlobs.h"
#include "baseline/Match.h"
#include "formats/Text.h"

using namespace llvm;

namespace cuda_tidy {

RunScope::RunScope(const Baseline &Old, ArrayRef<Outcome> Outcomes,
                   const Configuration &Config)
    : Folder(Old.Folder), Config(Config) {
  for (const Outcome &O : Outcomes) {
    const std::string Source = relativePath(O.File, Folder);
    Analysed.insert(Source);
    ReadBy.try_emplace(identityOf(O.File), O.File);
    for (const ReadFile &R : O.Result.Read)
      ReadBy.try_emplace(identityOf(R.File), O.File);
    if (any_of(O.Result.Findings, [&](const Finding &F) {
          return isAboutCode(F) &&
                 identityOf(F.Main.Where.File) != identityOf(O.File);
        }))
      Includers.insert(Source);
  }
  LacksIncluders = any_of(Old.Includers, [&](StringRef Source) {
    return !Analysed.contains(Source) && exists(Source);
  });
}

bool RunScope::covers(const Baseline::Entry &E) {
  if (E.File.empty())
    return !LacksIncluders;
  if (!exists(E.File))
    return true;
  const auto Reader = ReadBy.find(identityOf(absolutePath(E.File, Folder)));
  // A header's finding may show only with another source's types or macros.
  return Reader != ReadBy.end() &&
         (Analysed.contains(E.File) || !LacksIncluders) &&
         isEnabled(E.Check, Reader->second);
}

bool RunScope::exists(StringRef File) const {
  return sys::fs::exists(absolutePath(File, Folder));
}

bool RunScope::isEnabled(StringRef Check, StringRef Source) {
  std::unique_ptr<clang::tidy::CachedGlobList> &Globs = Enabled[Source];
  if (!Globs) {
    const auto Settings = expectedToOptional(Config.settingsFor(Source));
    Globs = std::make_unique<clang::tidy::CachedGlobList>(withGapsReported(
        Settings ? Settings->Options.Checks.value_or("") : ""));
  }
  return Globs->contains(Check);
}

} // namespace cuda_tidy
