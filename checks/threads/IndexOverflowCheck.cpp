// cuda-index-overflow: a product of launch indices that can wrap in 32 bits
// before it is widened.

#include "analysis/threads/LaunchRanges.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class IndexOverflowCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
};

/// The sum of products under one conversion to 64 bits.
class Widening {
public:
  Widening(Unit &U, const Function &F) : U(U), F(F) {}

  /// Whether \p E is computed in 64 bits once the products are.
  bool visit(const Expr &E, unsigned Depth = 0);

  SmallVector<const BinaryOperator *> Products;
  /// An unsigned part that may stand for a negative number, by wrapping.
  bool ReliesOnWrapping = false;

private:
  bool canWrap(const BinaryOperator &Product);
  void noteNarrow(const Expr &Operand);

  Unit &U;
  const Function &F;
};

} // namespace

static bool countsBlocks(const Term &T, unsigned Depth = 0) {
  if (T.Kind == Op::BlockIndex || T.Kind == Op::GridSize)
    return true;
  // A quotient, a remainder or a loaded value has a range that we do not know.
  return Depth < 12 &&
         llvm::is_contained({Op::Cast, Op::Add, Op::Subtract, Op::Multiply},
                            T.Kind) &&
         llvm::any_of(
             T.Operands,
             [&](const Term *Operand) {
               return Operand && countsBlocks(*Operand, Depth + 1);
             });
}

bool Widening::canWrap(const BinaryOperator &Product) {
  const Program *Code = U.get<Programs>().of(F);
  const Term *Value = Code ? Code->Values.lookup(&Product) : nullptr;
  if (!Value || Value->Kind != Op::Multiply || !countsBlocks(*Value))
    return false;
  // Hashes multiply by large constants, and wrap on purpose.
  constexpr int64_t LargestStride = 1 << 24;
  const auto [Left, Right, None] = Value->Operands;
  return Left->constant() <= LargestStride &&
         Right->constant() <= LargestStride &&
         rangeOf(Op::Multiply, Left->Range, Right->Range).Highest >
             rangeOf(Value->Type).Highest &&
         !U.get<LaunchRanges>().fits(F, *Value);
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
            return Operand && !Operand->Type.isTruth() &&
                   mayBeNegative(*Operand, Depth + 1);
          }));
}

/// A signed operand is extended with its sign, and needs no wrap.
void Widening::noteNarrow(const Expr &Operand) {
  const Term *Value =
      U.get<Programs>().of(F)->Values.lookup(Operand.IgnoreParens());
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
  if (!IsLeftWide)
    noteNarrow(Left);
  if (!IsRightWide)
    noteNarrow(Right);
  return true;
}

/// Not if it is narrowed again, as in `int i = product * sizeof(T)`. What the
/// toolkit takes in 64 bits is a seed or a count, and no index.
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

/// Empty if it is a template's argument.
static std::string spellingOf(QualType Type) {
  if (Type->getAs<SubstTemplateTypeParmType>())
    return "";
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (const StringRef Name = Alias->getDecl()->getName();
        llvm::is_contained({"size_t", "int64_t", "uint64_t"}, Name))
      return Name.str();
  return Type.getCanonicalType().getUnqualifiedType().getAsString();
}

static Fix fixOf(Unit &U, const Widening &Found, QualType Wide) {
  Fix F;
  const std::string Type = spellingOf(Wide);
  if (Type.empty())
    F.decline("the wide type is a template's argument");
  if (Found.ReliesOnWrapping)
    F.decline("an unsigned operand may be negative, and needs the wrap");
  for (const BinaryOperator *Product : Found.Products) {
    // Of a * b * c, to cast `a` reads best.
    const Expr *First = Product->getLHS()->IgnoreImpCasts();
    for (const BinaryOperator *Inner;
         (Inner = dyn_cast<BinaryOperator>(First)) &&
         Inner->getOpcode() == BO_Mul;)
      First = Inner->getLHS()->IgnoreImpCasts();
    U.edits().cast(F, *First, Type);
  }
  return F;
}

void IndexOverflowCheck::checkThreads(Unit &U, const Pass &P) {
  // Instantiations seldom differ here, and each would be analysed anew.
  constexpr unsigned MostTries = 2;
  llvm::DenseMap<SourceLocation, unsigned> Tries;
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
          !needsItsWidth(U, F, Cast) ||
          ++Tries[Narrow.getExprLoc()] > MostTries)
        continue;
      Widening Found(U, F);
      if (!Found.visit(Narrow) || P.targetsAt(F, Cast).empty())
        continue;
      Tries[Narrow.getExprLoc()] = MostTries;
      report(Found.Products.front()->getBeginLoc(),
             "this product of launch indices can wrap in 32 bits before it is "
             "widened",
             fixOf(U, Found, Cast.getType()));
      noteInstantiation(F.decl());
    }
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createIndexOverflowCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<IndexOverflowCheck>(Name, Context);
}

} // namespace cuda_tidy
