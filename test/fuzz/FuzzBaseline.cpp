// The input is a baseline file.

#include "Harness.h"
#include "baseline/Baseline.h"

using namespace llvm;

namespace cuda_tidy {

static auto entriesOf(const Baseline &B) {
  using Text = std::string;
  std::multiset<std::tuple<Text, Text, Text, Text, Text, unsigned, Text, Text>>
      Entries;
  for (const auto &[File, Check, Code, Message, Hash, Copy, Above, Below] :
       B.Entries)
    Entries.emplace(File, Check, Code, Message, Hash, Copy, Above, Below);
  return Entries;
}

bool parseInput(StringRef Input) {
  Baseline Read, Again;
  if (errorToBool(parseBaseline(Input, Read)))
    return false;
  require(!errorToBool(parseBaseline(baselineText(Read), Again)) &&
              entriesOf(Again) == entriesOf(Read) &&
              Again.Includers == Read.Includers,
          "a baseline is read as it was written");
  return true;
}

} // namespace cuda_tidy
