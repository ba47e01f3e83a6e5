#include "analysis/builds/InstalledPackages.h"
#include "analysis/builds/Headers.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace cuda_tidy {

/// What an installer leaves at the top of a tree that it manages: venv, conda,
/// vcpkg twice, Conan, Spack, Homebrew, an egg, libtorch, Bazel and Meson.
constexpr StringRef Records[] = {"pyvenv.cfg",
                                 "conda-meta",
                                 ".vcpkg-root",
                                 "vcpkg/status",
                                 "conanmanifest.txt",
                                 ".spack/spec.json",
                                 "INSTALL_RECEIPT.json",
                                 "EGG-INFO",
                                 "build-hash",
                                 "DO_NOT_BUILD_HERE",
                                 ".meson-subproject-wrap-hash.txt"};

/// Each folder in one of these is a package.
constexpr StringRef Stores[] = {"site-packages", "dist-packages",
                                "node_modules",  "vcpkg_installed",
                                ".conan",        ".conan2"};
constexpr StringRef SystemStores[] = {
    "/usr/include",   "/usr/lib",   "/usr/share", "/usr/local/include",
    "/usr/local/lib", "/nix/store", "/gnu/store"};

bool InstalledPackages::isPackage(StringRef Folder) {
  const auto [Entry, IsNew] = Known.try_emplace(Folder);
  if (!IsNew)
    return Entry->second;
  const StringRef Parent = path::parent_path(Folder);
  // FetchContent makes NAME-src, NAME-build and NAME-subbuild. ExternalProject
  // makes NAME and NAME-stamp in NAME-prefix/src, and the cache of CPM.cmake
  // holds a lock.
  StringRef Stem = Folder;
  const bool IsFetched =
      ((Stem.consume_back("-src") || Stem.consume_back("-build")) &&
       (path::filename(Parent) == "_deps" ||
        Files.exists(Stem + "-subbuild"))) ||
      Files.exists(Stem + "-stamp") || Files.exists(Parent + "/cmake.lock") ||
      (Stem.consume_back("-prefix") &&
       Files.exists(Folder + "/src/" + path::filename(Stem) + "-stamp"));
  // These stay conda's even if the project lies in the environment too.
  const bool IsCondas = llvm::is_contained({"include", "lib", "targets"},
                                           path::filename(Folder)) &&
                        Files.exists(Parent + "/conda-meta");
  return Entry->second = IsFetched || IsCondas ||
                         llvm::is_contained(Stores, path::filename(Parent)) ||
                         llvm::is_contained(SystemStores, Parent) ||
                         llvm::any_of(Records, [&](StringRef Record) {
                           return Files.exists(Folder + "/" + Record);
                         });
}

SmallVector<std::string, 2> InstalledPackages::namesOf(StringRef Path) const {
  SmallString<256> Spelled(Path), Real;
  std::ignore = Files.makeAbsolute(Spelled);
  const bool Exists = !Files.getRealPath(Spelled, Real);
  path::remove_dots(Spelled, /*remove_dot_dot=*/true);
  if (Exists && Real != Spelled)
    return {std::string(Spelled), std::string(Real)};
  return {std::string(Spelled)};
}

void InstalledPackages::claim(StringRef Path) {
  for (const std::string &Name : namesOf(Path))
    Claimed.push_back(Name + "/");
}

bool InstalledPackages::holds(StringRef Path) {
  const auto IsClaimed = [&](StringRef Folder) {
    return llvm::any_of(Claimed, [&](StringRef Own) {
      return Own.consume_front(Folder) && Own.starts_with("/");
    });
  };
  for (const std::string &Name : namesOf(Path))
    for (StringRef Folder = Name;
         path::has_relative_path(Folder) && !IsClaimed(Folder);
         Folder = path::parent_path(Folder))
      if (isPackage(Folder))
        return true;
  return false;
}

namespace {

/// For a package below one of the user's folders, as in
/// `#include "build/_deps/fmt-src/include/fmt/base.h"`.
class PackageHeaders : public PPCallbacks {
public:
  PackageHeaders(SourceManager &SM, InstalledPackages Packages)
      : SM(SM), Packages(std::move(Packages)) {}

  void FileChanged(SourceLocation Start, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    if (Reason != EnterFile || isSystem(Kind))
      return;
    const FileID File = SM.getFileID(Start);
    const OptionalFileEntryRef Ref = SM.getFileEntryRefForID(File);
    // As `#pragma GCC system_header` on line 1 does. It numbers the next line.
    if (Ref && File != SM.getMainFileID() && Packages.holds(Ref->getName()))
      SM.AddLineNote(Start, /*LineNo=*/2, /*FilenameID=*/-1,
                     /*IsFileEntry=*/false, /*IsFileExit=*/false,
                     SrcMgr::C_System);
  }

private:
  SourceManager &SM;
  InstalledPackages Packages;
};

} // namespace

void treatPackagesAsSystem(Preprocessor &PP, StringRef MainFile) {
  InstalledPackages Packages(PP.getFileManager().getVirtualFileSystem());
  // To name one header of a package is not to work on all of them.
  Packages.claim(isHeaderName(MainFile) ? "." : MainFile);
  for (DirectoryLookup &Folder : PP.getHeaderSearchInfo().search_dir_range())
    if (Folder.isNormalDir() && !Folder.isSystemHeaderDirectory() &&
        Packages.holds(Folder.getName()))
      Folder = DirectoryLookup(*Folder.getDirRef(), SrcMgr::C_System,
                               /*isFramework=*/false);
  PP.addPPCallbacks(std::make_unique<PackageHeaders>(PP.getSourceManager(),
                                                     std::move(Packages)));
}

} // namespace cuda_tidy
