// cuda-index-overflow: a product of launch indices that can wrap in 32 bits
// before it is widened.
//
//   size_t i = blockIdx.x * blockDim.x + threadIdx.x;

#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/link/UnitSummary.h"
#include "analysis/value/Facts.h"
#include "analysis/value/LaunchFacts.h"
#include "analysis/value/Launches.h"
#include "threads/NarrowProducts.h"
#include "threads/SmallProducts.h"
#include "threads/ThreadCheck.h"
#include "threads/WideningFix.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class IndexOverflowCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkNarrow(Unit &U, const Pass &P);
};

/// The sum of products under one conversion to 64 bits.
class Widening : public WrappingSum {
public:
  Widening(Unit &U, const Function &F) : U(U), F(F) {}

  /// Whether \p E is computed in 64 bits once the products are.
  bool visit(const Expr &E, unsigned Depth = 0);

  /// A function that reaches a product, and has no known launch or device
  /// caller.
  const Function *Unlaunched = nullptr;

private:
  bool canWrap(const BinaryOperator &Product);
  bool fitsInAllLaunches(const Term &Product);
  void noteNarrow(const Expr &Operand);

  Unit &U;
  const Function &F;
};

} // namespace

static bool isLost(const Term &T) { return T.Lost != GapCause::None; }

static bool fits(const Term &Product, const Fact &Left, const Fact &Right) {
  return transfer(Op::Multiply, Left, Right, Product.Type).Range.Highest <=
         rangeOf(Product.Type).Highest;
}

/// Holds for `blockIdx.x * blockDim.x` and `gridDim.x * 256`, which every
/// kernel of a project spells alike.
static bool countsThreads(const Term &Product) {
  return llvm::all_of(
      operandsOf(Op::Multiply, Product), [](const Term *Factor) {
        return Factor->constant() ||
               llvm::is_contained({Op::BlockIndex, Op::GridSize, Op::BlockSize},
                                  Factor->uncast().Kind);
      });
}

/// False for a call, and where the runtime is only asked about the kernel.
static bool keepsAddress(Unit &U, const Use &Place) {
  const CallExpr *Taker = callTaking(Place);
  return !callAt(Place) && (!Taker || apiName(*Taker, U.toolkit()).empty());
}

bool Widening::fitsInAllLaunches(const Term &Product) {
  const auto Fits = [&](const LaunchFacts &L) {
    const auto InLaunch = [&](const Term &T) { return factIn(L, T); };
    Facts Question(U, Facts::AsSize);
    Question.InLaunch = InLaunch;
    // A grid that another file computes is assumed to be in range.
    return L.IsSizedElsewhere || (L.MayBeCapped && countsThreads(Product)) ||
           fits(Product, Question.of(*Product.Operands[0]),
                Question.of(*Product.Operands[1]));
  };
  llvm::SmallSetVector<const Function *, 4> Reaching;
  Reaching.insert(&F);
  for (size_t At = 0; At < Reaching.size(); ++At) {
    const Function &Next = *Reaching[At];
    const bool IsKernel = Next.decl().hasAttr<CUDAGlobalAttr>();
    const ArrayRef<LaunchFacts> Known =
        IsKernel ? U.get<KernelLaunches>().of(Next) : ArrayRef<LaunchFacts>();
    if (IsKernel && isLaunchedOnlyInDeadCode(U, Next))
      continue;
    // A launch through a pointer is not followed, and may be small. One may be
    // lost with an error too, and the file is named for that.
    if (IsKernel && Known.empty() &&
        llvm::any_of(Next.uses(), [&](const Use &Place) {
          return Place.In->hasErrors() || keepsAddress(U, Place);
        }))
      continue;
    if (IsKernel ? Known.empty()
                 : Next.uses().empty() || !Next.runsOnDevice()) {
      Unlaunched = &Next;
      return false;
    }
    if (!llvm::all_of(Known, Fits))
      return false;
    if (!IsKernel)
      for (const Use &Place : Next.uses())
        Reaching.insert(Place.In);
  }
  return true;
}

/// Holds for `id * (n / threads)`, the start of a thread's share of `n`, which
/// is about as large as `n` at most.
static bool isStartOfShare(const Term &Product) {
  const auto IsShare = [](const Term *Factor) {
    bool IsPerBlock = false;
    for (; Factor->Kind == Op::Divide; Factor = &Factor->Operands[0]->uncast())
      IsPerBlock |= findIn(*Factor->Operands[1], [](const Term &T) {
                      return T.Kind == Op::GridSize;
                    }) != nullptr;
    return IsPerBlock &&
           (Factor->Type.Bits <= 32 ||
            llvm::all_of(operandsOf(Op::Add, *Factor), [](const Term *Part) {
              return Part->Range.Highest <= UINT32_MAX;
            }));
  };
  const auto Factors = operandsOf(Op::Multiply, Product);
  const auto Open =
      llvm::count_if(Factors, [](const Term *T) { return !T->constant(); });
  // `(id * share + i) * 64`
  const auto IsInShare = [](const Term *Sum) {
    return Sum->Kind == Op::Add &&
           llvm::all_of(operandsOf(Op::Add, *Sum), [](const Term *Part) {
             return !countsBlocks(*Part) || isStartOfShare(*Part);
           });
  };
  return (Open <= 2 && llvm::any_of(Factors, IsShare)) ||
         (Open == 1 && llvm::any_of(Factors, IsInShare));
}

/// Hashes wrap on purpose. They multiply by a constant that is too large for a
/// stride, or by a large odd one whose product is no offset and no bound.
static bool isHash(const Program &Code, const Term &Product) {
  constexpr int64_t LargestStride = 1 << 24, LeastMultiplier = 1 << 12;
  const int64_t Factor = std::max(Product.Operands[0]->constant().value_or(0),
                                  Product.Operands[1]->constant().value_or(0));
  const auto IsIn = [&](const Term &Sum) {
    return findUnder(Sum, isPolynomial,
                     [&](const Term &T) { return &T == &Product; });
  };
  const auto IsOffsetOf = [&](const Step &S) {
    return S.isAccess() && IsIn(*S.Subject);
  };
  const auto IsBoundOf = [&](const Term *Test) {
    return Test && Test->Kind == Op::Less &&
           (IsIn(*Test->Operands[0]) || IsIn(*Test->Operands[1]));
  };
  return Factor > LargestStride ||
         (Factor > LeastMultiplier && Factor % 2 == 1 &&
          llvm::none_of(Code.Steps, IsOffsetOf) &&
          llvm::none_of(llvm::make_second_range(Code.Values), IsBoundOf));
}

/// The most that the launch indices add to the sum \p T.
static double shareOfIndices(const Term &T) {
  if (!countsBlocks(T))
    return 0;
  const Term &Sum = T.uncast();
  return Sum.Kind == Op::Add || Sum.Kind == Op::Subtract
             ? shareOfIndices(*Sum.Operands[0]) +
                   shareOfIndices(*Sum.Operands[1])
             : Sum.Range.Highest;
}

/// Holds for `(offset + row) * 2`, which only the offset can make wrap.
static bool fitsButForOffset(const Term &Product) {
  const auto [Left, Right, None] = Product.Operands;
  const auto Factor = Left->constant() ? Left->constant() : Right->constant();
  return Factor > 0 &&
         shareOfIndices(Left->constant() ? *Right : *Left) * *Factor <
             INT32_MAX;
}

bool Widening::canWrap(const BinaryOperator &Product) {
  // PyTorch makes an accessor of 32 bits only for a tensor that fits them.
  for (const Expr *Factor : {Product.getLHS(), Product.getRHS()})
    if (frameworkCalledBy(U.get<Values>().source(F, {Factor, {}})) ==
        Framework::AccessorStride)
      return false;
  const Program *Code = U.get<Programs>().of(F);
  const Term *Value = Code ? Code->Values.lookup(&Product) : nullptr;
  if (const Term *Lost = Value ? findIn(*Value, isLost) : nullptr;
      Lost && !countsBlocks(*Value))
    U.get<Gaps>().add({{&F, Lost->Lost}});
  if (!Value || Value->Kind != Op::Multiply || !countsBlocks(*Value) ||
      isStartOfShare(*Value))
    return false;
  const auto [Left, Right, None] = Value->Operands;
  return !isHash(*Code, *Value) && !fitsButForOffset(*Value) &&
         !fits(*Value, *Left, *Right) && !fitsInAllLaunches(*Value);
}

static bool mayBeNegative(const Term &T, unsigned Depth = 0) {
  if (T.Type.IsSigned || Depth > 12)
    return !T.Type.IsSigned || T.Range.Lowest < 0;
  if (T.Kind == Op::Subtract &&
      T.Operands[0]->Range.Lowest < T.Operands[1]->Range.Highest)
    return true;
  return T.constant() > INT32_MAX ||
         (llvm::is_contained({Op::Cast, Op::Select, Op::Add, Op::Subtract,
                              Op::Multiply, Op::ShiftLeft, Op::Xor},
                             T.Kind) &&
          llvm::any_of(T.Operands, [&](const Term *Operand) {
            return Operand && !Operand->Type.isBool() &&
                   mayBeNegative(*Operand, Depth + 1);
          }));
}

/// Holds for `y - 1`, but not for a stride whose sign is unknown.
static bool isDifference(const Term &T, unsigned Depth = 0) {
  return T.Kind == Op::Subtract || (T.constant() && T.Value < 0) ||
         (Depth < 12 &&
          llvm::is_contained({Op::Cast, Op::Select, Op::Add, Op::Multiply},
                             T.Kind) &&
          llvm::any_of(
              T.Operands,
              [&](const Term *Operand) {
                return Operand && isDifference(*Operand, Depth + 1);
              }));
}

/// A signed operand is extended with its sign, and needs no wrap.
void Widening::noteNarrow(const Expr &Operand) {
  const Term *Value =
      U.get<Programs>().of(F)->Values.lookup(Operand.IgnoreParens());
  const auto MakesNegative = [&](const LaunchFacts &L) {
    return factIn(L, Value->uncast()).value_or(Fact()).exact().value_or(0) < 0;
  };
  Subtracts |=
      Value && (isDifference(*Value) ||
                (F.decl().hasAttr<CUDAGlobalAttr>() &&
                 llvm::any_of(U.get<KernelLaunches>().of(F), MakesNegative)));
  ReliesOnWrapping |=
      Operand.IgnoreParenImpCasts()->getType()->isUnsignedIntegerType() &&
      (!Value || mayBeNegative(*Value));
}

bool Widening::visit(const Expr &E, unsigned Depth) {
  const auto *Operator = dyn_cast<BinaryOperator>(E.IgnoreParenImpCasts());
  if (!Operator || Depth > 32 || !Operator->getType()->isIntegerType() ||
      (!Operator->isAdditiveOp() && Operator->getOpcode() != BO_Mul))
    return false;
  const Expr &Left = *Operator->getLHS(), &Right = *Operator->getRHS();
  const bool IsLeftWide = visit(Left, Depth + 1);
  const bool IsRightWide = visit(Right, Depth + 1);
  if (!IsLeftWide && !IsRightWide) {
    if (Operator->getOpcode() != BO_Mul || !canWrap(*Operator))
      return false;
    Products.push_back(Operator);
  }
  if (Operator->isAdditiveOp()) {
    const auto &Values = U.get<Programs>().of(F)->Values;
    const auto IsNegative = [&](const Expr &Part, bool IsWide) {
      const Term *Value = Values.lookup(Part.IgnoreParens());
      while (Value && Value->Kind == Op::Cast && !Value->Type.IsSigned)
        Value = Value->Operands[0];
      return !IsWide &&
             Part.IgnoreParenImpCasts()->getType()->isSignedIntegerType() &&
             (!Value || mayBeNegative(*Value));
    };
    Subtracts |= Operator->getOpcode() == BO_Sub;
    AddsSigned |=
        IsNegative(Left, IsLeftWide) || IsNegative(Right, IsRightWide);
  }
  if (!IsLeftWide)
    noteNarrow(Left);
  if (!IsRightWide)
    noteNarrow(Right);
  return true;
}

/// Whether the result of \p Cast is used in 64 bits. It is not if it is
/// narrowed again, as in `int i = product * sizeof(T)`. A 64-bit argument of a
/// toolkit function is a seed or a count, not an index.
static bool needsItsWidth(Unit &U, const Function &F, const CastExpr &Cast) {
  const Stmt *User = F.parent(&Cast);
  if (const auto *Call = dyn_cast_or_null<CallExpr>(User))
    return !Call->getDirectCallee() ||
           !U.toolkit().contains(Call->getDirectCallee()->getLocation());
  for (; isa_and_nonnull<ParenExpr, BinaryOperator, CastExpr>(User);
       User = F.parent(User)) {
    if (const auto *Update = dyn_cast<CompoundAssignOperator>(User))
      return !Update->getType()->isIntegerType() ||
             U.context().getIntWidth(Update->getType()) > 32;
    const QualType Type = cast<Expr>(User)->getType();
    if (!Type->isIntegerType() || Type->isBooleanType())
      break;
    if (U.context().getIntWidth(Type) <= 32)
      return false;
  }
  return true;
}

void IndexOverflowCheck::checkNarrow(Unit &U, const Pass &P) {
  static constexpr StringRef Messages[] = {
      "this product can wrap in 32 bits before it is divided",
      "this offset is computed in 32 bits, and can wrap",
      "this size of an allocation is computed in 32 bits, and can wrap",
      "this 64-bit value is cut to 32 bits, and a kernel multiplies it",
      ("this 64-bit product is cut to 32 bits, and then used as an index or a "
       "bound"),
      "this count of elements is cut to 32 bits, though the kernel takes 64",
      "this count is computed in 32 bits, though the kernel takes 64",
      "this value does not fit in the 32 bits that the kernel takes"};
  for (const auto &[What, In, At, IsMeantLarge] :
       narrowValuesOf(U, isStrict())) {
    if (In->runsOnDevice() ? P.targetsAt(*In, *At).empty()
                           : U.get<Values>().isDead(*In, *At))
      continue;
    report(At->getBeginLoc(), Messages[What]);
    if (What == NarrowValue::Cut)
      countAs({"'" + In->decl().getNameAsString() + "' cuts several products",
               /*MostApart=*/1});
    if (!IsMeantLarge)
      notePedantic(NotMeantLarge);
    noteInstantiation(In->decl());
  }
}

void IndexOverflowCheck::checkThreads(Unit &U, const Pass &P) {
  checkNarrow(U, P);
  llvm::DenseSet<SourceLocation> Reported;
  for (const Function &F : U.code().functions()) {
    if (!F.runsOnDevice())
      continue;
    for (const Stmt *S : F.statementsOf<CastExpr>()) {
      const auto &Cast = *cast<CastExpr>(S);
      const Expr &Narrow = *Cast.getSubExpr();
      if (Cast.getCastKind() != CK_IntegralCast ||
          !isa<BinaryOperator>(Narrow.IgnoreParens()) ||
          !Cast.getType()->isBuiltinType() ||
          U.context().getIntWidth(Cast.getType()) != 64 ||
          U.context().getIntWidth(Narrow.getType()) != 32 ||
          !needsItsWidth(U, F, Cast) || Reported.contains(Narrow.getExprLoc()))
        continue;
      Widening Found(U, F);
      if (!Found.visit(Narrow) || P.targetsAt(F, Cast).empty())
        continue;
      const char *WhyPedantic = whyProductsAreSmall(U, F, Cast, Found.Products);
      if (WhyPedantic && !isStrict())
        continue;
      Reported.insert(Narrow.getExprLoc());
      report(Found.Products.front()->getBeginLoc(),
             "this product of launch indices can wrap in 32 bits before it is "
             "widened",
             wideningFix(U, F, Cast, Found));
      blame(Found.Products.front()->getOperatorLoc());
      if (llvm::all_of(Found.Products, [&](const BinaryOperator *Product) {
            return countsThreads(
                *U.get<Programs>().of(F)->Values.lookup(Product));
          }))
        countAs({"many kernels count their threads in 32 bits",
                 /*MostApart=*/10, /*IsFixedWhole=*/false, MostMinorApart});
      if (WhyPedantic)
        notePedantic(WhyPedantic);
      noteInstantiation(F.decl());
      if (Found.Unlaunched)
        note(Found.Unlaunched->decl().getLocation(),
             "assuming a grid of any size, as no launch of this is in sight");
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createIndexOverflowCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<IndexOverflowCheck>(Name, Context);
}

} // namespace cuda_tidy
