// A list of targets means the same however it is written.

#include "Trial.h"
#include "arch/TargetSpec.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace cuda_tidy {

static Target randomTarget(Trial &T) {
  if (T.oneIn(10))
    return {allGpus().back().CC + 1 + T.below(50), "\0af"[T.below(3)]};
  const Gpu Row = T.pick(allGpus());
  if (Row.Suffixes.empty() || T.oneIn(2))
    return {Row.CC};
  return {Row.CC, T.pick(Row.Suffixes)};
}

/// As nvcc, CMake or PyTorch would write it.
static std::string spell(Target Named, Trial &T) {
  const std::string Suffix(Named.Suffix != 0, Named.Suffix);
  const std::string Number = utostr(Named.CC) + Suffix;
  switch (T.below(3)) {
  case 0:
    return T.pick({"sm_", "SM_", "compute_", "lto_"}) + Number;
  case 1:
    return Number + T.pick({"", "-real", "-virtual"});
  default:
    return capabilityName(Named.CC) + Suffix + T.pick({"", "+PTX"});
  }
}

static std::string listOf(ArrayRef<std::string> Entries, Trial &T) {
  std::string List = T.pick({"", " ", ";"});
  for (const std::string &Entry : Entries)
    List += Entry + T.pick({",", ";", " ", ", ", "\t", "\r\n", ";;"});
  return List;
}

void tryTargets(Trial &T) {
  const ToolkitVersion Toolkit = T.pick(ArrayRef<ToolkitVersion>{
      ToolkitVersion(12, 0), ToolkitVersion(12, 9), newestToolkit()});
  const auto Meaning = [&](StringRef List) {
    Expected<TargetSpec> Spec = TargetSpec::parse(List);
    return Spec ? targetNames(Spec->resolve(Toolkit))
                : toString(Spec.takeError());
  };

  std::set<Target> Named;
  std::vector<std::string> Entries;
  for (unsigned Left = T.below(8); Left > 0; --Left) {
    const Target Next = randomTarget(T);
    Named.insert(Next);
    do
      Entries.push_back(spell(Next, T));
    while (T.oneIn(4));
  }
  const std::string List = listOf(T.shuffled(Entries), T);
  T.expectSame("spelling, order and repeats do not matter",
               targetNames(to_vector(Named)), Meaning(List));

  const std::string Group = T.pick({"all", "all-major", "native"});
  T.expectSame("a group stands for its printed members",
               Meaning(List + Meaning(Group)), Meaning(Group + "," + List));

  const std::string Bad = spell(randomTarget(T), T) + T.pick({"x", "00", "."});
  Entries.push_back(Bad);
  const std::string Refusal = Meaning(listOf(T.shuffled(Entries), T));
  T.expectSame("a bad entry is named, wherever it stands", Bad,
               StringRef(Refusal).split('\'').second.split('\'').first);
}

} // namespace cuda_tidy
