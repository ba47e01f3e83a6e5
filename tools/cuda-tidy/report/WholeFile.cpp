#include "report/WholeFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cuda_tidy {

// Not llvm::writeToOutput, which keeps a draft that a full disk has cut short.
Error writeWholeFile(StringRef Path, StringRef Text) {
  SmallString<256> Real;
  if (sys::fs::real_path(Path, Real))
    Real = Path;
  sys::fs::file_status Old;
  const bool Exists = !sys::fs::status(Real, Old);
  if (Exists && !sys::fs::is_regular_file(Old))
    return createStringError("'" + Path + "' is not a regular file");
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Real + ".%%%%%%%%.tmp");
  if (!Draft)
    return createFileError(Path, Draft.takeError());
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Text;
  std::error_code Failure = Out.error();
  Out.clear_error();
  if (!Failure && Exists)
    Failure = sys::fs::setPermissions(Draft->FD, Old.permissions());
  if (!Failure)
    return Draft->keep(Real);
  consumeError(Draft->discard());
  return createFileError(Path, Failure);
}

} // namespace cuda_tidy
