#include "limits/SwappedLaunch.h"
#include "analysis/value/FixedBlock.h"
#include "arch/Limits.h"

using namespace clang;

namespace cuda_tidy {

/// The `d` in `(n + d - 1) / d`, `n / d + 1`, `ceil(n / d)` or `divideUp(n,
/// d)`.
static const Expr *divisorOf(Unit &U, const Function &F, const Operand &Count,
                             bool MayEnterHelper = true) {
  Values &Known = U.get<Values>();
  const Expr *Source = Known.source(F, Count);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Source)) {
    if (Binary->getOpcode() == BO_Div)
      return Binary->getRHS();
    if (Binary->getOpcode() != BO_Add)
      return nullptr;
    const bool IsOneFirst = Known.integer(F, {Binary->getLHS(), {}}) == 1;
    return divisorOf(U, F,
                     {IsOneFirst ? Binary->getRHS() : Binary->getLHS(), {}},
                     MayEnterHelper);
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(Source);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier())
    return nullptr;
  const Function *Helper = U.code().find(Callee);
  if (!Helper)
    return Callee->getName().starts_with("ceil") && Call->getNumArgs() == 1
               ? divisorOf(U, F, {Call->getArg(0), {}}, MayEnterHelper)
               : nullptr;

  const auto *Body = dyn_cast<CompoundStmt>(Helper->decl().getBody());
  const auto *Return = Body && Body->size() == 1 && MayEnterHelper
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  const Expr *Result = Return ? Return->getRetValue() : nullptr;
  // `n % d ? n / d + 1 : n / d`
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(
          Known.source(*Helper, {Result, {}})))
    Result = Choice->getFalseExpr();
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Known.source(*Helper, {divisorOf(U, *Helper, {Result, {}}, false), {}}));
  const auto *Parameter =
      Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
  return Parameter && Parameter->getFunctionScopeIndex() < Call->getNumArgs()
             ? Call->getArg(Parameter->getFunctionScopeIndex())
             : nullptr;
}

bool isSwapped(Unit &U, const Launch &L) {
  if (fixedBlockOf(L.Kernel).Size)
    return false;
  const auto LargestBlock =
      static_cast<int64_t>(commonLimits().ThreadsPerBlock);
  Values &Known = U.get<Values>();
  const Function &F = *L.In;
  int64_t GridSize = 1;
  for (const StringRef Side : {"x", "y", "z"}) {
    const int64_t Blocks = Known.integer(F, L.Grid.field(Side)).value_or(0);
    if (Blocks <= 0 || Blocks > LargestBlock)
      return false;
    GridSize *= Blocks;
  }
  if (GridSize % WarpSize != 0 || GridSize > LargestBlock)
    return false;
  const Expr *Divisor =
      Known.source(F, {divisorOf(U, F, L.Block.field("x")), {}});
  const auto *Real = dyn_cast_or_null<FloatingLiteral>(Divisor);
  const std::optional<int64_t> Blocks = Known.integer(F, L.Grid.field("x"));
  return Real ? Real->getValueAsApproximateDouble() ==
                    static_cast<double>(Blocks.value_or(0))
              : Known.integer(F, {Divisor, {}}) == Blocks;
}

Fix swapFix(Unit &U, const Launch &L) {
  Fix F;
  if (!L.Grid.Path.empty()) {
    F.decline("they are fields of one struct");
    return F;
  }
  const SourceRange Grid = L.Grid.E->getSourceRange(),
                    Block = L.Block.E->getSourceRange();
  U.edits().requireOneBranch(F, L.Call->getSourceRange());
  U.edits().replace(F, Grid, U.edits().text(Block));
  U.edits().replace(F, Block, U.edits().text(Grid));
  return F;
}

} // namespace cuda_tidy
