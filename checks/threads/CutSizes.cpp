// Sizes of 64 bits that are cut to 32.

#include "analysis/code/Budgets.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Nests.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/Program.h"
#include "analysis/tensors/Tensors.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "analysis/value/LaunchFacts.h"
#include "threads/NarrowProducts.h"

using namespace clang;

namespace cuda_tidy {

/// Whether \p T is a size that the author has given 64 bits.
static bool isWideParameter(Unit &U, const Term &T) {
  const ValueDecl *Holder =
      T.Kind == Op::Uniform || T.Kind == Op::Part ? T.holder() : nullptr;
  return T.Type.Bits > IndexWidth.Bits && T.UniformIn == Uniformity::Block &&
         (isAccessorSize(T) ||
          (Holder && U.toolkit().isUserCode(Holder->getLocation())));
}

/// Whether \p Place runs only if \p Test fails. They are compared by their
/// text, which a dispatch repeats for each type.
static bool leadsAwayFrom(Unit &U, const Use &Test, const Expr *Place) {
  const SourceManager &SM = U.sources();
  const auto *If = dyn_cast_or_null<IfStmt>(Test.In->statementAround(Test.At));
  const Stmt *Around = Test.In->parent(Test.At);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr>(Around) ||
         (isa_and_nonnull<BinaryOperator>(Around) &&
          cast<BinaryOperator>(Around)->getOpcode() == BO_LAnd))
    Around = Test.In->parent(Around);
  return Place && If && If->getElse() && Around == If &&
         SM.isPointWithin(SM.getFileLoc(Place->getBeginLoc()),
                          SM.getFileLoc(If->getElse()->getBeginLoc()),
                          SM.getFileLoc(If->getElse()->getEndLoc()));
}

/// Whether \p F compares a size with `INT_MAX` or more, or has PyTorch do so. A
/// test that chooses between two ways does not hold at \p Place, in the other.
static bool testsIfItFits(Unit &U, const Function &F,
                          const Expr *Place = nullptr) {
  return llvm::any_of(
      U.get<Nests>().all<BinaryOperator, CallExpr>(outermostOf(F)),
      [&](const Use &Part) {
        const auto *Test = dyn_cast<BinaryOperator>(Part.At);
        return Test ? Test->isRelationalOp() &&
                          U.get<Values>().integer(
                              *Part.In, {Test->getRHS(), {}}) >= INT32_MAX
                    : frameworkCalledBy(Part.At) == Framework::TestsCount &&
                          !leadsAwayFrom(U, Part, Place);
      });
}

/// The same for a function that calls or launches \p F.
static bool runsIfItFits(Unit &U, const Function &F) {
  return llvm::any_of(outermostOf(F).uses(), [&](const Use &Place) {
    return testsIfItFits(U, *Place.In);
  });
}

/// The products of such sizes that \p Kernel puts in 32-bit variables. A
/// written cast says that the value fits.
static void addCuts(Unit &U, const Function &Kernel,
                    std::vector<NarrowValue> &Found) {
  const auto IsSum = [](const Term &T) {
    return T.Kind == Op::Cast || T.Kind == Op::Add || T.Kind == Op::Multiply ||
           T.Kind == Op::Select || T.Kind == Op::Phi;
  };
  for (const Stmt *S : Kernel.statementsOf<ImplicitCastExpr>()) {
    const auto &Cast = *cast<ImplicitCastExpr>(S);
    const Expr &Wide = *Cast.getSubExpr()->IgnoreParens();
    if (Cast.getCastKind() != CK_IntegralCast || Cast.isPartOfExplicitCast() ||
        !isa<BinaryOperator>(Wide) ||
        Cast.getType()->getAs<SubstTemplateTypeParmType>() ||
        widthOf(Cast.getType(), U.context()).Bits != IndexWidth.Bits ||
        widthOf(Wide.getType(), U.context()).Bits <= IndexWidth.Bits)
      continue;
    const Program *Code = U.get<Programs>().of(Kernel);
    const Term *Value = Code ? Code->Values.lookup(&Wide) : nullptr;
    // `size_t(rows) * width` is meant to pass 32 bits.
    bool IsWidened = false;
    if (const auto *Product = cast<BinaryOperator>(&Wide);
        Product->getOpcode() == BO_Mul)
      walk(Product, [&](const Stmt &Part) {
        const auto *Written = dyn_cast<ExplicitCastExpr>(&Part);
        IsWidened |= Written && widthOf(Written->getType(), U.context()).Bits >
                                    IndexWidth.Bits;
        return isa<BinaryOperator, ParenExpr, ImplicitCastExpr>(Part);
      });
    const auto IsLarge = [&](const Term *Part) {
      auto Factors = operandsOf(Op::Multiply, *Part);
      llvm::erase_if(Factors, [](const Term *T) { return T->constant(); });
      // `threadIdx.x * width` is only a few rows.
      return Factors.size() > 1 && Part->Type.Bits > IndexWidth.Bits &&
             llvm::none_of(
                 Factors,
                 [](const Term *T) { return T->Range.Highest < 65536; }) &&
             llvm::any_of(Factors, [&](const Term *T) {
               return (IsWidened || isWideParameter(U, *T)) &&
                      !llvm::any_of(U.get<KernelLaunches>().of(Kernel),
                                    [&](const LaunchFacts &L) {
                                      return factIn(L, *T)
                                                 .value_or(Fact())
                                                 .Range.Highest <=
                                             (IsWidened ? UINT16_MAX
                                                        : INT32_MAX);
                                    });
             });
    };
    const auto Uses = [&](const Step &By) {
      const Term *Root = By.isAccess() && By.Memory == Step::Global ? By.Subject
                         : By.What == Step::Branch && isLoop(By.At) &&
                                 By.test().Kind == Op::Less
                             ? By.test().Operands[1]
                             : nullptr;
      return Root && findUnder(*Root, IsSum,
                               [&](const Term &T) { return &T == Value; });
    };
    if (Value && llvm::any_of(operandsOf(Op::Add, *Value), IsLarge) &&
        llvm::any_of(Code->Steps, Uses) && !runsIfItFits(U, Kernel))
      Found.push_back({NarrowValue::Cut, &Kernel, &Wide, true});
  }
}

static bool fitsInInt(Unit &U, const Function &F, const Expr &Value) {
  return Facts(U, Facts::AsSize).of(F, {&Value, {}}).Range.Highest <= INT32_MAX;
}

/// The arguments of \p L that are cut to 32 bits, and that the kernel
/// multiplies.
static void addExtents(Unit &U, const Launch &L,
                       std::vector<NarrowValue> &Found) {
  const Function *Kernel = U.code().find(L.Kernel);
  if (!Kernel)
    return;
  for (const auto [Own, Declared] :
       llvm::zip(Kernel->decl().parameters(), L.Kernel->parameters())) {
    const Expr *Argument = L.argument(*Declared);
    const Expr *Wide =
        Argument && widthOf(Own->getType(), U.context()).Bits == IndexWidth.Bits
            ? U.get<Values>().source(*L.In, {Argument, {}})
            : nullptr;
    if (!Wide ||
        widthOf(Wide->getType(), U.context()).Bits <= IndexWidth.Bits ||
        fitsInInt(U, *L.In, *Wide))
      continue;
    const auto *Name = dyn_cast<DeclRefExpr>(Argument->IgnoreParenImpCasts());
    // Any test of the value's parts may be the one that bounds it.
    const auto Tests = [&](const Stmt *S) {
      const auto &Test = *cast<BinaryOperator>(S);
      return Test.isRelationalOp() &&
             U.edits()
                 .text(Wide->getSourceRange())
                 .contains(U.edits().text(Test.getLHS()->getSourceRange()));
    };
    const auto Multiplies = [&, Own = Own](const Stmt *S) {
      const auto &Product = *cast<BinaryOperator>(S);
      return Product.getOpcode() == BO_Mul &&
             llvm::any_of(Product.children(), [&](const Stmt *Factor) {
               return cast<Expr>(Factor)->getReferencedDeclOfCallee() == Own;
             });
    };
    if (Name && llvm::none_of(L.In->statementsOf<BinaryOperator>(), Tests) &&
        llvm::any_of(Kernel->statementsOf<BinaryOperator>(), Multiplies))
      Found.push_back({NarrowValue::Extent, L.In, Wide, false});
  }
}

/// Holds for `t.numel()`, and for `t.size(0) * t.size(1)`. Without the first
/// dimension, a product is the size of one item.
static bool countsElements(Unit &U, const Function &F, const Expr &Value) {
  const auto Factors =
      operandsOf(Op::Multiply, U.get<Values>().term(F, {&Value, {}}));
  const auto Calls = [&](Framework Does) {
    return llvm::count_if(Factors, [&](const Term *Factor) {
      return frameworkCalledBy(Factor->Origin) == Does;
    });
  };
  const auto IsFirst = [&](const Term *Factor) {
    return frameworkCalledBy(Factor->Origin) == Framework::Extent &&
           isNullPointer(*cast<CallExpr>(Factor->Origin)->getArg(0),
                         U.context());
  };
  return widthOf(Value.getType(), U.context()).Bits > IndexWidth.Bits &&
         (Calls(Framework::Count) > 0 ||
          (Calls(Framework::Extent) > 1 && llvm::any_of(Factors, IsFirst)));
}

/// Holds for `n == t.numel()`, which fails if the count was cut.
static bool isComparedBack(Unit &U, const Function &F, const VarDecl &Local) {
  return llvm::any_of(F.statementsOf<BinaryOperator>(), [&](const Stmt *S) {
    const auto &Test = *cast<BinaryOperator>(S);
    return Test.isEqualityOp() && mentions(S, Local) &&
           (countsElements(U, F, *Test.getLHS()->IgnoreParenImpCasts()) ||
            countsElements(U, F, *Test.getRHS()->IgnoreParenImpCasts()));
  });
}

/// The counts of tensors that get to \p Value through an `int`.
static void addCounts(Unit &U, const Launch &L, const Expr &Value,
                      std::vector<NarrowValue> &Found, unsigned Depth = 0) {
  const Expr *Plain = Value.IgnoreParenCasts();
  if (const auto *Operator = dyn_cast<BinaryOperator>(Plain);
      Operator && Operator->isMultiplicativeOp())
    Plain = Operator->getLHS()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(Plain);
  const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const Function *In = Local && Local->getInit() && !isa<ParmVarDecl>(Local)
                           ? U.get<Values>().ownerOf(*Local)
                           : nullptr;
  if (!In || Depth > budget::CallerDepth)
    return;
  const Expr *Count = Local->getInit()->IgnoreParenImpCasts();
  if (widthOf(Local->getType(), U.context()).Bits != IndexWidth.Bits ||
      !countsElements(U, *In, *Count))
    addCounts(U, L, *Count, Found, Depth + 1);
  else if (!fitsInInt(U, *In, *Count) && !testsIfItFits(U, *In, L.Call) &&
           !runsIfItFits(U, *In) && !isComparedBack(U, *In, *Local) &&
           llvm::none_of(
               Found, [&](const NarrowValue &Old) { return Old.At == Count; }))
    Found.push_back({NarrowValue::Count, In, Count, true});
}

/// The arguments of \p L that bound an index of the kernel, and are sure not to
/// fit. A written cast says that only the low bits count.
static void addTooLarge(Unit &U, const Launch &L,
                        std::vector<NarrowValue> &Found) {
  const Function *Kernel = U.code().find(L.Kernel);
  for (const ParmVarDecl *Own :
       Kernel ? Kernel->decl().parameters() : ArrayRef<ParmVarDecl *>()) {
    const Expr *Given = L.argument(*Own);
    const Expr *Wide = Given ? Given->IgnoreParenImpCasts() : nullptr;
    if (!Wide || !Own->getType()->isSignedIntegerType() ||
        widthOf(Own->getType(), U.context()).Bits != IndexWidth.Bits ||
        widthOf(Wide->getType(), U.context()).Bits <= IndexWidth.Bits ||
        Facts(U, Facts::AsSize)
                .of(U.get<Values>().term(*L.In, {Wide, {}}))
                .Range.Lowest <= INT32_MAX ||
        mayBeRestricted(U, *L.In, {Wide, {}}))
      continue;
    const Program *Code = U.get<Programs>().of(*Kernel);
    if (Code && llvm::any_of(Code->Pool.all(), [&](const Term &T) {
          return T.Kind == Op::Less && T.Operands[1]->uncast().Variable == Own;
        }))
      Found.push_back({NarrowValue::TooLarge, L.In, Wide, true});
  }
}

void addCutSizes(Unit &U, bool WantsAll, std::vector<NarrowValue> &Found) {
  for (const Function &F : U.code().functions())
    if (F.decl().hasAttr<CUDAGlobalAttr>())
      addCuts(U, F, Found);
  for (const Launch &L : U.get<Launches>().all()) {
    for (const ParmVarDecl *Parameter :
         L.Kernel ? L.Kernel->parameters() : ArrayRef<ParmVarDecl *>())
      if (L.argument(*Parameter) &&
          Parameter->getType()->isSignedIntegerType() &&
          widthOf(Parameter->getType(), U.context()).Bits > IndexWidth.Bits)
        addCounts(U, L, *L.argument(*Parameter), Found);
    addTooLarge(U, L, Found);
    if (WantsAll)
      addExtents(U, L, Found);
  }
}

} // namespace cuda_tidy
