// Stands in for the user's code that cannot be lowered: a call past a limit,
// and an expression with a compile error.

#include "analysis/code/Syntax.h"
#include "analysis/device/Cooperation.h"
#include "analysis/device/Lowering.h"
#include "arch/Atomics.h"
#include "arch/Features.h"
#include "models/Builtins.h"

using namespace clang;

namespace cuda_tidy {

/// A callee that only computes leaves a gap just where its results are used.
const Term *Lowering::skipCall(const Function &Callee, const Stmt &Call,
                               const Term *This, GapCause Cause) {
  const auto Lost = [&](Width Type) {
    Term *Value = Pool.make(Op::Unknown, Type);
    Value->Lost = Cause;
    return Value;
  };
  bool Cooperates = U.get<Cooperation>().isPossibleIn(Callee);
  const auto Give = [&](const Term *Pointer, bool MayWrite) {
    Cooperates |= leadsToShared(Pointer);
    if (MayWrite)
      overwrite(Pointer, Lost({}));
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee.decl());
  Give(This, Method && !Method->isConst());
  // A lambda reaches the locals of the function around it.
  Cooperates |= Callee.enclosing() != nullptr;
  for (const ParmVarDecl *Parameter : Callee.decl().parameters()) {
    const Term *Value = Addresses.lookup(Parameter);
    const QualType Type = Parameter->getType();
    if (Value && Type->isPointerType())
      Value = find({Value->Value, 0});
    if (Value)
      Give(Value, !Type->getPointeeType().isNull() &&
                      !Type->getPointeeType().isConstQualified());
  }
  if (Cooperates) {
    addStep(Step::Unseen, &Call);
    Out->Unfinished = Cause;
  }
  const QualType Type = Callee.decl().getReturnType();
  if (!Type->isRecordType())
    return Lost(widthOf(Type));
  const Term *Object = newLocal();
  overwrite(Object, Lost({}));
  return Object;
}

/// \p Call has a callee with a plain name.
static SmallVector<const NamedDecl *> candidatesOf(const Expr &Call) {
  const Expr *Callee = cast<Expr>(*Call.child_begin())->IgnoreParenImpCasts();
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Callee))
    return {Lookup->decls_begin(), Lookup->decls_end()};
  return {cast<DeclRefExpr>(Callee)->getDecl()};
}

/// What the call \p E of \p Name does to other threads, whichever overload is
/// meant. None for nothing.
static std::optional<Step::Kind> stepOfCall(Unit &U, const Expr &E,
                                            StringRef Name) {
  const BuiltinRole Does = builtinNamed(Name);
  if (Does == BuiltinRole::Barrier)
    return Step::Barrier;
  if (involvesOtherThreads(Does))
    return Does == BuiltinRole::OtherWait ? Step::Unseen : Step::WarpCall;
  if (AtomicFunction::named(Name) || !featuresNamed(Name).empty())
    return std::nullopt;
  if (Name.empty())
    return Step::Unseen;
  const SmallVector<const NamedDecl *> Candidates = candidatesOf(E);
  const auto MayCooperate = [&](const NamedDecl *D) {
    const FunctionDecl *Overload = D->getUnderlyingDecl()->getAsFunction();
    const Function *Body = U.code().find(Overload);
    return Body ? U.get<Cooperation>().isPossibleIn(*Body)
                : mayWaitUnseen(U, Overload);
  };
  return Candidates.empty() || llvm::any_of(Candidates, MayCooperate)
             ? std::optional(Step::Unseen)
             : std::nullopt;
}

/// Clang converts none of the operands of \p E, so they still name objects.
const Term *Lowering::erroneous(const Expr &E) {
  const std::optional<StringRef> Callee = calleeAsWritten(E);
  std::optional<Step::Kind> Does =
      Callee ? stepOfCall(U, E, *Callee) : std::nullopt;
  const bool TakesValues = !Callee || Does == Step::Barrier ||
                           AtomicFunction::named(*Callee) ||
                           !featuresNamed(*Callee).empty();
  const bool IsToolkits =
      !TakesValues && !Does && llvm::all_of(candidatesOf(E), [&](auto *D) {
        return U.toolkit().contains(D->getLocation());
      });
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const Expr *Target =
      Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  for (const Stmt *Child : E.children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || Operand->getType().isNull() ||
        Operand->getType()->isPlaceholderType() || Operand->isTypeDependent())
      continue;
    const QualType Type = Operand->getType();
    const Term *Value = valueOf(Operand);
    if (Operand == Target && Operand->isGLValue()) {
      store(Value, Type, Pool.unknown(widthOf(Type)), *Operand);
    } else if (TakesValues) {
      if (Operand->isGLValue() && Type->isArithmeticType())
        load(Value, Type, *Operand);
    } else {
      Does = leadsToShared(Value) ? Step::Unseen : Does;
      // The toolkit takes what it changes by its address.
      if (!IsToolkits || !Operand->isGLValue())
        forget(Value);
    }
  }
  if (Does)
    addStep(*Does, &E);
  if (Does == Step::Unseen)
    Out->Unfinished = GapCause::CompileError;
  return Pool.unknown({});
}

} // namespace cuda_tidy
