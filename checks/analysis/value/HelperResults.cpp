// The fields of a struct that a helper returns, such as the grid of
// `dim3 gridFor(int n)`, as terms of the caller.

#include "analysis/code/Budgets.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Values.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

/// Null if \p T rests on anything of the helper's but its parameters.
const Term *Values::substitute(const Term &T, Substitutes &Known) {
  if (const auto Found = Known.find(&T); Found != Known.end())
    return Found->second;
  if (T.constant())
    return &T;
  if (T.Kind == Op::Variable)
    return ownerOf(*T.Variable) ? Known.lookup(T.Variable) : &T;
  // Helpers that each call the next twice would double the size at each step.
  constexpr size_t MostTerms = 64;
  if (Known.size() > MostTerms)
    return nullptr;
  if (T.Kind < Op::Cast && T.Kind != Op::Part &&
      (T.Kind != Op::Call || !T.Operands[0] || T.Variable))
    return nullptr;
  std::array<const Term *, 3> Parts{};
  for (const auto [New, Old] : llvm::zip(Parts, T.Operands)) {
    New = Old ? substitute(*Old, Known) : nullptr;
    if (Old && !New)
      return Known[&T] = nullptr;
  }
  const auto [A, B, C] = Parts;
  const Term *Result = nullptr;
  if (T.Kind == Op::Cast) {
    Result = convert(A, T.Type);
  } else if (T.Kind == Op::Select) {
    Result = combine(Pool.select(A, B, C), A);
  } else if (T.Kind > Op::Select) {
    Result = apply(T.Kind, A, B);
  } else {
    Term *Copy = Pool.make(T.Kind, T.Type, Parts, T.Value);
    Copy->Origin = T.Origin;
    Result = combine(Copy, {});
  }
  return Known[&T] = combine(Pool.restingOn(Result, T), {});
}

const Term *Values::ofReturnedField(const Function &F, const Operand &Of) {
  const auto &Call = *cast<CallExpr>(Of.E);
  const Function *Helper = U.code().find(Call.getDirectCallee());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  if (!Helper || (Method && Method->isVirtual()) || !Call.isPRValue() ||
      Depth + 4 >= budget::ValueDepth)
    return nullptr;
  const auto Returns = Helper->statementsOf<ReturnStmt>();
  // An entry that is there early ends a recursion.
  if (Returns.size() != 1 || !Entered.insert(Helper).second)
    return nullptr;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Term &Inside =
      term(*Helper, {cast<ReturnStmt>(Returns[0])->getRetValue(), Of.Path});
  Entered.erase(Helper);
  Substitutes Known;
  for (const auto [Parameter, Argument] :
       llvm::zip(Helper->decl().parameters(), explicitArguments(Call)))
    if (Parameter->getType()->isIntegralOrEnumerationType() &&
        changesOf(*Parameter).empty())
      Known[static_cast<const VarDecl *>(Parameter)] = &term(F, {Argument, {}});
  const Term *Result = substitute(Inside, Known);
  if (!Result)
    return nullptr;
  Fact Text;
  Text.Variation = U.conditionals().touching(Helper->decl().getSourceRange());
  return combine(Pool.restingOn(Result, Text), {});
}

} // namespace cuda_tidy
