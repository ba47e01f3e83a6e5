#include "analysis/host/PointerFlow.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Values.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

PointerFlow::PointerFlow(Unit &U) : U(U), Flags(isFlagParameter) {
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr>())
      if (const auto *E = cast<Expr>(S); E->getType()->isPointerType())
        Mentions[E->getReferencedDeclOfCallee()].push_back({&F, E});
}

static bool movesPointer(const Stmt *S) {
  const auto *Sum = dyn_cast_or_null<BinaryOperator>(S);
  return Sum && Sum->isAdditiveOp();
}

static bool carries(const Expr &E) {
  const auto *Copy = dyn_cast<CXXConstructExpr>(&E);
  return (E.getType()->isPointerType() ||
          frameworkOf(E.getType()) == Framework::AccessorClass) &&
         (movesPointer(&E) ||
          (Copy && Copy->getConstructor()->isCopyOrMoveConstructor()) ||
          isa<CastExpr, ParenExpr, FullExpr, MaterializeTemporaryExpr,
              ConditionalOperator>(E));
}

const Expr &carrierOf(const Use &Pointer) {
  for (const Expr *E = Pointer.At;;) {
    const auto *User = dyn_cast_or_null<Expr>(Pointer.In->parent(E));
    if (!User || !carries(*User))
      return *E;
    E = User;
  }
}

const Expr *placeAssigned(const Use &Value) {
  const Stmt *User = Value.In->parent(Value.At);
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(User);
      Set && Set->getOpcode() == BO_Assign && Set->getRHS() == Value.At)
    return Set->getLHS()->IgnoreParens();
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(User);
  return Call && Call->getOperator() == OO_Equal && Call->getArg(1) == Value.At
             ? Call->getArg(0)->IgnoreParenImpCasts()
             : nullptr;
}

const ValueDecl *holderOf(const Use &Value) {
  const Stmt *User = Value.In->parent(Value.At);
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(User))
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == Value.At)
        return V;
  const Expr *Place = placeAssigned(Value);
  return isa_and_nonnull<DeclRefExpr, MemberExpr>(Place)
             ? dyn_cast<ValueDecl>(Place->getReferencedDeclOfCallee())
             : nullptr;
}

/// Code that is not in sight is judged by the type that it takes.
static Usage ofUnseen(QualType Pointer) {
  return {/*IsIndexed=*/true, Pointer->getPointeeType().isConstQualified()};
}

Usage PointerFlow::ofHolder(const ValueDecl &Holder) {
  if (const auto [Entry, IsNew] = Known.try_emplace(&Holder);
      !IsNew || Depth == budget::ValueDepth)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Usage All;
  bool IsLoaded = false;
  for (const Use &Mention : Mentions[&Holder]) {
    All.add(of(Mention));
    // A test of the address, as for its alignment, uses no element.
    const Stmt *User = Mention.In->parent(&carrierOf(Mention));
    const auto *Test = dyn_cast_or_null<BinaryOperator>(User);
    IsLoaded |= isOnlyRead(*Mention.In, *Mention.At) &&
                !isa_and_nonnull<CastExpr>(User) &&
                !(Test && Test->isEqualityOp());
  }
  // A kernel in another file takes the struct.
  if (!IsLoaded && isa<FieldDecl>(Holder))
    All = ofUnseen(Holder.getType());
  return Known[&Holder] = All;
}

Usage PointerFlow::ofArgument(const CallExpr &Call, const Expr &Argument) {
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  const unsigned Index = llvm::find(Arguments, &Argument) - Arguments.begin();
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (const Function *Body = U.code().find(Callee))
    return Index < Body->decl().getNumParams()
               ? ofHolder(*Body->decl().getParamDecl(Index))
               : Usage();
  if (!Callee || U.toolkit().isUserCode(Callee->getLocation()))
    return ofUnseen(Argument.getType());
  const Framework Does = frameworkOf(Callee);
  if (Does == Framework::PolicyAlgorithm || Does == Framework::WrapsPointer)
    return {/*IsIndexed=*/true, /*IsRead=*/Index < 2};
  if (Does == Framework::DeviceAlgorithm && Index < Callee->getNumParams()) {
    const bool IsInput =
        cubParameter(*Callee->getParamDecl(Index)) == Framework::Input;
    return {IsInput, IsInput};
  }
  // `__ldg(v + i)` and CUB's `Load(v, items)`
  if (Callee->hasAttr<CUDADeviceAttr>() && !Callee->hasAttr<CUDAHostAttr>())
    return {isa<CXXMethodDecl>(Callee) &&
                frameworkOf(cast<CXXMethodDecl>(Callee)->getParent()) ==
                    Framework::BlockCollective,
            Argument.getType()->getPointeeType().isConstQualified()};
  // Any other library is told the layout, or takes one element.
  const ApiFunction *Api = apiOf(Call, U.toolkit());
  return Api && Api->Does == Action::Copies
             ? Usage{/*IsIndexed=*/false, Api->source() == Index}
             : Usage();
}

Usage PointerFlow::of(const Use &Pointer) {
  const Function &F = *Pointer.In;
  const Expr &Whole = carrierOf(Pointer);
  const Stmt *User = F.parent(&Whole);
  Usage Result;
  const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(User);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  if (Element || (Unary && Unary->getOpcode() == UO_Deref)) {
    const Stmt *Outer = F.parent(User);
    const auto *Taken = dyn_cast_or_null<UnaryOperator>(Outer);
    if (Taken && Taken->getOpcode() == UO_AddrOf)
      Result = of({&F, Taken});
    else
      Result.IsRead = isOnlyRead(F, *cast<Expr>(User));
    const auto *Set = dyn_cast_or_null<BinaryOperator>(Outer);
    Result.IsAssigned |=
        Set && Set->isAssignmentOp() && Set->getLHS() == User &&
        !U.get<Values>().isDead(F, *Set) && !Flags.finds(F, *Set);
    Result.IsIndexed |=
        Element && !isNullPointer(*Element->getIdx(), U.context());
  } else if (const ValueDecl *Holder = holderOf({&F, &Whole})) {
    Result = ofHolder(*Holder);
  } else if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) {
    Result = ofArgument(*Call, Whole);
  }
  for (const Stmt *Part = Pointer.At; Part != &Whole;)
    Result.IsIndexed |= movesPointer(Part = F.parent(Part));
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(User);
  Result.IsIndexed |= Step || (Unary && Unary->isIncrementDecrementOp());
  return Result;
}

} // namespace cuda_tidy
