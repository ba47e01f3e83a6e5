// What `__CUDA_ARCH__` decides, judged alike in every pass.

#ifndef CUDA_TIDY_PORTABILITY_ARCH_MACRO_ARCHCHOICES_H
#define CUDA_TIDY_PORTABILITY_ARCH_MACRO_ARCHCHOICES_H

#include "analysis/preprocessor/Variants.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_tidy {

class ArchChoices {
public:
  ArchChoices(Unit &U, llvm::ArrayRef<Target> Targets);

  /// Each comparison of the macro with a number, and the `#if` or the operator
  /// that makes it.
  std::vector<std::pair<clang::SourceLocation, Comparison>> comparisons() const;

  /// Chains that pick code inside a function that only the host runs.
  std::vector<const Chain *> hostBranches() const;

  /// A chain that picks a value by target, and a use of it in host code.
  struct HostValue {
    const Chain *Cause;
    clang::SourceLocation Use;
    llvm::StringRef Name;
  };
  std::vector<HostValue> hostValues() const;

  /// A chain that makes the host and a target disagree about \p Subject.
  struct Mismatch {
    const Chain *Cause;
    /// A kernel, a variable on the device or a class.
    const clang::NamedDecl *Subject;
    /// The kernel or variable through which it crosses.
    const clang::NamedDecl *Crossing;
  };
  std::vector<Mismatch> mismatches() const;

private:
  using Causes = llvm::SmallSetVector<const Chain *, 2>;
  struct Walk;

  void findDeviceHeads();
  bool isHostOnly(const clang::FunctionDecl &F) const;
  bool isInHostCode(clang::SourceRange Range) const;
  bool picksHostCode(const Chain &C) const;
  bool treatsHostAsGpu(const Chain &C) const;
  const Chain *causeOf(const TextToken &W, unsigned B) const;
  Causes disagreements(const clang::NamedDecl &D, bool OfLayout) const;
  void addMacroValues(std::vector<HostValue> &Values) const;
  void follow(clang::QualType Type, const clang::NamedDecl &Subject,
              Walk &W) const;

  Unit &U;
  Variants Text;
  /// The builds of the project's targets.
  llvm::SmallVector<unsigned> Project;
  std::vector<const Chain *> Varying;
  /// Those of them that have several branches.
  RangeMap<const Chain *> Alternatives;
  /// As written: templates, and not their instantiations.
  std::vector<const clang::FunctionDecl *> Functions;
  RangeMap<const clang::FunctionDecl *> Definitions;
  /// From a `__device__` that any build may see to the end of its declarator.
  RangeSet DeviceHeads;
};

} // namespace cuda_tidy

#endif
