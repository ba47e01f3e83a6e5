#include "shard/Split.h"
#include "run/Finding.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

/// Kinds of file that differ in cost, so that each is spread evenly.
enum class Kind : uint8_t { Cuda, Host, Loose };

static StringRef commonFolder(const StringMap<Kind> &Files) {
  StringRef Common = Files.empty() ? "" : Files.begin()->getKey();
  for (const StringRef File : Files.keys())
    while (!Common.empty() &&
           !(Common.ends_with("/") && File.starts_with(Common)))
      Common = Common.drop_back();
  return Common;
}

StringSet<> filesOf(Shard Part, const Inputs &All) {
  StringMap<Kind> Files;
  for (const CompileCommand &C : All.Commands) {
    Kind &Known =
        Files.try_emplace(identityOf(C.Filename), Kind::Host).first->second;
    if (compilesCuda(C))
      Known = Kind::Cuda;
  }
  for (const CompileCommand &C : All.Loose)
    Files.try_emplace(identityOf(C.Filename), Kind::Loose);

  // Paths are compared from the name upwards, as a checkout and its build
  // folder may each be anywhere. Sizes would differ with the line ends.
  const size_t Common = commonFolder(Files).size();
  std::map<std::pair<Kind, SmallVector<StringRef>>, StringRef> Ordered;
  for (const auto &[File, Cost] : Files) {
    const StringRef Path = File.drop_front(Common);
    SmallVector<StringRef> Names(sys::path::rbegin(Path),
                                 sys::path::rend(Path));
    Ordered.emplace(std::pair(Cost, std::move(Names)), File);
  }

  StringSet<> Own;
  for (const auto &[Place, File] : enumerate(make_second_range(Ordered)))
    if (Place % Part.Count == Part.Index)
      Own.insert(File);
  return Own;
}

} // namespace cuda_tidy
