// Which rows of Ptx.def an instruction needs.

#ifndef CUDA_TIDY_ARCH_PTX_H
#define CUDA_TIDY_ARCH_PTX_H

#include "arch/Features.h"

namespace cuda_tidy {

/// An instruction, or a special register that one reads.
struct PtxInstruction {
  /// "ld", "%clusterid"
  llvm::StringRef Opcode;
  /// Without their dots: "global", "L2::128B", "v4", "b32".
  llvm::SmallVector<llvm::StringRef, 8> Qualifiers;
  /// Vectors in braces do not count.
  unsigned ScalarOperands = 0;
  /// Whether an operand of the asm statement may supply more qualifiers.
  bool IsPartial = false;
  /// What follows `@`: "p", "!p".
  llvm::StringRef Predicate = "";
  /// As they are written: "[%1+16]", "{%0, %1}".
  llvm::SmallVector<llvm::StringRef, 4> Operands = {};
};

/// The name of a row, in the syntax that Ptx.def explains.
class PtxPattern {
public:
  explicit PtxPattern(llvm::StringRef Text);

  llvm::StringRef opcode() const { return Opcode; }
  bool matches(const PtxInstruction &Instruction) const;

  /// "'vote' without '.sync'"
  std::string description() const;

private:
  llvm::StringRef Opcode;
  llvm::SmallVector<llvm::StringRef, 4> Present, Absent;
  /// Zero for any number.
  unsigned ScalarOperands = 0;
};

/// The rows that \p Instruction matches, but for those that a stricter one
/// implies. A target has the instruction if it has them all.
llvm::SmallVector<const Feature *, 2>
findPtxFeatures(const PtxInstruction &Instruction, ToolkitVersion Toolkit);

} // namespace cuda_tidy

#endif
