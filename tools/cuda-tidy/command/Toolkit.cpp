#include "command/Toolkit.h"
#include "command/NvidiaWheels.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace cuda_tidy {

static std::optional<Toolkit> readToolkit(StringRef Root, const Twine &Folder) {
  SmallString<256> Header;
  if (sys::fs::real_path(Root + Folder + "/cuda_runtime_api.h", Header))
    return std::nullopt;
  const auto Contents = MemoryBuffer::getFile(Header);
  unsigned Number = 0;
  if (!Contents || (*Contents)
                       ->getBuffer()
                       .split("#define CUDART_VERSION")
                       .second.ltrim()
                       .consumeInteger(10, Number))
    return std::nullopt;
  const std::string Include = sys::path::parent_path(Header).str();
  Toolkit Found{Root.str(), {Include}, toolkitNumbered(Number), ""};
  if (sys::fs::is_directory(Include + "/cccl"))
    Found.IncludeFolders.push_back(Include + "/cccl");
  return Found;
}

std::optional<Toolkit> ToolkitFinder::under(StringRef Root) {
  const auto [Entry, IsNew] = Known.try_emplace(Root);
  if (!IsNew)
    return Entry->second;
  // Conda has the headers under targets/ alone.
  const Triple Host(sys::getProcessTriple());
  const StringRef Processor = Host.isAArch64() ? "sbsa" : Host.getArchName();
  Entry->second = readToolkit(Root, "/targets/" + Processor + "-linux/include");
  if (!Entry->second)
    Entry->second = readToolkit(Root, "/include");
  if (Entry->second && is_contained(wheelToolkits(), realPath(Root)))
    for (const std::string &Folder : wheelIncludeFolders())
      if (!is_contained(Entry->second->IncludeFolders, Folder))
        Entry->second->IncludeFolders.push_back(Folder);
  return Entry->second;
}

std::optional<Toolkit> ToolkitFinder::ofNvcc(StringRef Program) {
  SmallString<256> Real;
  // A link named nvcc may lead to a launcher.
  if (sys::fs::real_path(Program, Real) || !isNvcc(Real))
    return std::nullopt;
  return under(sys::path::parent_path(sys::path::parent_path(Real)));
}

std::optional<Toolkit> ToolkitFinder::ofWheels() {
  for (const std::string &Root : wheelToolkits())
    if (auto Found = under(Root))
      return Found;
  return std::nullopt;
}

Expected<Toolkit> ToolkitFinder::locate(const Command &For) {
  const auto From = [](StringRef Source, Toolkit Found) {
    Found.Source = Source;
    return Found;
  };
  if (isNvcc(For.Compiler) && sys::path::has_parent_path(For.Compiler))
    if (auto Found = ofNvcc(absolutePath(For.Compiler, For.Directory)))
      return From("the command's nvcc", *Found);

  const std::pair<StringRef, std::string> Roots[] = {
      {"--cuda-path", CudaPath},
      {"the command's --cuda-path", For.CudaPath},
      {"CUDA_HOME", sys::Process::GetEnv("CUDA_HOME").value_or("")},
      {"CUDA_PATH", sys::Process::GetEnv("CUDA_PATH").value_or("")}};
  for (const auto &[Source, Root] : Roots) {
    if (Root.empty())
      continue;
    if (auto Found = under(absolutePath(Root)))
      return From(Source, *Found);
    return createStringError(Source + " is '" + Root +
                             "', which holds no CUDA toolkit");
  }

  // The first nvcc may be a launcher's link, so look at each.
  const std::string Path = sys::Process::GetEnv("PATH").value_or("");
  for (const StringRef Folder : split(Path, sys::EnvPathSeparator))
    if (auto Found = ofNvcc((Folder + "/nvcc").str()))
      return From("the nvcc on PATH", *Found);
  if (auto Found = ofWheels())
    return From("NVIDIA's wheels", *Found);
  return createStringError(
      "no CUDA toolkit found; put its nvcc on PATH, set CUDA_HOME or pass "
      "--cuda-path");
}

Expected<Toolkit> ToolkitFinder::find(const Command &For) {
  Expected<Toolkit> Found = locate(For);
  if (!Found || Found->Version >= ToolkitVersion(12))
    return Found;
  const std::optional<Toolkit> Newer = ofWheels();
  return createStringError(
      "the toolkit in '" + Found->Root + "' is CUDA " +
      Found->Version.getAsString() + "; cuda-tidy needs 12.0 or later" +
      (Newer ? ", such as --cuda-path='" + Newer->Root + "'" : ""));
}

} // namespace cuda_tidy
