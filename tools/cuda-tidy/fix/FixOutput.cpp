#include "fix/FixOutput.h"
#include "Files.h"
#include "llvm/ADT/ScopeExit.h"
#include <deque>

using namespace llvm;

namespace cuda_tidy {

Error writeChanges(ArrayRef<FileChange> Changes) {
  std::deque<sys::fs::TempFile> Drafts;
  const scope_exit Discard([&] {
    for (sys::fs::TempFile &Draft : Drafts)
      consumeError(Draft.discard());
  });
  for (const FileChange &Change : Changes) {
    Expected<sys::fs::TempFile> Draft = draftOf(Change.Path, Change.newText());
    if (!Draft)
      return Draft.takeError();
    Drafts.push_back(std::move(*Draft));
  }
  for (const FileChange &Change : Changes) {
    Error Failure = Drafts.front().keep(Change.Path);
    Drafts.pop_front();
    if (Failure)
      return createFileError(Change.Path, std::move(Failure));
  }
  return Error::success();
}

} // namespace cuda_tidy
