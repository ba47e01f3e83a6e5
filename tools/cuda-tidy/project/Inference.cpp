#include "project/Inference.h"
#include "Log.h"
#include "Protocol.h"
#include "arch/TargetSpec.h"
#include "project/OwnFiles.h"
#include "project/stated/CMakeText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

Toolkit Inference::toolkit() const {
  return expectedToOptional(ToolkitFinder(CudaPath).find({}))
      .value_or(Toolkit());
}

/// One that starts no project is read as a part of the nearest that does, among
/// \p Paths, which lead outwards.
static StatedBuild readCMakeIn(ArrayRef<std::string> Paths, StringRef Inner,
                               ToolkitVersion Toolkit) {
  Strings Wanted;
  for (const std::string &Path :
       Paths.drop_until([&](StringRef Each) { return Each == Inner; })) {
    if (sys::path::filename(Path) != "CMakeLists.txt")
      continue;
    if (any_of(parseCMake(textOfFile(Path).value_or("")),
               [](const CMakeCommand &C) { return C.Name == "project"; }))
      return readCMakeLists(Path, Toolkit, Wanted);
    Wanted.emplace(Wanted.begin(), sys::path::parent_path(Path));
  }
  return readCMakeLists(Inner.str(), Toolkit);
}

/// The Python modules in \p Folder that compile an extension on import.
const Strings &Inference::jitModulesIn(StringRef Folder) {
  const auto [Entry, IsNew] = JitModules.try_emplace(Folder);
  if (IsNew)
    for (const std::string &File : entriesOf(Folder))
      if (StringRef(File).ends_with(".py") &&
          sys::path::filename(File) != "setup.py" &&
          StringRef(textOfFile(File).value_or("")).contains(JitFlagsKeyword))
        Entry->second.push_back(File);
  sort(Entry->second);
  return Entry->second;
}

/// The outermost first.
std::vector<const StatedBuild *> Inference::buildsAround(StringRef File,
                                                         StringRef Top) {
  Strings Paths;
  for (StringRef Above = sys::path::parent_path(File); isWithin(Above, Top);
       Above = sys::path::parent_path(Above)) {
    append_range(Paths, reverse(jitModulesIn(Above)));
    append_range(Paths, reverse(buildFilesIn(Above.str())));
  }
  std::vector<const StatedBuild *> Around;
  for (const std::string &Path : reverse(Paths)) {
    // A subdirectory's CMakeLists.txt means little without its parent's.
    if (any_of(Around, [&](const StatedBuild *Outer) {
          return is_contained(Outer->Files, Path);
        }))
      continue;
    const auto [Entry, IsNew] = Builds.try_emplace(Path);
    if (const StringRef Name = sys::path::filename(Path); IsNew) {
      Entry->second = Name.ends_with(".py") ? readSetupPy(Path)
                      : Name == "CMakeLists.txt"
                          ? readCMakeIn(Paths, Path, toolkit().Version)
                          : readMakefile(Path);
      for (const auto &[Header, Text] : Entry->second.Generated)
        Found.Generated[Header] = Text;
      append_range(Found.BuildFiles, Entry->second.Files);
    }
    Around.push_back(&Entry->second);
  }
  return Around;
}

/// The compilation in \p Build that \p File, which it does not name, is most
/// like.
static const Compilation *nearestIn(const StatedBuild &Build, StringRef File) {
  const Compilation *Best = nullptr;
  std::tuple<size_t, bool, bool> BestRank;
  for (const Compilation &C : Build.Compilations) {
    const std::tuple Rank(sharedFolders(C.File, File) + 1,
                          languageOfFile(C.File) == languageOfFile(File),
                          !StringRef(C.File).contains('%'));
    if (C.IsCuda == (languageOfFile(File) == Command::Language::Cuda) &&
        Rank > BestRank)
      std::tie(Best, BestRank) = std::pair(&C, Rank);
  }
  return Best;
}

/// How far down towards \p File the files of \p Build reach; 1 or more.
static size_t depthIn(const StatedBuild &Build, StringRef File) {
  size_t Depth = 1;
  for (const std::string &Each : Build.Files)
    Depth = std::max(Depth, sharedFolders(Each, File));
  return Depth;
}

static bool namesFiles(const StatedBuild &Build, bool OfCuda) {
  return any_of(Build.Compilations, [&](const Compilation &C) {
    return C.IsCuda == OfCuda && sys::fs::exists(C.File);
  });
}

/// Whether a folder between \p File and \p Named holds CUB's headers, or its
/// whole source with the tests.
static bool isInCopyOfCub(StringRef File, StringRef Named) {
  for (StringRef Above = sys::path::parent_path(File);
       Above != Named && isWithin(Above, Named);
       Above = sys::path::parent_path(Above))
    if ((sys::fs::exists(Above + "/util_namespace.cuh") &&
         sys::fs::exists(Above + "/util_ptx.cuh")) ||
        (sys::fs::exists(Above + "/cub/util_namespace.cuh") &&
         sys::fs::exists(Above + "/test/test_util.h")))
      return true;
  return false;
}

static bool namesFastMath(StringRef Text) {
  return Text.contains("use_fast_math");
}

bool Inference::mayAddFastMath(const StatedBuild &Build) {
  const auto [Entry, IsNew] = NamesFastMath.try_emplace(&Build);
  if (IsNew)
    Entry->second = any_of(Build.Files, [](const std::string &File) {
      return namesFastMath(textOfFile(File).value_or(""));
    });
  return Entry->second;
}

/// Whether \p Build speaks of targets, but states none plainly.
bool Inference::computesTargets(const StatedBuild &Build) {
  const auto SpeaksOfTargets = [](const std::string &File) {
    static const Regex Flag(
        "^([^#]*[^#[:alnum:]_-])?(--?(gencode|generate-code|gpu-architecture|"
        "arch)([^[:alnum:]_-]|$)|(CMAKE_)?CUDA_ARCHITECTURES)",
        Regex::Newline);
    return Flag.match(textOfFile(File).value_or(""));
  };
  const auto [Entry, IsNew] = ComputesTargets.try_emplace(&Build);
  if (IsNew)
    Entry->second =
        all_of(Build.Compilations,
               [](const Compilation &C) { return C.Flags.Targets.empty(); }) &&
        any_of(Build.Files, SpeaksOfTargets);
  return Entry->second;
}

/// Whether a script, or a build file of another kind, names it in the folder of
/// \p File or above.
bool Inference::isFastMathNamedAround(StringRef File, StringRef Top) {
  const auto NamesIt = [](const std::string &Path) {
    constexpr uint64_t LargestScript = 1 << 18;
    uint64_t Size = 0;
    return !isSource(Path) && !sys::fs::file_size(Path, Size) &&
           Size <= LargestScript &&
           namesFastMath(textOfFile(Path).value_or(""));
  };
  for (StringRef Above = sys::path::parent_path(File); isWithin(Above, Top);
       Above = sys::path::parent_path(Above)) {
    const auto [Entry, IsNew] = FoldersWithFastMath.try_emplace(Above);
    if (IsNew)
      Entry->second = any_of(entriesOf(Above), NamesIt);
    if (Entry->second)
      return true;
  }
  return false;
}

Inference::Inferred Inference::infer(const std::string &File,
                                     const std::string &Top) {
  if (!Searches.count(Top))
    Searches.try_emplace(Top, Top, toolkit().IncludeFolders, Found.Generated);
  IncludeSearch &Search = Searches.at(Top);
  const std::vector<const StatedBuild *> Around = buildsAround(File, Top);
  StatedFlags None;
  const bool HasTorch = Search.complete(File, None).HasTorch;

  // An extension often has a CMakeLists.txt too, for editors or for libtorch.
  Inferred Result{File, languageOfFile(File) == Command::Language::Cuda};
  std::tuple<bool, bool, bool, size_t> BestRank;
  for (const StatedBuild *Build : Around) {
    std::vector<const Compilation *> Ways;
    for (const Compilation &C : Build->Compilations)
      if (C.File == File)
        Ways.push_back(&C);
    // A file that it passes over belongs to the build that names it.
    const bool IsExtension = HasTorch && Build->IsTorchExtension;
    const std::tuple Rank(
        IsExtension && (!Ways.empty() || !namesFiles(*Build, Result.IsCuda)),
        !Ways.empty(), IsExtension, Ways.empty() ? depthIn(*Build, File) : 1);
    if (const Compilation *Near =
            Ways.empty() ? nearestIn(*Build, File) : nullptr)
      Ways.push_back(Near);
    // A module that compiles on import speaks only for what no build does.
    const bool YieldsToBuild = Result.By && Result.By->IsTorchExtension &&
                               Build->IsJit && !Result.By->IsJit;
    if (Ways.empty() || Rank <= BestRank || YieldsToBuild ||
        (Build->IsJit && !HasTorch && !std::get<1>(Rank)))
      continue;
    BestRank = Rank;
    Result = {File, Ways.front()->IsCuda, {}, {}, Build, std::get<1>(Rank)};
    Result.IsOfBuild =
        Result.IsNamedByBuild
            ? Result.IsCuda || !Ways.front()->IsOptional
            // A setup.py often finds its files by a pattern.
            : Build->IsTorchExtension && !namesFiles(*Build, /*OfCuda=*/false);
    for (const Compilation *C : Ways)
      Result.Ways.emplace_back(C->Flags).IsCxx &=
          languageOfFile(C->File) == Command::Language::C;
  }
  if (Result.Ways.empty())
    Result.Ways.emplace_back();

  for (StatedFlags &Flags : Result.Ways) {
    Result.Includes = Search.complete(File, Flags);
    // The flag may stand under a condition that was not followed.
    if ((Result.By ? mayAddFastMath(*Result.By)
                   : isFastMathNamedAround(File, Top)) &&
        none_of(Flags.Switches, namesFastMath))
      Flags.Switches.push_back(("-D" + MaybeFastMathMacro).str());
    // With no build file, torch.utils.cpp_extension.load compiles it.
    if (Result.By ? Result.By->IsTorchExtension : HasTorch) {
      addExtensionFlags(Result.IsCuda, Flags);
      // If the extension names its files, another build compiles this one, and
      // leaves the operators of halves on.
      if (!HasTorch && !Result.IsNamedByBuild && !Result.IsOfBuild)
        erase_if(Flags.Macros, [](StringRef Macro) {
          return Macro.starts_with("-D__CUDA_NO_");
        });
      if (const std::string List =
              sys::Process::GetEnv("TORCH_CUDA_ARCH_LIST").value_or("");
          Result.IsCuda && Flags.Targets.empty() &&
          !addTorchTargets(List, Flags))
        Found.Remarks.push_back("TORCH_CUDA_ARCH_LIST is '" + List +
                                "', which holds an unknown GPU architecture");
    }
    // The toolkit's default is then no target of the project's, and what it
    // lacks is no fault.
    if (Result.IsCuda && Flags.Targets.empty() && Result.By &&
        computesTargets(*Result.By)) {
      Flags.addTarget(toolkit().Version >= ToolkitVersion(12) ? "90a" : "80");
      Flags.Switches.push_back(("-D" + GuessedTargetMacro).str());
      GuessesTargets = true;
    }
    if (Result.Includes.HasTorch) {
      Search.python().addTorchHeaders(Flags);
      TorchVersion = Search.python().torchVersion();
    }
    // The toolkit here may be newer than the one that the build expects.
    if (Result.Includes.HasCccl && Flags.Standard != 0)
      Flags.Standard = std::max(Flags.Standard, 2017U);
  }
  return Result;
}

/// With no compiler before them, host code gets the toolkit's headers too.
static Strings commandLineOf(const StatedFlags &Flags, bool IsCuda, bool IsC) {
  Strings Line =
      IsCuda ? Strings{"nvcc", "-forward-unknown-to-host-compiler", "-x", "cu"}
             : Strings();
  if (IsC && !IsCuda && Flags.IsCxx)
    append_values(Line, "-x", "c++");
  const auto Escaped = [&](StringRef Path) {
    return IsCuda ? join(split(Path, ','), "\\,") : Path.str();
  };
  for (const std::string &Folder : Flags.Folders)
    Line.push_back("-I" + Escaped(Folder));
  for (const std::string &Folder : Flags.SystemFolders)
    append_values(Line, "-isystem", Escaped(Folder));
  // The stated folders keep their place ahead of those that were found.
  if (!Flags.QuoteFolders.empty())
    for (const std::string &Folder :
         concat<const std::string>(Flags.Folders, Flags.QuoteFolders))
      append_values(Line, "-iquote", Folder);
  for (const std::string &Folder : Flags.LastFolders)
    append_values(Line, "-idirafter", Folder);
  append_range(Line, Flags.Macros);
  if (Flags.Standard != 0 && (!IsC || Flags.IsCxx))
    Line.push_back("-std=c++" + utostr(Flags.Standard).substr(2));
  for (StringRef Switch : Flags.Switches)
    if (Switch.consume_front("--pre-include="))
      append_values(Line, "-include", Escaped(Switch));
    else if (IsCuda || Switch.starts_with("-m") || Switch.starts_with("-O") ||
             Switch == "-fopenmp")
      Line.push_back(Switch.str());
  for (const std::string &Name : IsCuda ? Flags.Targets : Strings())
    Line.push_back(("-gencode=arch=" + Twine(Name) + ",code=" + Name).str());
  return Line;
}

void Inference::add(const Inferred &What, std::vector<CompileCommand> &To) {
  Found.AreFlagsInferred = true;
  if (What.By)
    BuildFiles.insert(What.By->Files.front());
  for (const StatedFlags &Flags : What.Ways) {
    To.emplace_back(absolutePath("."), What.File,
                    commandLineOf(Flags, What.IsCuda,
                                  sys::path::extension(What.File) == ".c"),
                    "");
    for (const std::string &Folder :
         concat<const std::string>(Flags.Folders, Flags.SystemFolders,
                                   Flags.QuoteFolders, Flags.LastFolders))
      Folders.insert(Folder);
    for (const StringRef Macro : Flags.Macros)
      Macros.emplace(Macro.drop_front(2).split('=').first);
    if (!What.IsCuda)
      continue;
    Standards.insert(Flags.Standard);
    append_range(Targets, Flags.Targets);
  }
}

void Inference::addFile(const std::string &File) {
  add(infer(File, topAround(File)), Found.Commands);
}

void Inference::addFolder(const std::string &Folder,
                          ArrayRef<std::string> Files) {
  const std::string Top = topAround(Folder);
  std::vector<Inferred> All;
  StringSet<> Included, PartsOfBuild;
  SmallPtrSet<const StatedBuild *, 4> OfCuda, NamingCuda;
  for (const std::string &File : Files) {
    const Inferred &New = All.emplace_back(infer(File, Top));
    Included.insert_range(New.Includes.Own.keys());
    if (New.IsCuda && New.IsOfBuild)
      OfCuda.insert(New.By);
    if (New.IsCuda && New.IsNamedByBuild && !New.By->HasUnknownSources)
      NamingCuda.insert(New.By);
    if (New.IsNamedByBuild)
      PartsOfBuild.insert_range(New.Includes.Own.keys());
  }
  // Such as bindings for MATLAB, or a port to OpenCL.
  const auto IsApart = [&](const Inferred &Each) {
    return !Each.IsCuda && !Each.Includes.HasToolkit && !OfCuda.empty() &&
           !(Each.IsOfBuild && OfCuda.contains(Each.By));
  };
  StringSet<> Wanted;
  for (const Inferred &Each : All)
    if (!IsApart(Each))
      Wanted.insert_range(Each.Includes.Own.keys());
  Strings LeftOut, OfCub;
  for (const Inferred &Each : All) {
    const bool IsPart = sys::path::extension(Each.File) == ".cuh" ||
                        Included.contains(identityOf(Each.File));
    if (Each.IsCuda && !Each.IsNamedByBuild && NamingCuda.contains(Each.By) &&
        !PartsOfBuild.contains(identityOf(Each.File)))
      Found.Unbuilt.insert(identityOf(Each.File));
    if (!Each.IsNamedByBuild && isInCopyOfCub(Each.File, Folder))
      OfCub.push_back(Each.File);
    else if (IsApart(Each) && !Wanted.contains(identityOf(Each.File)))
      LeftOut.push_back(Each.File);
    else
      add(Each, IsPart && !Each.IsNamedByBuild ? Found.Loose : Found.Commands);
  }
  if (!OfCub.empty())
    Found.Remarks.push_back("the files of a copy of CUB are checked only where "
                            "they are included or named: " +
                            firstAndCount(OfCub));
  Found.Parts.insert_range(Included.keys());
  if (!LeftOut.empty())
    Found.Remarks.push_back(
        "host code that uses no CUDA, and is not built with the CUDA files, is "
        "not checked unless it is named: " +
        firstAndCount(LeftOut));
}

std::string Inference::summary() const {
  Strings Facts;
  if (!TorchVersion.empty())
    Facts.push_back("PyTorch " + TorchVersion);
  for (const unsigned Year : Standards)
    if (Year != 0)
      Facts.push_back("C++" + utostr(Year).substr(2));
  if (!Targets.empty())
    Facts.push_back(targetNames(cantFail(TargetSpec::parse(join(Targets, ",")))
                                    .resolve(toolkit().Version)) +
                    (GuessesTargets ? " (a guess, as the build computes its "
                                      "targets; --arch names them)"
                                    : ""));
  if (!Folders.empty())
    Facts.push_back(counted(Folders.size(), "include folder"));
  if (!Macros.empty())
    Facts.push_back(counted(Macros.size(), "macro"));
  if (Facts.empty())
    return "";
  std::string Source = "the #include lines";
  if (!BuildFiles.empty()) {
    StringRef First = *BuildFiles.begin();
    First.consume_front(absolutePath(".") + "/");
    Source = First.str() +
             (BuildFiles.size() > 1
                  ? ", " + counted(BuildFiles.size() - 1, "more build file")
                  : "") +
             " and " + Source;
  }
  return "no compilation database; inferred from " + Source + ": " +
         join(Facts, "; ");
}

} // namespace cuda_tidy
