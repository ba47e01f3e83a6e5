#include "runtime/KernelAccess.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/Simulator.h"

using namespace clang;

namespace cuda_tidy {

KernelAccess::KernelAccess(Unit &U) : U(U), Flags(isFlagParameter) {}

const Expr *KernelAccess::find(const Event &Launch, const MemoryUse &Argument,
                               bool MustWrite) {
  const Function *Body = U.code().find(Launch.kernel());
  const EventGraph *Own = Body ? U.get<EventGraphs>().of(*Body) : nullptr;
  if (!Own || Argument.Parameter >= Body->decl().getNumParams())
    return nullptr;
  for (const Event &E : Own->events()) {
    if (E.What != Event::Access || (MustWrite && !E.Uses.front().MayWrite))
      continue;
    const Region &Base = *E.Uses.front().Where.Base;
    if (Base.What == Region::Given && Base.Offset == Argument.Offset &&
        Base.Parent->What == Region::Variable &&
        Base.Parent->Decl == Body->decl().getParamDecl(Argument.Parameter) &&
        !U.get<Values>().isDead(*Body, *E.At) && !Flags.finds(*Body, *E.At))
      return E.source().At;
  }
  // To the flow of pointers, an atomic is just a call.
  const Program *Code = U.get<Programs>().of(*Body);
  const ParameterPart Given{Body->decl().getParamDecl(Argument.Parameter),
                            Argument.Offset};
  for (const Access &A : Code ? ArrayRef(Code->Accesses) : ArrayRef<Access>())
    if (A.By->What == Step::Atomic && parameterPartOf(*A.Base) == Given &&
        !Code->isOptional(*A.By))
      return cast<Expr>(A.By->At);
  return nullptr;
}

bool KernelAccess::takesOffset(const Event &E, const MemoryUse &Use) {
  if (E.What != Event::Launch)
    return false;
  const Function *Body = U.code().find(E.kernel());
  const Program *Code = Body ? U.get<Programs>().of(*Body) : nullptr;
  if (!Code || Use.Parameter >= Body->decl().getNumParams())
    return true;
  // In `v[y * width + x]`, the first thread is still at the start.
  const auto MayShift = [](const Term &T) {
    return T.Kind != Op::Multiply || T.UniformIn == Uniformity::Block ||
           T.Operands[1]->constant();
  };
  return llvm::any_of(Code->Accesses, [&](const Access &A) {
    return (!A.Base->Variable ||
            A.Base->Variable == Body->decl().getParamDecl(Use.Parameter)) &&
           llvm::any_of(A.Indices, [&](const Term *Index) {
             return findUnder(*Index, MayShift, [](const Term &T) {
               return T.Kind == Op::Uniform;
             });
           });
  });
}

namespace {

struct FirstWrite : Observer {
  explicit FirstWrite(const Program &Code) : Run(Code, Shape) {}

  bool watches(const Step &S) const override { return Writes.contains(&S); }
  void visit(const Step &S, const Lanes &Active) override {
    if (const auto Write = Writes.find(&S); Write != Writes.end())
      IsFound |= Active[0] >= Maybe && Run.offsetOf(Write->second)[0] == 0;
    if (IsFound)
      Run.stop();
  }
  bool needsOnlyStart() const override { return true; }

  const BlockShape Shape{{WarpSize, 1, 1}, /*IsKnown=*/false};
  Simulator Run;
  llvm::DenseMap<const Step *, Access> Writes;
  bool IsFound = false;
};

} // namespace

bool KernelAccess::writesFirst(const Event &Launch, const MemoryUse &Use) {
  const Function *Body = U.code().find(Launch.kernel());
  const Program *Code = find(Launch, Use, /*MustWrite=*/true)
                            ? U.get<Programs>().of(*Body)
                            : nullptr;
  if (!Code || takesOffset(Launch, Use))
    return false;
  FirstWrite Finder(*Code);
  for (const Access &A : Code->Accesses)
    if (A.By->What != Step::Read &&
        A.Base->Variable == Body->decl().getParamDecl(Use.Parameter))
      Finder.Writes[A.By] = A;
  U.get<Gaps>().add({{Body, Finder.Run.run(Finder)}});
  return Finder.IsFound;
}

bool KernelAccess::writes(const Event &E, const MemoryUse &Use) {
  return Use.MayWrite &&
         (E.What != Event::Launch || !U.code().find(E.kernel()) ||
          find(E, Use, /*MustWrite=*/true));
}

} // namespace cuda_tidy
