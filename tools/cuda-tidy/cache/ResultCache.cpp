#include "cache/ResultCache.h"
#include "run/Serialize.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_tidy {

std::string commandKey(const Job &J, Side S) {
  Strings Environment;
  for (const StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Environment.push_back(sys::Process::GetEnv(Name).value_or(""));
  return toBytes(clangArguments(J, S), J.Compile.Directory, dialectKey(J),
                 Environment);
}

/// All that decides a result, apart from the headers that are read.
static std::string keyOf(const Job &J, const TidySettings &Settings,
                         vfs::FileSystem &Disk) {
  // With the text in the key, an edit misses at once, and its undoing hits.
  const auto Text = Disk.getBufferForFile(J.Compile.File);
  std::string Lines;
  for (const clang::tidy::FileFilter &Filter : Settings.Global.LineFilter) {
    Lines += toBytes(Filter.Name, Filter.LineRanges.size());
    for (const auto &[First, Last] : Filter.LineRanges)
      Lines += toBytes(First, Last);
  }
  return "result" +
         toBytes(Text ? digestOf((*Text)->getBuffer()) : "", commandKey(J, {}),
                 targetNames(J.Targets), configurationAsText(Settings.Options),
                 Settings.GivenOptions, Lines, Settings.AllowAlphaCheckers,
                 Settings.AllowCustomChecks, Settings.EveryPass,
                 Settings.IsLinked, serialize(Settings.Linked));
}

std::optional<JobResult> ResultCache::find(const Job &J,
                                           const TidySettings &Settings) {
  // A profile is of a run that takes place.
  if (Settings.Profile)
    return std::nullopt;
  const std::optional<Store::Entry> Found =
      Entries.load(keyOf(J, Settings, Disk));
  std::vector<Observation> Seen;
  std::string Result;
  if (!Found || !fromBytes(Found->Bytes, Seen, Result) || !Files.confirms(Seen))
    return std::nullopt;
  return deserialize(Result);
}

void ResultCache::add(const Job &J, const TidySettings &Settings,
                      const Snapshot &Seen, const JobResult &Result) const {
  Entries.save(keyOf(J, Settings, Disk),
               toBytes(Seen.observations(), serialize(Result)));
}

} // namespace cuda_tidy
