#include "analysis/code/Syntax.h"
#include "analysis/host/Interpreter.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace clang;

namespace cuda_tidy {

const Expr *holderIn(const Expr &Place) {
  const Expr *E = Place.IgnoreParens();
  while (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    E = Element->getBase()->IgnoreParenImpCasts();
    if (!E->getType()->isArrayType())
      return nullptr;
  }
  return isa<DeclRefExpr, MemberExpr>(E) ? E : nullptr;
}

const ValueDecl *placeNamedBy(const Expr *Name) {
  const ValueDecl *Named = nullptr;
  if (const auto *Plain = dyn_cast_or_null<DeclRefExpr>(Name))
    Named = Plain->getDecl();
  else if (const auto *Member = dyn_cast_or_null<MemberExpr>(Name))
    Named = Member->getMemberDecl();
  if (!isa_and_nonnull<VarDecl, FieldDecl>(Named) || isa<ParmVarDecl>(Named) ||
      Named->getType()->isReferenceType())
    return nullptr;
  return cast<ValueDecl>(Named->getCanonicalDecl());
}

const ValueDecl *holderNamedBy(const Expr *Name) {
  const ValueDecl *Place = placeNamedBy(Name);
  return Place && holdsAddress(Place->getASTContext().getBaseElementType(
                      Place->getType()))
             ? Place
             : nullptr;
}

Address Interpreter::valueOf(const Expr *E) const {
  // The CFG has no elements for these.
  while (E) {
    E = E->IgnoreParens();
    if (const auto *Full = dyn_cast<FullExpr>(E))
      E = Full->getSubExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
      E = Member->getExpr();
    else
      break;
  }
  return Results.lookup(E);
}

Address Interpreter::load(Address Place, const Expr &At,
                          const ValueDecl *Holder) {
  Address Value = Now.load(Place, Holder);
  if (Value.Base)
    return Value;
  // It is kept, so that the next load is known to give the same pointer.
  Value = All.get({Region::Opaque, &At, Holder, Place.Base, Place.Offset});
  if (Place.isExact())
    Now.store(Place, Value);
  return Value;
}

void Interpreter::escape(Address Value) {
  if (!Value.Base || Value.Base->What != Region::Variable ||
      !Own.owns(*Value.Base))
    return;
  const std::vector<Slot> *Slots = All.slotsOf(Value.Base->Decl->getType());
  if (!Slots || !Slots->empty())
    Own.Escaped.insert(Value.Base);
}

void Interpreter::store(Address Place, Address Value) {
  escape(Value);
  if (Place.Base && Place.Base->What == Region::Opaque)
    Now.forgetEscaped();
  Now.store(Place, Value);
  JustStored.emplace_back(Place, Value);
}

void Interpreter::forgetObject(Address Place, QualType Type) {
  const std::vector<Slot> *Slots = All.slotsOf(Type);
  if (!Slots)
    return store(Place.plus(std::nullopt), {});
  for (const Slot &S : *Slots)
    store(Place.plus(S.Offset), {});
}

void Interpreter::assign(Address Place, QualType Type, const Expr &Value) {
  const Address From = valueOf(&Value);
  if (holdsAddress(Type))
    return store(Place, From);
  const std::vector<Slot> *Slots = All.slotsOf(Type);
  if (!Slots || !From.Base || From.isNull())
    return forgetObject(Place, Type);
  for (const Slot &S : *Slots)
    store(Place.plus(S.Offset), load(From.plus(S.Offset), Value, S.Field));
}

void Interpreter::access(Address Place, const Expr &At, bool Writes) {
  if (Recorded && Place.Base && !Place.isNull() && !Own.owns(*Place.Base))
    emit({Event::Access, &At, {{Place, &At, Writes}}});
}

void Interpreter::noteStored(const Expr &Place, Address Value) {
  const Expr *Name = Recorded ? holderIn(Place) : nullptr;
  if (const ValueDecl *Holder = holderNamedBy(Name)) {
    Recorded->Stored.emplace_back(Holder, Value);
    Recorded->StoredAt.insert(Name);
  }
}

Address Interpreter::temporary(const Expr &E) {
  const Address Place = All.get({Region::Temporary, &E});
  Now.forget(*Place.Base);
  return Place;
}

Address Interpreter::fieldOf(Address Object, const FieldDecl &Field) const {
  if (Field.isInvalidDecl() || Field.getParent()->isInvalidDecl())
    return {};
  return Object.plus(Context.getFieldOffset(&Field) / Context.getCharWidth());
}

/// What \p Index starts from, if it is the counter of a `for` loop.
static const Expr *firstValueOf(const Function &F, const Expr &Index) {
  const auto *Name = dyn_cast<DeclRefExpr>(Index.IgnoreParenImpCasts());
  const auto *Counter = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Counter || !Counter->getInit())
    return nullptr;
  const Stmt *Declaration = F.parent(Counter->getInit());
  return isa_and_nonnull<ForStmt>(F.parent(Declaration)) ? Counter->getInit()
                                                         : nullptr;
}

Address Interpreter::elementOf(Address Start, QualType Element,
                               const Expr &Index, int Sign) const {
  if (!Start.Base || Start.Is >= Address::Somewhere)
    return Start;
  std::optional<int64_t> Count = integer(&Index);
  const Address::Precision How =
      Count ? Address::Exact : Address::FirstIteration;
  if (!Count)
    Count = integer(firstValueOf(F, Index));
  const std::optional<int64_t> Size = sizeOf(Element, Context);
  return Start.plus(Count && Size ? llvm::checkedMul(*Count, *Size * Sign)
                                  : std::nullopt,
                    How);
}

Address Interpreter::evaluateName(const DeclRefExpr &Name) {
  const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
  if (!Variable)
    return {};
  const Address Place = All.variable(*Variable);
  return Variable->getType()->isReferenceType() ? load(Place, Name, nullptr)
                                                : Place;
}

/// The stream behind `cudaStreamLegacy` or `cudaStreamPerThread`. One of them
/// is the default stream.
std::optional<Address>
Interpreter::specialStream(std::optional<int64_t> Handle) {
  constexpr int64_t Legacy = 1, PerThread = 2;
  const bool IsPerThread =
      U.preprocessor().isMacroDefined("CUDA_API_PER_THREAD_DEFAULT_STREAM");
  if (Handle == (IsPerThread ? PerThread : Legacy))
    return All.null();
  Region Own{Region::Stream};
  Own.IsBlocking = true;
  return Handle == PerThread ? std::optional(All.get(Own)) : std::nullopt;
}

/// The number that a constant at file scope is cast from, or null.
static const Expr *constantBehind(const Expr &Name) {
  const auto *Global =
      dyn_cast_or_null<VarDecl>(Name.getReferencedDeclOfCallee());
  const Expr *Start =
      Global && Global->isFileVarDecl() && Global->getType().isConstQualified()
          ? Global->getAnyInitializer()
          : nullptr;
  return Start ? Start->IgnoreParenCasts() : nullptr;
}

Address Interpreter::evaluateCast(const CastExpr &Cast) {
  const Expr &From = *Cast.getSubExpr();
  Address Value = valueOf(&From);
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    access(Value, From, /*Writes=*/false);
    if (const Expr *Start =
            isStream(Cast.getType()) ? constantBehind(From) : nullptr)
      if (const std::optional<Address> Special = specialStream(integer(Start)))
        return *Special;
    if (holdsAddress(Cast.getType()))
      return load(Value, Cast, holderNamedBy(holderIn(From)));
    return Cast.getType()->isRecordType() ? Value : Address();
  case CK_NullToPointer:
    return All.null();
  case CK_IntegralCast:
    if (!holdsAddress(Cast.getType()))
      return {};
    return integer(&From) == 0 ? All.null() : Value;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    const CXXRecordDecl *Class = From.getType()->isPointerType()
                                     ? From.getType()->getPointeeCXXRecordDecl()
                                     : From.getType()->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Step : Cast.path()) {
      if (!Class || Class->isInvalidDecl() || Step->isVirtual())
        return Value.plus(std::nullopt);
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      Value = Value.plus(Context.getASTRecordLayout(Class)
                             .getBaseClassOffset(Base)
                             .getQuantity());
      Class = Base;
    }
    return Value;
  }
  case CK_BaseToDerived:
  case CK_Dynamic:
    return Value.plus(std::nullopt);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_AddressSpaceConversion:
  case CK_PointerToIntegral:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return Value;
  case CK_IntegralToPointer:
    return isStream(Cast.getType())
               ? specialStream(integer(Cast.getSubExpr())).value_or(Value)
               : Value;
  default:
    return {};
  }
}

Address Interpreter::evaluateUnary(const UnaryOperator &E) {
  const Address Operand = valueOf(E.getSubExpr());
  if (E.getOpcode() == UO_Deref || E.getOpcode() == UO_AddrOf)
    return Operand;
  if (!E.isIncrementDecrementOp())
    return {};
  access(Operand, *E.getSubExpr(), /*Writes=*/false);
  access(Operand, *E.getSubExpr(), /*Writes=*/true);
  if (!holdsAddress(E.getType()))
    return {};
  const Address Before =
      load(Operand, E, holderNamedBy(holderIn(*E.getSubExpr())));
  store(Operand, Before.plus(std::nullopt));
  noteStored(*E.getSubExpr(), Before);
  if (E.isGLValue())
    return Operand;
  return E.isPostfix() ? Before : Before.plus(std::nullopt);
}

Address Interpreter::evaluateBinary(const BinaryOperator &E) {
  const Expr *Left = E.getLHS(), *Right = E.getRHS();
  if (E.isCommaOp())
    return valueOf(Right);
  const auto Moved = [&](Address Start, BinaryOperatorKind Op) {
    if (Op != BO_Add && Op != BO_Sub)
      return Address();
    const QualType Type = Left->getType();
    return elementOf(
        Start, Type->isPointerType() ? Type->getPointeeType() : Context.CharTy,
        *Right, Op == BO_Add ? 1 : -1);
  };
  if (!E.isAssignmentOp()) {
    if (Right->getType()->isPointerType() && E.getOpcode() == BO_Add)
      std::swap(Left, Right);
    return holdsAddress(Left->getType()) && !holdsAddress(Right->getType())
               ? Moved(valueOf(Left), E.getOpcode())
               : Address();
  }

  const Address Place = valueOf(Left);
  Address Value = valueOf(Right);
  if (E.isCompoundAssignmentOp())
    access(Place, *Left, /*Writes=*/false);
  access(Place, *Left, /*Writes=*/true);
  if (!E.isCompoundAssignmentOp()) {
    assign(Place, Left->getType(), *Right);
  } else if (holdsAddress(Left->getType())) {
    Value = Moved(load(Place, E, holderNamedBy(holderIn(*Left))),
                  BinaryOperator::getOpForCompoundAssignment(E.getOpcode()));
    store(Place, Value);
  }
  noteStored(*Left, Value);
  return E.isGLValue() ? Place : Value;
}

Address Interpreter::evaluateList(const InitListExpr &List) {
  if (!List.getType()->isRecordType() && !List.getType()->isArrayType())
    return List.getNumInits() == 1        ? valueOf(List.getInit(0))
           : holdsAddress(List.getType()) ? All.null()
                                          : Address();
  if (List.isTransparent())
    return valueOf(List.getInit(0));
  const Address Object = temporary(List);
  const RecordDecl *Record = List.getType()->getAsRecordDecl();
  if (!Record || Record->isUnion() ||
      llvm::range_size(Record->fields()) != List.getNumInits()) {
    for (const Expr *Part : List.inits())
      escape(valueOf(Part));
    return Object;
  }
  for (const auto [Field, Part] : llvm::zip(Record->fields(), List.inits()))
    if (Part)
      assign(fieldOf(Object, *Field), Field->getType(), *Part);
  return Object;
}

Address Interpreter::evaluate(const Expr &E) {
  if (E.getType().isNull())
    return {};
  if (E.isTypeDependent() || isa<RecoveryExpr>(E))
    return evaluateErroneous(E);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return evaluateName(*Name);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return evaluateCast(*Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return evaluateBinary(*Binary);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return evaluateCall(*Call);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E))
    return construct(*Construction);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return evaluateList(*List);
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return evaluateNew(*New);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return elementOf(valueOf(Element->getBase()), E.getType(),
                     *Element->getIdx());
  if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    const auto *Static = dyn_cast<VarDecl>(Member->getMemberDecl());
    if (!Field && !Static)
      return {};
    const Address Place = Field ? fieldOf(valueOf(Member->getBase()), *Field)
                                : All.variable(*Static);
    return Member->getMemberDecl()->getType()->isReferenceType()
               ? load(Place, E, nullptr)
               : Place;
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    const Address A = valueOf(Choice->getTrueExpr());
    const Address B = valueOf(Choice->getFalseExpr());
    escape(A);
    escape(B);
    return A.join(B);
  }
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E)) {
    // A little early. Its pointers may still be copied, so they are kept.
    if (isa_and_nonnull<FullExpr, CXXFunctionalCastExpr>(F.parent(Bound)))
      emit({Event::Step, nullptr, {}, effectsOfDestroying(E.getType())});
    return valueOf(Bound->getSubExpr());
  }
  if (const auto *Held = dyn_cast<MaterializeTemporaryExpr>(&E)) {
    if (!holdsAddress(E.getType()))
      return E.getType()->isRecordType() ? valueOf(Held->getSubExpr())
                                         : temporary(E);
    const Address Place = temporary(E);
    store(Place, valueOf(Held->getSubExpr()));
    return Place;
  }
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&E)) {
    if (const FunctionDecl *Frees = Delete->getOperatorDelete();
        Frees && !isa<CXXMethodDecl>(Frees) && !U.code().find(Frees))
      release(E, *Delete->getArgument(),
              Delete->isArrayForm() ? Allocator::NewArray : Allocator::New);
    if (Delete->getDestroyedType().isNull() ||
        Delete->getDestroyedType().isDestructedType())
      callUnknown({E, nullptr, {}}, {/*MayWait=*/true});
    return {};
  }
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
    for (const Expr *Captured : Lambda->capture_inits())
      escape(valueOf(Captured));
    return temporary(E);
  }
  if (isa<CXXThisExpr>(E))
    return All.get({Region::This});
  if (isa<StringLiteral>(E)) {
    Region Text{Region::Elements, &E};
    Text.Memory = Space::Pageable;
    return All.get(Text);
  }
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E);
  if (holdsAddress(E.getType()) &&
      (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E) ||
       (Default &&
        Default->getExpr()->IgnoreParenCasts()->isNullPointerConstant(
            Context, Expr::NPC_ValueDependentIsNotNull))))
    return All.null();
  return {};
}

} // namespace cuda_tidy
