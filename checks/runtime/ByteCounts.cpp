#include "runtime/ByteCounts.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_tidy {

SmallVector<QualType, 2> elementTypes(const Event &Call) {
  const ASTContext &Context = Call.In->decl().getASTContext();
  SmallVector<QualType, 2> Types;
  for (const auto [Index, R] : llvm::enumerate(Call.Api->Roles)) {
    if (R < Role::Result || R > Role::FromArray)
      continue;
    for (const Expr *E = Call.call().getArg(Index); E;) {
      QualType Type = E->getType();
      // A symbol is passed by reference.
      if (E != Call.call().getArg(Index) || !E->isGLValue())
        Type = Type->isArrayType() ? Type : Type->getPointeeType();
      if (R == Role::Result && !Type.isNull())
        Type = Type->getPointeeType();
      if (!Type.isNull() && sizeOf(Context.getBaseElementType(Type), Context))
        Types.push_back(Context.getBaseElementType(Type).getUnqualifiedType());
      const auto *Cast = dyn_cast<CastExpr>(E->IgnoreParens());
      E = Cast && Cast->getCastKind() != CK_LValueToRValue && !Cast->isGLValue()
              ? Cast->getSubExpr()
              : nullptr;
    }
  }
  return Types;
}

bool isNumber(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return Type->isArithmeticType() || Type->isEnumeralType();
  return llvm::hasSingleElement(Record->fields()) &&
         Record->field_begin()->getType()->isRealType();
}

bool isMadeOf(QualType Whole, QualType Part, const ASTContext &Context) {
  Whole = Context.getBaseElementType(Whole);
  if (const auto *Complex = Whole->getAs<ComplexType>())
    Whole = Complex->getElementType();
  if (Context.hasSameUnqualifiedType(Whole, Part) ||
      (isNumber(Whole) && isNumber(Part) &&
       sizeOf(Whole, Context) == sizeOf(Part, Context)))
    return true;
  const RecordDecl *Record = Whole->getAsRecordDecl();
  if (!Record || !sizeOf(Whole, Context))
    return false;
  const auto Holds = [&](QualType Inner) {
    return isMadeOf(Inner, Part, Context);
  };
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return llvm::any_of(
             Record->fields(),
             [&](const FieldDecl *F) { return Holds(F->getType()); }) ||
         (Class && llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &B) {
            return Holds(B.getType());
          }));
}

static bool isProduct(const Stmt *S) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
  return Binary && Binary->getOpcode() == BO_Mul;
}

static bool mentionsSize(const Stmt *S) {
  return S && (isa<UnaryExprOrTypeTraitExpr>(S) ||
               llvm::any_of(S->children(), mentionsSize));
}

/// Whether \p E is a local that is scaled in place, as by `size *= 4`.
static bool isRescaled(Unit &U, const Function &F, const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(&E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable &&
         llvm::any_of(U.get<Values>().writesIn(F).changesOf(*Variable),
                      [](const Stmt *S) {
                        const auto *Write = dyn_cast_or_null<BinaryOperator>(S);
                        return Write &&
                               (Write->isCompoundAssignmentOp() ||
                                isProduct(Write->getRHS()->IgnoreParenCasts()));
                      });
}

Product::Product(Unit &U, const Function &F, const Expr &E) {
  constexpr size_t MostSteps = 64;
  SmallVector<const Expr *> Pending{&E};
  bool IsNamed = false;
  for (size_t Step = 0; !Pending.empty(); ++Step) {
    const Expr *Written = Pending.pop_back_val()->IgnoreParenCasts();
    const Expr *Factor = U.get<Values>().source(F, {Written, {}});
    // Keep a named constant as written, so that counts are matched by name.
    if (!Factor || isa<IntegerLiteral>(Factor))
      Factor = Written;
    const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(Factor);
    if (Size && Size->getKind() == UETT_SizeOf) {
      Sizes.push_back(Size);
    } else if (isProduct(Factor) && Step < MostSteps) {
      Pending.push_back(cast<BinaryOperator>(Factor)->getRHS());
      Pending.push_back(cast<BinaryOperator>(Factor)->getLHS());
    } else {
      Counts.push_back(Factor);
      HidesSize |= mentionsSize(Factor) || isRescaled(U, F, *Factor);
      IsNamed |=
          !isa<IntegerLiteral>(Factor) || Factor->getExprLoc().isMacroID();
      llvm::FoldingSetNodeID Shape;
      Factor->Profile(Shape, U.context(), /*Canonical=*/true);
      CountsKey += llvm::hash_value(Shape.ComputeHash());
    }
  }
  if (!IsNamed)
    CountsKey = 0;
}

/// The size of the elements, for a container that has a `value_type`.
static std::optional<int64_t> elementSizeOf(const CXXRecordDecl *Class) {
  if (!Class)
    return std::nullopt;
  ASTContext &Context = Class->getASTContext();
  for (const Decl *D : Class->lookup(&Context.Idents.get("value_type")))
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
      return sizeOf(Alias->getUnderlyingType(), Context);
  return std::nullopt;
}

ElementCounts::Shown ElementCounts::read(const Function &F) {
  Shown Found;
  const auto Add = [&](const Expr &Count, std::optional<int64_t> Size,
                       const Expr &At) {
    const Product Parts(U, F, Count);
    if (!Size && Parts.Sizes.size() == 1)
      Size = sizeOf(Parts.Sizes.front()->getTypeOfArgument(), U.context());
    else if (!Parts.Sizes.empty())
      return;
    if (Size && Parts.CountsKey && !Parts.HidesSize)
      Found.try_emplace({Parts.CountsKey, *Size}, &At);
  };
  for (const Stmt *S : F.statementsOf<BinaryOperator, CXXNewExpr,
                                      CXXConstructExpr, CallExpr>()) {
    const auto &E = *cast<Expr>(S);
    const auto *New = dyn_cast<CXXNewExpr>(S);
    const auto *Made = dyn_cast<CXXConstructExpr>(S);
    if (isProduct(S)) {
      const Stmt *Outer = F.parent(S);
      while (isa_and_nonnull<ParenExpr, CastExpr>(Outer))
        Outer = F.parent(Outer);
      if (!isProduct(Outer))
        Add(E, std::nullopt, E);
    } else if (New && New->getArraySize().value_or(nullptr)) {
      Add(**New->getArraySize(), sizeOf(New->getAllocatedType(), U.context()),
          E);
    } else if (const auto *Call = dyn_cast<CallExpr>(S);
               Call && Call->getBuiltinCallee() == Builtin::BIcalloc &&
               Call->getNumArgs() == 2) {
      Add(*Call->getArg(0), U.get<Values>().integer(F, {Call->getArg(1), {}}),
          E);
    } else if (Made && Made->getNumArgs() > 0 &&
               Made->getArg(0)->getType()->isIntegerType() &&
               Made->getConstructor()->getParent()->getName() == "vector") {
      Add(*Made->getArg(0), elementSizeOf(Made->getConstructor()->getParent()),
          E);
    }
  }
  return Found;
}

const Expr *ElementCounts::evidence(const Function &F, const Product &Bytes,
                                    QualType Element) {
  const std::optional<int64_t> Size = sizeOf(Element, U.context());
  if (Bytes.HidesSize || !Size)
    return nullptr;
  if (Bytes.Counts.size() == 1)
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Bytes.Counts.front());
        Call && Call->getMethodDecl() &&
        Call->getMethodDecl()->getIdentifier()) {
      const CXXMethodDecl &Method = *Call->getMethodDecl();
      if (Method.getName() == "numel" ||
          (Method.getName() == "size" && Call->getNumArgs() == 0 &&
           elementSizeOf(Method.getParent()) > 1))
        return Call;
    }
  if (!ByFunction.count(&F))
    ByFunction[&F] = read(F);
  const Shown &Known = ByFunction[&F];
  const auto Found = Known.find({Bytes.CountsKey, *Size});
  return Found == Known.end() ? nullptr : Found->second;
}

const Expr *ElementCounts::unscaledAddend(const Function &F, const Expr &Sum,
                                          QualType Element, bool NeedsWhole) {
  SmallVector<const Expr *> Addends;
  const Expr *Rest = &Sum;
  for (const BinaryOperator *Add;
       (Add = dyn_cast<BinaryOperator>(Rest->IgnoreParenImpCasts())) &&
       Add->isAdditiveOp();
       Rest = Add->getLHS())
    Addends.push_back(Add->getRHS());
  Addends.push_back(Rest);
  const int64_t Size = *sizeOf(Element, U.context());
  const auto *Scaled = llvm::find_if(Addends, [&](const Expr *E) {
    const Product Parts(U, F, *E);
    return Parts.Sizes.size() == 1 &&
           sizeOf(Parts.Sizes[0]->getTypeOfArgument(), U.context()) == Size;
  });
  if (Size == 1 || !isNumber(Element) || Scaled == Addends.end())
    return nullptr;
  const Product Bytes(U, F, **Scaled);
  const auto IsAmong = [&](const Expr *Factor, ArrayRef<const Expr *> All) {
    return llvm::any_of(All, [&](const Expr *Count) {
      return isa<IntegerLiteral>(Factor)
                 ? U.sources().getSpellingLoc(Count->getExprLoc()) ==
                       U.sources().getSpellingLoc(Factor->getExprLoc())
                 : Expr::isSameComparisonOperand(Count, Factor);
    });
  };
  // `rows * width * sizeof(T) + 2 * width` pads by two rows.
  const auto AddsRows = [&](const Product &Parts) {
    return Parts.Counts.size() > 1 &&
           llvm::any_of(Parts.Counts,
                        [&](auto *E) { return IsAmong(E, Bytes.Counts); }) &&
           llvm::all_of(Parts.Counts, [&](const Expr *E) {
             return IsAmong(E, Bytes.Counts) || E->isEvaluatable(U.context());
           });
  };
  // Nobody multiplies by 1 on purpose.
  const auto *One = Bytes.Counts.size() == 1
                        ? dyn_cast<IntegerLiteral>(Bytes.Counts.front())
                        : nullptr;
  for (const Expr *E : Addends) {
    const Product Parts(U, F, *E);
    const std::optional<int64_t> Value = U.get<Values>().integer(F, {E, {}});
    // In `n * sizeof(float) + n * 3`, each item has three bytes more.
    const bool IsPerItem = !Bytes.Counts.empty() &&
                           llvm::all_of(Bytes.Counts,
                                        [&](auto *Count) {
                                          return IsAmong(Count, Parts.Counts);
                                        }) &&
                           !isa<IntegerLiteral>(Bytes.Counts.front());
    const bool IsNarrow =
        sizeOf(E->IgnoreParenImpCasts()->getType(), U.context()) < 8;
    if (Parts.Sizes.empty() && !Parts.HidesSize && !IsPerItem &&
        ((One && One->getValue() == 1 && One->getLocation().isFileID() &&
          IsNarrow) ||
         (NeedsWhole && Value && *Value % Size != 0) ||
         evidence(F, Parts, Element) || AddsRows(Parts)))
      return E;
  }
  return nullptr;
}

} // namespace cuda_tidy
