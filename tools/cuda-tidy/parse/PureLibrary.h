// Tells a library's own instantiations from those for the user's types.

#ifndef CUDA_TIDY_PARSE_PURELIBRARY_H
#define CUDA_TIDY_PARSE_PURELIBRARY_H

#include "analysis/code/ToolkitHeaders.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace cuda_tidy {

class PureLibrary : clang::DynamicRecursiveASTVisitor {
public:
  explicit PureLibrary(const ToolkitHeaders &Toolkit) : Toolkit(Toolkit) {}

  /// Holds for `std::vector<int>::clear`, and not for
  /// `std::vector<Mine>::clear`.
  bool holdsFor(const clang::Decl *D);

private:
  bool VisitTagType(clang::TagType *T) override {
    return holdsFor(T->getDecl());
  }
  bool TraverseTemplateName(clang::TemplateName Name) override {
    return holdsFor(Name.getAsTemplateDecl());
  }
  bool
  TraverseTemplateArgument(const clang::TemplateArgument &Argument) override;

  const ToolkitHeaders &Toolkit;
  llvm::DenseMap<const clang::Decl *, bool> Known;
};

} // namespace cuda_tidy

#endif
