#include "Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace cuda_tidy;
using namespace llvm;

void Trial::expectSame(StringRef Property, StringRef Expected,
                       StringRef Found) const {
  if (Expected == Found)
    return;
  errs() << "seed " << Seed << ": it does not hold that " << Property
         << "\nexpected:\n"
         << Expected << "\nfound:\n"
         << Found << "\n";
  std::exit(1);
}

void cuda_tidy::replaceFile(StringRef Name, StringRef Text) {
  // Some file systems wait for the disk when a file is truncated.
  std::error_code Failure = sys::fs::remove(Name);
  raw_fd_ostream(Name, Failure) << Text;
}

int main(int Argc, char **Argv) {
  const auto Try = StringSwitch<void (*)(Trial &)>(Argc == 3 ? Argv[1] : "")
                       .Case("command", tryCommand)
                       .Case("facts", tryFacts)
                       .Case("fixes", tryFixes)
                       .Case("merging", tryMerging)
                       .Case("targets", tryTargets)
                       .Default(nullptr);
  unsigned Count = 0;
  if (!Try || !to_integer(Argv[2], Count)) {
    errs() << "usage: try-properties command|fixes|merging|targets SEEDS\n";
    return 2;
  }
  for (unsigned Seed = 0; Seed < Count; ++Seed) {
    Trial T(Seed);
    Try(T);
  }
}
