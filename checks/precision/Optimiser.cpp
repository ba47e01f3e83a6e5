#include "precision/Optimiser.h"
#include "analysis/value/MathCalls.h"
#include "analysis/value/Values.h"
#include "precision/FloatSafety.h"
#include <cfloat>
#include <cmath>

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;
using Sink = DoubleExpression::Sink;

/// LLVM narrows one operation whose operands are all exact floats.
static bool isNarrowed(Unit &U, const DoubleExpression &E) {
  const ASTContext &Context = U.context();
  const auto Skip = [&](unsigned At) -> const Node & {
    while (E.Nodes[At].What == Node::Transparent)
      At = E.Nodes[At].Operands[0];
    return E.Nodes[At];
  };
  const Node &Top = Skip(0);
  const bool IsSelect = Top.What == Node::Select;
  if ((Top.What != Node::Arithmetic && !IsSelect) ||
      (E.Result != Sink::Float && E.Result != Sink::Ordering &&
       E.Result != Sink::Equality))
    return false;
  // A float division is approximate there, so it is not the same operation.
  if (const auto *Operator = dyn_cast<BinaryOperator>(Top.E);
      Operator && usesFastMath(U) &&
      (Operator->getOpcode() == BO_Div ||
       Operator->getOpcode() == BO_DivAssign))
    return false;
  return llvm::all_of(Top.Operands, [&](unsigned At) {
    const Node &Operand = Skip(At);
    if (!Operand.IsFolded)
      return Operand.What == Node::Widened &&
             Operand.E->getType()->isRealFloatingType();
    const std::optional<double> Value = constantValue(*Operand.E, Context);
    return IsSelect || (Value && std::fabs(*Value) <= FLT_MAX &&
                        static_cast<float>(*Value) == *Value);
  });
}

/// Whether only constants reach \p Root, through locals that need not be const.
static bool comesFromConstants(Unit &U, const Function &F, const Expr &Root) {
  constexpr size_t MostParts = 256;
  SmallVector<const Expr *> Pending{&Root};
  llvm::SmallPtrSet<const Expr *, 16> Seen;
  while (!Pending.empty()) {
    const Expr *E = U.get<Values>().source(F, {Pending.pop_back_val(), {}});
    if (!E || !E->getType()->isArithmeticType() || Seen.size() > MostParts)
      return false;
    if (!Seen.insert(E).second)
      continue;
    if (const auto *Call = dyn_cast<CallExpr>(E);
        Call && isPureMath(*Call, U.toolkit()))
      llvm::append_range(Pending, Call->arguments());
    else if (isa<BinaryOperator, UnaryOperator, ConditionalOperator>(E))
      for (const Stmt *Part : E->children())
        Pending.push_back(cast<Expr>(Part));
    else if (!constantValue(*E, U.context()))
      return false;
  }
  return true;
}

bool losesItsFp64(Unit &U, const Function &F, const DoubleExpression &E) {
  // An accumulator is only initialised by a constant; floats are added later.
  return isNarrowed(U, E) ||
         (!E.Accumulator && comesFromConstants(U, F, *E.Nodes[0].E));
}

} // namespace cuda_tidy
