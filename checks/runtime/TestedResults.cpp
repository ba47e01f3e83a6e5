#include "runtime/TestedResults.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Launches.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// A variable or a field, and how many `*` or `[]` are applied to it. All
/// elements of an array count as one.
using Place = std::pair<const ValueDecl *, int>;

/// Where the host code names each place.
struct PlaceUses {
  explicit PlaceUses(Unit &U);
  llvm::DenseMap<Place, SmallVector<Use, 2>> Of;
};

class Handling {
public:
  explicit Handling(Unit &U) : U(U) {}

  /// Whether the code copes if \p Call leaves \p Result as it was.
  bool copes(const Function &F, const Expr &Call, Place Result);

private:
  bool callersTest(const Function &F, const ParmVarDecl *Parameter, int Depth);
  bool isCopyTested(const Function &F, const Expr &At, const Expr &Call);

  Unit &U;
  llvm::SmallPtrSet<const ValueDecl *, 4> Copies;
  llvm::SmallPtrSet<const Expr *, 4> Seen;
};

} // namespace

static Place placeOf(const Expr *E) {
  for (int Depth = 0;;) {
    E = E->IgnoreParenCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
      ++Depth;
      E = Element->getBase();
    } else if (Operator && Operator->getOperator() == OO_Subscript) {
      ++Depth;
      E = Operator->getArg(0);
    } else if (Unary && (Unary->getOpcode() == UO_Deref ||
                         Unary->getOpcode() == UO_AddrOf)) {
      Depth += Unary->getOpcode() == UO_Deref ? 1 : -1;
      E = Unary->getSubExpr();
    } else {
      return {isa<DeclRefExpr, MemberExpr>(E)
                  ? dyn_cast_or_null<ValueDecl>(E->getReferencedDeclOfCallee())
                  : nullptr,
              Depth};
    }
  }
}

PlaceUses::PlaceUses(Unit &U) {
  for (const Function &F : U.code().functions())
    if (F.runsOnHost())
      for (const Stmt *S :
           F.statementsOf<DeclRefExpr, MemberExpr, ArraySubscriptExpr,
                          UnaryOperator, CXXOperatorCallExpr>())
        if (const auto *E = cast<Expr>(S); E->isGLValue())
          if (const Place Named = placeOf(E); Named.first)
            Of[Named].push_back({&F, E});
}

static const Stmt *userBehindCasts(const Function &F, const Stmt *&Value) {
  // A smart pointer is made by a constructor, and tested by a conversion.
  const auto PassesOn = [](const Stmt *S) {
    const auto *Member = dyn_cast_or_null<MemberExpr>(S);
    const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(S);
    return isa_and_nonnull<CastExpr, ParenExpr, FullExpr, CXXConstructExpr,
                           CXXBindTemporaryExpr, MaterializeTemporaryExpr>(S) ||
           (Member && isa<CXXConversionDecl>(Member->getMemberDecl())) ||
           (Call && isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()));
  };
  while (PassesOn(F.parent(Value)))
    Value = F.parent(Value);
  return F.parent(Value);
}

const Stmt *testOf(const Function &F, const Expr &E) {
  const Stmt *Value = &E;
  const Stmt *User = userBehindCasts(F, Value);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
      Binary && (Binary->isComparisonOp() || Binary->isLogicalOp()))
    return User;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
      Unary && Unary->getOpcode() == UO_LNot)
    return User;
  const auto *Select = dyn_cast_or_null<ConditionalOperator>(User);
  const bool IsCondition =
      isa_and_nonnull<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt>(User) &&
      !isStatement(F, *Value);
  return IsCondition || (Select && Select->getCond() == Value) ||
                 cast<Expr>(Value)->getType()->isBooleanType()
             ? Value
             : nullptr;
}

static Place storedTo(const Function &F, const Expr &E) {
  const Stmt *Value = &E;
  const Stmt *User = userBehindCasts(F, Value);
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User);
      Assignment && Assignment->getOpcode() == BO_Assign &&
      Assignment->getRHS() == Value)
    return placeOf(Assignment->getLHS());
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(User))
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == Value)
        return {V, 0};
  return {};
}

const ValueDecl *receiverOf(const Function &F, const Expr &E) {
  return storedTo(F, E).first;
}

std::optional<const Stmt *> handlerOf(const Function &F, const CallExpr &Call) {
  const Stmt *Test = testOf(F, Call);
  if (const ValueDecl *Status = receiverOf(F, Call))
    for (const Stmt *S : F.statements().drop_front(*F.position(&Call)))
      if (const auto *Name = dyn_cast<DeclRefExpr>(S);
          Name && Name->getDecl() == Status) {
        Test = testOf(F, *Name);
        break;
      }
  // A test in a macro's body is that of a checking macro.
  if (!Test || cast<Expr>(Test)->getExprLoc().isMacroID())
    return std::nullopt;
  const auto *If = dyn_cast_or_null<IfStmt>(F.statementAround(Test));
  const auto *Compared = dyn_cast<BinaryOperator>(Test);
  const bool TestsSuccess =
      Compared ? Compared->getOpcode() == BO_EQ : isa<UnaryOperator>(Test);
  return !If ? nullptr : TestsSuccess ? If->getElse() : If->getThen();
}

/// Whether \p Test only guards \p Call, as in `if (!p) cudaMalloc(&p, n)`, or a
/// release, as in `if (p) cudaFree(p)`, or is an assertion.
static bool isRoutine(Unit &U, const Function &F, const Stmt &Test,
                      Place Result, const Expr &Call) {
  if (U.edits().text(U.sources().getExpansionLoc(Test.getBeginLoc())) ==
      "assert")
    return true;
  const auto *If = dyn_cast_or_null<IfStmt>(F.statementAround(&Test));
  if (!If || If->getElse())
    return false;
  const auto *Compared = dyn_cast<BinaryOperator>(&Test);
  bool Releases = false;
  bool DoesMore =
      isa<UnaryOperator>(Test) || (Compared && Compared->getOpcode() == BO_EQ);
  walk(If->getThen(), [&](const Stmt &S) {
    const auto *Other = dyn_cast<CallExpr>(&S);
    if (Other && llvm::any_of(Other->arguments(), [&](const Expr *Argument) {
          return placeOf(Argument) == Result;
        }))
      (Other->getNumArgs() == 1 && statusReturnedBy(Other->getDirectCallee())
           ? Releases
           : DoesMore) = true;
    // A jump in a macro is that of a checking macro.
    DoesMore |= isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S) &&
                S.getBeginLoc().isFileID();
    return true;
  });
  return F.encloses(If->getThen(), &Call) || (Releases && !DoesMore);
}

static bool mayFollow(const Function &F, const Stmt &Later, const Expr &Call) {
  for (const Stmt *Loop = &Call; Loop; Loop = F.statementAround(Loop))
    if (isLoop(Loop) && F.encloses(Loop, &Later))
      return !F.encloses(&Call, &Later);
  return F.position(&Later) > F.position(&Call) && !F.encloses(&Call, &Later);
}

/// Whether a caller of \p F tests what it passed for \p Parameter, or the
/// return value if \p Parameter is null.
bool Handling::callersTest(const Function &F, const ParmVarDecl *Parameter,
                           int Depth) {
  return llvm::any_of(F.uses(), [&](const Use &By) {
    const Stmt *User = By.At;
    while (isa_and_nonnull<DeclRefExpr, MemberExpr, ImplicitCastExpr>(User))
      User = By.In->parent(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (!Call)
      return false;
    if (!Parameter)
      return testOf(*By.In, *Call) ||
             copes(*By.In, *Call, storedTo(*By.In, *Call));
    const ArrayRef<const Expr *> Given = explicitArguments(*Call);
    if (Parameter->getFunctionScopeIndex() >= Given.size())
      return false;
    const auto [Decl, Own] = placeOf(Given[Parameter->getFunctionScopeIndex()]);
    return copes(*By.In, *Call, {Decl, Own + Depth});
  });
}

/// Whether the value at \p At goes on to a variable or a helper that tests it.
bool Handling::isCopyTested(const Function &F, const Expr &At,
                            const Expr &Call) {
  const Stmt *Value = &At;
  Place Copy = storedTo(F, At);
  if (const auto *Passed =
          dyn_cast_or_null<CallExpr>(userBehindCasts(F, Value)))
    if (const Function *Helper = U.code().find(Passed->getDirectCallee());
        Helper && testOf(F, *Passed))
      for (const auto [Argument, Parameter] :
           llvm::zip(explicitArguments(*Passed), Helper->decl().parameters()))
        if (Argument == Value)
          Copy = {Parameter, 0};
  if (!Copy.first || !Copies.insert(Copy.first).second)
    return false;
  return llvm::any_of(U.get<PlaceUses>().Of.lookup(Copy), [&](const Use &Next) {
    if (Next.In == &F && !mayFollow(F, *Next.At, At))
      return false;
    const Stmt *Test = testOf(*Next.In, *Next.At);
    return Test ? !isRoutine(U, *Next.In, *Test, Copy, Call)
                : isCopyTested(*Next.In, *Next.At, Call);
  });
}

bool Handling::copes(const Function &F, const Expr &Call, Place Result) {
  const auto [Decl, Depth] = Result;
  if (!Decl || !Seen.insert(&Call).second)
    return false;
  const auto *Variable = dyn_cast<VarDecl>(Decl);
  const auto *Parameter = dyn_cast<ParmVarDecl>(Decl);
  const Expr *Preset =
      Variable && !Parameter && Depth == 0 ? Variable->getInit() : nullptr;
  bool IsPointer = false, IsTested = false, IsUsed = false;
  bool IsReturned = false, IsAssigned = false;
  for (const auto &[In, At] : U.get<PlaceUses>().Of.lookup(Result)) {
    const Stmt *Value = At;
    const Stmt *User = userBehindCasts(*In, Value);
    IsPointer |= At->getType()->isPointerType() ||
                 At->getType().getAsString() == "CUdeviceptr";
    if (In != &F || mayFollow(F, *At, Call)) {
      const Stmt *Test = testOf(*In, *At);
      IsTested |= Test ? !isRoutine(U, *In, *Test, Result, Call)
                       : In == &F && IsPointer && isCopyTested(F, *At, Call);
      IsReturned |= In == &F && isa_and_nonnull<ReturnStmt>(User);
      IsUsed |= In == &F && !isa_and_nonnull<ReturnStmt>(User);
    } else if (const auto *Set = dyn_cast_or_null<BinaryOperator>(User);
               Set && Set->getOpcode() == BO_Assign && Set->getLHS() == Value) {
      Preset = Set->getRHS();
      IsAssigned = true;
    }
  }
  const bool HasDefault = Preset && !Preset->isValueDependent() &&
                          Preset->getType()->isScalarType() &&
                          Preset->isEvaluatable(U.context());
  bool IsSet = false;
  if (HasDefault)
    Preset->EvaluateAsBooleanCondition(IsSet, U.context());
  // `cudaDeviceProp properties{};` provides defaults in case the call fails.
  if (isa_and_nonnull<InitListExpr>(Preset) &&
      Preset->getType()->isRecordType())
    return true;
  // `int bytes = 49152; cudaDeviceGetAttribute(&bytes, ...);`
  if (!IsPointer && !isa<ParmVarDecl>(Decl) && Depth == 0 &&
      Decl->getType()->isScalarType())
    return HasDefault && (IsSet || IsTested);
  if (!IsPointer && !Parameter)
    return false;
  // `*out = nullptr; cudaMalloc(out, n);` signals a failure by leaving null.
  const bool IsHandedOut =
      IsReturned ||
      (IsAssigned && (Parameter || !Variable || !Variable->hasLocalStorage()));
  return (IsTested && (IsPointer || HasDefault)) ||
         (HasDefault && IsHandedOut && !IsUsed) ||
         (IsReturned && callersTest(F, nullptr, 0)) ||
         (Parameter && Parameter->getDeclContext() == &F.decl() &&
          callersTest(F, Parameter, Depth)) ||
         llvm::any_of(
             U.get<InactiveCode>().mentionsOf(nameOf(Decl)),
             [&](const InactiveCode::Mention &M) {
               return F.decl().getSourceRange().fullyContains(M.In->Range) &&
                      (M.near(-1).is(tok::exclaim) ||
                       M.near(-2).name() == "if" ||
                       M.near(1).isOneOf(tok::equalequal, tok::exclaimequal));
             });
}

/// Whether the code reads back what \p Call sets, and tests that.
static bool isReadBack(Unit &U, const Function &F, const CallExpr &Call) {
  const StringRef Getter =
      llvm::StringSwitch<StringRef>(apiName(Call, U.toolkit()))
          .Case("cudaSetDevice", "cudaGetDevice")
          .Case("cudaSetDeviceFlags", "cudaGetDeviceFlags")
          .Case("cudaDeviceSetLimit", "cudaDeviceGetLimit")
          .Case("cudaDeviceSetCacheConfig", "cudaDeviceGetCacheConfig")
          .Default("");
  return !Getter.empty() &&
         llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
           const auto &Read = *cast<CallExpr>(S);
           if (apiName(Read, U.toolkit()) != Getter ||
               !mayFollow(F, Read, Call))
             return false;
           const auto [Decl, Depth] = placeOf(Read.getArg(0));
           return llvm::any_of(
               U.get<PlaceUses>().Of.lookup({Decl, Depth + 1}),
               [&](const Use &Next) { return testOf(*Next.In, *Next.At); });
         });
}

bool isPointerTested(Unit &U, const Function &F, const CallExpr &Call) {
  if (Call.getType()->isPointerType() &&
      (testOf(F, Call) || Handling(U).copes(F, Call, storedTo(F, Call))))
    return true;
  return llvm::any_of(Call.arguments(), [&](const Expr *Argument) {
    const QualType Set = Argument->isLValue()
                             ? Argument->getType()
                             : Argument->getType()->getPointeeType();
    const auto [Decl, Depth] = placeOf(Argument);
    return !Set.isNull() && Set->isPointerType() && !Set.isConstQualified() &&
           Handling(U).copes(F, Call, {Decl, Depth + !Argument->isLValue()});
  });
}

bool isFailureHandled(Unit &U, const Function &F, const CallExpr &Call) {
  if (isReadBack(U, F, Call))
    return true;
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && llvm::any_of(Call.arguments(), [&](const Expr *Argument) {
           // A buffer is passed as `void *`, and a result as `T *` or `T &`.
           const QualType Pointee = Argument->getType()->getPointeeType();
           auto [Decl, Depth] = placeOf(Argument);
           if (Argument->isLValue()
                   ? Argument->getType().isConstQualified()
                   : Pointee.isNull() || Pointee->isIncompleteType() ||
                         Pointee.isConstQualified())
             return false;
           return Handling(U).copes(F, Call,
                                    {Decl, Depth + !Argument->isLValue()});
         });
}

} // namespace cuda_tidy
