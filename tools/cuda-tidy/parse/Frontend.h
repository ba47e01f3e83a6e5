// Runs clang's front end on one pass of a job.

#ifndef CUDA_TIDY_PARSE_FRONTEND_H
#define CUDA_TIDY_PARSE_FRONTEND_H

#include "parse/Job.h"
#include "parse/Patches.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendAction.h"

namespace cuda_tidy {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

class Frontend {
public:
  Frontend(const Job &J, const FileSystem &Base);

  const Job &job() const { return J; }
  const FileSystem &files() const { return Files; }
  Patches &patches() { return Patched; }

  /// Adds a file that exists only in memory.
  void addFile(const llvm::Twine &Path, llvm::StringRef Text) {
    Memory->addFile(Path, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  }

  /// False if clang did not get as far as reading the file.
  bool run(Side S, std::unique_ptr<clang::FrontendAction> Action,
           clang::DiagnosticConsumer &Diagnostics);

private:
  const Job &J;
  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Memory;
  FileSystem Files;
  Patches Patched;
};

/// What clang's driver makes of \p Line when run in \p Folder, quietly; null if
/// it makes nothing.
std::unique_ptr<clang::CompilerInvocation> invocationOf(const Strings &Line,
                                                        llvm::StringRef Folder);

/// The files on disk that a run entered, once for each time. System headers and
/// precompiled ones are left out.
llvm::SmallVector<const clang::SrcMgr::ContentCache *>
filesEntered(const clang::SourceManager &SM);

} // namespace cuda_tidy

#endif
