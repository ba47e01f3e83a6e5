#include "analysis/device/Lowering.h"
#include "analysis/device/SharedMemory.h"

using namespace clang;

namespace cuda_tidy {

static bool isObject(const Expr &E) {
  return E.isGLValue() || E.getType()->isRecordType() ||
         E.getType()->isArrayType();
}

const Term *Lowering::unknown(const Expr &E) {
  if (!isObject(E))
    return Pool.unknown(widthOf(E.getType()));
  return E.isGLValue() ? Pool.unknown(PointerWidth) : newLocal();
}

const Term *Lowering::constantOf(const Expr &E) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || !E.isPRValue())
    return nullptr;
  if (E.getType()->isRealFloatingType() && E.isEvaluatable(Context))
    return Pool.make(Op::Derived, {}, {}, Pool.all().size());
  if (widthOf(E.getType()).Bits == 0 ||
      !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsInt(Result, Context))
    return nullptr;
  return Pool.constant(Result.Val.getInt().extOrTrunc(64).getSExtValue(),
                       widthOf(E.getType()));
}

/// The graph has an element for nearly every expression, operands first.
const Term *Lowering::valueOf(const Expr *E) {
  E = E->IgnoreParens();
  if (const Term *Known = Active->Values.lookup(E))
    return Known;
  const auto *Logical = dyn_cast<BinaryOperator>(E);
  if (isa<FullExpr, OpaqueValueExpr>(E) || (Logical && Logical->isLogicalOp()))
    return evaluate(*E);
  const Term *Constant = constantOf(*E);
  return Constant ? Constant : unknown(*E);
}

void Lowering::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage() || isShared(Variable))
    return;
  if (const Expr *Start = Variable.getInit()) {
    bind(Variable, valueOf(Start));
  } else if (Variable.getType()->isScalarType()) {
    // A loop carries only the values that exist before it.
    const Term *Anything = Pool.unknown(widthOf(Variable.getType()));
    Out->Unset[Anything] = &Variable;
    bind(Variable, Anything);
  } else {
    Addresses[&Variable] = newLocal();
  }
  if (Variable.getType()->isConstantArrayType())
    Out->Arrays[Addresses[&Variable]] = &Variable;
}

void Lowering::run(const CFGElement &Element) {
  if (const auto Member = Element.getAs<CFGInitializer>()) {
    const CXXCtorInitializer &Given = *Member->getInitializer();
    // One that does not compile has no type.
    if (const FieldDecl *Field = Given.getMember();
        Field && !Given.getInit()->containsErrors())
      initialise(fieldOf(Active->This, *Field), Field->getType(),
                 valueOf(Given.getInit()), *Given.getInit());
    return;
  }
  if (const auto End = Element.getAs<CFGAutomaticObjDtor>()) {
    const VarDecl &Variable = *End->getVarDecl();
    if (!isShared(Variable) && Variable.getInit())
      destroy(addressOf(Variable), Variable.getType().getNonReferenceType(),
              *Variable.getInit());
    return;
  }
  const auto Statement = Element.getAs<CFGStmt>();
  const Stmt *S = Statement ? Statement->getStmt() : nullptr;
  if (const auto *E = dyn_cast_or_null<Expr>(S)) {
    const Term *Value = evaluate(*E);
    Active->Values[E] = Value;
  } else if (const auto *Locals = dyn_cast_or_null<DeclStmt>(S)) {
    for (const Decl *D : Locals->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
  } else if (const auto *Return = dyn_cast_or_null<ReturnStmt>(S)) {
    if (Return->getRetValue())
      set({Active->Returned->Value, 0}, valueOf(Return->getRetValue()));
  } else if (const auto *Asm = dyn_cast_or_null<AsmStmt>(S)) {
    assembly(*Asm);
  }
}

const Term *Lowering::convert(const CastExpr &E) {
  const Expr &From = *E.getSubExpr();
  const Term *Value = valueOf(&From);
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (From.getType().isConstQualified() && !Value->MayBeShared &&
        (Value->Variable || Value->Kind == Op::Unknown ||
         (Value->Kind == Op::Local && !find({Value->Value, 0}))))
      if (const Term *Constant = constantOf(E))
        return Constant;
    return isObject(E) ? unknown(E) : load(Value, From.getType(), From);
  case CK_NullToPointer:
    return Pool.constant(0, PointerWidth);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    // Only a first base starts where the object does.
    const QualType Type =
        E.getCastKind() == CK_BaseToDerived ? E.getType() : From.getType();
    const CXXRecordDecl *Class = Type->isPointerType()
                                     ? Type->getPointeeCXXRecordDecl()
                                     : Type->getAsCXXRecordDecl();
    return Class && E.path_size() == 1 && Class->getNumBases() == 1 &&
                   !Class->isDynamicClass()
               ? Value
               : Pool.binary(Op::Add, Value, Pool.unknown(PointerWidth));
  }
  case CK_LValueToRValueBitCast:
    return unknown(E);
  default:
    return isObject(E) ? Value : Pool.cast(Value, widthOf(E.getType()));
  }
}

const Term *Lowering::compute(BinaryOperatorKind Kind, const Term *Left,
                              QualType LeftType, const Term *Right,
                              QualType RightType) {
  if (Kind == BO_Add && RightType->isPointerType()) {
    std::swap(Left, Right);
    std::swap(LeftType, RightType);
  }
  if (LeftType->isPointerType() && (Kind == BO_Add || Kind == BO_Sub)) {
    const int64_t Size = sizeOf(LeftType->getPointeeType());
    if (RightType->isPointerType())
      return Pool.binary(Op::Divide, Pool.binary(Op::Subtract, Left, Right),
                         Pool.constant(Size, PointerWidth));
    return Pool.binary(Op::Add, Left,
                       Pool.binary(Op::Multiply, Pool.cast(Right, PointerWidth),
                                   Pool.constant(Kind == BO_Add ? Size : -Size,
                                                 PointerWidth)));
  }
  return Pool.binary(Kind, Left, Right);
}

const Term *Lowering::binary(const BinaryOperator &E) {
  const Expr &Target = *E.getLHS();
  const Term *Left = valueOf(&Target), *Right = valueOf(E.getRHS());
  if (E.isCommaOp())
    return Right;
  if (E.isLogicalOp()) {
    Left = Pool.cast(Left, BoolWidth);
    Right = Pool.cast(Right, BoolWidth);
  }
  if (E.getOpcode() == BO_Mul && Left->Type.Bits >= IndexWidth.Bits &&
      !E.containsErrors()) {
    const size_t Before = Pool.all().size();
    const Term *Product =
        compute(BO_Mul, Left, Target.getType(), Right, E.getRHS()->getType());
    if (Product->Kind == Op::Multiply && Product->Number >= Before)
      Out->Products.push_back({Product, &E, Active->Self.Runs});
    return Pool.cast(Product, widthOf(E.getType()));
  }
  if (!E.isAssignmentOp())
    return E.isPtrMemOp() || isObject(E)
               ? unknown(E)
               : Pool.cast(compute(E.getOpcode(), Left, Target.getType(), Right,
                                   E.getRHS()->getType()),
                           widthOf(E.getType()));
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&E))
    Right = compute(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                    Pool.cast(load(Left, Target.getType(), Target),
                              widthOf(Update->getComputationLHSType())),
                    Target.getType(), Right, E.getRHS()->getType());
  store(Left, Target.getType(), Right, Target);
  return Left;
}

const Term *Lowering::unary(const UnaryOperator &E) {
  const Expr &Target = *E.getSubExpr();
  const Term *Value = valueOf(&Target);
  if (E.isIncrementDecrementOp()) {
    const Term *Old = load(Value, Target.getType(), Target);
    store(Value, Target.getType(),
          compute(E.isIncrementOp() ? BO_Add : BO_Sub, Old, Target.getType(),
                  Pool.constant(1, Old->Type), Context.IntTy),
          Target);
    return E.isPrefix() ? Value : Old;
  }
  if (E.getOpcode() == UO_AddrOf || E.getOpcode() == UO_Deref)
    return Value;
  const Term *Result = Pool.unary(E.getOpcode(), Value);
  return Result ? Result : unknown(E);
}

/// The body names the variables themselves, so a copy stands in for its
/// original during a call.
const Term *Lowering::closure(const LambdaExpr &E) {
  auto &Copied = Copies[E.getLambdaClass()];
  Copied.clear();
  for (const auto [Capture, Start] :
       llvm::zip(E.captures(), E.capture_inits())) {
    const auto *Variable = Start && Capture.capturesVariable()
                               ? dyn_cast<VarDecl>(Capture.getCapturedVar())
                               : nullptr;
    if (!Variable)
      continue;
    const Term *Place = valueOf(Start);
    if (!isObject(*Start)) {
      const Term *Value = std::exchange(Place, newLocal());
      store(Place, Start->getType(), Value, *Start);
    }
    if (E.isMutable() ||
        (Start->isGLValue() && !Start->getType().isConstQualified()))
      escape(Place);
    Copied.emplace_back(Variable, Place);
  }
  return newLocal();
}

const Term *Lowering::element(const ArraySubscriptExpr &E) {
  const Term *Base = valueOf(E.getBase());
  const Term *Position = Pool.cast(valueOf(E.getIdx()), PointerWidth);
  // An index past a row or a field must not land in the next one, so it is sent
  // past the end of all shared memory.
  const Expr &Array = *E.getBase()->IgnoreParenImpCasts();
  if (const auto *Row = Context.getAsConstantArrayType(Array.getType());
      Row && Base->MayBeShared && !isa<DeclRefExpr>(Array))
    Position = Pool.select(
        Pool.binary(Op::Less, Position,
                    Pool.constant(Row->getSExtSize(), PointerWidth)),
        Position, Pool.constant(PastRow, PointerWidth));
  return compute(BO_Add, Base, E.getBase()->getType(), Position,
                 E.getIdx()->getType());
}

/// Whether the temporary ends with its statement, and becomes no variable,
/// parameter or result. Its destructor is then run a little early.
static bool isShortLived(const Function &F, const CXXBindTemporaryExpr &Bound) {
  const Stmt *User = F.parent(&Bound);
  while (isa_and_nonnull<CastExpr, ParenExpr, FullExpr>(User))
    User = F.parent(User);
  if (const auto *Held = dyn_cast_or_null<MaterializeTemporaryExpr>(User)) {
    const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(F.parent(Held));
    return !Held->getExtendingDecl() && !(Copy && Copy->isElidable());
  }
  return User && !isa<Expr, DeclStmt, ReturnStmt>(User);
}

const Term *Lowering::evaluate(const Expr &E) {
  if (E.getType().isNull() || E.isTypeDependent() || isa<RecoveryExpr>(E))
    return erroneous(E);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return convert(*Cast);
  if (const auto *Operator = dyn_cast<BinaryOperator>(&E))
    return binary(*Operator);
  if (const auto *Operator = dyn_cast<UnaryOperator>(&E))
    return unary(*Operator);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E))
    return construct(*Construction);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      return addressOf(*Variable);
  if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    const ValueDecl &Named = *Member->getMemberDecl();
    if (const auto *Static = dyn_cast<VarDecl>(&Named))
      return addressOf(*Static);
    if (isa<FieldDecl>(Named)) {
      const Term *Place = fieldOf(valueOf(Member->getBase()), Named);
      return Named.getType()->isReferenceType() || !isObject(E)
                 ? load(Place, Named.getType(), E)
                 : Place;
    }
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E);
      Element && Element->getBase()->getType()->isPointerType())
    return element(*Element);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return Pool.select(Pool.cast(valueOf(Choice->getCond()), BoolWidth),
                       valueOf(Choice->getTrueExpr()),
                       valueOf(Choice->getFalseExpr()));
  if (isa<CXXThisExpr>(E)) {
    const Function *Owner = Active->Self.Runs;
    while (Owner->enclosing())
      Owner = Owner->enclosing();
    const Term *Object = Objects.lookup(Owner);
    return Object ? Object : Pool.unknown(PointerWidth);
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E)) {
    const Expr &Inner = *Temporary->getSubExpr();
    if (isObject(Inner))
      return valueOf(&Inner);
    const Term *Place = newLocal();
    store(Place, E.getType(), valueOf(&Inner), E);
    return Place;
  }
  if (const auto *List = dyn_cast<InitListExpr>(&E)) {
    if (List->getNumInits() == 1 && (!isObject(E) || List->isTransparent()))
      return valueOf(List->getInit(0));
    const Term *Place = unknown(E);
    if (const auto *Class = E.getType()->getAsCXXRecordDecl();
        Class && Class->getNumBases() == 0 && !Class->isUnion())
      for (const auto [Field, Value] :
           llvm::zip(Class->fields(), List->inits()))
        initialise(fieldOf(Place, *Field), Field->getType(), valueOf(Value),
                   *Value);
    return Place;
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return closure(*Lambda);
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(&E))
    if (const auto *Getter =
            dyn_cast_or_null<CallExpr>(Property->getResultExpr()))
      return call(*Getter);
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return valueOf(Full->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E)) {
    const Term *Object = valueOf(Bound->getSubExpr());
    if (isShortLived(*Active->Self.Runs, *Bound))
      destroy(newLocal(), E.getType(), E);
    return Object;
  }
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return valueOf(Default->getExpr());
  const Term *Constant = constantOf(E);
  return Constant ? Constant : unknown(E);
}

} // namespace cuda_tidy
