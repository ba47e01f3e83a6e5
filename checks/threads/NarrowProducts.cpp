#include "threads/NarrowProducts.h"
#include "analysis/device/Program.h"
#include "analysis/value/Facts.h"
#include "analysis/value/HostNumbers.h"
#include "analysis/value/LaunchFacts.h"
#include "threads/SmallProducts.h"

using namespace clang;

namespace cuda_tidy {

const BinaryOperator *asNarrowProduct(Unit &U, const Stmt *S) {
  const auto *Product = dyn_cast<BinaryOperator>(S);
  return Product && Product->getOpcode() == BO_Mul &&
                 !Product->containsErrors() &&
                 widthOf(Product->getType(), U.context()).Bits ==
                     IndexWidth.Bits &&
                 !Product->getLHS()->isEvaluatable(U.context()) &&
                 !Product->getRHS()->isEvaluatable(U.context())
             ? Product
             : nullptr;
}

/// The operator that takes \p E, or a sum that it is a part of.
static const Stmt *userOfSum(const Function &F, const Expr *E) {
  // No offset has more parts.
  constexpr unsigned MostSummands = 32;
  for (unsigned Count = 0; Count < MostSummands; ++Count) {
    const Stmt *User = userOf(F, *E);
    const auto *Sum = dyn_cast_or_null<BinaryOperator>(User);
    if (!Sum || !Sum->isAdditiveOp() ||
        widthOf(Sum->getType(), F.decl().getASTContext()).Bits !=
            IndexWidth.Bits)
      return User;
    E = Sum;
  }
  return nullptr;
}

bool startsWideVariable(Unit &U, const Function &F, const Expr &Product) {
  const auto *Locals = dyn_cast_or_null<DeclStmt>(userOfSum(F, &Product));
  return Locals && llvm::any_of(Locals->decls(), [&](const Decl *D) {
           const auto *Local = dyn_cast<VarDecl>(D);
           return Local && Local->getType()->isIntegerType() &&
                  !Local->getType()->getAs<SubstTemplateTypeParmType>() &&
                  widthOf(Local->getType(), U.context()).Bits >
                      IndexWidth.Bits &&
                  Local->getInit() && F.encloses(Local->getInit(), &Product);
         });
}

/// Whether every launch of \p Kernel keeps \p Product within its type.
static bool fitsInLaunches(Unit &U, const Function &Kernel,
                           const Term &Product) {
  const ArrayRef<LaunchFacts> All = Kernel.decl().hasAttr<CUDAGlobalAttr>()
                                        ? U.get<KernelLaunches>().of(Kernel)
                                        : ArrayRef<LaunchFacts>();
  return !All.empty() && llvm::all_of(All, [&](const LaunchFacts &L) {
    const auto InLaunch = [&](const Term &T) { return factIn(L, T); };
    Facts Question(U, Facts::AsSize);
    Question.InLaunch = InLaunch;
    return transfer(Op::Multiply, Question.of(*Product.Operands[0]),
                    Question.of(*Product.Operands[1]), Product.Type)
               .Range.Highest <= rangeOf(Product.Type).Highest;
  });
}

/// The greatest value that some thread surely gives \p Factor, which is a
/// constant of the launch or an index that at most a plain test limits.
static std::optional<int64_t> reachedBy(Facts &Question, const Program &Code,
                                        const LaunchFacts &L,
                                        const Term &Factor) {
  // `i + 1` gets at least as far as `i`.
  if (Factor.Kind == Op::Add && Factor.Operands[1]->constant() > 0 &&
      axisOfGridIndex(*Factor.Operands[0]))
    return reachedBy(Question, Code, L, Factor.Operands[0]->uncast());
  const bool IsOfBlock = Factor.Kind == Op::BlockIndex;
  const std::optional<unsigned> Axis =
      IsOfBlock ? Factor.Value : axisOfGridIndex(Factor);
  if (!Axis)
    return Question.of(Factor).exact();
  if (!L.Grid[*Axis].exact() || (!IsOfBlock && !L.Block[*Axis].exact()))
    return std::nullopt;
  int64_t Most = Question.of(Factor).Range.Highest;
  for (const Step &S : Code.Steps) {
    if (S.What != Step::Branch || !findIndex(*S.Subject, Op::BlockIndex, *Axis))
      continue;
    const Term &Test = S.test();
    const std::optional<int64_t> Bound =
        Test.Kind == Op::Less && areAlike(*Test.Operands[0], Factor)
            ? Question.of(*Test.Operands[1]).exact()
            : std::nullopt;
    if (!Bound)
      return std::nullopt;
    Most = std::min(Most, *Bound - 1);
  }
  return Most;
}

bool wrapsInLaunch(Unit &U, const Program &Code, const Term &Product) {
  if (!Code.root().decl().hasAttr<CUDAGlobalAttr>())
    return false;
  return llvm::any_of(U.get<KernelLaunches>().of(Code.root()), [&](auto &L) {
    const auto InLaunch = [&](const Term &T) { return factIn(L, T); };
    Facts Question(U, Facts::AsSize);
    Question.InLaunch = InLaunch;
    double Most = 1;
    for (const Term *Factor : operandsOf(Op::Multiply, Product))
      Most *= static_cast<double>(
          reachedBy(Question, Code, L, *Factor).value_or(0));
    return Most > static_cast<double>(rangeOf(Product.Type).Highest);
  });
}

/// Whether \p Value is an extent that the host's own code keeps in 64 bits. A
/// library returns all its sizes so, which shows nothing.
static bool isWideExtent(Unit &U, const Function &F, const Operand &Value) {
  const Term &Source = U.get<Values>().term(F, Value).uncast();
  return isCount(Source) && Source.Kind != Op::Call &&
         Source.Type.Bits > IndexWidth.Bits &&
         Facts(U, Facts::AsSize).of(F, Value).Range.Highest >= INT32_MAX;
}

/// Whether \p Product is `blockIdx.x * stride`, and a launch cuts both the grid
/// and that stride from such extents.
static bool isOfWideExtents(Unit &U, const Function &Kernel,
                            const Term &Product) {
  const Term *Block = &Product.Operands[0]->uncast(),
             *Stride = &Product.Operands[1]->uncast();
  if (Block->Kind != Op::BlockIndex)
    std::swap(Block, Stride);
  const Term *Whole = Stride->Kind == Op::Part ? Stride->Operands[0] : Stride;
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Whole->Variable);
  if (Block->Kind != Op::BlockIndex || Block->Value != 0 || !Parameter ||
      !Stride->holder())
    return false;
  return llvm::any_of(U.get<Launches>().all(), [&](const Launch &L) {
    Operand Given{U.code().find(L.Kernel) == &Kernel ? L.argument(*Parameter)
                                                     : nullptr,
                  {}};
    // A written cast says that the value fits.
    return Given.E && !isa<ExplicitCastExpr>(Given.E->IgnoreParenImpCasts()) &&
           isWideExtent(U, *L.In, L.Grid.field("x")) &&
           isWideExtent(U, *L.In,
                        Whole == Stride
                            ? Given
                            : Given.field(Stride->holder()->getName()));
  });
}

/// Holds for the offset `table[i] * stride`, where the stride is made of
/// parameters that may be anything. The grid does not limit such a row.
static bool isRowFromData(Unit &U, const Program &Code, const Term &Product) {
  const Term *Row = nullptr;
  for (const Term *Factor : operandsOf(Op::Multiply, Product)) {
    const auto Bounds = [&](const Step &S) {
      return S.What == Step::Branch && S.test().Kind == Op::Less &&
             S.test().UniformIn == Uniformity::Block &&
             S.test().Operands[0]->constant() > 0 &&
             &S.test().Operands[1]->uncast() == Factor;
    };
    const auto IsFixed = [&](const LaunchFacts &L) {
      return factIn(L, *Factor).value_or(Fact()).exact().has_value();
    };
    if (Factor->Kind == Op::Load && !Row)
      Row = Factor;
    else if (!Factor->constant() &&
             ((Factor->Kind != Op::Uniform && Factor->Kind != Op::Part) ||
              llvm::any_of(Code.Steps, Bounds) ||
              llvm::any_of(U.get<KernelLaunches>().of(Code.root()), IsFixed)))
      return false;
  }
  return Row && Row->Type.Bits == IndexWidth.Bits &&
         findIn(*Row->Operands[0],
                [](const Term &T) {
                  return T.Kind == Op::BlockIndex || T.Kind == Op::Phi;
                }) &&
         llvm::any_of(Code.Steps, [&](const Step &S) {
           return S.isAccess() && S.Memory == Step::Global &&
                  findUnder(*S.Subject, isPolynomial,
                            [&](const Term &T) { return &T == &Product; });
         });
}

static void addOfDevice(Unit &U, const Function &F, bool WantsAll,
                        std::vector<NarrowValue> &Found) {
  for (const Stmt *S : F.statementsOf<BinaryOperator>()) {
    const auto &Operator = *cast<BinaryOperator>(S);
    if (Operator.getOpcode() != BO_Mul || !Operator.getType()->isIntegerType())
      continue;
    const auto *Outer = dyn_cast_or_null<BinaryOperator>(userOf(F, Operator));
    const bool IsDivided = Outer && Outer->getOpcode() == BO_Div &&
                           Outer->getLHS()->IgnoreParenImpCasts() == S;
    const auto *User = dyn_cast_or_null<Expr>(userOfSum(F, &Operator));
    const bool IsWidened = startsWideVariable(U, F, Operator);
    const bool IsOffset =
        (WantsAll || F.decl().hasAttr<CUDAGlobalAttr>()) &&
        (IsWidened || isa_and_nonnull<ArraySubscriptExpr>(User) ||
         (isa_and_nonnull<BinaryOperator>(User) &&
          User->getType()->isPointerType()));
    // `i * 44100 / 48000`
    const bool IsScaled =
        IsDivided && F.decl().hasAttr<CUDAGlobalAttr>() &&
        widthOf(Operator.getType(), U.context()).Bits == IndexWidth.Bits;
    const bool IsNarrow = (IsDivided || IsOffset) && asNarrowProduct(U, S);
    const Program *Code =
        IsNarrow || IsScaled ? U.get<Programs>().of(F) : nullptr;
    const Term *Value = Code ? Code->Values.lookup(&Operator) : nullptr;
    if (!Value || Value->Kind != Op::Multiply)
      continue;
    const auto Has = [&](Op Kind) {
      return llvm::any_of(
          operandsOf(Op::Multiply, *Value), [&](const Term *Factor) {
            return llvm::any_of(operandsOf(Op::Add, *Factor),
                                [&](const Term *T) { return T->Kind == Kind; });
          });
    };
    const Term *Divisor =
        IsDivided ? Code->Values.lookup(Outer->getRHS()->IgnoreParens())
                  : nullptr;
    const bool IsShare = Divisor && Divisor->uncast().Kind == Op::GridSize &&
                         Has(Op::BlockIndex);
    // The other products that are widened have a finding with a fix.
    if (IsWidened) {
      if (F.decl().hasAttr<CUDAGlobalAttr>() &&
          isRowFromData(U, *Code, *Value) && !Has(Op::BlockIndex) &&
          !fitsInLaunches(U, F, *Value))
        Found.push_back({NarrowValue::Offset, &F, &Operator, true});
      continue;
    }
    // A hash wraps on purpose, and then takes the upper bits.
    if ((!IsDivided || Value->Type.IsSigned) &&
        wrapsInLaunch(U, *Code, *Value)) {
      Found.push_back({IsDivided ? NarrowValue::Share : NarrowValue::Offset, &F,
                       &Operator, true});
      continue;
    }
    if (!IsNarrow)
      continue;
    // `blockIdx.x * blockDim.x` wraps only with billions of threads.
    if (!IsShare && !(IsOffset && (Has(Op::BlockIndex) || Has(Op::Load)) &&
                      !Has(Op::BlockSize)))
      continue;
    const bool IsMeantLarge = IsShare || isOfWideExtents(U, F, *Value);
    if ((IsMeantLarge || WantsAll) && !fitsInLaunches(U, F, *Value))
      Found.push_back({IsShare ? NarrowValue::Share : NarrowValue::Offset, &F,
                       &Operator, IsMeantLarge});
  }
}

static bool haveSameFactors(const Term &A, const Term &B) {
  const auto OfA = operandsOf(Op::Multiply, A),
             OfB = operandsOf(Op::Multiply, B);
  return std::is_permutation(OfA.begin(), OfA.end(), OfB.begin(), OfB.end(),
                             [](const Term *X, const Term *Y) {
                               return areAlike(*X, *Y, /*ThroughLoads=*/true);
                             });
}

/// Whether \p Product, or a sum that it is in, is added to a pointer as it is.
static bool isOffset(const Function &F, const Expr &Product) {
  const auto *User = dyn_cast_or_null<Expr>(userOf(F, Product));
  if (!User || isa<ArraySubscriptExpr>(User) ||
      User->getType()->isPointerType())
    return User;
  const auto *Sum = dyn_cast<BinaryOperator>(User);
  return Sum && Sum->isAdditiveOp() && isOffset(F, *Sum);
}

static bool hasWrittenWidening(Unit &U, const BinaryOperator &Product) {
  return llvm::any_of(Product.children(), [&](const Stmt *Factor) {
    const auto *Cast =
        dyn_cast<ExplicitCastExpr>(cast<Expr>(Factor)->IgnoreParenImpCasts());
    return Cast &&
           widthOf(Cast->getType(), U.context()).Bits > IndexWidth.Bits &&
           widthOf(Cast->getSubExprAsWritten()->getType(), U.context()).Bits ==
               IndexWidth.Bits;
  });
}

/// What only the whole kernel shows: a share that a helper computes, and an
/// offset whose twin the author has widened.
static void addOfKernel(Unit &U, const Program &Code,
                        std::vector<NarrowValue> &Found) {
  SmallVector<const Term *> Widened;
  for (const auto &[Value, At, In] : Code.Products)
    if (hasWrittenWidening(U, *At) && isOffset(*In, *At))
      Widened.push_back(Value);
  for (const auto &Each : Code.Products) {
    const Term &Value = *Each.Value;
    if (!asNarrowProduct(U, Each.At) || !countsBlocks(Value) ||
        Value.Operands[0]->uncast().constant() ||
        Value.Operands[1]->uncast().constant())
      continue;
    const auto *Outer =
        dyn_cast_or_null<BinaryOperator>(userOf(*Each.In, *Each.At));
    const auto IsShareOfIt = [&](const Term &T) {
      return T.Kind == Op::Divide && T.Operands[0] == &Value &&
             T.Operands[1]->uncast().Kind == Op::GridSize;
    };
    const bool IsDividedInHelper =
        Each.In != &Code.root() && Outer && Outer->getOpcode() == BO_Div;
    const bool IsShare =
        IsDividedInHelper && llvm::any_of(Code.Pool.all(), IsShareOfIt);
    // One that is widened on the way has a finding with a fix.
    const auto *User = dyn_cast_or_null<Expr>(userOfSum(*Each.In, Each.At));
    const bool HasTwin =
        User &&
        (isa<ArraySubscriptExpr>(User) || User->getType()->isPointerType()) &&
        llvm::none_of(operandsOf(Op::Multiply, Value),
                      [](const Term *T) { return T->Kind == Op::BlockSize; }) &&
        llvm::any_of(Widened, [&](const Term *Wide) {
          return haveSameFactors(*Wide, Value);
        });
    const bool Wraps = IsDividedInHelper && Value.Type.IsSigned &&
                       wrapsInLaunch(U, Code, Value);
    if ((IsShare || HasTwin || Wraps) &&
        !fitsInLaunches(U, Code.root(), Value) &&
        llvm::none_of(Found, [&](const NarrowValue &Old) {
          return Old.IsMeantLarge &&
                 Old.At->getExprLoc() == Each.At->getExprLoc();
        }))
      Found.push_back({HasTwin ? NarrowValue::Offset : NarrowValue::Share,
                       Each.In, Each.At, true});
  }
}

std::vector<NarrowValue> narrowValuesOf(Unit &U, bool WantsAll) {
  std::vector<NarrowValue> Found;
  for (const Function &F : U.code().functions()) {
    if (F.runsOnDevice())
      addOfDevice(U, F, WantsAll, Found);
    else
      addAllocationSizes(U, F, Found);
  }
  for (const Program *Code : U.get<Programs>().ofKernels())
    addOfKernel(U, *Code, Found);
  for (const Launch &L : U.get<Launches>().all()) {
    addCounts(U, L, Found);
    addOffsets(U, L, Found);
  }
  addCutSizes(U, WantsAll, Found);
  llvm::erase_if(Found, [&](const NarrowValue &V) {
    return !V.IsMeantLarge && !WantsAll;
  });
  return Found;
}

} // namespace cuda_tidy
