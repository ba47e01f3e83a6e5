#include "analysis/tensors/Keepers.h"
#include "analysis/code/Cfgs.h"
#include "analysis/code/GuardSearch.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/PointerFlow.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {

Keeper keeperOf(Use Value) {
  Value.At = &carrierOf(Value);
  // `Params params{data, n};`
  while (isa_and_nonnull<InitListExpr, FullExpr>(Value.In->parent(Value.At)))
    Value.At = cast<Expr>(Value.In->parent(Value.At));
  const auto *Member = dyn_cast_or_null<MemberExpr>(placeAssigned(Value));
  if (const VarDecl *Whole = Member ? variableIn(*Member->getBase()) : nullptr)
    return {Whole, Member->getMemberDecl()};
  return {holderOf(Value)};
}

namespace {

enum class Effect : uint8_t { None, Replaces, Uses };

} // namespace

static bool isAssigned(const Function &F, const Expr &Place) {
  const Stmt *User = F.parent(&Place);
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(User))
    return Set->getOpcode() == BO_Assign && Set->getLHS() == &Place;
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(User);
  return Call && Call->getOperator() == OO_Equal && Call->getArg(0) == &Place;
}

/// The first thing that \p Method does to that field of its object.
static Effect effectOfMethod(const Function &Method, const ValueDecl &Field) {
  for (const Stmt *S : Method.statementsOf<CXXThisExpr>()) {
    const Stmt *User = Method.parent(S);
    while (isa_and_nonnull<ImplicitCastExpr>(User))
      User = Method.parent(User);
    const auto *Member = dyn_cast_or_null<MemberExpr>(User);
    if (!Member || !isa<FieldDecl>(Member->getMemberDecl()))
      return Effect::Uses;
    if (Member->getMemberDecl() == &Field)
      return isAssigned(Method, *Member) ? Effect::Replaces : Effect::Uses;
  }
  return Effect::None;
}

/// Holds for `&p` in `cudaMalloc(&p, n)` and in `memset(&p, 0, n)`.
static bool isSetByLibrary(Unit &U, const Expr &Argument, const Stmt *User) {
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const auto *Taken = dyn_cast<UnaryOperator>(Argument.IgnoreParenCasts());
  return Call && Call->getDirectCallee() && Taken &&
         Taken->getOpcode() == UO_AddrOf &&
         Argument.getType()->isPointerType() &&
         !Argument.getType()->getPointeeType().isConstQualified() &&
         !U.toolkit().isUserCode(Call->getDirectCallee()->getLocation());
}

/// What the code does to \p Field where \p Name names its holder. A helper is
/// judged by the first thing that it does.
static Effect effectOf(Unit &U, const Use &Name, const ValueDecl *Field,
                       bool FollowsHelpers = true) {
  const Function &F = *Name.In;
  const Expr *Whole = Name.At;
  while (isa_and_nonnull<CastExpr, ParenExpr, UnaryOperator>(F.parent(Whole)))
    Whole = cast<Expr>(F.parent(Whole));
  const Stmt *User = F.parent(Whole);
  if (isAssigned(F, *Name.At) || isa_and_nonnull<CXXDeleteExpr>(User) ||
      isSetByLibrary(U, *Whole, User))
    return Effect::Replaces;
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User); Member && Field)
    if (const Function *Method =
            U.code().find(Member->getMemberDecl()->getAsFunction()))
      return effectOfMethod(*Method, *Field);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      Member && Field && isa<FieldDecl>(Member->getMemberDecl()))
    return Member->getMemberDecl() != Field ? Effect::None
           : isAssigned(F, *Member)         ? Effect::Replaces
                                            : Effect::Uses;
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const Function *Helper = Call && Field && FollowsHelpers
                               ? U.code().find(Call->getDirectCallee())
                               : nullptr;
  if (Helper)
    for (const auto [Parameter, Argument] :
         llvm::zip(Helper->decl().parameters(), explicitArguments(*Call)))
      for (const Use &Inner : U.get<Nests>().all<DeclRefExpr>(*Helper))
        if (Argument == Whole && variableIn(*Inner.At) == Parameter)
          if (const Effect First = effectOf(U, Inner, Field, false);
              First != Effect::None)
            return First;
  return Effect::Uses;
}

/// The test that \p G makes, without a `!`, and what it must give.
static std::pair<StringRef, bool> testOf(Unit &U, const Guard &G) {
  const Expr *Test = G.Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Test);
      Not && Not->getOpcode() == UO_LNot)
    return testOf(U, {Not->getSubExpr(), !G.MustBe});
  return {U.edits().text(Test->getSourceRange()), G.MustBe};
}

/// Holds for a statement under `if (b)` and another under `if (!b)`.
static bool excludeEachOther(Unit &U, const Function &F, const Stmt &A,
                             const Stmt &B) {
  const auto IsOpposed = [&](const Function &, const Guard &OfA) {
    const auto [Text, Value] = testOf(U, OfA);
    const std::pair Opposite(Text, !Value);
    return !Text.empty() &&
           GuardSearch([&](const Function &, const Guard &OfB) {
             return testOf(U, OfB) == Opposite;
           }).finds(F, B);
  };
  return GuardSearch(IsOpposed).finds(F, A);
}

bool isUsedAfter(Unit &U, const Function &F, const Stmt &Store,
                 const Stmt &Scope, const Keeper &Kept) {
  const CFG *Graph = U.get<Cfgs>().of(F);
  if (!Graph)
    return false;
  const Stmt *Storing = &Store;
  while (isa_and_nonnull<Expr>(F.parent(Storing)))
    Storing = F.parent(Storing);
  Nests &Text = U.get<Nests>();
  llvm::DenseMap<const Stmt *, Effect> Effects;
  for (const Use &Name : Text.all<DeclRefExpr>(F))
    if (const Stmt *Place = Text.lift(Name, F);
        cast<DeclRefExpr>(Name.At)->getDecl() == Kept.Holder &&
        !F.encloses(Storing, Place))
      if (const Effect Does = effectOf(U, Name, Kept.Field);
          Does != Effect::Uses ||
          !(F.encloses(&Scope, Place) || excludeEachOther(U, F, Store, *Place)))
        Effects[Place] = std::max(Effects[Place], Does);

  const auto StatementOf = [](const CFGElement &Element) {
    const auto Plain = Element.getAs<CFGStmt>();
    return Plain ? Plain->getStmt() : nullptr;
  };
  SmallVector<std::pair<const CFGBlock *, size_t>> Pending;
  for (const CFGBlock *Block : *Graph)
    for (const auto [Index, Element] : llvm::enumerate(*Block))
      if (StatementOf(Element) == &Store)
        Pending.emplace_back(Block, Index + 1);
  llvm::SmallPtrSet<const CFGBlock *, 16> Seen;
  while (!Pending.empty()) {
    auto [Block, Index] = Pending.pop_back_val();
    Effect First = Effect::None;
    for (; First == Effect::None && Index < Block->size(); ++Index)
      First = Effects.lookup(StatementOf((*Block)[Index]));
    if (First == Effect::Uses)
      return true;
    for (const CFGBlock *Next : Block->succs())
      if (First == Effect::None && Next && Seen.insert(Next).second)
        Pending.emplace_back(Next, 0);
  }
  return false;
}

} // namespace cuda_tidy
