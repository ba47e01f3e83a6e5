#include "analysis/value/FieldSettings.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

FieldSettings::FieldSettings(Unit &U) : U(U) {
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<MemberExpr>())
      if (const auto &Field = *cast<MemberExpr>(S);
          Field.getType()->isIntegerType() && !isOnlyRead(F, Field))
        Changes[Field.getMemberDecl()].push_back({&F, &Field});
}

/// Whether \p Call may run code that is not in sight.
static bool leadsOutOfSight(Unit &U, const Stmt *Call) {
  const FunctionDecl *Callee = cast<CallExpr>(Call)->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return !Callee || (Method && Method->isVirtual()) ||
         (!Callee->isDefined() && !isa<CUDAKernelCallExpr>(Call) &&
          U.toolkit().isUserCode(Callee->getLocation()));
}

/// The one assignment, which must be a statement of the body itself.
const BinaryOperator *FieldSettings::settingIn(const Function &F,
                                               const FieldDecl &Field) {
  const BinaryOperator *Own = nullptr;
  llvm::SmallPtrSet<const Function *, 4> Others;
  for (const auto [In, At] : Changes.lookup(&Field)) {
    const auto *Set = dyn_cast_or_null<BinaryOperator>(In->parent(At));
    const auto *Step = dyn_cast_or_null<UnaryOperator>(In->parent(At));
    // Its address is taken.
    if (!Set && !(Step && Step->isIncrementDecrementOp()))
      return nullptr;
    if (In != &F)
      Others.insert(In);
    else if (std::exchange(Own, Set) || !Set || Set->getOpcode() != BO_Assign ||
             F.parent(Set) != F.decl().getBody() ||
             !isOfThis(*cast<MemberExpr>(At)))
      return nullptr;
  }
  if (!Own || !F.statementsOf<LabelStmt, LambdaExpr>().empty())
    return nullptr;
  const auto Changing = functionsReaching(U, [&](const Function &Each) {
    return Others.contains(&Each) ||
           llvm::any_of(Each.statementsOf<CallExpr>(), [&](const Stmt *Call) {
             return leadsOutOfSight(U, Call);
           });
  });
  const auto MayChange = [&](const Stmt *S) {
    if (F.position(S) < F.position(Own))
      return false;
    // `*this = other` and `cudaMemcpy(this, ...)`
    if (isa<CXXThisExpr>(S))
      return !isa_and_nonnull<MemberExpr>(F.parent(S));
    const auto *Call = dyn_cast<CallExpr>(S);
    return (Call && leadsOutOfSight(U, S)) ||
           Changing.contains(U.code().find(
               Call ? Call->getDirectCallee()
                    : cast<CXXConstructExpr>(S)->getConstructor()));
  };
  return llvm::any_of(F.statementsOf<CXXThisExpr, CallExpr, CXXConstructExpr>(),
                      MayChange)
             ? nullptr
             : Own;
}

const Expr *FieldSettings::valueAt(const Function &F, const MemberExpr &Use) {
  const auto *Field = dyn_cast<FieldDecl>(Use.getMemberDecl());
  if (!Field || !isOfThis(Use) || Field->isBitField() ||
      Field->getType().isVolatileQualified() || !Changes.contains(Field))
    return nullptr;
  const auto [Entry, IsNew] = Known.try_emplace({&F, Field});
  if (IsNew)
    Entry->second = settingIn(F, *Field);
  const BinaryOperator *Set = Entry->second;
  return Set && F.position(Set) < F.position(&Use) && !F.encloses(Set, &Use)
             ? Set->getRHS()
             : nullptr;
}

} // namespace cuda_tidy
