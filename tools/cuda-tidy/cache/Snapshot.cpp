#include "cache/Snapshot.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using Question = cuda_tidy::Observation::Question;

namespace cuda_tidy {

static uint64_t typeOf(const ErrorOr<vfs::Status> &Status) {
  if (!Status)
    return 0;
  // Findings in a file of an overlay are reported under its other name.
  return 1 + static_cast<uint64_t>(Status->getType()) +
         (Status->ExposesExternalVFSPath ? xxh3_64bits(Status->getName()) : 0);
}

static uint64_t contentsOf(const ErrorOr<vfs::Status> &Status,
                           const ErrorOr<std::unique_ptr<MemoryBuffer>> &Text) {
  return typeOf(Status) + (Text ? xxh3_64bits((*Text)->getBuffer()) : 0);
}

static uint64_t listingOf(vfs::FileSystem &Disk, const Twine &Folder) {
  uint64_t Sum = 0;
  std::error_code Failure;
  for (vfs::directory_iterator Entry = Disk.dir_begin(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    Sum += xxh3_64bits(sys::path::filename(Entry->path()));
  return Sum;
}

namespace {

/// Finds Observation::FirstOfFile for the observations of a list in turn.
class FileNumbers {
public:
  size_t next(const ErrorOr<vfs::Status> &Status) {
    const size_t Own = Count++;
    return Status ? First.try_emplace(Status->getUniqueID(), Own).first->second
                  : Own;
  }

private:
  DenseMap<sys::fs::UniqueID, size_t> First;
  size_t Count = 0;
};

} // namespace

class Snapshot::OpenFile : public vfs::File {
public:
  OpenFile(StringMapEntry<Seen> &Entry, vfs::FileSystem &Disk)
      : Entry(Entry), Disk(Disk) {}

  ErrorOr<vfs::Status> status() override { return Entry.second.Status; }
  std::error_code close() override { return {}; }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                   bool) override {
    auto &Contents = Entry.second.Contents;
    // Volatile, since a mapped file would change with the disk.
    if (!Contents)
      Contents = Disk.getBufferForFile(Entry.first(), -1, true, true);
    if (!*Contents)
      return Contents->getError();
    return MemoryBuffer::getMemBuffer((**Contents)->getMemBufferRef());
  }

private:
  StringMapEntry<Seen> &Entry;
  vfs::FileSystem &Disk;
};

StringMapEntry<Snapshot::Seen> &Snapshot::look(const Twine &Path) {
  SmallString<256> Storage;
  const StringRef Name = Path.toStringRef(Storage);
  if (const auto Known = Paths.find(Name); Known != Paths.end())
    return *Known;
  return *Paths.try_emplace(Name, Seen{getUnderlyingFS().status(Name), {}, {}})
              .first;
}

ErrorOr<vfs::Status> Snapshot::status(const Twine &Path) {
  return look(Path).second.Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
Snapshot::openFileForRead(const Twine &Path) {
  StringMapEntry<Seen> &Entry = look(Path);
  if (!Entry.second.Status)
    return Entry.second.Status.getError();
  return std::make_unique<OpenFile>(Entry, getUnderlyingFS());
}

vfs::directory_iterator Snapshot::dir_begin(const Twine &Folder,
                                            std::error_code &Failure) {
  if (std::optional<uint64_t> &Listing = look(Folder).second.Listing; !Listing)
    Listing = listingOf(getUnderlyingFS(), Folder);
  return ProxyFileSystem::dir_begin(Folder, Failure);
}

std::vector<Observation> Snapshot::observations(StringRef Edited) const {
  std::vector<Observation> All;
  FileNumbers Files;
  for (const auto &[Name, Known] : Paths) {
    SmallString<256> Absolute(Name);
    std::ignore = makeAbsolute(Absolute);
    const std::string Path(Absolute);
    if (Known.Contents && Path != Edited)
      All.push_back({Question::Contents, Path,
                     contentsOf(Known.Status, *Known.Contents),
                     Files.next(Known.Status)});
    else
      All.push_back({Question::Type, Path, typeOf(Known.Status),
                     Files.next(Known.Status)});
    if (Known.Listing)
      All.push_back(
          {Question::Listing, Path, *Known.Listing, Files.next(Known.Status)});
  }
  return All;
}

bool Snapshot::adopt(ArrayRef<Observation> All) {
  return DiskObserver(*this).confirms(All);
}

const ErrorOr<vfs::Status> &DiskObserver::statusOf(const std::string &Path) {
  const auto Known = Statuses.find(Path);
  return Known != Statuses.end()
             ? Known->second
             : Statuses.try_emplace(Path, Disk.status(Path)).first->second;
}

uint64_t DiskObserver::answerTo(const Observation &O) {
  const auto [Known, IsNew] =
      Answers[static_cast<size_t>(O.Asked)].try_emplace(O.Path);
  if (IsNew && O.Asked == Question::Listing)
    Known->second = listingOf(Disk, O.Path);
  else if (IsNew && O.Asked == Question::Type)
    Known->second = typeOf(statusOf(O.Path));
  else if (IsNew)
    Known->second = contentsOf(statusOf(O.Path), Disk.getBufferForFile(O.Path));
  return Known->second;
}

bool DiskObserver::confirms(ArrayRef<Observation> All) {
  FileNumbers Files;
  return all_of(All, [&](const Observation &O) {
    return answerTo(O) == O.Answer &&
           Files.next(statusOf(O.Path)) == O.FirstOfFile;
  });
}

} // namespace cuda_tidy
