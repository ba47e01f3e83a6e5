#include "analysis/Bounds.h"
#include "analysis/DoubleExpressions.h"
#include "analysis/EmittedCode.h"
#include "analysis/Launches.h"
#include "analysis/Names.h"
#include "analysis/Syntax.h"
#include "arch/Limits.h"
#include <cmath>
#include <numeric>

using namespace clang;

namespace cuda_tidy {

namespace {

/// One question, with a limit on the expressions that it may read.
class Search {
public:
  Search(Unit &U, const ValueDecl *BlockSide)
      : U(U), Known(U.get<Values>()), BlockSide(BlockSide) {}

  double highest(const Function &F, const Operand &Size);
  int64_t factor(const Function &F, const Expr *Size);

private:
  std::optional<double> exactly(const Function &F, const Operand &Size);
  double highestOfOperator(const Function &F, const BinaryOperator &E);
  double highestOfCall(const Function &F, const CallExpr &Call);
  bool countsProcessors(const Function &F, const Expr &E);
  int64_t factorOfOperator(const Function &F, const BinaryOperator &E);
  int64_t factorOfVariable(const Function &F, const DeclRefExpr &Name);
  bool isExhausted() { return ++Steps > 200; }

  Unit &U;
  Values &Known;
  const ValueDecl *BlockSide;
  unsigned Steps = 0;
};

} // namespace

constexpr double Unbounded = 0x1p62;
/// Several times as many as any GPU has.
constexpr double MostProcessors = 1024;

static double highestOfType(QualType Type, const ASTContext &Context) {
  return Type->isIntegerType()
             ? std::min(Unbounded, std::exp2(Context.getIntWidth(Type) -
                                             Type->isSignedIntegerType()) -
                                       1)
             : Unbounded;
}

std::optional<double> Search::exactly(const Function &F, const Operand &Size) {
  if (const std::optional<int64_t> Value = Known.integer(F, Size))
    return static_cast<double>(*Value);
  if (BlockSide && Known.variable(F, Size) == BlockSide)
    return static_cast<double>(commonLimits().ThreadsPerBlock);
  const Expr *Source = Known.source(F, Size);
  return Source ? constantValue(*Source, U.context()) : std::nullopt;
}

/// Whether \p E holds the GPU's multiprocessors, or the blocks that fit on one.
bool Search::countsProcessors(const Function &F, const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(&E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const auto IsAsked = [&](const Stmt *Use) {
    const auto *Call = dyn_cast_or_null<CallExpr>(F.parent(Use));
    if (!Call)
      return false;
    const StringRef Api = apiName(*Call, U.toolkit());
    return Api.starts_with("cudaOccupancyMaxActiveBlocks") ||
           (Api == "cudaDeviceGetAttribute" &&
            nameOf(Known.variable(F, {Call->getArg(1), {}})) ==
                "cudaDevAttrMultiProcessorCount");
  };
  const ArrayRef<const Stmt *> Writes =
      Variable ? Known.writesIn(F).usesBeyondReading(*Variable)
               : ArrayRef<const Stmt *>();
  return !Writes.empty() && llvm::all_of(Writes, IsAsked);
}

double Search::highestOfOperator(const Function &F, const BinaryOperator &E) {
  const double Left = highest(F, {E.getLHS(), {}});
  const Operand Right{E.getRHS(), {}};
  switch (E.getOpcode()) {
  case BO_Add:
    return Left + highest(F, Right);
  case BO_Sub:
    return Left - exactly(F, Right).value_or(0);
  case BO_Mul:
    return Left * highest(F, Right);
  case BO_Div:
    if (const std::optional<double> Divisor = exactly(F, Right); Divisor > 0)
      return Left / *Divisor;
    return E.getType()->isIntegerType() ? Left : Unbounded;
  case BO_Shr:
    return Left / std::exp2(exactly(F, Right).value_or(0));
  case BO_Rem:
  case BO_And:
    return std::min(Left, highest(F, Right));
  default:
    return Unbounded;
  }
}

double Search::highestOfCall(const Function &F, const CallExpr &Call) {
  const StringRef Name = nameOf(Call.getDirectCallee());
  if (Call.getNumArgs() == 1 && (Name == "ceil" || Name == "ceilf"))
    return std::ceil(highest(F, {Call.getArg(0), {}}));
  if (Call.getNumArgs() != 2 || (Name != "min" && Name != "max"))
    return Unbounded;
  const double A = highest(F, {Call.getArg(0), {}});
  const double B = highest(F, {Call.getArg(1), {}});
  return Name == "min" ? std::min(A, B) : std::max(A, B);
}

double Search::highest(const Function &F, const Operand &Size) {
  if (!Size.E || Size.E->containsErrors() || isExhausted())
    return Unbounded;
  if (const std::optional<double> Value = exactly(F, Size))
    return *Value;
  // The source of a field that was filled through a pointer is not known.
  if (const auto *Field = dyn_cast<MemberExpr>(Size.E->IgnoreParenCasts());
      Field && nameOf(Field->getMemberDecl()) == "multiProcessorCount")
    return MostProcessors;
  const double Fits =
      Size.Path.empty()
          ? std::min(highestOfType(Size.E->getType(), U.context()),
                     highestOfType(Size.E->IgnoreParenCasts()->getType(),
                                   U.context()))
          : Unbounded;
  const Expr *E = Known.source(F, Size);
  if (!E)
    return Fits;
  double Most = Unbounded;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    Most = highestOfOperator(F, *Binary);
  else if (const auto *Call = dyn_cast<CallExpr>(E))
    Most = highestOfCall(F, *Call);
  else if (countsProcessors(F, *E))
    Most = MostProcessors;
  else if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    Most = std::max(highest(F, {Choice->getTrueExpr(), {}}),
                    highest(F, {Choice->getFalseExpr(), {}}));
  if (E->getType()->isIntegerType())
    Most = std::floor(Most);
  return std::min({Most, Fits, highestOfType(E->getType(), U.context())});
}

int64_t Search::factorOfOperator(const Function &F, const BinaryOperator &E) {
  // A compound assignment's own operand is what it changes.
  const int64_t Left = E.isAssignmentOp() ? 1 : factor(F, E.getLHS());
  int64_t Right = factor(F, E.getRHS());
  switch (E.getOpcode()) {
  case BO_Add:
  case BO_Sub:
    return std::gcd(Left, Right);
  case BO_Shl:
  case BO_ShlAssign:
    Right = int64_t(1) << std::clamp<int64_t>(
                Known.integer(F, {E.getRHS(), {}}).value_or(0), 0, 30);
    [[fallthrough]];
  case BO_Mul:
  case BO_MulAssign:
    return llvm::isUInt<31>(Left | Right) ? Left * Right
                                          : std::max(Left, Right);
  default:
    return 1;
  }
}

int64_t Search::factorOfVariable(const Function &F, const DeclRefExpr &Name) {
  const LocalWrites &Writes = Known.writesIn(F);
  if (const LocalWrites::Write *Last = Writes.reaching(Name, {}))
    return isa<CompoundAssignOperator>(Last->At)
               ? factor(F, cast<Expr>(Last->At))
               : 1;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Name.getDecl());
  if (!Parameter || Parameter->getDeclContext() != &F.decl() ||
      F.uses().empty() || !Writes.usesBeyondReading(*Parameter).empty())
    return 1;
  int64_t Common = 0;
  for (const Use &Place : F.uses()) {
    const CallExpr *Call = callAt(Place);
    const unsigned Index = Parameter->getFunctionScopeIndex();
    if (Common == 1 || !Call || Index >= explicitArguments(*Call).size())
      return 1;
    Common =
        std::gcd(Common, factor(*Place.In, explicitArguments(*Call)[Index]));
  }
  return Common;
}

int64_t Search::factor(const Function &F, const Expr *Size) {
  if (!Size || isExhausted())
    return 1;
  if (const std::optional<int64_t> Value = Known.integer(F, {Size, {}}))
    return Value >= 0 ? *Value : 1;
  const Expr *E = Known.source(F, {Size, {}});
  if (!E || !E->getType()->isIntegerType())
    return 1;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return factorOfOperator(F, *Binary);
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? factorOfVariable(F, *Name) : 1;
}

int64_t highestOf(Unit &U, const Function &F, const Operand &Size,
                  const ValueDecl *BlockSide) {
  const double Most = Search(U, BlockSide).highest(F, Size);
  return static_cast<int64_t>(Most >= 0 && Most < Unbounded ? Most : Unbounded);
}

int64_t factorOf(Unit &U, const Function &F, const Expr *Size) {
  return Search(U, nullptr).factor(F, Size);
}

} // namespace cuda_tidy
