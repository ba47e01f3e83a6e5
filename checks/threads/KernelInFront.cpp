#include "threads/KernelInFront.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Simulator.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/host/LocalResources.h"
#include "analysis/value/Launches.h"

using namespace clang;

namespace cuda_tidy {

static const Function *kernelStartedBy(Unit &U, const Function &F,
                                       const CallExpr &Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return U.code().find(Call.getDirectCallee());
  if (!U.code().find(Call.getDirectCallee()) &&
      apiName(Call, U.toolkit()) != "cudaLaunchKernelEx")
    return nullptr;
  for (const Expr *Argument : Call.arguments())
    if (const FunctionDecl *Kernel = U.get<Launches>().kernelOf(F, *Argument))
      return U.code().find(Kernel);
  return nullptr;
}

std::optional<KernelStart> startInFrontOf(Unit &U, const KernelStart &Later) {
  const Function &F = *Later.In;
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  const SmallVector<const Stmt *> Calls = F.statementsOf<CallExpr>();
  for (const Stmt *S : llvm::reverse(Calls)) {
    const auto &Call = *cast<CallExpr>(S);
    const Function *Kernel = F.position(S) < F.position(Later.Call)
                                 ? kernelStartedBy(U, F, Call)
                                 : nullptr;
    // `if (isOld) return launch(...);` is on another way.
    const auto TurnsAside = [&](const Stmt *Other) {
      return isa_and_nonnull<ReturnStmt>(F.statementAround(Other));
    };
    if (!Kernel || TurnsAside(S))
      continue;
    const auto ComesBetween = [&](const Event &E) {
      return E.At && !TurnsAside(E.At) &&
             (E.Stream || E.Has.MayWait || E.Has.OrdersStreams) &&
             F.position(E.At) > F.position(S) && !F.encloses(S, E.At) &&
             F.position(E.At) < F.position(Later.Call);
    };
    // A wrapper may wait for its own kernel.
    const auto IsWaitOfCall = [&](const Event &E) {
      return E.At == &Call && E.Has.MayWait && E.Inner;
    };
    const Program *Code = U.get<Programs>().of(*Kernel);
    if (!Own || !Code || !alwaysPrecedes(F, Call, *Later.Call) ||
        llvm::any_of(Own->events(), ComesBetween) ||
        llvm::any_of(Own->events(), IsWaitOfCall))
      break;
    return KernelStart{&F, &Call, Code};
  }
  return std::nullopt;
}

/// The argument of \p Start that \p A gets to its memory by, or null. An index
/// such as `first + i` may choose any part of that memory, and a flag may turn
/// the access off.
static const Expr *argumentBehind(Unit &U, const KernelStart &Start,
                                  const Access &A) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(parameterPartOf(*A.Base).first);
  const unsigned Count = Start.Code->root().decl().getNumParams();
  if (!Parameter || A.Offset != 0 || Start.Call->getNumArgs() < Count ||
      Start.Code->isOptional(*A.By) ||
      llvm::any_of(summandsOf(A), [](const Summand &Part) {
        const Term &Index = Part.Value->uncast();
        return parameterPartOf(Index).first || Index.constant() ||
               findIn(Index, [](const Term &T) { return T.Kind == Op::Load; });
      }))
    return nullptr;
  const Expr *Argument = Start.Call->getArg(Start.Call->getNumArgs() - Count +
                                            Parameter->getFunctionScopeIndex());
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Argument->IgnoreImplicit());
      Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    Argument = Copy->getArg(0);
  Argument = Argument->IgnoreParenImpCasts();
  return U.context().hasSimilarType(Argument->getType().getUnqualifiedType(),
                                    Parameter->getType().getUnqualifiedType())
             ? Argument
             : nullptr;
}

/// Whether \p First and \p Second are one value, in which nothing is changed
/// from the one to the other.
static bool areOneValue(Unit &U, const Function &F, const Expr &First,
                        const Expr &Second) {
  const Expr *Root = &First;
  while (const auto *Field = dyn_cast<MemberExpr>(Root))
    Root = Field->getBase()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Root);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const auto MayChange = [&](const Stmt *S) {
    if (F.position(S) <= F.position(Root) ||
        F.position(S) >= F.position(&Second))
      return false;
    // A helper can set a field of its object, or a global variable.
    if (const auto *Call = dyn_cast<CallExpr>(S))
      return !(Variable && Variable->hasLocalStorage()) &&
             !F.encloses(S, &Second) && U.code().find(Call->getDirectCallee());
    const auto *Other = dyn_cast<DeclRefExpr>(S);
    return (Other ? Other->getDecl() == Variable
                  : nameOnePlace(*cast<Expr>(S), First)) &&
           !isOnlyRead(F, *cast<Expr>(S));
  };
  return nameOnePlace(First, Second) &&
         llvm::none_of(F.statementsOf<DeclRefExpr, MemberExpr, CallExpr>(),
                       MayChange);
}

const Step *writeBehind(Unit &U, const KernelStart &Earlier,
                        const KernelStart &Later, const Access &Read) {
  const Expr *Input = argumentBehind(U, Later, Read);
  if (!Input)
    return nullptr;
  for (const Access &Write : Earlier.Code->Accesses)
    if (const Expr *Output = Write.By->What == Step::Read
                                 ? nullptr
                                 : argumentBehind(U, Earlier, Write);
        Output &&
        parameterPartOf(*Write.Base).second ==
            parameterPartOf(*Read.Base).second &&
        areOneValue(U, *Later.In, *Output, *Input))
      return Write.By;
  return nullptr;
}

} // namespace cuda_tidy
