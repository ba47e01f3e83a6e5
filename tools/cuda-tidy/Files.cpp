#include "Files.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Full(Path);
  if (!Directory.empty())
    sys::path::make_absolute(Directory, Full);
  if (sys::fs::make_absolute(Full))
    return Path.str();
  // `link/..` is not the folder that holds the link.
  SmallString<256> Short = Full;
  sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  const bool IsSame = Short == Full || !sys::fs::exists(Full) ||
                      sys::fs::equivalent(Short, Full);
  return std::string(IsSame ? Short : Full);
}

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : std::string(Real);
}

const std::string &identityOf(const std::string &Path) {
  static StringMap<std::string> Known;
  const auto [Entry, IsNew] = Known.try_emplace(Path);
  if (IsNew && !Path.empty())
    Entry->second = realPath(Path);
  return Entry->second;
}

std::vector<std::string> entriesOf(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator Next(Folder, Failure), End;
       Next != End && !Failure; Next.increment(Failure))
    Paths.push_back(Next->path());
  sort(Paths);
  return Paths;
}

Expected<sys::fs::TempFile> draftOf(StringRef Path, StringRef Text) {
  sys::fs::file_status Old;
  const bool Exists = !sys::fs::status(Path, Old);
  if (Exists && !sys::fs::is_regular_file(Old))
    return createStringError("'" + Path + "' is not a regular file");
  SmallString<256> Model = sys::path::parent_path(Path);
  sys::path::append(Model, ".cuda-tidy-%%%%%%%%");
  Expected<sys::fs::TempFile> Draft = sys::fs::TempFile::create(Model);
  if (!Draft)
    return createFileError(Path, Draft.takeError());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Text;
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (!Failure && Exists) {
    // Only root can give a file away, and only root needs to.
    std::ignore =
        sys::fs::changeFileOwnership(Draft->FD, Old.getUser(), Old.getGroup());
    Failure = sys::fs::setPermissions(Draft->FD, Old.permissions());
  }
  if (!Failure)
    return Draft;
  consumeError(Draft->discard());
  return createFileError(Path, Failure);
}

// Not llvm::writeToOutput, which keeps a draft that a full disk has cut short.
Error writeWholeFile(StringRef Path, StringRef Text) {
  const std::string Real = realPath(Path);
  Expected<sys::fs::TempFile> Draft = draftOf(Real, Text);
  return Draft ? Draft->keep(Real) : Draft.takeError();
}

} // namespace cuda_tidy
