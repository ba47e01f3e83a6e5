#include "limits/SwappedLaunch.h"
#include "analysis/value/Facts.h"
#include "analysis/value/FixedBlock.h"
#include "arch/Limits.h"

using namespace clang;

namespace cuda_tidy {

/// The `d` in `(n + d - 1) / d`, `n / d + 1`, `ceil(n / d)`, `divideUp(n, d)`
/// and `min(n / d, 65535)`. Null if \p Count is none of them.
static const Term *divisorOf(Unit &U, const Term &Count,
                             bool MayEnterHelper = true) {
  const Term &T = Count.uncast();
  const auto [A, B, C] = T.Operands;
  switch (T.Kind) {
  case Op::Divide:
    return &B->uncast();
  case Op::Add:
    return divisorOf(U, A->constant() ? *B : *A, MayEnterHelper);
  case Op::Minimum:
    // `min(n / d, 1024)` is capped to fit a block, so it is a block size.
    if (std::max(A->constant(), B->constant()) <=
        int64_t(commonLimits().ThreadsPerBlock))
      return nullptr;
    return divisorOf(U, A->constant() ? *B : *A, MayEnterHelper);
  case Op::Select:
    // `n % d ? n / d + 1 : n / d`
    return divisorOf(U, *B, MayEnterHelper) ? divisorOf(U, *C, MayEnterHelper)
                                            : nullptr;
  default:
    break;
  }
  const Function *Helper =
      T.Kind == Op::Call && MayEnterHelper ? helperOf(U, T) : nullptr;
  if (!Helper)
    return nullptr;
  const Term *Divisor = nullptr;
  for (const Stmt *S : Helper->statementsOf<ReturnStmt>()) {
    const Operand Result{cast<ReturnStmt>(S)->getRetValue(), {}};
    Divisor = divisorOf(U, U.get<Values>().term(*Helper, Result), false);
    if (!Divisor)
      return nullptr;
  }
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper->decl().parameters(), argumentsOf(T)))
    if (Divisor && Divisor->Variable == Parameter)
      return &Argument->uncast();
  return Divisor;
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
  const Term *Divisor = divisorOf(U, Known.term(F, L.Block.field("x")));
  return Divisor && Divisor->constant() == Known.integer(F, L.Grid.field("x"));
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
