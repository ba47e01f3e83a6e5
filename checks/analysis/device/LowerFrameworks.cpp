// CUB's collectives, and PyTorch's accessors and atomics.

#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Collectives.h"
#include "analysis/device/LibraryBodies.h"
#include "analysis/device/Lowering.h"

using namespace clang;

namespace cuda_tidy {

/// One that is given no storage has a shared variable of its own, which is not
/// followed.
const Term *Lowering::storageOf(const CXXConstructExpr &Collective) {
  return Collective.getNumArgs() > 0 && Collective.getArg(0)->isGLValue()
             ? valueOf(Collective.getArg(0))
             : Pool.unknown(PointerWidth);
}

/// The size of the type that the class of \p Object takes as its storage.
static int64_t storageBytes(const Expr &Object, const ASTContext &Context) {
  const CXXRecordDecl *Class =
      Object.IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl();
  if (Class)
    for (const CXXConstructorDecl *Made : Class->ctors())
      if (!Made->isCopyOrMoveConstructor() && Made->getNumParams() > 0)
        return sizeOf(Made->getParamDecl(0)->getType().getNonReferenceType(),
                      Context)
            .value_or(0);
  return 0;
}

const Term *Lowering::collective(const CallExpr &Call, const Expr &Object) {
  const Collective Is = *collectiveAt(&Call);
  const Synchronisation Has = U.get<LibraryBodies>().of(Is.Method);
  for (const Expr *Argument : Call.arguments())
    if (const QualType Type = Argument->getType();
        Argument->isGLValue() ? !Type.isConstQualified()
                              : Type->isPointerType()) {
      forget(valueOf(Argument));
      // It may fill a histogram, or read a tile.
      if (valueOf(Argument)->MayBeShared)
        addStep(Step::Unseen, &Call);
    }
  const Term *Storage = load(valueOf(&Object), Context.VoidPtrTy, Object);
  if (Is.IsOfBlock && Has.HasBarrier) {
    addStep(Step::Barrier, &Call);
  } else if (Has.MayWait && !Has.HasWarpCall) {
    addStep(Step::Unseen, &Call);
  } else if (Has.HasWarpCall) {
    Step &Added = addStep(Step::WarpCall, &Call);
    if (!Is.IsOfBlock && Is.Threads == WarpSize)
      Added.Subject = Pool.constant(-1, IndexWidth);
  } else {
    return unknown(Call);
  }
  // The storage of an algorithm that needs none is an empty class.
  if (const int64_t Bytes = storageBytes(Object, Context);
      Is.IsOfBlock && Bytes > 1 && Storage->MayBeShared) {
    Out->Steps.back().Storage = Storage;
    Out->Steps.back().Bytes = Bytes;
  }
  const bool IsStruct = Call.isPRValue() && Call.getType()->isRecordType();
  if (!Call.getType()->isArithmeticType() && !IsStruct)
    return unknown(Call);
  Term *Result = Pool.make(Op::Unknown, widthOf(Call.getType()));
  Result->Origin = &Call;
  if (!IsStruct)
    return Result;
  const Term *Fields = newLocal();
  set({Fields->Value, Rest}, Result);
  return Fields;
}

/// An accessor is taken to be of a dense tensor, which it may always be. Its
/// first field points to the data.
const Term *Lowering::accessorCall(const CallExpr &Call, const Expr &Object) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  const Term *This = valueOf(&Object);
  if (frameworkCalledBy(&Call) == Framework::AccessorSize && This->MayBeLocal) {
    const Term *Data = load(This, Context.VoidPtrTy, Object);
    const std::optional<int64_t> Dimension =
        valueOf(Call.getArg(0))->constant();
    if (Data->Kind != Op::Part || !Dimension)
      return nullptr;
    // No field has a negative offset.
    Term *Size = Pool.make(Op::Part, widthOf(Call.getType()),
                           {Data->Operands[0]}, -1 - *Dimension);
    Size->Origin = &Call;
    return Size;
  }
  if (!Operator || Operator->getOperator() != OO_Subscript || !This->MayBeLocal)
    return nullptr;
  const Term *Data = load(This, Context.VoidPtrTy, Object);
  const Term *Index = Pool.cast(valueOf(Call.getArg(1)), PointerWidth);
  if (Call.isGLValue())
    return Pool.binary(
        Op::Add, Data,
        Pool.binary(Op::Multiply, Index,
                    Pool.constant(sizeOf(Call.getType()), PointerWidth)));
  const Term *Root = Data;
  while (Root->Kind == Op::Add)
    Root = Root->Operands[0];
  // The stride of a dimension is told from others by the type that is left.
  const Term *&Stride =
      Strides[{Root->Operands[0], Call.getType()->getAsRecordDecl()}];
  if (!Stride)
    Stride = Root->Operands[0]
                 ? Pool.make(Op::Part, PointerWidth, {Root->Operands[0]},
                             Pool.all().size())
                 : Pool.unknown(PointerWidth);
  const Term *Row = newLocal();
  set({Row->Value, 0},
      Pool.binary(Op::Add, Data, Pool.binary(Op::Multiply, Index, Stride)));
  return Row;
}

/// Null for any other call.
const Term *Lowering::frameworkCall(const CallExpr &Call, const Expr *Object) {
  if (Object && collectiveAt(&Call))
    return collective(Call, *Object);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  if (Object && frameworkOf(Method->getParent()) == Framework::AccessorClass)
    return accessorCall(Call, *Object);
  if (!llvm::is_contained({Framework::AtomicSum, Framework::Atomic},
                          frameworkCalledBy(&Call)) ||
      U.code().find(Call.getDirectCallee()) || Call.getNumArgs() == 0 ||
      !Call.getArg(0)->getType()->isPointerType())
    return nullptr;
  access(Step::Atomic, valueOf(Call.getArg(0)),
         Call.getArg(0)->getType()->getPointeeType(), Call);
  return unknown(Call);
}

} // namespace cuda_tidy
