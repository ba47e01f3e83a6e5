#include "shard/Informants.h"
#include "link/LinkStep.h"
#include "run/SpelledNames.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

std::vector<Outcome>
runInformants(Session &Run, ArrayRef<Outcome> Own,
              std::vector<CompileCommand> Others, const Inputs &All,
              const FileSystem &Files,
              function_ref<const StringSet<> &()> Included) {
  std::vector<Outcome> Informants;
  if (Others.empty() || openQuestions(Own, {}, All).empty())
    return Informants;
  StringMap<StringMap<unsigned>> InSource;
  for (const CompileCommand &C : Others)
    countNames(Files, C.Filename, InSource[identityOf(C.Filename)]);
  StringMap<unsigned> InHeaders;
  for (const StringRef File : Included().keys())
    countNames(Files, File, InHeaders);

  while (true) {
    const StringSet<> Names = openQuestions(Own, Informants, All);
    // Beyond its declaration, a header may use the name for any of its
    // includers.
    const bool IsInHeader = any_of(Names.keys(), [&](StringRef Name) {
      return InHeaders.lookup(Name) > 1;
    });
    std::vector<CompileCommand> Naming;
    erase_if(Others, [&](const CompileCommand &C) {
      const StringMap<unsigned> &Spelled = InSource[identityOf(C.Filename)];
      if (!IsInHeader && none_of(Names.keys(), [&](StringRef Name) {
            return Spelled.contains(Name);
          }))
        return false;
      Naming.push_back(C);
      return true;
    });
    if (Naming.empty())
      return Informants;
    append_range(Informants, Run.run(Naming));
  }
}

} // namespace cuda_tidy
