#include "run/Libraries.h"
#include "cache/ResultCache.h"
#include "run/Serialize.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

const Scan &Libraries::wholeScan(Side S, ArrayRef<std::string> Watched) {
  const auto [Entry, IsNew] = Whole.try_emplace({S, Watched.size()});
  if (IsNew)
    Entry->second = Scans.scan(S, Watched);
  return Entry->second;
}

const Scan &Libraries::quickScan(Side S) {
  const Side First = Clang.job().Targets.front();
  const ArrayRef<Layer> Common = layersOf(First).take_until(
      [](const Layer &Each) { return Each.FollowsTargetTest; });
  if (Common.empty() || Whole.count({S, 0}))
    return wholeScan(S);
  const auto [Entry, IsNew] = Quick.try_emplace(S);
  if (IsNew)
    Entry->second = Scans.scanFrom({Common, First}, S);
  return Entry->second;
}

std::optional<Start> Libraries::shared() {
  const Side First = Clang.job().Targets.front();
  const ArrayRef<Layer> All = layersOf(First);
  if (All.empty() || All.back().FollowsTargetTest)
    return std::nullopt;
  return Start{All, First};
}

void Libraries::releaseOtherSides() {
  for (auto &[S, Own] : make_early_inc_range(Layers))
    if (!S || !(*S == Clang.job().Targets.front()))
      Layers.erase(Side(S));
}

static StringRef upToLastInclude(StringRef Text) {
  StringRef Top;
  for (const StringRef Line : split(Text, '\n'))
    if (Line.contains('#') && Line.contains("include"))
      Top = Text.take_front(Line.end() - Text.begin());
  return Top;
}

/// An edit seldom touches the top of a file. While that and the headers stay
/// the same, so do the includes that can be moved.
std::pair<std::string, std::vector<MovableInclude>>
Libraries::includesOf(Side S) {
  const Job &J = Clang.job();
  const auto Text = Files.getBufferForFile(J.Compile.File);
  const StringRef Top = upToLastInclude(Text ? (*Text)->getBuffer() : "");
  const std::string Key = "includes" + toBytes(commandKey(J, S), Top.str());

  std::vector<Observation> Seen;
  std::pair<std::string, std::vector<MovableInclude>> Stored;
  if (const std::optional<Store::Entry> Found = Cache->load(Key);
      Found && fromBytes(Found->Bytes, Seen, Stored.first, Stored.second) &&
      Files.adopt(Seen))
    return Stored;
  const Scan &Fresh = wholeScan(S);
  if (!Fresh.Movable.empty())
    Cache->save(Key, toBytes(Files.observations(J.Compile.File),
                             Fresh.LanguageFlags, Fresh.Movable));
  return {Fresh.LanguageFlags, Fresh.Movable};
}

ArrayRef<Layer> Libraries::layersOf(Side S) {
  const auto [Entry, IsNew] = Layers.try_emplace(S);
  if (IsNew && Cache) {
    const auto [Flags, Includes] = includesOf(S);
    Entry->second = precompile(Clang, S, Flags, Includes, *Cache);
  }
  return Entry->second;
}

} // namespace cuda_tidy
