// Sizes of allocations, and counts and offsets for kernels, that the host
// computes in 32 bits.

#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/value/Facts.h"
#include "analysis/value/Launches.h"
#include "threads/NarrowProducts.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace cuda_tidy {

/// The variables and fields that \p Product multiplies. A share such as `width
/// * groups / heads` counts by its dividend.
static llvm::SmallPtrSet<const ValueDecl *, 4>
factorsOf(Unit &U, const Function &F, const Expr &Product) {
  llvm::SmallPtrSet<const ValueDecl *, 4> All;
  for (const Term *Factor :
       operandsOf(Op::Multiply, U.get<Values>().term(F, {&Product, {}})))
    for (const Term *Part :
         operandsOf(Op::Multiply, Factor->Kind == Op::Divide &&
                                          !Factor->Operands[1]->constant()
                                      ? *Factor->Operands[0]
                                      : *Factor))
      if (!Part->constant())
        All.insert(Part->holder());
  return All;
}

namespace {

/// The factors of each product that has a written cast to 64 bits, as
/// `size_t(rows) * columns` has.
struct WidenedProducts {
  explicit WidenedProducts(Unit &U) {
    const auto ProductOf = [](const Function &F, const Expr &Factor) {
      const auto *User = dyn_cast_or_null<BinaryOperator>(userOf(F, Factor));
      return User && User->getOpcode() == BO_Mul &&
                     User->getType()->isIntegerType()
                 ? User
                 : nullptr;
    };
    for (const Function &F : U.code().functions())
      for (const Stmt *S : F.statementsOf<ExplicitCastExpr>())
        if (const auto &Cast = *cast<Expr>(S);
            widthOf(Cast.getType(), U.context()).Bits > IndexWidth.Bits)
          for (const Expr *Wide = &Cast; (Wide = ProductOf(F, *Wide));)
            All.push_back(factorsOf(U, F, *Wide));
  }

  std::vector<llvm::SmallPtrSet<const ValueDecl *, 4>> All;
};

} // namespace

/// Whether the unit widens another product of the same factors.
static bool isWidenedElsewhere(Unit &U, const Function &F,
                               const Expr &Product) {
  const auto Own = factorsOf(U, F, Product);
  return !Own.contains(nullptr) &&
         llvm::any_of(U.get<WidenedProducts>().All, [&](const auto &Other) {
           return Other.size() > 1 && llvm::set_is_subset(Other, Own);
         });
}

/// Whether \p F compares the same product in 64 bits, as in
/// `if (int64_t(rows) * columns > INT_MAX)`.
static bool isTestedWide(Unit &U, const Function &F, const Expr &Product) {
  const auto Own = factorsOf(U, F, Product);
  return llvm::any_of(F.statementsOf<BinaryOperator>(), [&](const Stmt *S) {
    const auto &Test = *cast<BinaryOperator>(S);
    return Test.isRelationalOp() && !isLoop(F.parent(S)) &&
           widthOf(Test.getLHS()->getType(), U.context()).Bits >
               IndexWidth.Bits &&
           isa<BinaryOperator>(Test.getLHS()->IgnoreParenImpCasts()) &&
           factorsOf(U, F, *Test.getLHS()) == Own;
  });
}

/// Whether \p Product has three sides or more. The hardware limits those that
/// are the toolkit's fields, such as of a `dim3`.
static bool isVolume(Unit &U, const Function &F, const Expr &Product) {
  return llvm::count_if(
             operandsOf(Op::Multiply, U.get<Values>().term(F, {&Product, {}})),
             [&](const Term *Side) {
               return Side->holder() &&
                      U.toolkit().isUserCode(Side->holder()->getLocation());
             }) > 2;
}

/// Whether \p Product is what a helper returns, or is given, in 64 bits.
static bool isWideInHelper(Unit &U, const Function &F, const Expr &Product) {
  if (isa_and_nonnull<CallExpr>(userOf(F, Product)))
    return widthOf(cast<Expr>(F.parent(&Product))->getType(), U.context())
                   .Bits > IndexWidth.Bits &&
           U.code().find(cast<CallExpr>(userOf(F, Product))->getDirectCallee());
  return isa_and_nonnull<ReturnStmt>(userOf(F, Product)) &&
         widthOf(F.decl().getReturnType(), U.context()).Bits > IndexWidth.Bits;
}

/// Whether \p Product may pass 31 bits, and is not yet among \p Found.
static bool mayWrap(Unit &U, const Function &F, const BinaryOperator &Product,
                    ArrayRef<NarrowValue> Found) {
  const auto Of = [&](const Expr *E) {
    return Facts(U, Facts::AsSize).of(F, {E, {}});
  };
  return !isTestedWide(U, F, Product) &&
         transfer(Op::Multiply, Of(Product.getLHS()), Of(Product.getRHS()),
                  IndexWidth)
                 .Range.Highest > INT32_MAX &&
         llvm::none_of(
             Found, [&](const NarrowValue &Old) { return Old.At == &Product; });
}

/// Follows the factors of \p Size, which is that of an allocation.
static void addSize(Unit &U, const Function &F, const Expr &Size,
                    std::vector<NarrowValue> &Found, unsigned Depth = 0) {
  if (Depth > budget::CallerDepth * 2)
    return;
  const Expr *Source = U.get<Values>().source(F, {&Size, {}});
  if (const auto *Call = dyn_cast_or_null<CallExpr>(Source))
    if (const Function *Helper = U.code().find(Call->getDirectCallee()))
      for (const Stmt *Exit : Helper->statementsOf<ReturnStmt>())
        if (const Expr *Result = cast<ReturnStmt>(Exit)->getRetValue())
          addSize(U, *Helper, *Result, Found, Depth + 1);
  if (const auto *Count = dyn_cast_or_null<ParmVarDecl>(
          Source ? Source->getReferencedDeclOfCallee() : nullptr);
      Count && widthOf(Count->getType(), U.context()).Bits > IndexWidth.Bits)
    for (const Use &Given : argumentsFor(F, *Count))
      addSize(U, *Given.In, *Given.At, Found, Depth + 1);
  const auto *Operator = dyn_cast_or_null<BinaryOperator>(Source);
  if (!Operator || !Operator->isMultiplicativeOp())
    return;
  const bool IsShare = Operator->getOpcode() == BO_Div &&
                       !Operator->getRHS()->isEvaluatable(U.context());
  const BinaryOperator *Product = asNarrowProduct(
      U, IsShare ? Operator->getLHS()->IgnoreParenImpCasts() : Operator);
  if (!Product) {
    if (Operator->getOpcode() == BO_Mul)
      for (const Expr *Factor : {Operator->getLHS(), Operator->getRHS()})
        addSize(U, F, *Factor, Found, Depth + 1);
    return;
  }
  if (mayWrap(U, F, *Product, Found))
    Found.push_back(
        {IsShare ? NarrowValue::Share : NarrowValue::Size, &F, Product,
         IsShare || isWidenedElsewhere(U, F, *Product) ||
             (isVolume(U, F, *Product) && (startsWideVariable(U, F, *Product) ||
                                           isWideInHelper(U, F, *Product)))});
}

void addCounts(Unit &U, const Launch &L, std::vector<NarrowValue> &Found) {
  for (const Expr *Argument : L.Arguments) {
    const auto *Variable =
        dyn_cast_or_null<VarDecl>(Argument->getReferencedDeclOfCallee());
    const Function *Owner =
        Variable ? U.get<Values>().ownerOf(*Variable) : nullptr;
    if (!Owner || !Variable->getInit() ||
        !U.get<Values>().changesOf(*Variable).empty() ||
        !Argument->getType()->isIntegerType() ||
        widthOf(Argument->getType(), U.context()).Bits <= IndexWidth.Bits)
      continue;
    const BinaryOperator *Product =
        asNarrowProduct(U, Variable->getInit()->IgnoreParenImpCasts());
    const auto IsCount = [&](const Term &T) {
      return &T == &U.get<Values>().term(*L.In, {Argument, {}}).uncast();
    };
    if (Product && startsWideVariable(U, *Owner, *Product) &&
        findIn(U.get<Values>().term(*L.In, L.Grid.field("x")), IsCount) &&
        llvm::count_if(operandsOf(Op::Multiply,
                                  U.get<Values>().term(*Owner, {Product, {}})),
                       [](const Term *Side) { return !Side->constant(); }) >
            2 &&
        mayWrap(U, *Owner, *Product, Found))
      Found.push_back({NarrowValue::Volume, Owner, Product, true});
  }
}

void addOffsets(Unit &U, const Launch &L, std::vector<NarrowValue> &Found) {
  Values &Known = U.get<Values>();
  for (const Expr *Argument : L.Arguments) {
    const auto *Sum = Argument->getType()->isPointerType()
                          ? dyn_cast_or_null<BinaryOperator>(
                                Known.source(*L.In, {Argument, {}}))
                          : nullptr;
    const Expr *Offset =
        Sum && Sum->getOpcode() == BO_Add && L.In->position(Sum)
            ? Known.source(*L.In, {Sum->getRHS(), {}})
            : nullptr;
    const BinaryOperator *Product =
        Offset && L.In->position(Offset) ? asNarrowProduct(U, Offset) : nullptr;
    if (!Product)
      continue;
    auto Own = factorsOf(U, *L.In, *Product);
    Own.erase(nullptr);
    // An index takes the place of one of the allocation's sides.
    const auto HasItsSides = [&](const auto &Other) {
      return llvm::set_intersection(Own, Other).size() >=
             std::max<size_t>(Own.size() - 1, 2);
    };
    if (Own.size() > 2 &&
        llvm::any_of(U.get<WidenedProducts>().All, HasItsSides) &&
        mayWrap(U, *L.In, *Product, Found))
      Found.push_back({NarrowValue::Offset, L.In, Product, true});
  }
}

void addAllocationSizes(Unit &U, const Function &F,
                        std::vector<NarrowValue> &Found) {
  for (const Stmt *S : F.statementsOf<CallExpr>()) {
    const auto &Call = *cast<CallExpr>(S);
    const ApiFunction *Api = apiOf(Call, U.toolkit());
    if (const auto Bytes = Api && Api->Does == Action::Allocates
                               ? Api->find(Role::Bytes)
                               : std::nullopt)
      addSize(U, F, *Call.getArg(*Bytes), Found);
  }
}

} // namespace cuda_tidy
