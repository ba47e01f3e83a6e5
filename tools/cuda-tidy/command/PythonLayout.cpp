#include "command/PythonLayout.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cuda_tidy {

const std::string &programPrefix() {
  static const std::string Prefix(sys::path::parent_path(
      sys::path::parent_path(sys::fs::getMainExecutable("", nullptr))));
  return Prefix;
}

Strings packageFoldersOf(StringRef Prefix) {
  Strings Found;
  for (const StringRef Libraries : {"/lib", "/lib64"})
    for (const std::string &Version : entriesOf((Prefix + Libraries).str()))
      for (const char *Name : {"/site-packages", "/dist-packages"})
        if (sys::path::filename(Version).starts_with("python") &&
            sys::fs::is_directory(Version + Name))
          Found.push_back(Version + Name);
  return Found;
}

/// The prefix of the Python whose packages an environment sees besides its own:
/// empty for an isolated virtual environment.
static std::string sharedPrefixOf(const std::string &Prefix) {
  const auto Settings = MemoryBuffer::getFile(Prefix + "/pyvenv.cfg");
  if (!Settings)
    return Prefix;
  StringMap<StringRef> Values;
  for (line_iterator Line(**Settings); !Line.is_at_end(); ++Line)
    Values[Line->split('=').first.trim()] = Line->split('=').second.trim();
  if (!Values["include-system-site-packages"].equals_insensitive("true"))
    return "";
  return sys::path::parent_path(Values["home"]).str();
}

static Strings reachablePrefixes() {
  const auto Variable = [](StringRef Name) {
    return sys::Process::GetEnv(Name).value_or("");
  };
  Strings Prefixes{programPrefix(), Variable("VIRTUAL_ENV"),
                   Variable("CONDA_PREFIX")};
  if (const auto Python = sys::findProgramByName("python3"))
    Prefixes.emplace_back(
        sys::path::parent_path(sys::path::parent_path(*Python)));
  erase(Prefixes, "");

  Strings Shared;
  for (const std::string &Prefix : Prefixes)
    if (const std::string Base = sharedPrefixOf(Prefix); !Base.empty()) {
      // Debian's Python keeps what pip installs apart.
      if (Base == "/usr" || Base == "/")
        Shared.emplace_back("/usr/local");
      Shared.push_back(Base);
    }
  if (const std::string User = Variable("PYTHONUSERBASE"); !Shared.empty())
    Prefixes.push_back(User.empty() ? Variable("HOME") + "/.local" : User);
  append_range(Prefixes, Shared);
  return Prefixes;
}

const Strings &reachablePackageFolders() {
  static const Strings Folders = [] {
    // With `pip install --target`, the packages lie beside `bin`.
    Strings Found{programPrefix()};
    for (const std::string &Prefix : reachablePrefixes())
      for (const std::string &Folder : packageFoldersOf(Prefix))
        if (const std::string Real = realPath(Folder);
            !is_contained(Found, Real))
          Found.push_back(Real);
    return Found;
  }();
  return Folders;
}

} // namespace cuda_tidy
