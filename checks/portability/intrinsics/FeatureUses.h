// Where the user's code needs something that not every target has.

#ifndef CUDA_TIDY_PORTABILITY_INTRINSICS_FEATUREUSES_H
#define CUDA_TIDY_PORTABILITY_INTRINSICS_FEATUREUSES_H

#include "analysis/preprocessor/WrittenTokens.h"
#include "arch/Features.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

struct FeatureUse {
  const Feature *What;
  clang::SourceLocation Loc;
  /// Null for a name that was found in the text, outside a template.
  const clang::FunctionDecl *Caller = nullptr;
  /// Null too in an instantiation that clang gave up on.
  const Function *In = nullptr;
  /// The template's body, for a name that was found in its text.
  const clang::Stmt *At = nullptr;
};

/// Finds names whether or not clang could resolve them.
class FeatureUses {
public:
  explicit FeatureUses(Unit &U);

  llvm::ArrayRef<FeatureUse> uses() const { return Uses; }

  /// What decides whether \p Use is compiled as this pass sees it; none if it
  /// is harmless where it stands.
  std::optional<Varies> variation(const FeatureUse &Use) const;

private:
  void addStatement(FeatureUse Use);
  void addFailed(const clang::FunctionDecl &Instantiation);
  void addDiscarded(const Function &F, size_t FirstUse);
  void addWritten(const Feature *What, clang::SourceLocation Loc);
  void addNamespaces(llvm::ArrayRef<WrittenToken> Text);
  void addLostFragments(llvm::ArrayRef<WrittenToken> Text);
  void addAttributes(llvm::ArrayRef<WrittenToken> Text);
  void scanSkipped(clang::SourceRange Range);
  Varies ofFailed(const clang::FunctionDecl &Instantiation) const;

  Unit &U;
  std::vector<FeatureUse> Uses;
  /// By the body of the template that holds them.
  llvm::DenseMap<const clang::Stmt *, std::vector<const clang::Stmt *>>
      IndependentCalls;
  /// What text that this pass skipped may declare.
  llvm::StringSet<> Hidden;
  bool HidesInclude = false;
};

} // namespace cuda_tidy

#endif
