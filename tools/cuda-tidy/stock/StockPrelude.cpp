#include "stock/StockPrelude.h"
#include "Files.h"
#include "parse/Frontend.h"
#include "parse/NvccMacros.h"
#include "parse/Prelude.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cuda_tidy {

constexpr llvm::StringLiteral Wrapper = "__clang_cuda_runtime_wrapper.h";
constexpr llvm::StringLiteral Header = "prelude.h";
/// Keeps the pinned headers off the include path.
constexpr llvm::StringLiteral Private = "private/";

StockPrelude::StockPrelude(const Job &J, StringRef Parent) {
  vfs::InMemoryFileSystem Memory;
  addPreludeFiles(J, Memory);
  std::error_code Failure;
  for (vfs::directory_iterator
           Next = Memory.dir_begin(resourceFolder() + "/include", Failure),
           End;
       Next != End && !Failure; Next.increment(Failure))
    if (const auto Text = Memory.getBufferForFile(Next->path()))
      Files[(Private + sys::path::filename(Next->path())).str()] =
          (*Text)->getBuffer();

  Files[Header.str()] = ("#pragma clang system_header\n#include \"" + Private +
                         sys::path::filename(preludePath(J)) + "\"\n")
                            .str();
  // The checks take a folder with this header for part of the toolkit.
  Files["cuda_device_runtime_api.h"] = "#include \"" +
                                       J.Cuda->IncludeFolders[0] +
                                       "/cuda_device_runtime_api.h\"\n";
  Folder = (Parent + "/cuda-tidy-prelude/" +
            utohexstr(xxh3_64bits(join(make_second_range(Files), "\n")),
                      /*LowerCase=*/true, /*Width=*/16))
               .str();
}

std::string StockPrelude::header() const {
  return (Folder + "/" + Header).str();
}

Error StockPrelude::write() const {
  for (const auto &[Name, Text] : Files)
    if (Error Failure = writeFile(Folder + "/" + Name, Text))
      return Failure;
  // A copy, so that its quoted includes find the pinned headers beside it.
  const std::string Original = (resourceFolder() + "/include/" + Wrapper).str();
  const auto Text = MemoryBuffer::getFile(Original);
  if (!Text)
    return createFileError(Original, Text.getError());
  return writeFile((Folder + "/" + Private + Wrapper).str(),
                   (*Text)->getBuffer());
}

/// GCC's own headers, omp.h among them, which the driver searches last.
static void addGccHeaders(Strings &Line) {
  const auto Invocation = invocationOf(Line, ".");
  if (const std::string Gcc =
          Invocation ? gccFolder(Invocation->getHeaderSearchOpts()) : "";
      !Gcc.empty())
    Line.insert(Line.end() - 1, {"-idirafter", Gcc + "/include"});
}

Strings argumentsOnDisk(Job J, Side S, const StockPrelude *Prelude) {
  if (Prelude)
    append_values(J.FlagsAfter, "-idirafter", Prelude->folder());
  Strings Line = clangArguments(J, S);
  if (Prelude)
    replace(Line, preludePath(J), Prelude->header());
  addGccHeaders(Line);
  return Line;
}

Error writeFile(StringRef Path, StringRef Text) {
  // A new time stamp would make a running clangd parse everything again.
  if (const auto Old = MemoryBuffer::getFile(Path);
      Old && (*Old)->getBuffer() == Text)
    return Error::success();
  const StringRef Parent = sys::path::parent_path(Path);
  if (const std::error_code Failure = sys::fs::create_directories(
          Parent, /*IgnoreExisting=*/true, sys::fs::all_all))
    return createFileError(Parent, Failure);
  return writeWholeFile(Path, Text);
}

} // namespace cuda_tidy
