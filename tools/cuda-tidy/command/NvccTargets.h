// What nvcc makes of -arch, -code and -gencode.

#ifndef CUDA_TIDY_COMMAND_NVCCTARGETS_H
#define CUDA_TIDY_COMMAND_NVCCTARGETS_H

#include "command/Command.h"

namespace cuda_tidy {

class NvccTargets {
public:
  /// The last -arch holds.
  void setArchitecture(llvm::StringRef Name) { Architecture = Name; }
  void addCode(llvm::StringRef List);
  void addGenerateCode(llvm::StringRef List);
  /// For -cubin, -ptx and the like, whose output holds a single target.
  void setSingleOutput() { IsSingleOutput = true; }

  void finish(Command &Result);

private:
  void addMachineCode(llvm::StringRef List);

  std::string Architecture;
  Strings Virtual, Real;
  bool HasCode = false, IsSingleOutput = false;
};

} // namespace cuda_tidy

#endif
