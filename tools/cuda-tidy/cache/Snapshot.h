// What an analysis learned from the file system, and whether it still holds.

#ifndef CUDA_TIDY_CACHE_SNAPSHOT_H
#define CUDA_TIDY_CACHE_SNAPSHOT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cuda_tidy {

/// A question about a path, and its answer. Times are never part of it. That a
/// path does not exist is an answer too: a header put there would be read.
struct Observation {
  enum class Question : uint8_t { Type, Contents, Listing };

  Question Asked;
  std::string Path;
  uint64_t Answer;
  /// The first observation of the same file, by whichever link. `#pragma once`
  /// and the search for headers tell a link from a copy.
  size_t FirstOfFile = 0;
};

inline auto fields(Observation &O) {
  return std::tie(O.Asked, O.Path, O.Answer, O.FirstOfFile);
}

/// Asks the disk once about each path, so that all parses of a job see the same
/// files, whatever is saved meanwhile. The current folder is set once, first.
class Snapshot : public llvm::vfs::ProxyFileSystem {
public:
  explicit Snapshot(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk)
      : ProxyFileSystem(std::move(Disk)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override {
    return static_cast<bool>(status(Path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failure) override;

  /// They say nothing of the contents of \p Edited.
  std::vector<Observation> observations(llvm::StringRef Edited = "") const;

  /// Repeats what another process has seen; false if an answer differs.
  bool adopt(llvm::ArrayRef<Observation> All);

private:
  class OpenFile;
  struct Seen {
    llvm::ErrorOr<llvm::vfs::Status> Status;
    std::optional<llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>> Contents;
    std::optional<uint64_t> Listing;
  };

  llvm::StringMapEntry<Seen> &look(const llvm::Twine &Path);

  llvm::StringMap<Seen> Paths;
};

/// Repeats observations, each once however many jobs made it.
class DiskObserver {
public:
  explicit DiskObserver(llvm::vfs::FileSystem &Disk) : Disk(Disk) {}

  bool confirms(llvm::ArrayRef<Observation> All);

private:
  const llvm::ErrorOr<llvm::vfs::Status> &statusOf(const std::string &Path);
  uint64_t answerTo(const Observation &O);

  llvm::vfs::FileSystem &Disk;
  llvm::StringMap<llvm::ErrorOr<llvm::vfs::Status>> Statuses;
  std::array<llvm::StringMap<uint64_t>, 3> Answers;
};

} // namespace cuda_tidy

#endif
