// What the table of frameworks says of a declaration, a type or a call.

#ifndef CUDA_TIDY_ANALYSIS_CODE_FRAMEWORKNAMES_H
#define CUDA_TIDY_ANALYSIS_CODE_FRAMEWORKNAMES_H

#include "models/Frameworks.h"
#include "clang/AST/ExprCXX.h"

namespace cuda_tidy {

/// The namespaces and classes around \p D, as in `gpu::Pool`, without template
/// arguments or inline namespaces. Empty at file scope.
std::string plainScopeOf(const clang::Decl &D);

/// Each of these is None for null.
Framework frameworkOf(const clang::NamedDecl *D);
/// Of a class or an enumeration, behind any reference.
Framework frameworkOf(clang::QualType Type);
/// Of what \p S calls.
Framework frameworkCalledBy(const clang::Stmt *S);

/// Of a parameter of one of CUB's functions or templates.
Framework cubParameter(const clang::NamedDecl &Parameter);

bool isOfTorch(const clang::Decl &D);

/// A tensor, or what stands for one, such as an optional tensor.
bool isTensor(clang::QualType Type);

/// Whether a parameter or the result is a tensor.
bool handlesTensors(const clang::FunctionDecl &Decl);

/// The object of a member function or a member operator, or null.
const clang::Expr *objectOf(const clang::CallExpr &Call);

} // namespace cuda_tidy

#endif
