#include "fix/EditedFiles.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

class EditedFile : public vfs::File {
public:
  EditedFile(vfs::Status Status, StringRef Text)
      : Status(std::move(Status)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  std::error_code close() override { return {}; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }

private:
  vfs::Status Status;
  StringRef Text;
};

class EditedFiles : public vfs::ProxyFileSystem {
public:
  EditedFiles(const cuda_tidy::FileSystem &Disk, ArrayRef<FileChange> Changes)
      : ProxyFileSystem(Disk) {
    for (const FileChange &Change : Changes)
      if (const ErrorOr<vfs::Status> Old = Disk->status(Change.Path))
        Texts[Old->getUniqueID()] = Change.newText();
  }

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Old = ProxyFileSystem::status(Path);
    const std::string *Text = textOf(Old);
    return Text ? vfs::Status::copyWithNewSize(*Old, Text->size()) : Old;
  }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    const ErrorOr<vfs::Status> New = status(Path);
    if (const std::string *Text = textOf(New))
      return std::make_unique<EditedFile>(*New, *Text);
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  const std::string *textOf(const ErrorOr<vfs::Status> &File) const {
    const auto Found = File ? Texts.find(File->getUniqueID()) : Texts.end();
    return Found == Texts.end() ? nullptr : &Found->second;
  }

  std::map<sys::fs::UniqueID, std::string> Texts;
};

} // namespace

FileSystem withChanges(const FileSystem &Disk, ArrayRef<FileChange> Changes) {
  return makeIntrusiveRefCnt<EditedFiles>(Disk, Changes);
}

} // namespace cuda_tidy
