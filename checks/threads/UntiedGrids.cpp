#include "threads/UntiedGrids.h"
#include "analysis/device/Accesses.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/value/HostNumbers.h"

using namespace clang;

namespace cuda_tidy {

static bool isBlockIndex(const Term &T) {
  return T.Kind == Op::BlockIndex && T.Value == 0;
}

/// The first access through \p Parameter whose index grows with the block's.
static const Step *unboundedAccessOf(const Program &Code,
                                     const VarDecl &Parameter) {
  const auto Grows = [](const Term &T) {
    return T.Kind == Op::Cast || T.Kind == Op::Add || T.Kind == Op::Multiply ||
           (T.Kind == Op::Divide && T.Operands[1]->constant());
  };
  const auto MayBound = [](const Step *Branch) {
    return Branch->Subject->UniformIn == Uniformity::Unknown ||
           findUnder(
               *Branch->Subject,
               [](const Term &T) { return T.Kind != Op::Load; }, isBlockIndex);
  };
  for (const Access &A : Code.Accesses)
    if (A.Base->Variable == &Parameter &&
        llvm::any_of(A.Indices,
                     [&](const Term *Index) {
                       return findUnder(*Index, Grows, isBlockIndex);
                     }) &&
        llvm::none_of(Code.controlsOf(*A.By), MayBound))
      return A.By;
  return nullptr;
}

/// As `atoi(argv[1])` is.
static bool isFromLibrary(Unit &U, const Term &Count) {
  const FunctionDecl *Callee =
      Count.Kind == Op::Call ? cast<CallExpr>(Count.Origin)->getDirectCallee()
                             : nullptr;
  return Callee && !isa<CXXMethodDecl>(Callee) &&
         !U.toolkit().isUserCode(Callee->getLocation());
}

std::optional<UntiedAccess> untiedAccessOf(Unit &U, const Program &Code,
                                           const Launch &L) {
  const Function &F = *L.In;
  Values &Known = U.get<Values>();
  const Term &Grid = Known.term(F, L.Grid.field("x")).uncast();
  const EventGraph *Own = isCount(Grid) || Grid.constant() > 1
                              ? U.get<EventGraphs>().of(F)
                              : nullptr;
  const Event *Start = Own ? Own->endOf(*L.Call) : nullptr;
  if (!Start || Start->At != L.Call)
    return std::nullopt;
  for (const MemoryUse &Use : Start->Uses) {
    const Region *Block = Use.Where.isExact() ? Use.Where.Base : nullptr;
    const Event *Made =
        Block && Block->What == Region::Allocation && !Block->Original
            ? Own->endOf(*Block->Site)
            : nullptr;
    if (!Made || !Made->does(Action::Allocates) ||
        Use.Parameter >= Code.root().decl().getNumParams())
      continue;
    HostNumbers Size(U, F, /*Count=*/1024);
    if (!Size.of({Made->argument(Role::Bytes), {}}, /*MayChoose=*/true) ||
        Size.chosen() != 1 || (!Grid.constant() && Size.of(L.Grid.field("x"))))
      continue;
    // The kernel is told the count, and no test on the host ties it to the
    // grid.
    const auto IsCount = [&](const Expr *E) {
      return !Known.term(F, {E, {}}).constant() && Size.of({E, {}}) == 1024;
    };
    const auto Ties = [&](const Stmt *S) {
      const auto &Test = *cast<BinaryOperator>(S);
      const Term &Whole = Known.term(F, {&Test, {}});
      return Test.isComparisonOp() && F.position(S) < F.position(L.Call) &&
             findIn(
                 Whole, [&](const Term &T) { return &T == &Grid; }) &&
             findIn(
                 Whole,
                 [&](const Term &T) { return isCount(T) && &T != &Grid; });
    };
    const VarDecl &Parameter = *Code.root().decl().getParamDecl(Use.Parameter);
    const Step *By = unboundedAccessOf(Code, Parameter);
    if (By && llvm::any_of(L.Arguments, IsCount) &&
        llvm::none_of(F.statementsOf<BinaryOperator>(), Ties))
      return UntiedAccess{By, &Parameter, Block->Site, isFromLibrary(U, Grid)};
  }
  return std::nullopt;
}

} // namespace cuda_tidy
