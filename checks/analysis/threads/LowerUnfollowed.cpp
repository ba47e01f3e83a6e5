// Stands in for the user's code that cannot be lowered: a call past a limit,
// and an expression with a compile error.

#include "analysis/Syntax.h"
#include "analysis/threads/Cooperation.h"
#include "analysis/threads/Lowering.h"
#include "arch/Atomics.h"
#include "arch/Features.h"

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

/// Clang converts none of the operands of \p E, so they still name objects.
const Term *Lowering::erroneous(const Expr &E) {
  const std::optional<StringRef> Callee = calleeAsWritten(E);
  const bool IsAtomic = Callee && AtomicFunction::named(*Callee);
  const bool IsBuiltIn =
      IsAtomic || (Callee && !featuresNamed(*Callee).empty());
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const Expr *Target =
      Binary && Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  for (const Stmt *Child : E.children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || Operand->containsErrors() || Operand->getType().isNull() ||
        Operand->getType()->isPlaceholderType() || Operand->isTypeDependent())
      continue;
    const QualType Type = Operand->getType();
    if (Operand == Target && Operand->isGLValue())
      store(valueOf(Operand), Type, Pool.unknown(widthOf(Type)), *Operand);
    else if (Callee && !IsBuiltIn)
      forget(valueOf(Operand));
    else if (Operand->isGLValue() && Type->isArithmeticType())
      load(valueOf(Operand), Type, *Operand);
  }
  if (Callee && !IsBuiltIn)
    addStep(Step::Unseen, &E);
  else if (IsBuiltIn && !IsAtomic &&
           (Callee->contains("sync") ||
            featuresNamed(*Callee).front()->Where.Removed))
    // `__shfl` and the votes without a mask are the removed ones.
    addStep(Step::WarpCall, &E);
  return Pool.unknown({});
}

} // namespace cuda_tidy
