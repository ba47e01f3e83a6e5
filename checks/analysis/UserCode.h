// The user's functions as they are compiled, and which side runs each.

#ifndef CUDA_TIDY_ANALYSIS_USERCODE_H
#define CUDA_TIDY_ANALYSIS_USERCODE_H

#include "analysis/ToolkitHeaders.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include <deque>

namespace cuda_tidy {

class Function;

/// A place that names a function, or the lambda expression that holds it.
struct Use {
  const Function *In;
  const clang::Expr *At;
};

/// A plain function, an instantiation or a lambda; never a template itself.
class Function {
public:
  explicit Function(const clang::FunctionDecl &Decl) : Decl(&Decl) {}

  const clang::FunctionDecl &decl() const { return *Decl; }

  /// What is evaluated, parents first. A lambda's body is a function of its
  /// own; `sizeof` operands and discarded `if constexpr` branches are left out.
  llvm::ArrayRef<const clang::Stmt *> statements() const { return Statements; }

  const clang::Stmt *parent(const clang::Stmt *S) const {
    return Parents.lookup(S);
  }

  /// The function around a lambda, or null.
  const Function *enclosing() const { return Enclosing; }

  llvm::ArrayRef<Use> uses() const { return Uses; }

  /// Whether its code comes from a template.
  bool isInstantiated() const;

  /// Both hold for `__host__ __device__`.
  bool runsOnDevice() const { return OnDevice; }
  bool runsOnHost() const;

private:
  friend class UserCode;

  const clang::FunctionDecl *Decl;
  const Function *Enclosing = nullptr;
  std::vector<const clang::Stmt *> Statements;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  llvm::SmallVector<Use, 2> Uses;
  bool OnDevice = false;
};

/// Built in one walk that never enters a library's declarations.
class UserCode {
public:
  UserCode(clang::ASTContext &Context, const ToolkitHeaders &Toolkit);

  const std::deque<Function> &functions() const { return Functions; }

  /// The definition of \p Decl, if it is the user's.
  const Function *find(const clang::FunctionDecl *Decl) const {
    return Decl ? ByDecl.lookup(Decl->getCanonicalDecl()) : nullptr;
  }

  /// Declarations at file scope, in the order they were parsed.
  llvm::ArrayRef<const clang::Decl *> topLevel() const { return TopLevel; }

  /// Instantiations whose body clang dropped because of an error in it.
  llvm::ArrayRef<const clang::FunctionDecl *> failedInstantiations() const {
    return Failed;
  }

private:
  void addDecl(const clang::Decl *D, const Function *Enclosing = nullptr);
  void addFunction(const clang::FunctionDecl &Decl, const Function *Enclosing);
  void addStatements(Function &F, const clang::Stmt *Root);
  void linkUses();
  void spreadDeviceSide();

  clang::ASTContext &Context;
  const ToolkitHeaders &Toolkit;
  std::deque<Function> Functions;
  llvm::DenseMap<const clang::FunctionDecl *, Function *> ByDecl;
  llvm::DenseSet<const clang::Decl *> Visited;
  std::vector<const clang::Decl *> TopLevel;
  std::vector<const clang::FunctionDecl *> Failed;
};

} // namespace cuda_tidy

#endif
