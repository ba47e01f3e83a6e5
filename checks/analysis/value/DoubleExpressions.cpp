#include "analysis/value/DoubleExpressions.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/MathCalls.h"

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;
using Sink = DoubleExpression::Sink;

bool isDouble(QualType Type) {
  return !Type.isNull() &&
         (Type->isSpecificBuiltinType(BuiltinType::Double) ||
          Type->isSpecificBuiltinType(BuiltinType::LongDouble));
}

bool isHalf(QualType Type) {
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  return Record && Record->getIdentifier() &&
         (Record->getName() == "__half" ||
          Record->getName() == "__nv_bfloat16");
}

bool standsForFloat(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return false;
  const auto ConvertsTo = [&](BuiltinType::Kind Wanted) {
    return llvm::any_of(Class->getVisibleConversionFunctions(), [&](auto *D) {
      const auto *To = dyn_cast<CXXConversionDecl>(D);
      return To && To->getConversionType()->isSpecificBuiltinType(Wanted);
    });
  };
  return ConvertsTo(BuiltinType::Float) && !ConvertsTo(BuiltinType::Double);
}

static bool isArithmetic(BinaryOperatorKind Op) {
  return Op == BO_Add || Op == BO_Sub || Op == BO_Mul || Op == BO_Div;
}

std::optional<double> constantValue(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || !E.EvaluateAsRValue(Result, Context))
    return std::nullopt;
  if (Result.Val.isInt())
    return Result.Val.getInt().roundToDouble(Result.Val.getInt().isSigned());
  if (!Result.Val.isFloat())
    return std::nullopt;
  bool LosesInfo = false;
  llvm::APFloat Value = Result.Val.getFloat();
  Value.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven,
                &LosesInfo);
  return Value.convertToDouble();
}

/// Whether the parameter's type was deduced from the argument, or the function
/// has a twin that takes the other precision there.
static bool followsArgument(const FunctionDecl &Callee, unsigned Index) {
  if (const FunctionTemplateDecl *Template = Callee.getPrimaryTemplate()) {
    const FunctionDecl &Pattern = *Template->getTemplatedDecl();
    return Index < Pattern.getNumParams() &&
           isa<TemplateTypeParmType>(Pattern.getParamDecl(Index)
                                         ->getType()
                                         .getNonPackExpansionType()
                                         .getNonReferenceType()
                                         .getCanonicalType());
  }
  const auto TypeAt = [](const FunctionDecl &F, unsigned At) {
    return F.getParamDecl(At)->getType().getNonReferenceType();
  };
  const auto Overloads =
      Callee.getDeclContext()->getRedeclContext()->lookup(Callee.getDeclName());
  return llvm::any_of(Overloads, [&](const NamedDecl *D) {
    const auto *Twin = dyn_cast<FunctionDecl>(D);
    if (!Twin || Twin->getNumParams() != Callee.getNumParams())
      return false;
    // A `float *` beside it leaves `atomicAdd` no choice.
    for (unsigned At = 0; At < Callee.getNumParams(); ++At)
      if (!TypeAt(Callee, At)->isArithmeticType() &&
          !Callee.getASTContext().hasSameType(TypeAt(Callee, At),
                                              TypeAt(*Twin, At)))
        return false;
    return TypeAt(*Twin, Index)->isRealFloatingType() &&
           isDouble(TypeAt(*Twin, Index)) != isDouble(TypeAt(Callee, Index));
  });
}

namespace {

class Finder {
public:
  Finder(Unit &U, const Function &F) : U(U), F(F) {}
  std::vector<DoubleExpression> run();

private:
  struct Shape {
    Node::Kind What;
    SmallVector<const Expr *, 3> Operands;
  };

  std::optional<Shape> shapeIfDouble(const Expr &E) const;
  std::optional<Shape> shapeOfCall(const CallExpr &Call) const;
  SmallVector<const Expr *, 3> genericOperands(const CallExpr &Call) const;
  Shape shapeOfLeaf(const Expr &E) const;
  bool isFolded(const Expr &E) const;
  bool isWide(const Expr *E) const { return Wide.contains(E); }
  bool isDoubleForNvcc(const Expr *E) const;
  const Expr *skipWidening(const Expr *E) const;
  DoubleExpression collect(const Expr &Root);
  const Expr *findOrigin(const DoubleExpression &Found) const;
  void findSink(DoubleExpression &Found) const;
  bool isPassedAsItIs(const Expr &Root) const;
  const VarDecl *initialisedBy(const Expr &Root) const;
  bool accumulatesFloats(const VarDecl &Variable,
                         ArrayRef<const DoubleExpression *> Around) const;
  void findAccumulators(MutableArrayRef<DoubleExpression> All) const;

  Unit &U;
  const Function &F;
  llvm::DenseMap<const Expr *, Shape> Wide;
  llvm::DenseSet<const Expr *> Folded, Collected;
};

} // namespace

static const VarDecl *namedVariable(const Expr &E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return dyn_cast<VarDecl>(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return dyn_cast<VarDecl>(Member->getMemberDecl());
  return nullptr;
}

/// Statements are visited children first, and declarations before their uses.
bool Finder::isFolded(const Expr &E) const {
  const auto AllFolded = [this](auto Parts) {
    return llvm::all_of(Parts, [this](const Stmt *S) {
      return Folded.contains(dyn_cast_or_null<Expr>(S));
    });
  };
  if (E.isValueDependent() || !E.getType()->isArithmeticType())
    return E.getType()->isEnumeralType() && !E.isValueDependent() &&
           E.isEvaluatable(U.context());
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    if (isPureMath(*Call, U.toolkit()))
      return AllFolded(Call->arguments());
  if (isa<BinaryOperator, UnaryOperator, ParenExpr, CastExpr,
          MaterializeTemporaryExpr, ConditionalOperator>(E) &&
      !E.isGLValue())
    return AllFolded(E.children());
  if (const VarDecl *Variable = namedVariable(E)) {
    const Expr *Init = Variable->getAnyInitializer();
    return keepsItsInitialValue(*Variable) && Init &&
           (Folded.contains(Init) ||
            (!Init->isValueDependent() && Init->isEvaluatable(U.context())));
  }
  if (isa<ParenExpr, MaterializeTemporaryExpr, ImplicitCastExpr>(E))
    return AllFolded(E.children());
  return E.isEvaluatable(U.context());
}

Finder::Shape Finder::shapeOfLeaf(const Expr &E) const {
  if (isa<FloatingLiteral>(E))
    return {Node::Constant, {}};
  // `const real k` and `const T k` follow a precision that was chosen.
  const VarDecl *Variable = namedVariable(E);
  const bool IsNamedConstant =
      Variable && Folded.contains(&E) &&
      !Variable->getType()->getAs<TypedefType>() &&
      (!Variable->getType()->getAs<SubstTemplateTypeParmType>() ||
       !U.toolkit().isUserCode(Variable->getLocation()));
  return {IsNamedConstant ? Node::Constant : Node::Declared, {}};
}

/// A comparison, `lround` or `x += 0.1` ends the double expression in it.
bool Finder::isDoubleForNvcc(const Expr *E) const {
  return isDouble(E->getType()) ||
         (isWide(E) && E->getType()->isRealFloatingType() &&
          !isa<CompoundAssignOperator>(E));
}

/// The arguments that make a call return double; empty if anything else might.
SmallVector<const Expr *, 3>
Finder::genericOperands(const CallExpr &Call) const {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  if (!Callee || !Name || Name->hasExplicitTemplateArgs() ||
      Callee->isCXXClassMember() || Callee->getNumParams() != Call.getNumArgs())
    return {};
  SmallVector<const Expr *, 3> Operands;
  bool HasDouble = false;
  for (const auto [Index, Argument] : llvm::enumerate(Call.arguments())) {
    // `half * 0.9` picks the overload that computes in double.
    if (Callee->isOverloadedOperator() && standsForFloat(Argument->getType())) {
      Operands.push_back(Argument);
      continue;
    }
    if (!Argument->getType()->isArithmeticType())
      return {};
    if (!isDoubleForNvcc(Argument))
      continue;
    if (!followsArgument(*Callee, Index))
      return {};
    Operands.push_back(Argument->IgnoreImplicit());
    HasDouble = true;
  }
  return HasDouble ? Operands : SmallVector<const Expr *, 3>();
}

std::optional<Finder::Shape> Finder::shapeOfCall(const CallExpr &Call) const {
  if (const std::optional<MathCall> Math = asMathCall(Call, U.toolkit())) {
    if (Math->IsDoubleOnly || Math->promotedInteger() ||
        llvm::any_of(Math->Operands,
                     [this](const Expr *E) { return isDoubleForNvcc(E); }))
      return Shape{Node::MathCall, Math->Operands};
  }
  if (!isDouble(Call.getType())) {
    // Clang instantiates `twice(pow(x, 2))` for float.
    const SmallVector<const Expr *, 3> Operands = genericOperands(Call);
    const bool ReturnsDouble =
        Call.getType()->isRealFloatingType() && !Operands.empty() &&
        llvm::none_of(Call.arguments(),
                      [](const Expr *E) { return isDouble(E->getType()); });
    return ReturnsDouble ? std::optional(Shape{Node::GenericCall, Operands})
                         : std::nullopt;
  }
  // `twice(0.5)` has no float in it to widen.
  if (llvm::all_of(Call.arguments(),
                   [this](const Expr *E) { return Folded.contains(E); }))
    return Shape{Node::Declared, {}};
  const SmallVector<const Expr *, 3> Operands = genericOperands(Call);
  return Shape{Operands.empty() ? Node::Declared : Node::GenericCall, Operands};
}

/// Clang's own type is not enough, since it types `pow(x, 2) * y` as float.
std::optional<Finder::Shape> Finder::shapeIfDouble(const Expr &E) const {
  if (E.containsErrors())
    return std::nullopt;
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return shapeOfCall(*Call);

  Shape Result{Node::Transparent, {}};
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
    const BinaryOperatorKind Op =
        Binary->isCompoundAssignmentOp()
            ? BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode())
            : Binary->getOpcode();
    if (isArithmetic(Op) || Binary->isComparisonOp())
      Result = {Node::Arithmetic, {Binary->getLHS(), Binary->getRHS()}};
  } else if (const auto *Select = dyn_cast<ConditionalOperator>(&E)) {
    Result = {Node::Select, {Select->getTrueExpr(), Select->getFalseExpr()}};
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&E)) {
    if (Unary->getOpcode() == UO_Minus || Unary->getOpcode() == UO_Plus)
      Result.Operands = {Unary->getSubExpr()};
  } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&E)) {
    if (isDouble(E.getType()) || Cast->getCastKind() == CK_NoOp)
      Result.Operands = {Cast->getSubExpr()};
  } else if (isa<ParenExpr, MaterializeTemporaryExpr, FullExpr>(E)) {
    Result.Operands = {cast<Expr>(*E.child_begin())};
  }

  if (Result.Operands.empty())
    return isDouble(E.getType()) ? std::optional(shapeOfLeaf(E)) : std::nullopt;
  if (llvm::any_of(Result.Operands, [this](const Expr *Operand) {
        return isWide(Operand) && isDoubleForNvcc(Operand);
      }))
    return Result;
  return std::nullopt;
}

const Expr *Finder::skipWidening(const Expr *E) const {
  while (!isWide(E) && isa<ImplicitCastExpr>(E))
    E = cast<ImplicitCastExpr>(E)->getSubExpr();
  return E;
}

DoubleExpression Finder::collect(const Expr &Root) {
  DoubleExpression Found;
  Found.Nodes.push_back({&Root, Node::Widened, false, {}});
  for (unsigned At = 0; At < Found.Nodes.size(); ++At) {
    const Expr *E = Found.Nodes[At].E;
    Found.Nodes[At].IsFolded = Folded.contains(E);
    if (!isWide(E) || (At > 0 && !isDoubleForNvcc(E)))
      continue;
    Collected.insert(E);
    const Shape &Parts = Wide.find(E)->second;
    Found.Nodes[At].What = Parts.What;
    for (const Expr *Operand : Parts.Operands) {
      Found.Nodes[At].Operands.push_back(Found.Nodes.size());
      Found.Nodes.push_back({skipWidening(Operand), Node::Widened, false, {}});
    }
  }
  Found.Origin = findOrigin(Found);
  findSink(Found);
  return Found;
}

const Expr *Finder::findOrigin(const DoubleExpression &Found) const {
  const Expr *Call = nullptr;
  SmallVector<unsigned> Pending{0};
  while (!Pending.empty()) {
    const Node &N = Found.Nodes[Pending.pop_back_val()];
    if (N.What == Node::Constant)
      return N.E;
    if (N.What == Node::MathCall && !Call) {
      const MathCall Math = *asMathCall(*cast<CallExpr>(N.E), U.toolkit());
      if (Math.IsDoubleOnly || Math.promotedInteger())
        Call = N.E;
    }
    llvm::append_range(Pending, llvm::reverse(N.Operands));
  }
  return Call;
}

const VarDecl *Finder::initialisedBy(const Expr &Root) const {
  if (const auto *Locals = dyn_cast_or_null<DeclStmt>(F.parent(&Root)))
    for (const Decl *D : Locals->decls())
      if (const auto *V = dyn_cast<VarDecl>(D); V && V->getInit() == &Root)
        return V;
  return nullptr;
}

/// Whether \p Root is an argument that chooses the precision of its parameter.
bool Finder::isPassedAsItIs(const Expr &Root) const {
  const Stmt *Parent = F.parent(&Root);
  const FunctionDecl *Callee = nullptr;
  ArrayRef<const Expr *> Arguments;
  if (const auto *Call = dyn_cast_or_null<CallExpr>(Parent)) {
    Callee = Call->getDirectCallee();
    Arguments = explicitArguments(*Call);
  } else if (const auto *New = dyn_cast_or_null<CXXConstructExpr>(Parent)) {
    Callee = New->getConstructor();
    Arguments = ArrayRef(New->getArgs(), New->getNumArgs());
  }
  const size_t Index = llvm::find(Arguments, &Root) - Arguments.begin();
  if (!Callee ||
      Index >= std::min<size_t>(Arguments.size(), Callee->getNumParams()))
    return false;
  // Every argument from the pack on belongs to it.
  const FunctionTemplateDecl *Template = Callee->getPrimaryTemplate();
  return followsArgument(
      *Callee,
      Template ? std::min<size_t>(
                     Index, Template->getTemplatedDecl()->getNumParams() - 1)
               : Index);
}

static Sink sinkOfType(QualType Type) {
  if (Type->isSpecificBuiltinType(BuiltinType::Float) || Type->isBooleanType())
    return Sink::Float;
  if (isHalf(Type))
    return Sink::Half;
  return Type->isIntegralOrEnumerationType() ? Sink::Integer
                                             : Sink::KeptAsDouble;
}

void Finder::findSink(DoubleExpression &Found) const {
  const Expr *Root = Found.Nodes[0].E;
  const Stmt *Parent = F.parent(Root);
  const auto *Binary = dyn_cast<BinaryOperator>(Root);
  const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(Parent);
  if (Binary && Binary->isComparisonOp()) {
    Found.Result = Binary->isEqualityOp() ? Sink::Equality : Sink::Ordering;
    return;
  }
  if (!isDoubleForNvcc(Root)) {
    Found.ResultType = Root->getType();
  } else if (isa_and_nonnull<CastExpr, CXXConstructExpr>(Parent)) {
    Found.ResultType = cast<Expr>(Parent)->getType();
  } else if (Operator && Operator->getOperator() == OO_Equal) {
    Found.ResultType = Operator->getArg(0)->getType();
  }
  if (!Found.ResultType.isNull())
    Found.Result = sinkOfType(Found.ResultType);
  if (Found.Result != Sink::KeptAsDouble)
    return;

  QualType Declared;
  if (isa_and_nonnull<ReturnStmt>(Parent))
    Declared = F.decl().getDeclaredReturnType();
  else if (const VarDecl *Variable = initialisedBy(*Root))
    Declared = Variable->getType();
  if (!Declared.isNull() && Declared->getContainedAutoType()) {
    Found.Result = Sink::Deduced;
  } else if (!isDouble(Root->getType()) && !isPassedAsItIs(*Root)) {
    // Clang saw a float, and so left out the conversion to one.
    Found.Result = Sink::Float;
    Found.ResultType = Declared.isNull() ? Root->getType() : Declared;
  }
}

static const VarDecl *assignedVariable(const Stmt *S) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
  return Binary && Binary->isAssignmentOp()
             ? namedVariable(*Binary->getLHS()->IgnoreParens())
             : nullptr;
}

/// Holds for `auto sum = 0.0; sum += x; *out = sum;` with floats around it,
/// and for `auto k = 0.1; *out = x * k;`.
/// \p Around are the expressions that name the variable or are stored in it.
bool Finder::accumulatesFloats(
    const VarDecl &Variable, ArrayRef<const DoubleExpression *> Around) const {
  const auto IsVariable = [&](const Expr *E) {
    return namedVariable(*E->IgnoreParens()) == &Variable;
  };
  const auto Assigns = [&](const Stmt *S) {
    return assignedVariable(S) == &Variable;
  };
  bool MeetsFloats = false;
  for (const DoubleExpression &E : llvm::make_pointee_range(Around)) {
    const Expr *Root = E.Nodes[0].E;
    const bool IsStored = Assigns(Root) || Assigns(F.parent(Root));
    if (!IsStored && E.Result != Sink::Float && E.Result != Sink::Half &&
        E.Result != Sink::Ordering)
      return false;
    for (const Node &N : E.Nodes) {
      if (N.What == Node::Declared && !IsVariable(N.E) && !Assigns(N.E))
        return false;
      MeetsFloats |= N.What == Node::Widened && !N.IsFolded &&
                     N.E->getType()->isRealFloatingType();
    }
  }
  return MeetsFloats;
}

void Finder::findAccumulators(MutableArrayRef<DoubleExpression> All) const {
  llvm::DenseMap<const VarDecl *, SmallVector<const DoubleExpression *>> Around;
  for (const DoubleExpression &E : All) {
    const auto Add = [&](const VarDecl *V) {
      if (V && (Around[V].empty() || Around[V].back() != &E))
        Around[V].push_back(&E);
    };
    Add(assignedVariable(E.Nodes[0].E));
    Add(assignedVariable(F.parent(E.Nodes[0].E)));
    for (const Node &N : E.Nodes)
      Add(namedVariable(*N.E->IgnoreParens()));
  }
  for (DoubleExpression &E : All)
    if (E.Result == Sink::Deduced && !E.computesAtRunTime())
      // A named constant is reported where it is used.
      if (const VarDecl *V = initialisedBy(*E.Nodes[0].E);
          V && !(E.Nodes[0].IsFolded && V->getType().isConstQualified()) &&
          accumulatesFloats(*V, Around[V]))
        E.Accumulator = V;
}

std::vector<DoubleExpression> Finder::run() {
  const auto IsDoubleByItself = [this](const Stmt *S) {
    const auto Math = asMathCall(*cast<CallExpr>(S), U.toolkit());
    return Math && (Math->IsDoubleOnly || Math->promotedInteger());
  };
  if (!F.hasDoubles() &&
      llvm::none_of(F.statementsOf<CallExpr>(), IsDoubleByItself))
    return {};

  // Turn the parents-first order into children first, keeping reading order.
  SmallVector<const Stmt *> Path;
  const auto LeaveUpTo = [&](const Stmt *Parent) {
    while (!Path.empty() && Path.back() != Parent) {
      const auto *E = dyn_cast<Expr>(Path.pop_back_val());
      if (!E || E->getType().isNull())
        continue;
      if (isFolded(*E))
        Folded.insert(E);
      if (std::optional<Shape> Parts = shapeIfDouble(*E))
        Wide.try_emplace(E, std::move(*Parts));
    }
  };
  for (const Stmt *S : F.statements()) {
    LeaveUpTo(F.parent(S));
    Path.push_back(S);
  }
  LeaveUpTo(nullptr);

  std::vector<DoubleExpression> All;
  for (const Stmt *S : F.statements()) {
    const auto *E = dyn_cast<Expr>(S);
    if (!E || !isWide(E) || Collected.contains(E))
      continue;
    // The conversions around a call's argument belong to the call.
    if (Wide.find(E)->second.What == Node::Transparent &&
        Collected.contains(E->IgnoreImplicit()))
      continue;
    All.push_back(collect(*E));
  }
  findAccumulators(All);
  return All;
}

std::vector<DoubleExpression> findDoubleExpressions(Unit &U,
                                                    const Function &F) {
  return Finder(U, F).run();
}

bool DoubleExpression::isOnPurpose() const {
  return Result == Sink::KeptAsDouble || llvm::any_of(Nodes, [](const Node &N) {
           return N.What == Node::Declared;
         });
}

bool DoubleExpression::computesAtRunTime() const {
  return Accumulator || llvm::any_of(Nodes, [](const Node &N) {
           // Choosing between two constants computes nothing.
           return !N.IsFolded && N.What != Node::Transparent &&
                  N.What != Node::Select;
         });
}

} // namespace cuda_tidy
