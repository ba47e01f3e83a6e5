#include "analysis/preprocessor/Preamble.h"

using namespace clang;

namespace cuda_tidy {

static thread_local std::vector<FileID> PreambleFiles;

void setPreambleFiles(std::vector<FileID> Files) {
  PreambleFiles = std::move(Files);
}

ArrayRef<FileID> preambleFiles() { return PreambleFiles; }

SourceLocation outOfPreamble(SourceLocation Loc, const SourceManager &SM) {
  unsigned Offset = 0;
  if (Loc.isInvalid() || SM.getPreambleFileID().isInvalid() ||
      !SM.isInFileID(Loc, SM.getPreambleFileID(), &Offset))
    return Loc;
  return SM.getComposedLoc(SM.getMainFileID(), Offset);
}

} // namespace cuda_tidy
