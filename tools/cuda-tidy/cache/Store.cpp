#include "cache/Store.h"
#include "command/Command.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace cuda_tidy {

/// LLVM prunes only files whose names start with this.
constexpr StringLiteral EntryPrefix = "/llvmcache-";
constexpr size_t DigestLength = 32;

std::string digestOf(StringRef Bytes) {
  const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Bytes));
  return utohexstr(Hash.high64, true, DigestLength / 2) +
         utohexstr(Hash.low64, true, DigestLength / 2);
}

static ErrorOr<std::unique_ptr<MemoryBuffer>> map(const Twine &Path) {
  return MemoryBuffer::getFile(Path, /*IsText=*/false,
                               /*RequiresNullTerminator=*/false);
}

Expected<Store> Store::open(std::string Folder, uint64_t MaxBytes,
                            ArrayRef<std::string> Programs) {
  if (SmallString<128> Default; Folder.empty()) {
    if (!sys::path::cache_directory(Default))
      return createStringError("there is no home folder");
    Folder = (Default + "/cuda-tidy").str();
  }
  Store Result;
  Result.Folder = absolutePath(Folder);
  Result.MaxBytes = MaxBytes;
  if (const std::error_code Failure =
          fs::create_directories(Result.Folder, true, fs::owner_all))
    return createFileError(Folder, Failure);
  fs::file_status Status;
  if (fs::status(Result.Folder, Status) || !fs::is_directory(Status))
    return createStringError("'" + Folder + "' is not a folder");
  // Clang trusts a precompiled header, and we a stored fix.
  if (Status.getUser() != geteuid() ||
      (Status.permissions() & fs::others_write))
    return createStringError("other users can write to '" + Folder + "'");

  Result.Version = clang::getClangFullVersion();
  for (const std::string &Program : Programs) {
    const auto Code = map(Program);
    if (!Code)
      return createFileError(Program, Code.getError());
    Result.Version += digestOf((*Code)->getBuffer());
  }
  return Result;
}

std::string Store::pathOf(StringRef Key) const {
  return (Folder + EntryPrefix + digestOf((Version + Key).str())).str();
}

std::optional<Store::Entry> Store::load(StringRef Key) const {
  const std::string Path = pathOf(Key);
  int Handle = -1;
  if (fs::openFileForRead(Path, Handle))
    return std::nullopt;
  fs::file_status Status;
  const bool IsOurs =
      !fs::status(Handle, Status) && Status.getUser() == geteuid();
  auto File = MemoryBuffer::getOpenFile(Handle, Path, Status.getSize(),
                                        /*RequiresNullTerminator=*/false);
  // Pruning goes by this time, which many file systems do not keep up.
  std::ignore = fs::setLastAccessAndModificationTime(
      Handle, std::chrono::system_clock::now());
  std::ignore = fs::closeFile(Handle);
  if (!IsOurs || !File || (*File)->getBufferSize() < DigestLength)
    return std::nullopt;
  const StringRef Bytes = (*File)->getBuffer().drop_back(DigestLength);
  const StringRef Digest = (*File)->getBuffer().take_back(DigestLength);
  if (digestOf(Bytes) != Digest)
    return std::nullopt;
  return Entry{std::move(*File), Bytes, Digest};
}

void Store::save(StringRef Key, StringRef Bytes) const {
  // With the prefix, what a killed run leaves behind is pruned in its turn. A
  // TempFile would bring back the signal handlers that a worker has removed.
  int Handle = -1;
  SmallString<128> Partial;
  if (fs::createUniqueFile(Folder + EntryPrefix + "partial-%%%%%%%%%%%%",
                           Handle, Partial, fs::OF_None,
                           fs::owner_read | fs::owner_write))
    return;
  raw_fd_ostream Out(Handle, /*shouldClose=*/true, /*unbuffered=*/true);
  Out << Bytes << digestOf(Bytes);
  Out.close();
  const bool IsSaved = !Out.has_error() && !fs::rename(Partial, pathOf(Key));
  Out.clear_error();
  if (!IsSaved)
    std::ignore = fs::remove(Partial);
}

void Store::runAlone(StringRef Key, function_ref<void()> Work) const {
  // Each key has a byte of one empty file. The lock ends with its process.
  const int Handle =
      ::open((Folder + "/locks").c_str(), O_RDWR | O_CREAT, 0600);
  lseek(Handle, off_t(xxh3_64bits(pathOf(Key)) >> 34), SEEK_SET);
  std::ignore = lockf(Handle, F_LOCK, 1);
  Work();
  close(Handle);
}

bool Store::isWritable() const {
  return !fs::access(Folder, fs::AccessMode::Write);
}

void Store::prune() const {
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::hours(24 * 30);
  Policy.MaxSizeBytes = MaxBytes;
  pruneCache(Folder, Policy);
}

} // namespace cuda_tidy
