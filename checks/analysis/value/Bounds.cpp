#include "analysis/value/Bounds.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/value/DoubleExpressions.h"
#include "analysis/value/Launches.h"
#include "arch/Limits.h"
#include "llvm/Support/SaveAndRestore.h"
#include <cmath>

using namespace clang;

namespace cuda_tidy {

constexpr double Unbounded = 0x1p62;
/// Several times what any GPU has.
constexpr double MostProcessors = 1024, MostBlocksOnOne = 64,
                 MostThreadsOnOne = 4096;
/// No memory holds a larger square.
constexpr double LongestSide = 0x1p24;

namespace {

struct Bound {
  double Most = Unbounded;
  bool IsExact = false;
};

class Search {
public:
  explicit Search(Unit &U) : U(U), Known(U.get<Values>()) {}

  Bound of(const Function &F, const Operand &Size);
  bool areEqual(const Function &F, const Operand &A, const Operand &B,
                unsigned Depth = 0);

  /// Takes in a condition that holds where the size is used.
  void addCap(const Function &F, const Expr &Condition, bool MustBe);

  /// Variables that are not followed further.
  llvm::SmallDenseMap<const ValueDecl *, Bound> Assumed;

private:
  static constexpr unsigned MostSteps = 200;

  double most(const Function &F, const Expr *E) { return of(F, {E, {}}).Most; }
  bool areSame(const Function &F, const Expr *A, const Expr &B);
  bool isSquared(const Function &F, const Expr &Source);
  Bound ofSource(const Function &F, const Expr &E);
  Bound ofOperator(const Function &F, const BinaryOperator &E);
  Bound ofQuotient(const Function &F, const BinaryOperator &E);
  Bound ofCall(const Function &F, const CallExpr &Call);
  double ofArm(const Function &F, const ConditionalOperator &Choice,
               bool IsTaken);
  double ofVariable(const Function &F, const VarDecl &Variable);
  double afterWrite(const Function &F, const VarDecl &Variable,
                    const Stmt &Write, double Before);

  Unit &U;
  Values &Known;
  /// The source of a value, and what a condition keeps it below.
  SmallVector<std::pair<const Expr *, const Expr *>> Caps;
  unsigned Steps = 0;
};

} // namespace

static double highestOfType(QualType Type, const ASTContext &Context) {
  return Type->isIntegerType()
             ? std::min(Unbounded, std::exp2(Context.getIntWidth(Type) -
                                             Type->isSignedIntegerType()) -
                                       1)
             : Unbounded;
}

/// For the runtime's names of what a GPU holds at once.
static double highestNamed(StringRef Name) {
  if (Name.ends_with_insensitive("MultiProcessorCount"))
    return MostProcessors;
  if (Name.ends_with_insensitive("MaxThreadsPerMultiProcessor"))
    return MostThreadsOnOne;
  if (Name.starts_with("cudaOccupancyMaxActiveBlocks"))
    return MostBlocksOnOne;
  return Name.starts_with("cudaOccupancyMaxPotentialBlockSize")
             ? MostProcessors * MostBlocksOnOne
             : Unbounded;
}

double Search::afterWrite(const Function &F, const VarDecl &Variable,
                          const Stmt &Write, double Before) {
  if (const auto *Call = dyn_cast_or_null<CallExpr>(F.parent(&Write));
      Call && isa<UnaryOperator>(Write)) {
    const StringRef Api = apiName(*Call, U.toolkit());
    return std::max(
        Before,
        highestNamed(Api == "cudaDeviceGetAttribute"
                         ? nameOf(Known.variable(F, {Call->getArg(1), {}}))
                         : Api));
  }
  // A reference to const, as std::min takes, writes nothing.
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Write))
    return Cast->getType().isConstQualified() ? Before : Unbounded;
  const auto *Assignment = dyn_cast<BinaryOperator>(&Write);
  if (!Assignment || Assignment->getOpcode() != BO_Assign)
    return Unbounded;
  const double Assigned = most(F, Assignment->getRHS());
  // `if (n > limit) n = limit;`
  const Stmt *Around = F.statementAround(&Write);
  const auto *If = dyn_cast_or_null<IfStmt>(
      isa_and_nonnull<CompoundStmt>(Around) ? F.parent(Around) : Around);
  const auto *Test = If && !If->getElse()
                         ? dyn_cast_or_null<BinaryOperator>(If->getCond())
                         : nullptr;
  if (Test && (Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE) &&
      Test->getLHS()->IgnoreParenImpCasts()->getReferencedDeclOfCallee() ==
          &Variable)
    Before = std::min(Before, most(F, Test->getRHS()));
  return std::max(Before, Assigned);
}

/// For a variable that no single write decides. Each write counts once.
double Search::ofVariable(const Function &F, const VarDecl &Variable) {
  double Most =
      Variable.hasLocalStorage() && !Variable.getType()->isReferenceType()
          ? 0
          : Unbounded;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable)) {
    const SmallVector<Use> Given = argumentsFor(F, *Parameter);
    Most = Given.empty() ? Unbounded : Most;
    for (const auto [Caller, Argument] : Given)
      Most = std::max(Most, most(*Caller, Argument));
  } else if (Variable.getDeclContext() != &F.decl()) {
    return Unbounded;
  } else if (Variable.getInit()) {
    Most = std::max(Most, most(F, Variable.getInit()));
  }
  for (const Stmt *Write : Known.writesIn(F).usesBeyondReading(Variable)) {
    Assumed[&Variable] = {Most};
    Most = Write ? afterWrite(F, Variable, *Write, Most) : Unbounded;
  }
  Assumed.erase(&Variable);
  return Most;
}

Bound Search::ofQuotient(const Function &F, const BinaryOperator &E) {
  const Bound Divisor = of(F, {E.getRHS(), {}});
  if (Divisor.IsExact && Divisor.Most > 0) {
    const Bound Dividend = of(F, {E.getLHS(), {}});
    return {Dividend.Most / Divisor.Most, Dividend.IsExact};
  }
  if (!E.getType()->isIntegerType())
    return {};
  // `(n + d - 1) / d` is largest where d is 1.
  const llvm::SaveAndRestore Outer(Assumed);
  if (const ValueDecl *Variable = Known.variable(F, {E.getRHS(), {}}))
    Assumed[Variable] = {1, true};
  return {most(F, E.getLHS())};
}

Bound Search::ofOperator(const Function &F, const BinaryOperator &E) {
  if (E.getOpcode() == BO_Div)
    return ofQuotient(F, E);
  const Bound Left = of(F, {E.getLHS(), {}}), Right = of(F, {E.getRHS(), {}});
  const bool IsExact = Left.IsExact && Right.IsExact;
  const double Least = Right.IsExact ? Right.Most : 0;
  switch (E.getOpcode()) {
  case BO_Add:
    return {Left.Most + Right.Most, IsExact};
  case BO_Sub:
    return {Left.Most - Least, IsExact};
  case BO_Mul:
    return {Left.Most * Right.Most, IsExact};
  case BO_Shr:
    return {Left.Most / std::exp2(Least), IsExact};
  case BO_Rem:
  case BO_And:
    return {std::min(Left.Most, Right.Most)};
  default:
    return {};
  }
}

Bound Search::ofCall(const Function &F, const CallExpr &Call) {
  const StringRef Name = nameOf(Call.getDirectCallee());
  const ArrayRef<const Expr *> Arguments = explicitArguments(Call);
  if (Arguments.size() == 1 && (Name == "ceil" || Name == "ceilf"))
    return {std::ceil(most(F, Arguments[0]))};
  if (Arguments.size() == 2 && (Name == "min" || Name == "max")) {
    const double A = most(F, Arguments[0]), B = most(F, Arguments[1]);
    return {Name == "min" ? std::min(A, B) : std::max(A, B)};
  }
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper || Helper->statementsOf<ReturnStmt>().size() != 1)
    return {};
  auto Inside = Assumed;
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper->decl().parameters(), Arguments))
    if (Known.writesIn(*Helper).usesBeyondReading(*Parameter).empty())
      Inside[Parameter] = of(F, {Argument, {}});
  const llvm::SaveAndRestore Outer(Assumed, std::move(Inside));
  return of(
      *Helper,
      {cast<ReturnStmt>(Helper->statementsOf<ReturnStmt>()[0])->getRetValue(),
       {}});
}

double Search::ofArm(const Function &F, const ConditionalOperator &Choice,
                     bool IsTaken) {
  const llvm::SaveAndRestore Outer(Caps);
  addCap(F, *Choice.getCond(), IsTaken);
  return most(F, IsTaken ? Choice.getTrueExpr() : Choice.getFalseExpr());
}

Bound Search::ofSource(const Function &F, const Expr &E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    if (const auto Given = Assumed.find(Name->getDecl());
        Given != Assumed.end())
      return Given->second;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return ofOperator(F, *Binary);
  if (const std::optional<double> Value = constantValue(E, U.context()))
    return {*Value, true};
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return ofCall(F, *Call);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return {std::max(ofArm(F, *Choice, true), ofArm(F, *Choice, false))};
  const auto *Variable = isa<DeclRefExpr>(E)
                             ? dyn_cast<VarDecl>(cast<DeclRefExpr>(E).getDecl())
                             : nullptr;
  if (!Variable)
    return {};
  return {std::min(ofVariable(F, *Variable),
                   isSquared(F, E) ? LongestSide : Unbounded)};
}

void Search::addCap(const Function &F, const Expr &Condition, bool MustBe) {
  const Expr *E = Condition.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(E);
      Not && Not->getOpcode() == UO_LNot)
    return addCap(F, *Not->getSubExpr(), !MustBe);
  const auto *Test = dyn_cast<BinaryOperator>(E);
  if (!Test || ++Steps > MostSteps / 2)
    return;
  if (Test->getOpcode() == (MustBe ? BO_LAnd : BO_LOr)) {
    addCap(F, *Test->getRHS(), MustBe);
    addCap(F, *Test->getLHS(), MustBe);
  } else if (Test->isRelationalOp()) {
    const bool IsLeftLess =
        (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE) == MustBe;
    Caps.emplace_back(
        Known.source(F, {IsLeftLess ? Test->getLHS() : Test->getRHS(), {}}),
        IsLeftLess ? Test->getRHS() : Test->getLHS());
  }
}

/// Whether two sources are one expression, or name a variable that stays.
bool Search::areSame(const Function &F, const Expr *A, const Expr &B) {
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(A);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return A == &B || (Variable && isa<DeclRefExpr>(B) &&
                     cast<DeclRefExpr>(B).getDecl() == Variable &&
                     Known.writesIn(F).usesBeyondReading(*Variable).empty());
}

bool Search::areEqual(const Function &F, const Operand &A, const Operand &B,
                      unsigned Depth) {
  constexpr unsigned MostDepth = 6;
  if (!A.E || !B.E)
    return false;
  if (const std::optional<int64_t> Value = Known.integer(F, A))
    return Value == Known.integer(F, B);
  const Expr *First = Known.source(F, A), *Second = Known.source(F, B);
  if (!First || !Second || Depth > MostDepth)
    return false;
  if (areSame(F, First, *Second))
    return true;
  const auto AreEqual = [&](const Expr *One, const Expr *Other) {
    return areEqual(F, {One, {}}, {Other, {}}, Depth + 1);
  };
  if (const auto *One = dyn_cast<BinaryOperator>(First)) {
    const auto *Other = dyn_cast<BinaryOperator>(Second);
    return Other && One->getOpcode() == Other->getOpcode() &&
           AreEqual(One->getLHS(), Other->getLHS()) &&
           AreEqual(One->getRHS(), Other->getRHS());
  }
  // A helper that rounds up, as against a method, which reads its object.
  if (First->getStmtClass() == Stmt::CallExprClass) {
    const auto *One = cast<CallExpr>(First),
               *Other = dyn_cast<CallExpr>(Second);
    return Other && One->getNumArgs() > 0 && One->getDirectCallee() &&
           One->getDirectCallee() == Other->getDirectCallee() &&
           llvm::equal(One->arguments(), Other->arguments(), AreEqual);
  }
  const std::optional<double> Value = constantValue(*First, U.context());
  return Value && Value == constantValue(*Second, U.context());
}

/// Whether \p F computes `n * n`, as in `sizeof(float) * n * n`.
bool Search::isSquared(const Function &F, const Expr &Source) {
  const auto IsSource = [&](const Expr *Factor) {
    return areSame(F, Factor->IgnoreParenCasts(), Source);
  };
  return llvm::any_of(F.statementsOf<BinaryOperator>(), [&](const Stmt *S) {
    const auto &Product = *cast<BinaryOperator>(S);
    if (Product.getOpcode() != BO_Mul || !IsSource(Product.getRHS()))
      return false;
    const auto *Before =
        dyn_cast<BinaryOperator>(Product.getLHS()->IgnoreParenCasts());
    return Before && Before->getOpcode() == BO_Mul
               ? IsSource(Before->getLHS()) || IsSource(Before->getRHS())
               : IsSource(Product.getLHS());
  });
}

Bound Search::of(const Function &F, const Operand &Size) {
  if (!Size.E || Size.E->containsErrors() || ++Steps > MostSteps)
    return {};
  if (const std::optional<int64_t> Value = Known.integer(F, Size))
    return {static_cast<double>(*Value), true};
  Bound Result;
  const auto Limit = [&](const Expr &E) {
    if (E.getType()->isIntegerType())
      Result.Most = std::min(std::floor(Result.Most),
                             highestOfType(E.getType(), U.context()));
  };
  if (const Expr *Source = Known.source(F, Size)) {
    Result = ofSource(F, *Source);
    Limit(*Source);
    // A copy, as the search for a cap's size may add others.
    for (const auto &[Capped, Cap] : llvm::to_vector(Caps))
      if (areEqual(F, {Capped, {}}, {Source, {}}))
        Result.Most = std::min(Result.Most, most(F, Cap));
  } else if (const auto *Name =
                 dyn_cast<DeclRefExpr>(Size.E->IgnoreParenCasts());
             Name && Size.Path.empty() && isa<VarDecl>(Name->getDecl())) {
    Result = ofSource(F, *Name);
  } else if (const auto *Field =
                 dyn_cast<MemberExpr>(Size.E->IgnoreParenCasts())) {
    // A field that was filled through a pointer has no source, only a name.
    Result = {highestNamed(nameOf(Field->getMemberDecl()))};
  }
  Limit(*Size.E->IgnoreParenCasts());
  Limit(*Size.E);
  return Result;
}

int64_t highestOf(Unit &U, const Function &F, const Operand &Size,
                  const ValueDecl *BlockSide) {
  if (!Size.E)
    return static_cast<int64_t>(Unbounded);
  Search Question(U);
  if (BlockSide)
    Question.Assumed[BlockSide] = {
        static_cast<double>(commonLimits().ThreadsPerBlock), true};
  GuardSearch([&](const Function &, const Guard &G) {
    // The search reads whole blocks, later exits included.
    if (F.position(G.Condition) < F.position(Size.E))
      Question.addCap(F, *G.Condition, G.MustBe);
    return false;
  }).finds(F, *Size.E);
  const double Most = Question.of(F, Size).Most;
  return static_cast<int64_t>(Most >= 0 && Most < Unbounded ? Most : Unbounded);
}

bool areEqual(Unit &U, const Function &F, const Operand &A, const Operand &B) {
  return Search(U).areEqual(F, A, B);
}

} // namespace cuda_tidy
