#include "precision/FloatSinks.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/MathCalls.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

using Sink = DoubleExpression::Sink;

constexpr StringRef WholeNumber = "a whole number";
constexpr unsigned MostHelperDepth = 4;

using Store = FloatSinks::Store;

/// The local that \p Place is, is a part of, or is reached through.
static Store storeOf(const Expr &Place, const FieldDecl *Last = nullptr) {
  const Expr *E = Place.IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    // The members of a union overlap.
    if (Field && Field->getParent()->isUnion())
      return {storeOf(*Member->getBase()).first, nullptr};
    return storeOf(*Member->getBase(), Last ? Last : Field);
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return storeOf(*Element->getBase(), Last);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && llvm::is_contained({UO_Deref, UO_AddrOf}, Unary->getOpcode())) {
    // From `&p.x`, an index leads to the next fields.
    const Store Inner = storeOf(*Unary->getSubExpr(), Last);
    const bool IsOfField = Unary->getOpcode() == UO_AddrOf &&
                           isa<MemberExpr>(Unary->getSubExpr()->IgnoreParens());
    return {Inner.first, IsOfField && !Last ? nullptr : Inner.second};
  }
  if (const auto *Offset = dyn_cast<BinaryOperator>(E);
      Offset && Offset->isAdditiveOp() && Offset->getType()->isPointerType())
    return storeOf(*Offset->getLHS(), Last);
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return {Variable && Variable->hasLocalStorage() ? Variable : nullptr, Last};
}

static bool overlap(const FieldDecl *A, const FieldDecl *B) {
  return !A || !B || A == B;
}

std::optional<FloatSinks::End> FloatSinks::endAtCall(const CallExpr &Call,
                                                     const Expr &Value) {
  StringRef Name = libraryName(Call, U.toolkit());
  if (isRounding(Call, U.toolkit()) || Name == "modff")
    return End{Sink::Integer, WholeNumber};
  Name.consume_back("f");
  if (llvm::is_contained({"acos", "asin", "acosh", "atanh"}, Name))
    return End{Sink::Float, "whether an inverse function gives NaN near 1"};
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (Helper && Depth < MostHelperDepth) {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    for (const auto [Argument, Parameter] :
         llvm::zip(explicitArguments(Call), Helper->decl().parameters()))
      if (Argument == &Value)
        if (const StringRef What = decidedIn(*Helper, {Parameter, nullptr});
            !What.empty())
          return End{Sink::Float, What};
  }
  if (!Call.getType()->isRealFloatingType())
    return End{};
  if (isPureMath(Call, U.toolkit()) || Helper || Name == "__saturate")
    return std::nullopt;
  return End{};
}

FloatSinks::End FloatSinks::endAtCallers(const Function &F) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  for (const Use &Place : F.uses())
    if (const CallExpr *Call =
            Depth <= MostHelperDepth ? callAt(Place) : nullptr)
      if (const StringRef What = decidedBy(*Place.In, *Call); !What.empty())
        return End{Sink::Float, What};
  return End{};
}

/// None if the parent of \p Value yields a float, which must be followed too.
std::optional<FloatSinks::End> FloatSinks::endAt(const Function &F,
                                                 const Expr &Value) {
  const Stmt *User = F.parent(&Value);
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(User))
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == &Value)
        return End{Sink::Float, "", {V, nullptr}};
  if (isa_and_nonnull<ReturnStmt>(User))
    return endAtCallers(F);
  if (!isa_and_nonnull<Expr>(User))
    return End{};
  if (const auto *Call = dyn_cast<CallExpr>(User))
    return endAtCall(*Call, Value);
  const auto *Binary = dyn_cast<BinaryOperator>(User);
  const QualType Type = cast<Expr>(User)->getType();
  // `t == 0` asks whether `t` was scaled from 0, which no rounding changes.
  if (Binary && Binary->isEqualityOp())
    return End{Sink::Equality,
               constantValue(*Binary->getRHS(), U.context()) == 0.0
                   ? ""
                   : "a test for equality"};
  if (const Stmt *Loop = F.parent(User);
      Binary && Binary->isRelationalOp() && Loop && isLoop(Loop))
    return End{Sink::Float, "how often a loop runs"};
  if (isa<CastExpr, CompoundAssignOperator>(User) && Type->isIntegerType() &&
      !Type->isBooleanType())
    return End{Sink::Integer, WholeNumber};
  // Stop at the local, whose uses are followed separately: `u = g = 0.3 * x`.
  if (Binary && Binary->isAssignmentOp() && Binary->getRHS() == &Value)
    if (const Store Held = storeOf(*Binary->getLHS()); Held.first)
      return End{Sink::Float, "", Held};
  return Type->isRealFloatingType() || isa<InitListExpr>(User)
             ? std::nullopt
             : std::optional(End{});
}

FloatSinks::End FloatSinks::follow(const Function &F, const Expr &E) {
  SmallVector<const Expr *> Path;
  std::optional<End> Result;
  for (const Expr *Value = &E; !Result;
       Value = dyn_cast_or_null<Expr>(F.parent(Value))) {
    const auto Earlier = Ends.find({&F, Value});
    Result = Earlier == Ends.end() ? endAt(F, *Value) : Earlier->second;
    Path.push_back(Value);
  }
  for (const Expr *Value : Path)
    Ends[{&F, Value}] = *Result;
  return *Result;
}

const FloatSinks::Decisions &FloatSinks::decisionsOf(const Function &F) {
  const auto [Entry, IsNew] = ByLocals.try_emplace(&F);
  if (!IsNew)
    return Entry->second;
  // For each local, the fields that take a value, and from where.
  llvm::DenseMap<const VarDecl *,
                 SmallVector<std::pair<const FieldDecl *, Store>>>
      ComputedFrom;
  SmallVector<std::pair<Store, StringRef>> Pending;
  for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr,
                                      ArraySubscriptExpr, UnaryOperator>()) {
    const auto &Place = *cast<Expr>(S);
    const Store Held =
        Place.getType()->isRealFloatingType() ? storeOf(Place) : Store();
    if (!Held.first)
      continue;
    const End Reached = follow(F, Place);
    if (!Reached.Decides.empty())
      Pending.emplace_back(Held, Reached.Decides);
    else if (const auto [Local, Field] = Reached.StoredIn; Local)
      ComputedFrom[Local].emplace_back(Field, Held);
  }
  // A helper or a kernel may read the memory that a pointer leads to.
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  for (const Stmt *S : F.statementsOf<CallExpr>())
    if (const Function *Reader =
            U.code().find(cast<CallExpr>(S)->getDirectCallee());
        Reader && Reader->runsOnDevice() && Depth <= MostHelperDepth)
      for (const auto [Argument, Parameter] :
           llvm::zip(explicitArguments(*cast<CallExpr>(S)),
                     Reader->decl().parameters()))
        if (Argument->getType()->isPointerType() && storeOf(*Argument).first)
          for (const auto &[Field, What] :
               decisionsOf(*Reader).lookup(Parameter))
            if (What == WholeNumber)
              Pending.emplace_back(storeOf(*Argument, Field), What);
  while (!Pending.empty())
    if (const auto [Held, What] = Pending.pop_back_val();
        Entry->second[Held.first].try_emplace(Held.second, What).second)
      for (const auto &[Field, Source] : ComputedFrom[Held.first])
        if (overlap(Field, Held.second))
          Pending.emplace_back(Source, What);
  return Entry->second;
}

StringRef FloatSinks::decidedIn(const Function &F, Store Held) {
  for (const auto &[Field, What] : decisionsOf(F).lookup(Held.first))
    if (overlap(Field, Held.second))
      return What;
  return "";
}

StringRef FloatSinks::decidedThrough(const Function &F, Store Held) {
  if (const StringRef Here = decidedIn(F, Held); !Here.empty())
    return Here;
  const auto *Output = dyn_cast_or_null<ParmVarDecl>(Held.first);
  if (!Output || !Output->getType()->isPointerOrReferenceType())
    return "";
  // An entry that is there early ends a recursion.
  const auto [Entry, IsNew] = ByCallers.try_emplace(Held);
  if (IsNew && llvm::any_of(argumentsFor(F, *Output), [&](const Use &Given) {
        return decidedThrough(*Given.In, storeOf(*Given.At, Held.second)) ==
               WholeNumber;
      }))
    Entry->second = WholeNumber;
  return Entry->second;
}

StringRef FloatSinks::decidedBy(const Function &F, const Expr &E) {
  const auto *Update = dyn_cast<CompoundAssignOperator>(&E);
  const End Reached = follow(F, E);
  return !Reached.Decides.empty()
             ? Reached.Decides
             : decidedThrough(F, Update ? storeOf(*Update->getLHS())
                                        : Reached.StoredIn);
}

} // namespace cuda_tidy
