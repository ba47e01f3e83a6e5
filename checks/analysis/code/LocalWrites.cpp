#include "analysis/code/LocalWrites.h"
#include "analysis/code/KernelArguments.h"
#include "analysis/code/Reads.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_tidy {

using Write = LocalWrites::Write;

LocalWrites::LocalWrites(const Function &F, CaptureTest MayChange) : F(F) {
  for (const Stmt *Call : F.statementsOf<CallExpr>())
    if (!isa<CUDAKernelCallExpr>(Call))
      Launched.insert_range(kernelArgumentsOf(F, *cast<CallExpr>(Call)));
  for (const Stmt *S : F.statementsOf<LabelStmt, DeclStmt, DeclRefExpr>()) {
    HasLabels |= isa<LabelStmt>(S);
    if (const auto *Locals = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Locals->decls())
        if (const auto *V = dyn_cast<VarDecl>(D); V && V->hasLocalStorage())
          ByVariable[V].Writes.push_back({Write::Assigns, S, {}, V->getInit()});
    } else if (const auto *Use = dyn_cast<DeclRefExpr>(S)) {
      const auto *V = dyn_cast<VarDecl>(Use->getDecl());
      if (!V || !V->hasLocalStorage() || isOnlyRead(F, *Use))
        continue;
      if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(F.parent(S));
          !Lambda || MayChange(*Lambda, *V))
        addUse(*Use, ByVariable[V]);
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

void LocalWrites::addUse(const DeclRefExpr &Use, Local &Variable) {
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
  if (Launched.contains(Place))
    return;
  Variable.Changes.push_back(Outer);

  const auto Add = [&](Write::Kind What, const Stmt *At, const Expr *Value) {
    Variable.Writes.push_back({What, At, Path, Value});
  };
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Outer);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(Outer);
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Outer);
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

ArrayRef<const Stmt *> LocalWrites::changesOf(const VarDecl &Variable) const {
  const auto Found = ByVariable.find(&Variable);
  if (Found == ByVariable.end() || Variable.getType().isConstQualified())
    return {};
  return Found->second.Changes;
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
  return isa_and_nonnull<CompoundStmt>(Block) && F.encloses(Block, &Use) &&
         !isa_and_nonnull<SwitchStmt>(F.parent(Block));
}

static bool startsWith(ArrayRef<StringRef> Path, ArrayRef<StringRef> Prefix) {
  return Path.take_front(Prefix.size()) == Prefix;
}

const LocalWrites::History &LocalWrites::historyOf(const Local &Variable,
                                                   const FieldPath &Path) {
  const auto [Entry, IsNew] = Variable.ByPath.try_emplace(Path);
  if (!IsNew)
    return Entry->second;
  for (const Write &W : Variable.Writes) {
    if (!startsWith(Path, W.Path) && !startsWith(W.Path, Path))
      continue;
    Entry->second.All.push_back(&W);
    if (W.What == Write::Escapes)
      Entry->second.Escapes.push_back(&W);
  }
  return Entry->second;
}

const Write *LocalWrites::reaching(const DeclRefExpr &Use,
                                   const FieldPath &Path) const {
  const auto Variable = ByVariable.find(dyn_cast<VarDecl>(Use.getDecl()));
  const std::optional<unsigned> Here = F.position(&Use);
  if (Variable == ByVariable.end() || !Here)
    return nullptr;
  const History &Writes = historyOf(Variable->second, Path);
  // The first write and the first escape after the use speak for the rest: a
  // loop around the use that holds any of them holds these.
  SmallVector<const Write *> Later;
  const auto UpToUse = [&](ArrayRef<const Write *> Among) {
    const auto *Next = llvm::partition_point(
        Among, [&](const Write *W) { return F.position(W->At) <= Here; });
    if (Next != Among.end())
      Later.push_back(*Next);
    return ArrayRef(Among.begin(), Next);
  };
  if (llvm::any_of(UpToUse(Writes.Escapes),
                   [&](const Write *W) { return !F.encloses(W->At, &Use); }))
    return nullptr;
  const Write *Last = nullptr;
  for (const Write *W : llvm::reverse(UpToUse(Writes.All))) {
    if (W->What == Write::Escapes)
      continue;
    // In `x = x * 2` the use comes first. A declaration may hold several.
    if (!F.encloses(isa<DeclStmt>(W->At) ? W->Value : W->At, &Use)) {
      Last = W;
      break;
    }
    Later.push_back(W);
  }
  if (!Last || !startsWith(Path, Last->Path) || !isAlwaysBefore(*Last, Use) ||
      (HasLabels && (!Later.empty() || !isa<DeclStmt>(Last->At))))
    return nullptr;
  // A later write comes round again, unless the loop repeats this one too.
  for (const Stmt *Loop = &Use; Loop; Loop = F.statementAround(Loop)) {
    if (!isLoop(Loop))
      continue;
    const bool IsRepeated =
        F.encloses(Loop, Last->At) && F.parent(Last->At) != Loop;
    if (llvm::any_of(Later, [&](const Write *W) {
          return F.encloses(Loop, W->At) &&
                 (!IsRepeated || W->What == Write::Escapes);
        }))
      return nullptr;
  }
  return Last;
}

} // namespace cuda_tidy
