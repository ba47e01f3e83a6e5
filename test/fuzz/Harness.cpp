// The entry point of a harness: libFuzzer's, or a program that replays files.

#include "Harness.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

void cuda_tidy::require(bool Holds, StringRef Property) {
  if (!Holds)
    report_fatal_error("it does not hold that " + Property);
}

std::string cuda_tidy::scratchFile(StringRef Name, StringRef Text) {
  static const struct Folder {
    Folder() {
      require(!sys::fs::createUniqueDirectory("fuzz", Path),
              "a temporary folder can be made");
    }
    ~Folder() { std::ignore = sys::fs::remove_directories(Path); }

    SmallString<128> Path;
  } Scratch;
  const std::string File = (Scratch.Path + "/" + Name).str();
  // Some file systems wait for the disk when a file is truncated.
  std::error_code Failure = sys::fs::remove(File);
  raw_fd_ostream(File, Failure) << Text;
  return File;
}

#ifdef CUDA_TIDY_LIBFUZZER

extern "C" int LLVMFuzzerTestOneInput(const char *Bytes, size_t Size) {
  cuda_tidy::parseInput({Bytes, Size});
  return 0;
}

// LLVM's allocators poison memory in inline code, and its library, which is not
// instrumented, hands that memory out.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

#else

int main(int Argc, char **Argv) {
  for (const StringRef Path : ArrayRef(Argv + 1, Argv + Argc)) {
    const auto File = ExitOnError(Path.str() + ": ")(
        errorOrToExpected(MemoryBuffer::getFile(Path)));
    const bool IsAccepted = cuda_tidy::parseInput(File->getBuffer());
    outs() << (IsAccepted ? "accepted " : "refused ")
           << sys::path::filename(Path) << "\n";
  }
}

#endif
