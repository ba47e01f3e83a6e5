#include "report/Failures.h"
#include "Log.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace cuda_tidy {

std::vector<const Outcome *> failuresOf(ArrayRef<Outcome> Outcomes) {
  std::vector<const Outcome *> Failures;
  StringSet<> Seen;
  for (const Outcome &O : Outcomes)
    if (!O.Result.Failure.empty() && Seen.insert(identityOf(O.File)).second)
      Failures.push_back(&O);
  return Failures;
}

size_t reportFailures(ArrayRef<Outcome> Outcomes, StringRef Fate) {
  const std::vector<const Outcome *> Failures = failuresOf(Outcomes);
  MapVector<StringRef, SmallVector<const Outcome *>> ByCause;
  for (const Outcome *O : Failures)
    ByCause[O->Result.Failure].push_back(O);
  for (const auto &[Cause, Group] : ByCause) {
    printError((Group.size() == 1 ? "'" + Group[0]->File + "' was"
                                  : counted(Group.size(), "file") + " were") +
               " " + Fate + ": " + Cause);
    for (const Outcome *O : Group) {
      if (Group.size() > 1)
        errs() << "  " << asLogText(O->File) << "\n";
      if (!O->Reproducer.empty())
        errs() << "  to reproduce: " << asLogText(O->Reproducer) << "\n";
    }
  }
  return Failures.size();
}

} // namespace cuda_tidy
