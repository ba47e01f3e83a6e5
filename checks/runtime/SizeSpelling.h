// How to write a type, and its size, at an API call.

#ifndef CUDA_TIDY_RUNTIME_SIZESPELLING_H
#define CUDA_TIDY_RUNTIME_SIZESPELLING_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// For a message.
std::string nameOf(clang::QualType Type, const clang::ASTContext &Context);

/// A `sizeof` for \p Element that is right at \p Call in every instantiation,
/// or nothing.
std::string sizeText(Unit &U, const Event &Call, clang::QualType Element);

} // namespace cuda_tidy

#endif
