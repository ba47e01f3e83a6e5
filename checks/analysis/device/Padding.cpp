#include "analysis/device/Padding.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Origins.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/HostNumbers.h"
#include "arch/Gpus.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p Made is an allocation whose size is computed, and may be rounded
/// up.
static bool mayBeRoundedUp(Unit &U, const Region *Made) {
  if (!Made || Made->What != Region::Allocation || Made->Bytes)
    return false;
  const Region &Original = Made->original();
  const auto *Call = dyn_cast_or_null<CallExpr>(Original.Site);
  const ApiFunction *Api = Call ? apiOf(*Call, U.toolkit()) : nullptr;
  const std::optional<unsigned> Bytes =
      Api && Original.In ? Api->find(Role::Bytes) : std::nullopt;
  // Rounding up takes a sum or a helper.
  const auto IsPlain = [](const Term &T) {
    return T.Kind == Op::Cast || T.Kind == Op::Multiply || T.Kind == Op::Divide;
  };
  return !Bytes ||
         findUnder(
             U.get<Values>().term(*Original.In, {Call->getArg(*Bytes), {}}),
             IsPlain, [&](const Term &T) {
               return !IsPlain(T) && !T.constant() && !isCount(T);
             });
}

/// Whether a caller gives such memory for \p Given, an argument of \p L.
static bool mayBePaddedByCaller(Unit &U, const Launch &L,
                                const MemoryUse &Given) {
  llvm::SmallPtrSet<const Function *, 4> Callers;
  for (const Use &Call : L.In->uses())
    Callers.insert(Call.In);
  for (const Function *Caller : Callers)
    if (const EventGraph *Outer = U.get<EventGraphs>().of(*Caller))
      for (const Event &E : Outer->events())
        for (const MemoryUse &Use : E.Uses)
          if (E.source().At == L.Call && Use.Parameter == Given.Parameter &&
              mayBeRoundedUp(U, U.get<Origins>().of(Use.Where)))
            return true;
  return false;
}

namespace {

/// Whether host code computes a size such as `blocks * 256` for anything but a
/// kernel's argument.
struct Paddings {
  explicit Paddings(Unit &U) {
    for (const Function &F : U.code().functions())
      for (const Stmt *S : F.statementsOf<BinaryOperator>())
        AreAny = AreAny ||
                 (!F.runsOnDevice() && pads(U, F, *cast<BinaryOperator>(S)));
  }

  static bool pads(Unit &U, const Function &F, const BinaryOperator &E) {
    if (E.getOpcode() != BO_Mul && E.getOpcode() != BO_And)
      return false;
    for (const Stmt *User = &E; isa_and_nonnull<Expr>(User);
         User = F.parent(User))
      if (isa<CUDAKernelCallExpr>(User))
        return false;
    // `blocks * sizeof(float)` is one result for each block.
    const auto Pads = [&](const Expr *Blocks, const Expr *Factor) {
      Values &Known = U.get<Values>();
      return Known.term(F, {Factor, {}}).constant().value_or(WarpSize) >=
                 WarpSize &&
             isRoundedUp(U, Known.term(F, {Blocks, {}}));
    };
    return E.getType()->isIntegerType() &&
           (E.getOpcode() == BO_And
                ? isRoundedUp(U, U.get<Values>().term(F, {&E, {}}))
                : Pads(E.getLHS(), E.getRHS()) || Pads(E.getRHS(), E.getLHS()));
  }

  bool AreAny = false;
};

} // namespace

/// Whether \p Use gives memory that an object, a global or a helper holds, in a
/// unit that pads some size.
static bool mayBePaddedByOwner(Unit &U, const Launch &L, const MemoryUse &Use) {
  const Region *Made = U.get<Origins>().of(Use.Where);
  const bool IsMadeHere = Made && Made->What == Region::Allocation &&
                          !Made->Original && Made->In == L.In;
  // A field of a parameter is the caller's too.
  const Expr *Whole = Use.Written->IgnoreParenCasts();
  while (isa<MemberExpr>(Whole))
    Whole = cast<MemberExpr>(Whole)->getBase()->IgnoreParenCasts();
  return !IsMadeHere && !isa_and_nonnull<ParmVarDecl>(variableIn(*Whole)) &&
         !(Made && Made->What == Region::Tensor) &&
         !isa_and_nonnull<ParmVarDecl>(
             U.get<Values>().variable(*L.In, {Use.Written, {}})) &&
         !U.get<Tensors>().dataBehind({L.In, Use.Written}) &&
         U.get<Paddings>().AreAny;
}

bool mayBePaddedElsewhere(Unit &U, const Launch &L, const MemoryUse &Use) {
  return mayBePaddedByCaller(U, L, Use) || mayBePaddedByOwner(U, L, Use);
}

bool mayBePadded(Unit &U, const Launch &L, const MemoryUse &Use) {
  const Region *Made = U.get<Origins>().of(Use.Where);
  const bool IsInSight = Made && Made->What != Region::Tensor;
  return (IsInSight ? Made->What != Region::Allocation || Made->Bytes ||
                          mayBeRoundedUp(U, Made)
                    : !Use.Where.Base) ||
         mayBePaddedElsewhere(U, L, Use);
}

bool mayBePrepared(Unit &U, const Function &F, const Expr &Argument,
                   unsigned Depth) {
  if (!isCallersStruct(&Argument) || Depth > budget::CallerDepth)
    return true;
  const auto *Whole = dyn_cast_or_null<ParmVarDecl>(variableIn(Argument));
  // Any function may have set up the object behind a pointer.
  if (!Whole)
    return U.get<Paddings>().AreAny;
  return llvm::any_of(argumentsFor(F, *Whole), [&](const Use &Given) {
    return !remainderTestsOf(*Given.In).empty() ||
           mayBePrepared(U, *Given.In, *Given.At, Depth + 1);
  });
}

} // namespace cuda_tidy
