// cuda-restrict-alias: one buffer is given to two `__restrict__` parameters,
// and the kernel writes through one of them.
//
//   __global__ void shift(const float *__restrict__ in, float *__restrict__
//   out); shift<<<1, 64>>>(v, v);

#include "analysis/device/Accesses.h"
#include "runtime/RuntimeCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class RestrictAliasCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkEvent(Unit &U, const EventGraph &, const Event &E) override;
};

/// How a kernel uses two parameters, if they point to the same place.
enum class Overlap : uint8_t {
  None,
  /// Each thread reads an element, and then writes that one.
  InPlace,
  Other
};

} // namespace

static Overlap overlapIn(const Program &Code, const VarDecl &Written,
                         const VarDecl &Other) {
  const std::vector<Access> All = accessesOf(Code);
  Overlap Worst = Overlap::None;
  for (const Access &Write : All) {
    if (Write.Base->Variable != &Written || Write.By->What == Step::Read)
      continue;
    for (const Access &A : All) {
      if (A.Base->Variable != &Other)
        continue;
      const bool IsInPlace =
          A.By < Write.By && A.By->What == Step::Read &&
          A.Offset == Write.Offset &&
          llvm::equal(
              A.Indices, Write.Indices,
              [](auto *X, auto *Y) { return areAlike(*X, *Y); });
      Worst = std::max(Worst, IsInPlace ? Overlap::InPlace : Overlap::Other);
    }
  }
  return Worst;
}

void RestrictAliasCheck::checkEvent(Unit &U, const EventGraph &,
                                    const Event &E) {
  const Function *Kernel = E.What == Event::Launch
                               ? U.code().find(E.call().getDirectCallee())
                               : nullptr;
  if (!Kernel)
    return;
  const auto ParameterOf = [&](const MemoryUse &Use) {
    return Use.Parameter < Kernel->decl().getNumParams()
               ? Kernel->decl().getParamDecl(Use.Parameter)
               : nullptr;
  };
  for (const auto [First, Write] : llvm::enumerate(E.Uses))
    for (const auto [Second, Use] : llvm::enumerate(E.Uses)) {
      const auto AreOne = [First = First, Second = Second](const Event &Seen) {
        const Address &Where = Seen.Uses[First].Where;
        return Where.isExact() && !Where.isNull() &&
               Where == Seen.Uses[Second].Where;
      };
      const ParmVarDecl *A = ParameterOf(Write), *B = ParameterOf(Use);
      if (!A || !B || A == B || !isOwnFault(E, AreOne) ||
          !(A->getType().isRestrictQualified() ||
            B->getType().isRestrictQualified()))
        continue;
      const Program *Code = U.get<Programs>().of(*Kernel);
      const Overlap How = Code ? overlapIn(*Code, *A, *B) : Overlap::None;
      if (How == Overlap::None || (How == Overlap::InPlace && !isStrict()) ||
          !reportOnce(E, "'" + A->getName() + "' and '" + B->getName() +
                             "' are given the same memory, which "
                             "'__restrict__' rules out"))
        continue;
      note(A->getLocation(),
           "the kernel writes through '" + A->getName() + "'");
      if (How == Overlap::InPlace)
        notePedantic("each thread only reads the element that it then writes");
    }
}

std::unique_ptr<tidy::ClangTidyCheck>
createRestrictAliasCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<RestrictAliasCheck>(Name, Context);
}

} // namespace cuda_tidy
