#include "analysis/value/HostNumbers.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/LastError.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/Facts.h"
#include "analysis/value/FieldFacts.h"

using namespace clang;

namespace cuda_tidy {

/// Holds for `long(gigabytes * 1e9 / 8)`, but not for a result of `pow`.
static bool isCutFromReal(const Term &T) {
  return T.Kind == Op::Derived && T.Operands[0] && !T.Operands[1] &&
         T.Operands[0]->Type.Bits == 0 && T.Operands[0]->Kind != Op::Call;
}

bool isCount(const Term &T) {
  if (T.Type.Bits < IndexWidth.Bits ||
      (T.Origin && T.Origin->getType()->isPointerType()) ||
      (T.Variable && T.Variable->getType()->isPointerType()))
    return false;
  // A call that is given a count may be the one that divides or pads it.
  if (T.Kind == Op::Call)
    return llvm::all_of(explicitArguments(*cast<CallExpr>(T.Origin)),
                        [&](const Expr *Argument) {
                          return !Argument->getType()->isArithmeticType() ||
                                 isa<IntegerLiteral, UnaryOperator>(
                                     Argument->IgnoreParenImpCasts());
                        });
  return T.Kind == Op::Variable ||
         (T.Kind == Op::Unknown &&
          isa_and_nonnull<MemberExpr, ArraySubscriptExpr>(T.Origin)) ||
         isCutFromReal(T);
}

bool isFieldOrGlobal(Unit &U, const Term &T) {
  return T.holder() &&
         (T.Kind == Op::Unknown ||
          (T.Kind == Op::Variable && !U.get<Values>().ownerOf(*T.Variable)));
}

/// What holds or points to the struct \p E: a name, or `this`.
static const Expr *handleOf(const Expr &E) {
  const Expr *Plain = E.IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
  const auto *Through = dyn_cast<UnaryOperator>(Plain);
  return Through && Through->getOpcode() == UO_Deref
             ? Through->getSubExpr()->IgnoreParenImpCasts()
             : Plain;
}

bool isCallersStruct(const Expr *Argument) {
  return Argument && Argument->getType()->isStructureType() &&
         (isa<CXXThisExpr>(handleOf(*Argument)) ||
          isa_and_nonnull<ParmVarDecl>(variableIn(*handleOf(*Argument))));
}

Operand fieldOf(const Function &F, const Operand &Struct,
                const ValueDecl &Field) {
  if (isCallersStruct(Struct.E))
    for (const Stmt *S : F.statementsOf<MemberExpr>()) {
      const auto &Member = *cast<MemberExpr>(S);
      const Expr *Own = handleOf(*Struct.E),
                 *Other = handleOf(*Member.getBase());
      if (Member.getMemberDecl() == &Field && isOnlyRead(F, Member) &&
          (isa<CXXThisExpr>(Own) ? isa<CXXThisExpr>(Other)
                                 : variableIn(*Other) == variableIn(*Own)))
        return {&Member, {}};
    }
  return Struct.field(Field.getName());
}

/// Whether the function changes nothing that \p E names.
bool HostNumbers::staysTheSame(const Expr &E) {
  Values &Known = U.get<Values>();
  bool Stays = true;
  walk(&E, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable && Known.ownerOf(*Variable))
      Stays &= Known.changesOf(*Variable).empty();
    return Stays;
  });
  const auto *Field = dyn_cast<MemberExpr>(&E);
  return Stays &&
         (!Field || llvm::all_of(F.statementsOf<MemberExpr>(), [&](auto *S) {
           return cast<MemberExpr>(S)->getMemberDecl() !=
                      Field->getMemberDecl() ||
                  isOnlyRead(F, *cast<Expr>(S));
         }));
}

/// After `int n = 100; if (argc > 1) n = atoi(argv[1]);`, the uses of `n` are
/// equal if no change comes between them, in the text or by a loop.
void HostNumbers::addVersion(const Term &T, llvm::FoldingSetNodeID &Key) {
  const ArrayRef<const Stmt *> Changes = U.get<Values>().changesOf(*T.Variable);
  const Stmt *Loop = T.Origin;
  while (Loop && !(isLoop(Loop) && llvm::any_of(Changes, [&](const Stmt *S) {
                     return F.encloses(Loop, S);
                   })))
    Loop = F.statementAround(Loop);
  Key.AddPointer(T.Variable);
  Key.AddPointer(llvm::any_of(Changes, llvm::IsaPred<LambdaExpr>) ? T.Origin
                                                                  : Loop);
  Key.AddInteger(llvm::count_if(Changes, [&](const Stmt *S) {
    return F.position(S) < F.position(T.Origin);
  }));
}

/// Each use of `shape.width` or `x.size(0)` has a term of its own, so its text
/// stands for it.
llvm::FoldingSetNodeID HostNumbers::keyOf(const Term &T) {
  llvm::FoldingSetNodeID Key;
  if (T.Origin && staysTheSame(*T.Origin))
    T.Origin->Profile(Key, U.context(), /*Canonical=*/true);
  else if (T.Variable && !U.get<Values>().ownerOf(*T.Variable))
    Key.AddPointer(T.Variable);
  else if (T.Kind == Op::Variable && T.Origin &&
           U.get<Values>().ownerOf(*T.Variable) == &F)
    addVersion(T, Key);
  else
    Key.AddPointer(&T);
  return Key;
}

/// False for a variable that was last set to something like `n * 1024`.
bool HostNumbers::mayBeAnything(const Term &T) {
  const Function *Owner = T.Kind == Op::Variable && T.Origin
                              ? U.get<Values>().ownerOf(*T.Variable)
                              : nullptr;
  if (!Owner)
    return true;
  const Stmt *Last = nullptr;
  for (const Stmt *Change : U.get<Values>().changesOf(*T.Variable))
    if (Owner != &F || F.position(Change) < F.position(T.Origin))
      Last = Change;
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(Last))
    return Set->getOpcode() == BO_Assign &&
           isCount(U.get<Values>().term(*Owner, {Set->getRHS(), {}}).uncast());
  // `scanf("%d", &n)` and `in >> n`
  const Stmt *User = Last;
  while (isa_and_nonnull<Expr>(User) && !isa<CallExpr>(User))
    User = Owner->parent(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  return Last ? Call && !U.code().find(Call->getDirectCallee())
              : isa<ParmVarDecl>(T.Variable);
}

std::optional<int64_t> HostNumbers::ofCount(const Term &T, bool MayChoose) {
  const Fact Known = Facts(U, Facts::AsSize).of(T);
  if (Known.exact() || Count == 0)
    return TrustsCallers ? Known.exact() : std::nullopt;
  const llvm::FoldingSetNodeID Key = keyOf(T);
  if (const auto Set = Fixed.find(Key); Set != Fixed.end())
    return Set->second;
  // A field or a global is what the unit's functions make it.
  const int64_t Stride =
      isFieldOrGlobal(U, T) ? U.get<FieldFacts>().strideHere(*T.holder()) : 1;
  if (!Known.allows(Count) || (Stride > 1 && Count % Stride != 0) ||
      !mayBeAnything(T) || (!MayChoose && !Chosen.count(Key)))
    return std::nullopt;
  Chosen[Key] = &T;
  return Count;
}

bool HostNumbers::fix(const Operand &Value, int64_t Number) {
  const Term &T = U.get<Values>().term(F, Value).uncast();
  if (!isCount(T) || !Facts(U, Facts::AsSize).of(F, Value).allows(Number))
    return false;
  Fixed[keyOf(T)] = Number;
  return true;
}

std::optional<int64_t> HostNumbers::of(const Operand &Value, bool MayChoose) {
  return Value.E ? of(U.get<Values>().term(F, Value), MayChoose) : std::nullopt;
}

std::optional<int64_t> HostNumbers::evaluate(const Term &T, bool MayChoose) {
  const auto [A, B, C] = T.Operands;
  if (T.constant() || ++Steps > budget::FactSteps)
    return T.constant();
  if (const auto Set = Parts.find(&T); Set != Parts.end())
    return Set->second;
  if (isCount(T))
    return ofCount(T, MayChoose);
  if (T.Kind == Op::Call && helperOf(U, T) && A) {
    Facts Question(U, Facts::AsSize);
    for (const Term *Argument : argumentsOf(T))
      if (const std::optional<int64_t> Value = evaluate(*Argument, MayChoose))
        Question.bind(*Argument, Fact::of(*Value));
    return Question.of(T).exact();
  }
  const std::optional<int64_t> First =
      T.Kind < Op::Cast ? std::nullopt : evaluate(*A, MayChoose);
  if (!First)
    return std::nullopt;
  if (T.Kind == Op::Cast)
    return T.Type.wrap(*First);
  if (T.Kind == Op::Select)
    return evaluate(*First ? *B : *C, MayChoose);
  const std::optional<int64_t> Second = evaluate(*B, MayChoose);
  return Second ? fold(T.Kind, *First, *Second, A->Type) : std::nullopt;
}

bool isRoundedUp(Unit &U, const Term &Size, unsigned Depth) {
  return findIn(Size, [&](const Term &T) {
    if (const Function *Helper =
            T.Kind == Op::Call && Depth < 2 ? helperOf(U, T) : nullptr)
      return llvm::any_of(
          Helper->statementsOf<ReturnStmt>(), [&](const Stmt *S) {
            return isRoundedUp(
                U,
                U.get<Values>().term(*Helper,
                                     {cast<ReturnStmt>(S)->getRetValue(), {}}),
                Depth + 1);
          });
    // `(n + 255) / 256`, or `n / 256 + 1`.
    const Op Inner =
        T.Kind > Op::Select ? T.Operands[0]->uncast().Kind : Op::Unknown;
    return T.Kind == Op::Add ? Inner == Op::Divide
                             : (T.Kind == Op::Divide || T.Kind == Op::And) &&
                                   (Inner == Op::Add || Inner == Op::Subtract);
  });
}

/// Holds for \p Rest in `n % d ? n / d + 1 : n / d` and in `if (n % d) ++b;`.
static bool choosesOneMore(const Function &F, const BinaryOperator &Rest) {
  const auto AddsOne = [](const Stmt *S) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S);
        Block && Block->size() == 1)
      S = Block->body_front();
    if (const auto *Return = dyn_cast<ReturnStmt>(S))
      S = Return->getRetValue();
    const Expr *E =
        isa_and_nonnull<Expr>(S) ? cast<Expr>(S)->IgnoreParenCasts() : nullptr;
    const auto *Sum = dyn_cast_or_null<BinaryOperator>(E);
    const auto IsOne = [](const Expr *Side) {
      const auto *Literal = dyn_cast<IntegerLiteral>(Side->IgnoreParenCasts());
      return Literal && Literal->getValue() == 1;
    };
    return Sum ? llvm::is_contained({BO_Add, BO_AddAssign}, Sum->getOpcode()) &&
                     (IsOne(Sum->getLHS()) || IsOne(Sum->getRHS()))
               : isa_and_nonnull<UnaryOperator>(E) &&
                     cast<UnaryOperator>(E)->isIncrementOp();
  };
  const Stmt *Choice = F.parent(&Rest);
  while (isa_and_nonnull<Expr>(Choice) && !isa<ConditionalOperator>(Choice))
    Choice = F.parent(Choice);
  return isa_and_nonnull<ConditionalOperator, IfStmt>(Choice) &&
         llvm::any_of(Choice->children(), [&](const Stmt *Arm) {
           return Arm && !F.encloses(Arm, &Rest) && AddsOne(Arm);
         });
}

SmallVector<const BinaryOperator *> remainderTestsOf(const Function &F) {
  SmallVector<const BinaryOperator *> Found;
  for (const Stmt *S : F.statementsOf<BinaryOperator>()) {
    const auto *E = cast<BinaryOperator>(S);
    if (E->getOpcode() != BO_Rem && E->getOpcode() != BO_And)
      continue;
    // `n / 256 + (n % 256 != 0)` rounds up, and tests nothing.
    const Stmt *User = F.parent(E);
    while (isa_and_nonnull<Expr>(User) &&
           !(isa<BinaryOperator>(User) &&
             cast<BinaryOperator>(User)->getOpcode() == BO_Add))
      User = F.parent(User);
    if (!isa_and_nonnull<Expr>(User) && !choosesOneMore(F, *E))
      Found.push_back(E);
  }
  return Found;
}

bool mayBeRestricted(Unit &U, const Function &F, const Operand &Count) {
  Values &Known = U.get<Values>();
  const Term &Value = Known.term(F, Count).uncast();
  HostNumbers Odd(U, F, /*Count=*/101);
  for (const Stmt *S : F.statementsOf<BinaryOperator>()) {
    const auto &Test = *cast<BinaryOperator>(S);
    // A loop up to the count, and `if (n == 0)`, allow any.
    if (!Test.isComparisonOp() || isLoop(F.parent(S)))
      continue;
    const Term &Left = Known.term(F, {Test.getLHS(), {}}).uncast(),
               &Right = Known.term(F, {Test.getRHS(), {}}).uncast();
    if ((Odd.areSame(Left, Value) && Right.constant().value_or(2) > 1) ||
        (Odd.areSame(Right, Value) && Left.constant().value_or(2) > 1))
      return true;
  }
  return isa_and_nonnull<ParmVarDecl>(Value.Variable) &&
         Odd.of(Value, /*MayChoose=*/true) && Odd.testsRemainder();
}

static bool testsRemainderOf(Unit &U, const Function &F,
                             const ParmVarDecl &Count) {
  return llvm::any_of(remainderTestsOf(F), [&](const BinaryOperator *Test) {
    return findIn(U.get<Values>().term(F, {Test->getLHS(), {}}),
                  [&](const Term &T) { return T.Variable == &Count; });
  });
}

bool HostNumbers::testsRemainder(unsigned Callers) {
  const auto IsChosen = [&](const Term &T) {
    return isCount(T) && Chosen.count(keyOf(T));
  };
  for (const Function *In = &F; In; In = In->enclosing()) {
    const auto HasChosen = [&](const Expr *E) {
      return findIn(U.get<Values>().term(*In, {E, {}}), IsChosen) ||
             llvm::any_of(
                 llvm::make_second_range(Chosen), [&](const Term *Count) {
                   // A variable that changes may be tested where it is set.
                   return Count->Kind == Op::Variable &&
                          Count->Variable == E->getReferencedDeclOfCallee();
                 });
    };
    for (const BinaryOperator *Test : remainderTestsOf(*In))
      if (HasChosen(Test->getLHS()) &&
          of(U.get<Values>().term(*In, {Test, {}})) != 0)
        return true;
    // `requireMultiple(n, 256);`
    for (const Stmt *S : In->statementsOf<CallExpr>())
      if (const Function *Helper =
              U.code().find(cast<CallExpr>(S)->getDirectCallee());
          Helper && !Helper->runsOnDevice())
        for (const auto [Parameter, Argument] :
             llvm::zip(Helper->decl().parameters(),
                       explicitArguments(*cast<CallExpr>(S))))
          if (HasChosen(Argument) && testsRemainderOf(U, *Helper, *Parameter))
            return true;
    for (const Term *T : llvm::make_second_range(Chosen))
      if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(T->Variable);
          Parameter && T->Kind == Op::Variable && Callers > 0)
        for (const Use &Given : argumentsFor(*In, *Parameter)) {
          HostNumbers Outer(U, *Given.In, Count);
          if (Outer.of({Given.At, {}}, /*MayChoose=*/true) &&
              Outer.testsRemainder(Callers - 1))
            return true;
        }
    // An assertion that this build leaves out.
    for (const Term *T : llvm::make_second_range(Chosen))
      if (T->Kind == Op::Variable &&
          isNamedInOtherBuilds(U, *In, T->Variable->getLocation(),
                               T->Variable->getName()))
        return true;
  }
  return false;
}

} // namespace cuda_tidy
