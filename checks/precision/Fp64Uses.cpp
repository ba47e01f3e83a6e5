#include "precision/Fp64Uses.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;

/// Double, or a structure with one in it, as `double2`.
static bool holdsDouble(QualType Type) {
  if (Type.isNull())
    return false;
  const QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  const RecordDecl *Record = Element->getAsRecordDecl();
  return isDouble(Element) ||
         (Record && !Record->isUnion() && !Record->isInvalidDecl() &&
          llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
            return holdsDouble(Field->getType());
          }));
}

/// Whether \p Place is more than a part of a local variable or a temporary.
static bool isInMemory(const Expr *Place) {
  Place = Place->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Place)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && (!Variable->hasLocalStorage() ||
                        Variable->getType()->isReferenceType());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return Member->isArrow() || isInMemory(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return !Element->getBase()
                ->IgnoreParenImpCasts()
                ->getType()
                ->isArrayType() ||
           isInMemory(Element->getBase());
  if (const auto *Select = dyn_cast<ConditionalOperator>(Place))
    return isInMemory(Select->getTrueExpr()) ||
           isInMemory(Select->getFalseExpr());
  return Place->isLValue() && isa<UnaryOperator, CallExpr, CastExpr>(Place);
}

/// What \p E reads as a whole: a scalar, or a structure that it copies.
static const Expr *placeRead(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getCastKind() == CK_LValueToRValue ? Cast->getSubExpr()
                                                    : nullptr;
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(&E))
    return Copy->getConstructor()->isCopyOrMoveConstructor() &&
                   Copy->getConstructor()->isTrivial()
               ? Copy->getArg(0)
               : nullptr;
  const auto *Assign = dyn_cast<CXXOperatorCallExpr>(&E);
  return Assign && Assign->getOperator() == OO_Equal &&
                 Assign->getDirectCallee() &&
                 Assign->getDirectCallee()->isTrivial()
             ? Assign->getArg(1)
             : nullptr;
}

namespace {

class UseFinder {
public:
  UseFinder(Unit &U, const Function &F,
            llvm::function_ref<bool(const DoubleExpression &)> IsReported);
  std::vector<Fp64Use> run() const;

private:
  bool isLeftOut(const Expr *E) const;
  bool callsLibraryWithDouble(const Expr &E) const;
  std::optional<Fp64Use::Kind> kindOf(const Expr &E) const;
  const ValueDecl *ownDouble(const Decl *D) const;
  const ValueDecl *sourceIn(const Stmt &Root) const;
  const ValueDecl *sourceOf(const Expr &At, const Stmt &Whole) const;

  Unit &U;
  const Function &F;
  /// LeftOut is what is folded, or reported in another way.
  llvm::DenseSet<const Expr *> Computed, LeftOut;
};

} // namespace

UseFinder::UseFinder(
    Unit &U, const Function &F,
    llvm::function_ref<bool(const DoubleExpression &)> IsReported)
    : U(U), F(F) {
  for (const DoubleExpression &E : findDoubleExpressions(U, F)) {
    const bool IsDone = IsReported(E) || !E.computesAtRunTime();
    for (const Node &N : E.Nodes) {
      if (IsDone || N.IsFolded)
        LeftOut.insert(N.E->IgnoreParenImpCasts());
      else if (N.What == Node::Arithmetic || N.What == Node::MathCall)
        Computed.insert(N.E);
    }
  }
}

bool UseFinder::isLeftOut(const Expr *E) const {
  return LeftOut.contains(E->IgnoreParenImpCasts()) || E->isValueDependent() ||
         (E->isPRValue() && E->isEvaluatable(U.context()));
}

/// The user's own functions are reported in their bodies.
bool UseFinder::callsLibraryWithDouble(const Expr &E) const {
  const FunctionDecl *Callee = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    Callee = Call->getDirectCallee();
  else if (const auto *New = dyn_cast<CXXConstructExpr>(&E))
    Callee = New->getConstructor();
  if (!Callee || U.code().find(Callee) || Callee->isTrivial() ||
      Callee->isVariadic() || Callee->isImplicit() ||
      (E.isGLValue() && !isHalf(E.getType())))
    return false;
  return isDouble(E.getType()) ||
         llvm::any_of(E.children(), [&](const Stmt *S) {
           const Expr *Argument = cast<Expr>(S)->IgnoreImplicit();
           const QualType Type = cast<Expr>(S)->getType();
           return (isDouble(Type) ||
                   (isa<CallExpr>(E) && !isa<CXXOperatorCallExpr>(E) &&
                    holdsDouble(Type))) &&
                  !isLeftOut(Argument);
         });
}

std::optional<Fp64Use::Kind> UseFinder::kindOf(const Expr &E) const {
  if (Computed.contains(&E))
    return isa<CallExpr>(E) ? Fp64Use::Call : Fp64Use::Arithmetic;
  if (const Expr *Place = placeRead(E);
      Place && holdsDouble(Place->getType()) && isInMemory(Place))
    return Fp64Use::Load;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && isDouble(E.getType()) &&
      (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_Minus))
    return Fp64Use::Arithmetic;
  if (const auto *Cast = dyn_cast<CastExpr>(&E);
      Cast && E.isPRValue() && E.getType()->isArithmeticType() &&
      Cast->getSubExpr()->getType()->isArithmeticType() &&
      isDouble(E.getType()) != isDouble(Cast->getSubExpr()->getType()))
    return Fp64Use::Conversion;
  return callsLibraryWithDouble(E) ? std::optional(Fp64Use::Call)
                                   : std::nullopt;
}

/// \p D, if it is the user's and is, points to or returns a double.
const ValueDecl *UseFinder::ownDouble(const Decl *D) const {
  const auto *Value = dyn_cast_or_null<ValueDecl>(D);
  if (!Value || Value->isImplicit() || !Value->getDeclName() ||
      !U.toolkit().isUserCode(Value->getLocation()))
    return nullptr;
  const FunctionDecl *Callee = Value->getAsFunction();
  QualType Type = Callee ? Callee->getReturnType() : Value->getType();
  while (!Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  return holdsDouble(Type) ? Value : nullptr;
}

const ValueDecl *UseFinder::sourceIn(const Stmt &Root) const {
  SmallVector<const Stmt *> Pending{&Root};
  while (!Pending.empty()) {
    const auto *E = dyn_cast_or_null<Expr>(Pending.pop_back_val());
    if (!E || isa<UnaryExprOrTypeTraitExpr>(E))
      continue;
    if (isa<DeclRefExpr, MemberExpr>(E)) {
      if (const ValueDecl *Source = ownDouble(E->getReferencedDeclOfCallee()))
        return Source;
      // `p.mass` is no double, whatever else `p` holds.
      if (E->getType()->isArithmeticType() && !isDouble(E->getType()))
        continue;
    }
    const SmallVector<const Stmt *> Children(E->children());
    llvm::append_range(Pending, llvm::reverse(Children));
  }
  return nullptr;
}

/// A double among the operands, or else the one that receives the result.
const ValueDecl *UseFinder::sourceOf(const Expr &At, const Stmt &Whole) const {
  if (const ValueDecl *Source = sourceIn(At))
    return Source;
  for (const Stmt *S = &At; S != &Whole; S = F.parent(S))
    if (const auto *Call = dyn_cast<CallExpr>(F.parent(S));
        Call && Call->getDirectCallee() && !isa<CXXOperatorCallExpr>(Call))
      for (const auto [Argument, Parameter] :
           llvm::zip(Call->arguments(), Call->getDirectCallee()->parameters()))
        if (Argument == S && ownDouble(Parameter))
          return Parameter;
  if (const ValueDecl *Source = sourceIn(Whole))
    return Source;
  const Stmt *Parent = F.parent(&Whole);
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(Parent))
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == &Whole)
        return ownDouble(V);
  return isa_and_nonnull<ReturnStmt>(Parent) ? ownDouble(&F.decl()) : nullptr;
}

std::vector<Fp64Use> UseFinder::run() const {
  llvm::DenseMap<const Stmt *, const Stmt *> WholeOf;
  llvm::MapVector<const Stmt *, Fp64Use> Uses;
  for (const Stmt *S : F.statements()) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E)
      continue;
    const Stmt *Outer = WholeOf.lookup(F.parent(S));
    const Stmt *Whole = Outer ? Outer : S;
    WholeOf[S] = Whole;
    if (E->getType().isNull() || E->containsErrors())
      continue;
    const std::optional<Fp64Use::Kind> What = kindOf(*E);
    if (!What || isLeftOut(E))
      continue;
    const Fp64Use Found{*What, E, Whole, nullptr};
    if (Fp64Use &Known = Uses.insert({Whole, Found}).first->second;
        Known.What < Found.What)
      Known = Found;
  }
  std::vector<Fp64Use> All;
  for (const auto &[Whole, Found] : Uses)
    All.push_back({Found.What, Found.At, Whole, sourceOf(*Found.At, *Whole)});
  return All;
}

std::vector<Fp64Use>
findFp64Uses(Unit &U, const Function &F,
             llvm::function_ref<bool(const DoubleExpression &)> IsReported) {
  return UseFinder(U, F, IsReported).run();
}

} // namespace cuda_tidy
