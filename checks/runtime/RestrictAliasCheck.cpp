// cuda-restrict-alias: one buffer is given to two `__restrict__` parameters,
// and the kernel writes through one of them.
//
//   shift<<<1, 64>>>(/*in=*/v, /*out=*/v);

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
  /// Each thread reads only elements that it then writes, or the block reads
  /// all before a barrier.
  InPlace,
  Other
};

} // namespace

static Overlap overlapIn(const Program &Code, const VarDecl &Written,
                         const VarDecl &Other) {
  const std::vector<Access> All = accessesOf(Code);
  SmallVector<const Access *> Writes, Others;
  for (const Access &A : All)
    if (A.Base->Variable == &Other)
      Others.push_back(&A);
    else if (A.Base->Variable == &Written && A.By->What != Step::Read)
      Writes.push_back(&A);
  if (Writes.empty() || Others.empty())
    return Overlap::None;
  const auto IsWrittenLater = [&](const Access *Read) {
    return Read->By->What == Step::Read &&
           (Read->Phase < Writes.front()->Phase ||
            llvm::any_of(
                Writes,
                [&](const Access *Write) {
                  return Read->By < Write->By && areAtOnePlace(*Read, *Write);
                }));
  };
  return llvm::all_of(Others, IsWrittenLater) ? Overlap::InPlace
                                              : Overlap::Other;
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
        notePedantic("the kernel reads each element before it writes it");
    }
}

std::unique_ptr<tidy::ClangTidyCheck>
createRestrictAliasCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<RestrictAliasCheck>(Name, Context);
}

} // namespace cuda_tidy
