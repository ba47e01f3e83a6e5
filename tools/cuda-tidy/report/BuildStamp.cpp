#include "report/BuildStamp.h"
#include "Files.h"
#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace cuda_tidy {

using Paths = std::set<std::string>;

static bool inheritsConfiguration(StringRef Text) {
  const auto Parsed = clang::tidy::parseConfiguration({Text, ""});
  // Clang-tidy passes over an empty file.
  return Text.empty() ||
         (Parsed && Parsed->InheritParentConfig.value_or(false));
}

static bool inheritsFromFile(const std::string &Path) {
  const auto Text = MemoryBuffer::getFile(Path);
  return Text && inheritsConfiguration((*Text)->getBuffer());
}

static void addConfigurationFiles(const Strings &Sources, Paths &Into) {
  if (const auto File = tidyOption<std::string>("config-file")) {
    Into.insert(absolutePath(*File));
    if (!inheritsFromFile(*File))
      return;
  }
  if (!inheritsConfiguration(tidyOption<std::string>("config").value_or("")))
    return;
  StringSet<> Visited;
  for (const std::string &Source : Sources)
    for (StringRef Folder = sys::path::parent_path(Source);
         !Folder.empty() && Visited.insert(Folder).second;
         Folder = sys::path::parent_path(Folder)) {
      const std::string File = absolutePath(".clang-tidy", Folder);
      if (!sys::fs::is_regular_file(File))
        continue;
      Into.insert(File);
      if (!inheritsFromFile(File))
        break;
    }
}

static std::string quoteForMake(StringRef Path) {
  SmallString<256> Quoted;
  clang::quoteMakeTarget(Path, Quoted);
  return join(to_vector(split(Quoted, ':')), "\\:");
}

static Error writeDepfile(const Options &Given, ArrayRef<Outcome> Outcomes) {
  Paths Read;
  for (const Outcome &O : Outcomes) {
    Read.insert(O.File);
    for (const ReadFile &R : O.Result.Read)
      Read.insert(R.File);
  }
  addConfigurationFiles({Read.begin(), Read.end()}, Read);
  if (!Given.Baseline.empty())
    Read.insert(absolutePath(Given.Baseline));

  std::string Rule = quoteForMake(Given.Stamp) + ":", EmptyRules;
  for (const std::string &File : Read) {
    // What exists only in an overlay would always be out of date.
    if (!sys::fs::exists(File))
      continue;
    if (StringRef(File).contains('\n'))
      return createStringError("a Make rule cannot name '" + File + "'");
    Rule += " \\\n  " + quoteForMake(File);
    // As with -MP: a deleted header must not stop Make.
    EmptyRules += quoteForMake(File) + ":\n";
  }
  return writeWholeFile(Given.Depfile, Rule + "\n" + EmptyRules);
}

Error writeBuildStamp(const Options &Given, ArrayRef<Outcome> Outcomes,
                      sys::TimePoint<> Start) {
  for (const StringRef File :
       {StringRef(Given.Depfile), StringRef(Given.Stamp)})
    if (const StringRef Folder = sys::path::parent_path(File); !Folder.empty())
      if (const std::error_code Failure = sys::fs::create_directories(Folder))
        return createFileError(Folder, Failure);
  if (!Given.Depfile.empty())
    if (Error Failure = writeDepfile(Given, Outcomes))
      return Failure;
  int Handle = -1;
  std::error_code Failure =
      sys::fs::openFileForWrite(Given.Stamp, Handle, sys::fs::CD_OpenAlways);
  if (!Failure) {
    Failure = sys::fs::setLastAccessAndModificationTime(Handle, Start);
    std::ignore = sys::fs::closeFile(Handle);
  }
  return Failure ? createFileError(Given.Stamp, Failure) : Error::success();
}

} // namespace cuda_tidy
