#include "analysis/value/Multiples.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/value/Values.h"
#include <numeric>

using namespace clang;

namespace cuda_tidy {

namespace {

class Factors {
public:
  explicit Factors(Unit &U) : Known(U.get<Values>()) {}

  int64_t factor(const Function &F, const Expr *Size);

private:
  static constexpr unsigned MostSteps = 200;

  int64_t factorOfOperator(const Function &F, const BinaryOperator &E);
  int64_t factorOfVariable(const Function &F, const DeclRefExpr &Name);

  Values &Known;
  unsigned Steps = 0;
};

} // namespace

int64_t Factors::factorOfOperator(const Function &F, const BinaryOperator &E) {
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

int64_t Factors::factorOfVariable(const Function &F, const DeclRefExpr &Name) {
  const LocalWrites &Writes = Known.writesIn(F);
  if (const LocalWrites::Write *Last = Writes.reaching(Name, {}))
    return isa<CompoundAssignOperator>(Last->At)
               ? factor(F, cast<Expr>(Last->At))
               : 1;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Name.getDecl());
  if (!Parameter || !Writes.usesBeyondReading(*Parameter).empty())
    return 1;
  const SmallVector<Use> Given = argumentsFor(F, *Parameter);
  int64_t Common = Given.empty() ? 1 : 0;
  for (const auto [Caller, Argument] : Given)
    Common = std::gcd(Common, factor(*Caller, Argument));
  return Common;
}

int64_t Factors::factor(const Function &F, const Expr *Size) {
  if (!Size || ++Steps > MostSteps)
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

int64_t factorOf(Unit &U, const Function &F, const Expr *Size) {
  return Factors(U).factor(F, Size);
}

} // namespace cuda_tidy
