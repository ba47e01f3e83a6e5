#include "analysis/LocalWrites.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_tidy {

using Write = LocalWrites::Write;

LocalWrites::LocalWrites(const Function &F) : F(F) {
  for (const Stmt *S : F.statements()) {
    Order.try_emplace(S, Order.size());
    HasLabels |= isa<LabelStmt>(S);
    if (const auto *Locals = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Locals->decls())
        if (const auto *V = dyn_cast<VarDecl>(D); V && V->hasLocalStorage())
          ByVariable[V].push_back({Write::Assigns, S, {}, V->getInit()});
    } else if (const auto *Use = dyn_cast<DeclRefExpr>(S)) {
      if (const auto *V = dyn_cast<VarDecl>(Use->getDecl());
          V && V->hasLocalStorage())
        addUse(*Use, *V);
    }
  }
}

static bool isZeroingCall(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || Callee->getMemoryFunctionKind() != Builtin::BImemset ||
      Call->getNumArgs() != 3)
    return false;
  const auto *Fill =
      dyn_cast<IntegerLiteral>(Call->getArg(1)->IgnoreImpCasts());
  return Fill && Fill->getValue().isZero() &&
         isa<UnaryExprOrTypeTraitExpr>(Call->getArg(2)->IgnoreParenImpCasts());
}

void LocalWrites::addUse(const DeclRefExpr &Use, const VarDecl &Variable) {
  FieldPath Path;
  const Expr *Place = &Use;
  const Stmt *Outer = F.parent(Place);
  for (; isa_and_nonnull<ParenExpr, MemberExpr>(Outer);
       Outer = F.parent(Place)) {
    if (const auto *Member = dyn_cast<MemberExpr>(Outer)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      // A write to one member of a union changes the others.
      if (!Field || Field->getParent()->isUnion())
        break;
      Path.push_back(Field->getName());
    }
    Place = cast<Expr>(Outer);
  }
  if (Place->getType().isConstQualified())
    return;

  const auto Add = [&](Write::Kind What, const Stmt *At, const Expr *Value) {
    ByVariable[&Variable].push_back({What, At, Path, Value});
  };
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Outer);
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Outer);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(Outer);
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Outer);
  if (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
               Cast->getType().isConstQualified()))
    return;
  if (Binary && Binary->getOpcode() == BO_Assign)
    return Add(Write::Assigns, Outer, Binary->getRHS());
  if ((Binary && Binary->isCompoundAssignmentOp()) ||
      (Unary && Unary->isIncrementDecrementOp()))
    return Add(Write::Changes, Outer, nullptr);
  if (Operator && Operator->getOperator() == OO_Equal &&
      Operator->getArg(0) == Place && Operator->getDirectCallee() &&
      Operator->getDirectCallee()->isTrivial())
    return Add(Write::Assigns, Outer, Operator->getArg(1));
  if (Unary && Unary->getOpcode() == UO_AddrOf) {
    const auto *Passed = dyn_cast_or_null<ImplicitCastExpr>(F.parent(Unary));
    if (Passed && Passed->getType()->isPointerType() &&
        Passed->getType()->getPointeeType().isConstQualified())
      return;
    if (Passed && isZeroingCall(F.parent(Passed)))
      return Add(Write::Zeroes, F.parent(Passed), nullptr);
  }
  Add(Write::Escapes, Place, nullptr);
}

bool LocalWrites::encloses(const Stmt *Outer, const Stmt *Inner) const {
  while (Inner && Inner != Outer)
    Inner = F.parent(Inner);
  return Inner != nullptr;
}

/// Whether \p W is a statement of its own in a block that holds \p Use.
bool LocalWrites::isAlwaysBefore(const Write &W, const Stmt &Use) const {
  if (isa<DeclStmt>(W.At))
    return true;
  const Stmt *Block = F.parent(W.At);
  // `a = b = 1` sets both.
  while (isa_and_nonnull<FullExpr, ImplicitCastExpr>(Block) ||
         (isa_and_nonnull<BinaryOperator>(Block) &&
          cast<BinaryOperator>(Block)->getOpcode() == BO_Assign))
    Block = F.parent(Block);
  // A case label may jump past it.
  return isa_and_nonnull<CompoundStmt>(Block) && encloses(Block, &Use) &&
         !isa_and_nonnull<SwitchStmt>(F.parent(Block));
}

static bool startsWith(ArrayRef<StringRef> Path, ArrayRef<StringRef> Prefix) {
  return Path.take_front(Prefix.size()) == Prefix;
}

const Write *LocalWrites::reaching(const DeclRefExpr &Use,
                                   const FieldPath &Path) const {
  const auto All = ByVariable.find(dyn_cast<VarDecl>(Use.getDecl()));
  if (All == ByVariable.end() || !Order.contains(&Use))
    return nullptr;
  const Write *Last = nullptr;
  SmallVector<const Write *> Later;
  for (const Write &W : All->second) {
    if ((!startsWith(Path, W.Path) && !startsWith(W.Path, Path)) ||
        (W.What == Write::Escapes && encloses(W.At, &Use)))
      continue;
    // In `x = x * 2` the use comes first. A declaration may hold several.
    const bool IsBefore = Order.lookup(W.At) < Order.lookup(&Use) &&
                          !encloses(isa<DeclStmt>(W.At) ? W.Value : W.At, &Use);
    if (IsBefore && W.What == Write::Escapes)
      return nullptr;
    if (IsBefore)
      Last = &W;
    else
      Later.push_back(&W);
  }
  if (!Last || Last->What == Write::Changes || !startsWith(Path, Last->Path) ||
      !isAlwaysBefore(*Last, Use) ||
      (HasLabels && (!Later.empty() || !isa<DeclStmt>(Last->At))))
    return nullptr;
  // A later write comes round again, unless the loop repeats this one too.
  for (const Stmt *Loop = &Use; Loop; Loop = F.parent(Loop)) {
    if (!isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Loop))
      continue;
    const bool IsRepeated =
        encloses(Loop, Last->At) && F.parent(Last->At) != Loop;
    if (llvm::any_of(Later, [&](const Write *W) {
          return encloses(Loop, W->At) &&
                 (!IsRepeated || W->What == Write::Escapes);
        }))
      return nullptr;
  }
  return Last;
}

} // namespace cuda_tidy
