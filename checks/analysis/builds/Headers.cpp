#include "analysis/builds/Headers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {

bool isHeaderName(StringRef Path) {
  return !llvm::is_contained(
      {".cu", ".c", ".cc", ".cp", ".cpp", ".cxx", ".c++"},
      llvm::sys::path::extension(Path).lower());
}

const FileEntry *Headers::fileOf(SourceLocation Loc) const {
  return SM.getFileEntryForID(SM.getFileID(SM.getExpansionLoc(Loc)));
}

bool Headers::isShared(SourceLocation Loc) const {
  Loc = SM.getExpansionLoc(Loc);
  return !SM.isWrittenInMainFile(Loc) || isHeaderName(SM.getFilename(Loc));
}

bool Headers::alwaysSees(SourceLocation Use, SourceLocation Declared) const {
  if (SM.isWrittenInMainFile(SM.getExpansionLoc(Use)))
    return true;
  llvm::SmallSetVector<const FileEntry *, 16> Seen;
  Seen.insert(fileOf(Use));
  for (size_t At = 0; At < Seen.size(); ++At)
    for (const FileEntry *Next : Included.lookup(Seen[At]))
      Seen.insert(Next);
  // The includes within a precompiled library are not heard of.
  for (Declared = SM.getExpansionLoc(Declared); Declared.isValid();
       Declared = SM.getIncludeLoc(SM.getFileID(Declared))) {
    if (Seen.contains(fileOf(Declared)))
      return true;
    if (!SM.isInSystemHeader(Declared))
      break;
  }
  return false;
}

void Headers::InclusionDirective(SourceLocation Hash, const Token &, StringRef,
                                 bool, CharSourceRange,
                                 OptionalFileEntryRef File, StringRef,
                                 StringRef, const Module *, bool,
                                 SrcMgr::CharacteristicKind) {
  if (File && !SM.isInSystemHeader(Hash))
    Included[fileOf(Hash)].push_back(&File->getFileEntry());
}

} // namespace cuda_tidy
