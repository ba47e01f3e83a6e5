// All that differs between LLVM 19 and 22, for the plugin. Include it from
// source files only.

#ifndef CUDA_TIDY_LLVMCOMPAT_H
#define CUDA_TIDY_LLVMCOMPAT_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/Version.h"

#if CLANG_VERSION_MAJOR >= 22
#include "clang-tidy/ClangTidyModule.h"
#else
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

#if CLANG_VERSION_MAJOR >= 21
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#else
#include "clang/AST/RecursiveASTVisitor.h"
#endif

namespace cuda_tidy::compat {

/// The macro with the command's targets. Before 22, clang tells of one target,
/// and only in its device pass.
constexpr llvm::StringRef TargetsMacro =
    CLANG_VERSION_MAJOR >= 22 ? "__CUDA_ARCH_LIST__" : "__CUDA_ARCH__";

inline clang::QualType canonicalTypeOf(const clang::TypeDecl &D) {
#if CLANG_VERSION_MAJOR >= 22
  return D.getASTContext().getCanonicalTypeDeclType(&D);
#else
  return D.getASTContext().getTypeDeclType(&D).getCanonicalType();
#endif
}

/// Whether this is the type of `sizeof` or of a difference of pointers.
inline bool isPredefinedAlias([[maybe_unused]] clang::QualType Type) {
#if CLANG_VERSION_MAJOR >= 22
  return Type->getAs<clang::PredefinedSugarType>();
#else
  return false;
#endif
}

/// Empty if it depends on a template's argument.
inline std::string asmText(const clang::GCCAsmStmt &Asm) {
#if CLANG_VERSION_MAJOR >= 21
  return Asm.getAsmStringExpr()->isValueDependent() ? "" : Asm.getAsmString();
#else
  return Asm.getAsmString()->getString().str();
#endif
}

#if CLANG_VERSION_MAJOR >= 21
using ConstVisitor = clang::ConstDynamicRecursiveASTVisitor;
#else
/// The part of ConstDynamicRecursiveASTVisitor that the analyses use. As a
/// template, it is compiled only where it is used.
template <typename = void>
class VirtualVisitor : public clang::RecursiveASTVisitor<VirtualVisitor<>> {
public:
  virtual ~VirtualVisitor() = default;

  bool ShouldVisitTemplateInstantiations = false;
  bool shouldVisitTemplateInstantiations() const {
    return ShouldVisitTemplateInstantiations;
  }

  bool TraverseDecl(const clang::Decl *D) {
    return clang::RecursiveASTVisitor<VirtualVisitor>::TraverseDecl(
        const_cast<clang::Decl *>(D));
  }

  virtual bool VisitNamedDecl(const clang::NamedDecl *) { return true; }
  virtual bool VisitFunctionDecl(const clang::FunctionDecl *) { return true; }
  virtual bool VisitCallExpr(const clang::CallExpr *) { return true; }
  virtual bool VisitDeclRefExpr(const clang::DeclRefExpr *) { return true; }
  virtual bool VisitLambdaExpr(const clang::LambdaExpr *) { return true; }
  virtual bool VisitMemberExpr(const clang::MemberExpr *) { return true; }
  virtual bool VisitRecoveryExpr(const clang::RecoveryExpr *) { return true; }
  virtual bool VisitTagTypeLoc(clang::TagTypeLoc) { return true; }
  virtual bool VisitTypedefTypeLoc(clang::TypedefTypeLoc) { return true; }
  virtual bool
  VisitTemplateSpecializationTypeLoc(clang::TemplateSpecializationTypeLoc) {
    return true;
  }
};
using ConstVisitor = VirtualVisitor<>;
#endif

} // namespace cuda_tidy::compat

#endif
