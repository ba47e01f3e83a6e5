// Code that nvcc accepts and clang rejects.

#ifndef CUDA_TIDY_PARSE_NVCCERRORS_H
#define CUDA_TIDY_PARSE_NVCCERRORS_H

#include "arch/Target.h"
#include "parse/Patches.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class Sema;
} // namespace clang

namespace cuda_tidy {

/// Whether nvcc at most warns of \p Error, and clang's AST is whole despite it.
bool isHarmlessForNvcc(const clang::Diagnostic &Error);

/// Holds for a program's own `__rdtsc`. For GCC, that and its like come from
/// headers, and the name is free.
bool namesOwnBuiltin(const clang::Diagnostic &Error);

/// nvcc's host pass instantiates no body of device code, which may therefore
/// use what only `#ifdef __CUDA_ARCH__` declares. The targets' passes judge it.
bool instantiatesDeviceCode(const clang::Sema &State);

/// nvcc reads a device member of a class template only once it is used. Eigen
/// relies on that for `using ::arg;`. A call of the name is still judged.
bool isInUnreadMember(const clang::Diagnostic &Error, const clang::Sema &State);

/// In a target's pass, an operator may be `__device__` only. For host code,
/// clang then cannot choose among the others. The host's pass judges that code.
bool isOperatorOfHostCode(const clang::Diagnostic &Error,
                          const clang::Sema &State);

/// Whether \p Error is in a library that cannot be read for so old a target as
/// \p For. Thrust and CUB call `__funnelshift_r` and more without a test.
bool isOfTooNewLibrary(const clang::Diagnostic &Error, Target For);

/// Whether \p Error is in the condition of an `#if`, which clang then takes to
/// be false.
bool isInCondition(const clang::Diagnostic &Error);

/// Makes the function that is named at \p Name one of the host and the device.
void patchForBothSides(const clang::SourceManager &SM,
                       clang::SourceLocation Name, Patches &Wanted);

/// Adds the patches that say the same as the rejected code in clang's terms.
/// An error that nvcc shares outlives them, and is then reported.
/// False if \p Error is none of those that have a patch.
bool patchForNvcc(const clang::Diagnostic &Error, Patches &Wanted);

/// The diagnostic's first argument of this kind, which stands for a pointer.
template <class T>
T *pointerArgument(const clang::Diagnostic &Error,
                   clang::DiagnosticsEngine::ArgumentKind Kind) {
  for (unsigned I = 0; I < Error.getNumArgs(); ++I)
    if (Error.getArgKind(I) == Kind)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<T *>(Error.getRawArg(I));
  return nullptr;
}

} // namespace cuda_tidy

#endif
