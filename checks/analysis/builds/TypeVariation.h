// What could give an expression other types than it has in this unit.

#ifndef CUDA_TIDY_ANALYSIS_BUILDS_TYPEVARIATION_H
#define CUDA_TIDY_ANALYSIS_BUILDS_TYPEVARIATION_H

#include "analysis/builds/InactiveCode.h"

namespace cuda_tidy {

/// Follows types back to the declarations, macros and template arguments that
/// they come from.
class TypeVariation {
public:
  /// A name that another build gives another meaning.
  struct Switch {
    llvm::StringRef Name;
    /// The same for all that one `#if` chooses.
    clang::SourceLocation Chain;
    /// Whether it only chooses between float and double.
    bool IsPrecision;
  };

  /// For expressions of \p F that are written at \p Use.
  TypeVariation(Unit &U, const Function &F, clang::SourceLocation Use);

  void add(const clang::Expr &E);
  void add(clang::QualType Type);

  /// The variable, parameter or result that takes the value of \p E.
  void addReceiver(const clang::Expr &E);

  /// The macro \p Name, if it is one.
  void addMacro(llvm::StringRef Name);

  /// The template arguments of the function.
  void addTemplateArguments();

  /// The same, from the calls that this build has alone.
  void addArgumentsOfCallers();

  /// Whether every `#if` that changes \p Other changes this too.
  bool follows(const TypeVariation &Other) const;

  /// Whether all builds, instantiations and includers have the same types.
  bool isFixed() const {
    return Switches.empty() && !IsDependent && FromIncluder.empty();
  }
  bool onlySwitchesPrecision() const {
    return llvm::all_of(Switches,
                        [](const Switch &S) { return S.IsPrecision; });
  }
  bool dependsOnTemplate() const { return IsDependent; }

  /// Makes \p Edits rest on these types: it is declined if an inactive branch
  /// replaces one, and held back if other files may. A fix that only converts
  /// to the type \p Precision, which \p OfPrecision describes, follows that
  /// type between float and double.
  void constrain(Fix &Edits, llvm::StringRef Precision = "",
                 const TypeVariation *OfPrecision = nullptr) const;

private:
  void addOperand(const clang::Expr &E,
                  llvm::SmallVectorImpl<const clang::Expr *> &Parts);
  void addDecl(const clang::NamedDecl *D);
  void addWritten(const clang::TypeSourceInfo *Type);
  void addText(clang::SourceRange Text);
  void addInstantiation(const Function &Of);
  /// A rival declaration that starts with \p SameType changes only a value.
  void addReplacements(llvm::StringRef Name, clang::SourceLocation Declared,
                       bool IsType, llvm::StringRef SameType = "");
  void addNamespaceRivals(const clang::TypeDecl &D);
  void addNamesIn(RawTokens Text, const clang::DeclContext &Scope);
  void checkDependence(clang::SourceLocation Loc);

  Unit &U;
  InactiveCode &Inactive;
  const Function &F;
  clang::SourceLocation Use;
  llvm::SmallPtrSet<const void *, 16> Seen;
  llvm::SmallVector<Switch, 1> Switches;
  bool IsDependent = false, CountsInactiveCalls = true;
  /// A name that the header gets from whoever includes it.
  llvm::StringRef FromIncluder;
};

/// Whether other files can instantiate the template that \p F comes from.
bool isSharedTemplate(Unit &U, const Function &F);

} // namespace cuda_tidy

#endif
