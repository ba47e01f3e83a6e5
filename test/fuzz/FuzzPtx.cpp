// The input is the text of an asm statement.

#include "Harness.h"
#include "analysis/InlinePtx.h"
#include "arch/Features.h"

using namespace llvm;

bool cuda_tidy::parseInput(StringRef Input) {
  bool HasFeature = false;
  const char *Unread = Input.begin();
  for (const StringRef Mnemonic : ptxMnemonics(Input)) {
    require(!Mnemonic.empty() && Unread <= Mnemonic.begin() &&
                Mnemonic.end() <= Input.end(),
            "mnemonics are parts of the text, in order");
    Unread = Mnemonic.end();
    HasFeature |= findPtxFeature(Mnemonic) != nullptr;
  }
  return HasFeature;
}
