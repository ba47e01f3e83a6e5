// cuda-grid-rounding: a grid is rounded down, so the last items get no thread.
//
//   mark<<<ceil(n / 256), 256>>>(v, n);

#include "threads/Ceilings.h"
#include "threads/ShortGrids.h"
#include "threads/SkippedItems.h"
#include "threads/ThreadCheck.h"
#include <set>

using namespace clang;

namespace cuda_tidy {
namespace {

class GridRoundingCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkPrecedence(Unit &U, const Launch &L, unsigned Axis);
  void checkSide(Unit &U, const Launch &L, const Program &Code, unsigned Axis,
                 bool IsOnlyForm);
  void checkIndex(Unit &U, const Pass &P, const Program &Code);
};

} // namespace

/// `n + size - 1 / size` lacks its parentheses.
void GridRoundingCheck::checkPrecedence(Unit &U, const Launch &L,
                                        unsigned Axis) {
  Values &Known = U.get<Values>();
  const auto AsOperator = [](const Expr *E, BinaryOperatorKind Kind) {
    const auto *Is =
        dyn_cast_or_null<BinaryOperator>(E ? E->IgnoreImpCasts() : E);
    return Is && Is->getOpcode() == Kind ? Is : nullptr;
  };
  const auto *Whole =
      AsOperator(Known.source(*L.In, sideOf(L.Grid, Axis)), BO_Sub);
  const auto *Sum = Whole ? AsOperator(Whole->getLHS(), BO_Add) : nullptr;
  const auto *Quotient = Sum ? AsOperator(Whole->getRHS(), BO_Div) : nullptr;
  const auto TextOf = [&](const Expr *E) {
    return U.edits().text(E->getSourceRange());
  };
  if (Quotient && TextOf(Quotient->getLHS()) == "1" &&
      TextOf(Quotient->getRHS()) == TextOf(Sum->getRHS()))
    report(Whole->getBeginLoc(),
           "only the 1 is divided, so the grid has a block for each item; the "
           "sum needs parentheses");
}

/// Unless \p IsOnlyForm, a second launch of the kernel may cover the rest.
void GridRoundingCheck::checkSide(Unit &U, const Launch &L, const Program &Code,
                                  unsigned Axis, bool IsOnlyForm) {
  if (const CallExpr *Ceiling = truncatedCeilingOf(U, L, Axis);
      Ceiling && !leavesRestToOthers(U, L, Axis))
    return report(Ceiling->getBeginLoc(),
                  "the division is done in integers, so there is nothing left "
                  "to round up and the last items get no thread");
  if (!IsOnlyForm)
    return;
  for (const auto &[Test, Message, Assumption] :
       shortGridsOf(U, L, Code, Axis)) {
    report(L.Call->getBeginLoc(), Message);
    note(Test->At->getBeginLoc(), "the kernel expects a thread for each");
    if (!Assumption.empty())
      note(L.Call->getBeginLoc(), Assumption);
  }
}

void GridRoundingCheck::checkIndex(Unit &U, const Pass &P,
                                   const Program &Code) {
  for (const Witness &W : U.get<Witnesses>().of(Code.root())) {
    const auto Skipped =
        W.From && !W.IsOptional ? skippedItemOf(Code, W) : std::nullopt;
    if (!Skipped || !Skipped->Test->Condition ||
        targetsOf(P, Code, *Skipped->Test).empty())
      continue;
    report(Skipped->Test->Condition->getBeginLoc(),
           "this index is not 'blockIdx * blockDim + threadIdx', so some items "
           "get no thread");
    noteCalls(*Skipped->Test->In);
    note(W.From->Call->getBeginLoc(),
         "no thread of this launch has the index " + Twine(Skipped->Item));
    if (W.Count != 0)
      note(W.From->Call->getBeginLoc(), W.assumption());
    return;
  }
}

void GridRoundingCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Program *Code : U.get<Programs>().ofKernels())
    checkIndex(U, P, *Code);
  // A warm-up is the same launch again.
  std::map<std::pair<const Function *, const FunctionDecl *>,
           std::set<llvm::FoldingSetNodeID>>
      Forms;
  for (const Launch &L : U.get<Launches>().all()) {
    llvm::FoldingSetNodeID Form;
    L.Call->Profile(Form, U.context(), /*Canonical=*/true);
    Forms[{L.In, L.Kernel}].insert(Form);
  }
  llvm::DenseMap<std::pair<const Program *, unsigned>, bool> Loops;
  for (const Launch &L : U.get<Launches>().all()) {
    const Function *Kernel = U.code().find(L.Kernel);
    const Program *Code = Kernel ? U.get<Programs>().of(*Kernel) : nullptr;
    for (unsigned Axis = 0; Code && Axis < 3; ++Axis) {
      checkPrecedence(U, L, Axis);
      const auto [Known, IsNew] = Loops.try_emplace({Code, Axis});
      if (IsNew)
        Known->second = coversMore(*Code, Axis);
      if (!Known->second)
        checkSide(U, L, *Code, Axis, Forms[{L.In, L.Kernel}].size() == 1);
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createGridRoundingCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<GridRoundingCheck>(Name, Context);
}

} // namespace cuda_tidy
