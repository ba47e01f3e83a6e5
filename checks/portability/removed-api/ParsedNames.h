// What the parser made of the user's names, by where each is written.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_PARSEDNAMES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_PARSEDNAMES_H

#include "analysis/code/Unit.h"
#include "llvm/ADT/StringSet.h"

namespace cuda_tidy {

/// Also for a pointer to one, an array of them, and a derived class.
bool isDeviceProp(clang::QualType Type);

/// It covers templates that nothing instantiates, and what errors have left.
struct ParsedNames {
  explicit ParsedNames(Unit &U);

  struct Call {
    llvm::SmallVector<const clang::Expr *> Arguments;
    /// None in a template that nothing instantiates.
    std::optional<bool> Failed;
    const clang::Expr *Callee = nullptr;
    /// The function, or one of its overloads.
    const clang::FunctionDecl *Candidate = nullptr;
  };

  /// Whether the name belongs to the toolkit, in any instantiation.
  llvm::DenseMap<clang::SourceLocation, bool> IsToolkits;
  llvm::DenseMap<clang::SourceLocation, Call> Calls;
  /// For each name that the user declares, whether it always stands for a
  /// cudaDeviceProp.
  llvm::StringMap<bool> Declared;
  /// Those in namespaces, as `cub::Max`.
  llvm::StringSet<> Qualified;
  llvm::StringSet<> Templates;
  llvm::StringSet<> TypeParameters;
  /// What `cg` stands for after `namespace cg = cooperative_groups`.
  llvm::StringMap<std::string> NamespaceAliases;
  /// The namespaces that the user opens, or names in a using-directive.
  llvm::StringSet<> OpenNamespaces;
  /// The class that has a base whose name is written there.
  llvm::DenseMap<clang::SourceLocation,
                 std::pair<const clang::CXXRecordDecl *,
                           clang::TemplateSpecializationTypeLoc>>
      Bases;
};

} // namespace cuda_tidy

#endif
