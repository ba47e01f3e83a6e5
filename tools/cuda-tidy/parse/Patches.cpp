#include "parse/Patches.h"

using namespace clang;

namespace cuda_tidy {

void Patches::add(const SourceManager &SM, FileID File, size_t Offset,
                  size_t Length, StringRef Text) {
  const OptionalFileEntryRef Ref = SM.getFileEntryRefForID(File);
  // What is precompiled cannot change. The error stays, and ends its use.
  if (!Ref || SM.isLoadedFileID(File))
    return;
  const size_t Original = originalOffset(Ref->getName(), Offset);
  const auto [Entry, IsNew] = Files.try_emplace(Ref->getName().str());
  if (IsNew)
    Entry->second.Original = SM.getBufferData(File);
  Entry->second.Added.try_emplace(Original, Patch{Length, Text.str()});
}

bool Patches::commit() {
  bool HasGrown = false;
  for (auto &[Path, File] : Files) {
    const size_t Before = File.Active.size();
    File.Active.merge(File.Added);
    File.Added.clear();
    HasGrown |= File.Active.size() > Before;
  }
  return HasGrown;
}

void Patches::applyTo(PreprocessorOptions &Options) const {
  for (const auto &[Path, File] : Files) {
    std::string Text = File.Original;
    for (const auto &[Offset, Change] : llvm::reverse(File.Active))
      Text.replace(Offset, Change.Length, Change.Text);
    Options.addRemappedFile(
        Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
  }
}

unsigned Patches::originalOffset(StringRef Path, unsigned Offset) const {
  const auto File = Files.find(Path);
  if (File == Files.end())
    return Offset;
  size_t Result = Offset;
  for (const auto &[Start, Change] : File->second.Active) {
    if (Result <= Start)
      break;
    if (Result < Start + Change.Text.size())
      return Start;
    Result = Result - Change.Text.size() + Change.Length;
  }
  return Result;
}

std::optional<StringRef> Patches::originalText(StringRef Path) const {
  const auto File = Files.find(Path);
  if (File == Files.end())
    return std::nullopt;
  return File->second.Original;
}

} // namespace cuda_tidy
