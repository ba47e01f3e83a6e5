// The input is the text of an asm statement.

#include "Harness.h"
#include "analysis/device/InlinePtx.h"

using namespace llvm;

bool cuda_tidy::parseInput(StringRef Input) {
  bool HasFeature = false;
  const char *Unread = Input.begin();
  for (const PtxInstruction &Instruction : ptxInstructions(Input)) {
    const StringRef Opcode = Instruction.Opcode;
    require(!Opcode.empty() && Unread <= Opcode.begin() &&
                Opcode.end() <= Input.end(),
            "opcodes are parts of the text, in order");
    Unread = Opcode.end();
    HasFeature |= !findPtxFeatures(Instruction, newestToolkit()).empty();
  }
  return HasFeature;
}
