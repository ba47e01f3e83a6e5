#include "threads/WideningFix.h"
#include "analysis/builds/SplitStatements.h"
#include "analysis/builds/TypeVariation.h"
#include "analysis/device/Program.h"
#include "fix/Scopes.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// For each function, the products that it compares in 32 bits.
class NarrowGuards {
public:
  explicit NarrowGuards(Unit &U) : U(U) {}

  ArrayRef<const Term *> of(const Function &F) {
    const auto [Entry, IsNew] = Known.try_emplace(&F);
    if (!IsNew)
      return Entry->second;
    const auto &Values = U.get<Programs>().of(F)->Values;
    SmallVector<const Term *> Pending;
    for (const Stmt *S : F.statementsOf<BinaryOperator>())
      if (const auto *Test = cast<BinaryOperator>(S); Test->isComparisonOp())
        for (const Expr *Side : {Test->getLHS(), Test->getRHS()})
          if (Side->getType()->isIntegerType() &&
              U.context().getIntWidth(Side->getType()) == 32)
            Pending.push_back(Values.lookup(Side->IgnoreParens()));
    llvm::DenseSet<const Term *> Seen;
    // A remainder or a mask of the index is no bound on it.
    while (!Pending.empty())
      if (const Term *T = Pending.pop_back_val();
          T && Seen.insert(T).second &&
          llvm::is_contained(
              {Op::Cast, Op::Add, Op::Subtract, Op::Multiply, Op::Phi},
              T->Kind)) {
        if (T->Kind == Op::Multiply)
          Entry->second.push_back(T);
        llvm::append_range(Pending, T->Operands);
      }
    return Entry->second;
  }

private:
  Unit &U;
  std::map<const Function *, std::vector<const Term *>> Known;
};

} // namespace

static bool isSameValue(const Term *A, const Term *B) {
  for (const Term **Each : {&A, &B})
    while ((*Each)->Kind == Op::Cast)
      *Each = (*Each)->Operands[0];
  if (A == B || A->Kind != B->Kind)
    return A == B;
  if (A->Kind <= Op::GridSize)
    return A->Value == B->Value;
  const auto &X = A->Operands, &Y = B->Operands;
  return (A->Kind == Op::Add || A->Kind == Op::Multiply) && A->Height < 8 &&
         ((isSameValue(X[0], Y[0]) && isSameValue(X[1], Y[1])) ||
          (isSameValue(X[0], Y[1]) && isSameValue(X[1], Y[0])));
}

/// The code's own name for \p Type, if it is a standard one that \p At can use.
static std::string spellingOf(Unit &U, const Function &F, const Stmt &At,
                              QualType Type) {
  bool IsAlias = false;
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>()) {
    const StringRef Name = Alias->getDecl()->getName();
    if (llvm::is_contained({"size_t", "int64_t", "uint64_t"}, Name) &&
        resolvesTo(U, F, At, Name, *Alias->getDecl()))
      return Name.str();
    IsAlias = true;
  }
  // An alias may hide `long`, which has 32 bits on Windows.
  if (IsAlias)
    return Type->isSignedIntegerType() ? "long long" : "unsigned long long";
  return Type.getCanonicalType().getUnqualifiedType().getAsString();
}

Fix wideningFix(Unit &U, const Function &F, const CastExpr &Cast,
                const WrappingSum &Sum) {
  Fix Edits;
  const Expr &Narrow = *Cast.getSubExpr();
  const QualType Wide = Cast.getType();
  if (Wide->getAs<SubstTemplateTypeParmType>())
    Edits.decline("the wide type is a template's argument");
  if (Sum.ReliesOnWrapping)
    Edits.decline("an unsigned operand may stand for a negative number, and "
                  "needs the wrap");
  // `i < n` keeps out 4294967295, but not -1.
  if (Narrow.getType()->isUnsignedIntegerType() &&
      (Sum.Subtracts || (Sum.AddsSigned && Wide->isSignedIntegerType())))
    Edits.decline(
        "the sum may fall below 0, which a guard may rely on to wrap");
  requireWholeStatement(U, F, Narrow, Edits);
  TypeVariation Operands(U, F, Narrow.getExprLoc());
  Operands.add(Narrow);
  Operands.constrain(Edits);

  const std::string Type = spellingOf(U, F, Cast, Wide);
  for (const BinaryOperator *Product : Sum.Products) {
    const Term *Value = U.get<Programs>().of(F)->Values.lookup(Product);
    if (llvm::any_of(U.get<NarrowGuards>().of(F), [&](const Term *Guarded) {
          return isSameValue(Guarded, Value);
        }))
      Edits.decline("a guard tests the same product in 32 bits, and would let "
                    "the wider index pass");
    // Of a * b * c, to cast `a` reads best.
    const Expr *First = Product->getLHS()->IgnoreImpCasts();
    for (const BinaryOperator *Inner;
         (Inner = dyn_cast<BinaryOperator>(First)) &&
         Inner->getOpcode() == BO_Mul;)
      First = Inner->getLHS()->IgnoreImpCasts();
    TypeVariation Converted(U, F, Narrow.getExprLoc());
    Converted.add(*First);
    if (Converted.dependsOnTemplate())
      Edits.decline("the operand to cast has a template's type");
    U.edits().cast(Edits, *First, Type);
  }
  return Edits;
}

} // namespace cuda_tidy
