// Tells the findings in kernels that nothing in the program launches.

#ifndef CUDA_TIDY_LINK_UNLAUNCHED_H
#define CUDA_TIDY_LINK_UNLAUNCHED_H

#include "Session.h"
#include <set>

namespace cuda_tidy {

/// Whether the file defines `main` or a Python module.
bool hasEntryPoint(const Outcome &O);

class KernelUses {
public:
  /// \p Given are the inputs of the whole run.
  KernelUses(llvm::ArrayRef<Outcome> Outcomes, llvm::ArrayRef<Outcome> Others,
             const Inputs &Given);

  /// Whether only kernels that nothing launches run the code of \p F, which
  /// \p From has found. Without a `main` the code may be a library, and a file
  /// with no launched kernel at all may be a draft.
  bool isUnlaunched(const Finding &F, const Outcome &From);

  /// Adds the names that other files would have to spell to change that.
  void addQuestions(const Finding &F, const Outcome &From,
                    llvm::StringSet<> &Names) const;

private:
  void searchText();
  bool isUnusedSoFar(const Reach &Of) const;
  bool hasLaunchedKernel(const Outcome &O) const;

  bool SeesProject, HasEntryPoint = false;
  llvm::StringSet<> Used;
  /// The files and lines that declare each kernel.
  llvm::StringMap<std::set<std::pair<std::string, unsigned>>> Declared;
  llvm::StringSet<> Unsearched;
};

} // namespace cuda_tidy

#endif
