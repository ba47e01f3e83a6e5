// The user's functions as they are compiled, and which side runs each.

#ifndef CUDA_TIDY_ANALYSIS_CODE_USERCODE_H
#define CUDA_TIDY_ANALYSIS_CODE_USERCODE_H

#include "analysis/code/SourceRanges.h"
#include "analysis/code/ToolkitHeaders.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include <array>
#include <deque>

namespace cuda_tidy {

class Function;

bool isLoop(const clang::Stmt *S);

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

  /// Those statements that are one of \p Kinds. Much faster than a filter, as
  /// it does not fetch the others from memory.
  template <class... Kinds>
  llvm::SmallVector<const clang::Stmt *> statementsOf() const {
    static const ClassSet Wanted = classesWhere(
        [](const clang::Stmt &S) { return llvm::isa<Kinds...>(S); });
    return statementsIn(Wanted);
  }

  const clang::Stmt *parent(const clang::Stmt *S) const;

  /// The parent of the statement at \p Position, with no look-up.
  const clang::Stmt *parentAt(unsigned Position) const {
    return at(Parents[Position]);
  }

  /// The nearest statement around \p S that is not an expression, or null.
  const clang::Stmt *statementAround(const clang::Stmt *S) const;

  /// Where \p S is among the statements, if it is one.
  std::optional<unsigned> position(const clang::Stmt *S) const;

  /// Whether \p Inner is \p Outer or a part of it.
  bool encloses(const clang::Stmt *Outer, const clang::Stmt *Inner) const;

  /// Whether any expression has the type double or long double.
  bool hasDoubles() const { return HasDoubles; }

  /// Whether clang has put a stand-in for an expression with a compile error.
  bool hasErrors() const {
    return !statementsOf<clang::RecoveryExpr>().empty();
  }

  /// Clang builds a control flow graph by recursion, which the stack must hold.
  bool isTooDeepForCfg() const;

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

  using ClassSet = std::array<bool, clang::Stmt::lastStmtConstant + 1>;
  static constexpr unsigned NoParent = ~0U;

  /// Positions among the statements.
  struct Place {
    unsigned Self, End, StatementAround;
  };

  static ClassSet classesWhere(bool (*Test)(const clang::Stmt &));
  llvm::SmallVector<const clang::Stmt *>
  statementsIn(const ClassSet &Wanted) const;
  const Place *placeOf(const clang::Stmt *S) const;
  const clang::Stmt *at(unsigned Position) const {
    return Position == NoParent ? nullptr : Statements[Position];
  }

  const clang::FunctionDecl *Decl;
  const Function *Enclosing = nullptr;
  std::vector<const clang::Stmt *> Statements;
  /// One of each for every statement.
  std::vector<uint16_t> Classes;
  std::vector<unsigned> Parents;
  /// Filled on first use, which most instantiations never see.
  mutable llvm::DenseMap<const clang::Stmt *, Place> Places;
  llvm::SmallVector<Use, 2> Uses;
  bool OnDevice = false;
  bool HasDoubles = false;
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

  /// The functions whose body holds \p Text, which is in a file.
  llvm::SmallVector<const Function *> around(clang::SourceRange Text) const;

  /// Declarations at file scope, in the order they were parsed.
  llvm::ArrayRef<const clang::Decl *> topLevel() const { return TopLevel; }

  /// Instantiations whose body clang dropped because of an error in it.
  llvm::ArrayRef<const clang::FunctionDecl *> failedInstantiations() const {
    return Failed;
  }

  /// The kernels that are templates, whether or not anything instantiates them.
  llvm::ArrayRef<const clang::FunctionDecl *> kernelTemplates() const {
    return KernelTemplates;
  }

  /// Each declaration of a kernel that is no template, defined here or not.
  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const {
    return Kernels;
  }

private:
  void addDecl(const clang::Decl *D, const Function *Enclosing = nullptr);
  void addFunction(const clang::FunctionDecl &Decl, const Function *Enclosing);
  void addStatements(Function &F, llvm::ArrayRef<const clang::Stmt *> Roots);
  void linkUses();
  void spreadDeviceSide();

  clang::ASTContext &Context;
  const ToolkitHeaders &Toolkit;
  std::deque<Function> Functions;
  llvm::DenseMap<const clang::FunctionDecl *, Function *> ByDecl;
  llvm::DenseSet<const clang::Decl *> Visited;
  std::vector<const clang::Decl *> TopLevel;
  std::vector<const clang::FunctionDecl *> Failed, KernelTemplates, Kernels;
  /// Each place that names a function, until all functions are known.
  std::vector<std::pair<const clang::FunctionDecl *, Use>> Mentions;
  mutable std::optional<RangeMap<const Function *>> Bodies;
};

} // namespace cuda_tidy

#endif
