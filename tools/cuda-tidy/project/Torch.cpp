#include "project/Torch.h"
#include "command/PythonLayout.h"
#include "project/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace cuda_tidy {

static std::string environmentValue(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// The text between \p Label and the end of its line in the file \p Path.
static std::string valueInFile(const std::string &Path, StringRef Label) {
  const std::string Text = textOfFile(Path).value_or("");
  return StringRef(Text).split(Label).second.split('\n').first.trim().str();
}

/// The folder of Python.h for PREFIX/lib/python3.12/site-packages, or nothing.
static std::string pythonFolderFor(StringRef Site) {
  using sys::path::parent_path;
  const StringRef Version = parent_path(Site);
  const std::string Prefix = parent_path(parent_path(Version)).str();
  // A virtual environment has the headers of the Python that it was made by.
  const std::string Home = valueInFile(Prefix + "/pyvenv.cfg", "home =");
  for (const StringRef Top :
       {StringRef(Prefix), parent_path(Home), StringRef("/usr")})
    for (const std::string &Header : pathsMatching(
             (Top + "/include/" + sys::path::filename(Version) + "*/Python.h")
                 .str(),
             "/"))
      if (sys::path::filename(Version).starts_with("python"))
        return parent_path(Header).str();
  return "";
}

PythonEnvironment::PythonEnvironment() {
  const std::string ByVariable = environmentValue("PYTHONPATH");
  Strings Sites(split(ByVariable, ':').begin(), split(ByVariable, ':').end());
  erase(Sites, "");
  for (const StringRef Active : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const std::string Prefix = environmentValue(Active); !Prefix.empty())
      append_range(Sites, packageFoldersOf(Prefix));
  append_range(Sites, reachablePackageFolders());
  for (const std::string &Site : Sites) {
    for (const StringRef Pattern : {"*/include", "numpy/*core/include"})
      append_range(PackageFolders, pathsMatching(Pattern, Site));
    if (Python.empty())
      Python = pythonFolderFor(Site);
  }
  // A folder of `pip install --target` belongs to no Python.
  if (Python.empty())
    Python = pythonFolderFor("/usr/lib/python3/dist-packages");

  Torch = folderOf("ATen/ATen.h");
  for (const StringRef Header : {"/torch/headeronly/version.h",
                                 "/torch/csrc/api/include/torch/version.h"})
    if (const std::string Path = Torch + Header.str(),
        Major = valueInFile(Path, "#define TORCH_VERSION_MAJOR");
        !Major.empty() && TorchVersion.empty())
      TorchVersion =
          Major + "." + valueInFile(Path, "#define TORCH_VERSION_MINOR");
}

std::string PythonEnvironment::folderOf(StringRef Header) const {
  for (const std::string &Folder : PackageFolders)
    if (sys::fs::is_regular_file(Folder + "/" + Header))
      return Folder;
  return "";
}

void PythonEnvironment::addTorchHeaders(StatedFlags &Flags) const {
  if (Torch.empty())
    return;
  append_values(Flags.SystemFolders, Torch, Torch + "/torch/csrc/api/include");
  if (!Python.empty())
    Flags.SystemFolders.push_back(Python);
  // The header refuses an older standard: `#error C++17 or later ...`.
  unsigned Year = 17;
  StringRef(valueInFile(Torch + "/ATen/ATen.h", "#error C++"))
      .consumeInteger(10, Year);
  Flags.Standard = std::max(Flags.Standard, 2000 + Year);
}

void addExtensionFlags(bool IsCuda, StatedFlags &Flags) {
  Strings Macros{"-DTORCH_API_INCLUDE_EXTENSION_H",
                 "-DTORCH_EXTENSION_NAME=extension"};
  if (IsCuda) {
    append_values(Macros, "-D__CUDA_NO_HALF_OPERATORS__",
                  "-D__CUDA_NO_HALF_CONVERSIONS__",
                  "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
                  "-D__CUDA_NO_HALF2_OPERATORS__");
    Flags.read({"--expt-relaxed-constexpr"}, "");
  } else {
    // Python's own flags, which nvcc does not get.
    Macros.emplace_back("-DNDEBUG");
  }
  Flags.Macros.insert(Flags.Macros.begin(), Macros.begin(), Macros.end());
}

bool addTorchTargets(StringRef List, StatedFlags &Flags) {
  SmallVector<StringRef> Names;
  SplitString(List, Names, "; ");
  bool AreKnown = true;
  for (const StringRef Name : Names)
    for (const StringRef Number :
         split(StringSwitch<StringRef>(Name)
                   .Case("Kepler+Tesla", "3.7")
                   .Case("Kepler", "3.5")
                   .Case("Maxwell+Tegra", "5.3")
                   .Case("Maxwell", "5.0 5.2")
                   .Case("Pascal", "6.0 6.1")
                   .Case("Volta+Tegra", "7.2")
                   .Case("Volta", "7.0")
                   .Case("Turing", "7.5")
                   .Case("Ampere+Tegra", "8.7")
                   .Case("Ampere", "8.0 8.6")
                   .Case("Ada", "8.9")
                   .Case("Hopper", "9.0")
                   .Case("Blackwell+Tegra", "11.0")
                   .Case("Blackwell", "10.0 10.3 12.0 12.1")
                   .Case("Rubin", "10.7")
                   .Default(Name),
               ' '))
      AreKnown &= Flags.addTarget(Number);
  return AreKnown;
}

} // namespace cuda_tidy
