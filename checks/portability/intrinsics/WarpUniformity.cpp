#include "portability/intrinsics/WarpUniformity.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Program.h"
#include "analysis/value/LaunchFacts.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include <numeric>

using namespace clang;

namespace cuda_tidy {

/// Whether \p Text names a constant that an inactive branch or a `-D` flag may
/// give another value.
static bool namesOpenConstant(Unit &U, SourceRange Text, unsigned Depth = 0) {
  InactiveCode &Inactive = U.get<InactiveCode>();
  const SourceRange InFile = U.sources().getExpansionRange(Text).getAsRange();
  RawTokens Tokens({InFile.getBegin(), InFile.getEnd().getLocWithOffset(1)},
                   U.sources(), U.context().getLangOpts());
  const auto IsOpen = [&](SourceRange Definition) {
    return U.toolkit().isUserCode(Definition.getBegin()) &&
           (Depth > budget::CallerDepth ||
            namesOpenConstant(U, Definition, Depth + 1));
  };
  for (RawToken Tok = Tokens.next(); !Tok.isEnd(); Tok = Tokens.next()) {
    const StringRef Name = Tok.name();
    if (Name.empty())
      continue;
    if (const MacroInfo *Macro = macroAt(U, Name, Tok.getLocation());
        Macro && !Macro->tokens_empty() &&
        ((Macro->isObjectLike() &&
          (Inactive.isSetByCommand(Name, *Macro) ||
           (U.toolkit().isUserCode(Macro->getDefinitionLoc()) &&
            !Inactive.definitionsOf(Name).empty()))) ||
         IsOpen({Macro->tokens().front().getLocation(),
                 Macro->getDefinitionEndLoc()})))
      return true;
    const auto *Constant =
        U.context()
            .getTranslationUnitDecl()
            ->lookup(U.preprocessor().getIdentifierInfo(Name))
            .find_first<VarDecl>();
    if (llvm::any_of(Inactive.mentionsOf(Name),
                     [](auto &M) { return M.near(1).is(tok::equal); }) ||
        (Constant && Constant->getInit() &&
         IsOpen(Constant->getInit()->getSourceRange())))
      return true;
  }
  return false;
}

/// The same for the kernel's template arguments in \p L, its block, and the
/// variables, fields and helpers that the block is computed from.
static bool hasOpenBlock(Unit &U, const Launch &L) {
  Values &Known = U.get<Values>();
  InactiveCode &Inactive = U.get<InactiveCode>();
  llvm::SmallSetVector<const Stmt *, 8> Parts;
  Parts.insert_range(std::array{L.Call->getCallee(), L.Block.E});
  bool IsOpen = false;
  const auto Follow = [&](const NamedDecl &Named) {
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    if (const Function *Owner = Variable ? Known.ownerOf(*Variable) : nullptr) {
      IsOpen |=
          Inactive.mentions(nameOf(Variable), Owner->decl().getSourceRange());
      Parts.insert(Variable->getInit());
      Parts.insert_range(Known.changesOf(*Variable));
      if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable)) {
        IsOpen |= !Inactive.mentionsOf(nameOf(&Owner->decl())).empty();
        for (const Use &Given : argumentsFor(*Owner, *Parameter))
          Parts.insert(Given.At);
      }
      return;
    }
    IsOpen |= !Inactive.mentionsOf(nameOf(&Named)).empty();
    if (Variable)
      Parts.insert(Variable->getAnyInitializer());
    else if (const auto *Field = dyn_cast<FieldDecl>(&Named))
      Parts.insert(Field->getInClassInitializer());
    else if (const Function *Helper = U.code().find(Named.getAsFunction())) {
      IsOpen |= !Inactive.branchesIn(Helper->decl().getSourceRange()).empty();
      Parts.insert(Helper->decl().getBody());
    }
  };
  for (size_t At = 0; At < Parts.size() && !IsOpen; ++At) {
    IsOpen = Parts[At] && namesOpenConstant(U, Parts[At]->getSourceRange());
    walk(Parts[At], [&](const Stmt &S) {
      const auto *Named = isa<DeclRefExpr, MemberExpr>(S)
                              ? dyn_cast_or_null<NamedDecl>(
                                    cast<Expr>(S).getReferencedDeclOfCallee())
                              : nullptr;
      if (Named && U.toolkit().isUserCode(Named->getLocation()) &&
          !Named->hasAttr<CUDAGlobalAttr>())
        Follow(*Named);
      return true;
    });
  }
  return IsOpen;
}

const WarpUniformity::Blocks &WarpUniformity::blocksOf(const Function &F) {
  const auto [Entry, IsNew] = Launched.try_emplace(&F);
  if (!IsNew)
    return Entry->second;
  Blocks All{true, true, 0};
  llvm::SmallSetVector<const Function *, 8> Callers;
  Callers.insert(&F);
  for (size_t At = 0; At < Callers.size(); ++At) {
    const Function &Each = *Callers[At];
    // With `-DLANES=16`, `threadIdx.x / LANES` parts the warp.
    if (namesOpenConstant(U, Each.decl().getBody()->getSourceRange()))
      return Entry->second;
    if (!Each.decl().hasAttr<CUDAGlobalAttr>()) {
      for (const Use &By : Each.uses())
        Callers.insert(By.In);
      continue;
    }
    const ArrayRef<LaunchFacts> Given = U.get<KernelLaunches>().of(Each);
    if (Given.empty() ||
        !U.get<InactiveCode>().mentionsOf(nameOf(&Each.decl())).empty() ||
        llvm::any_of(U.get<Launches>().all(), [&](const Launch &L) {
          return !L.Kernel ||
                 (U.code().find(L.Kernel) == &Each && hasOpenBlock(U, L));
        }))
      return Entry->second;
    if (Each.decl().isExternallyVisible() ||
        !U.sources().isInMainFile(Each.decl().getFirstDecl()->getLocation()))
      SharedKernels.push_back(&Each.decl());
    for (const LaunchFacts &L : Given) {
      All.AreLinear &= L.Block[1].exact() == 1 && L.Block[2].exact() == 1;
      All.WidthStride = std::gcd(All.WidthStride, L.Block[0].Stride);
    }
  }
  All.HaveWholeRows = All.WidthStride % WarpSize == 0;
  return Entry->second = All;
}

static bool isWarpStep(const Fact &Value) {
  return Value.UniformIn <= Uniformity::Warp && Value.Stride % WarpSize == 0;
}

/// Whether \p T is a warp's own multiple of 32 plus the lane, as
/// `blockIdx.x * 256 + threadIdx.x` is.
bool WarpUniformity::isAlignedRun(const Function &F, const Term &T,
                                  Facts &Known) {
  unsigned Lanes = 0;
  if (T.Type.Bits < 16)
    return false;
  for (const Term *Part : operandsOf(Op::Add, T))
    if (Part->Kind == Op::ThreadIndex && Part->Value == 0)
      ++Lanes;
    else if (!isWarpStep(Known.of(*Part)) || Part->constant().value_or(0) < 0)
      return false;
  return Lanes == 1 && (blocksOf(F).HaveWholeRows || blocksOf(F).AreLinear);
}

/// Whether each change of a local gives all lanes the same value at once.
bool WarpUniformity::changesAlike(const VarDecl &Variable) {
  if (!Assumed.insert(&Variable).second)
    return true;
  Values &Known = U.get<Values>();
  const Function &F = *Known.ownerOf(Variable);
  const auto IsAlike = [&](const Stmt *Change) {
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Change);
    const auto *Step = dyn_cast_or_null<UnaryOperator>(Change);
    if (Assignment ? !Assignment->isAssignmentOp() ||
                         !isUniform(F, Assignment->getRHS())
                   : !Step || !Step->isIncrementDecrementOp())
      return false;
    // A lane that leaves a loop early misses the changes in it.
    for (const Stmt *Loop = Change; Loop; Loop = F.statementAround(Loop))
      if ((isLoop(Loop) || isa<SwitchStmt>(Loop)) &&
          llvm::any_of(
              F.statementsOf<BreakStmt, ContinueStmt>(),
              [&](const Stmt *Jump) { return F.encloses(Loop, Jump); }))
        return false;
    return isUnderUniformBranches(F, *Change);
  };
  const bool Result = isUniform(F, Variable.getInit()) &&
                      llvm::all_of(Known.changesOf(Variable), IsAlike);
  Assumed.erase(&Variable);
  return Result;
}

/// Whether no kernel that runs \p F writes a \p Type anywhere. Lanes that read
/// one at different times then get the same. A pointer to const proves nothing,
/// as another may lead to the same place.
static bool isNeverWritten(Unit &U, const Function &F, QualType Type) {
  const auto MayWrite = [&](const Step &S) {
    if (S.What != Step::Write && S.What != Step::Atomic)
      return S.What == Step::Unseen;
    const QualType Written = cast<Expr>(S.At)->getType();
    return S.Memory != Step::Local &&
           (!Written->isArithmeticType() ||
            (Written->isIntegerType() == Type->isIntegerType() &&
             sizeOf(Written, U.context()) == sizeOf(Type, U.context())));
  };
  llvm::SmallSetVector<const Function *, 8> Callers;
  Callers.insert(&F);
  for (size_t At = 0; At < Callers.size(); ++At) {
    const Function &Each = *Callers[At];
    if (U.get<InactiveCode>().alters(Each.decl().getBody()->getSourceRange()))
      return false;
    if (!Each.decl().hasAttr<CUDAGlobalAttr>()) {
      for (const Use &By : Each.uses())
        Callers.insert(By.In);
    } else if (const Program *Code = U.get<Programs>().of(Each);
               !Code || Code->Unfinished != GapCause::None ||
               llvm::any_of(Code->Steps, MayWrite)) {
      return false;
    }
  }
  return Type->isArithmeticType() && !Type.isVolatileQualified();
}

/// Whether \p Place is a parameter of a kernel or lies in one, or is input at
/// an address that the whole warp shares.
static bool isSharedInput(Unit &U, const Function &F, const Term &Place,
                          QualType Read, Facts &Known) {
  if (Place.Kind == Op::Variable) {
    const Function *Owner = isa<ParmVarDecl>(Place.Variable)
                                ? U.get<Values>().ownerOf(*Place.Variable)
                                : nullptr;
    return Place.Variable->hasAttr<CUDAConstantAttr>() ||
           (Owner && Owner->decl().hasAttr<CUDAGlobalAttr>() &&
            U.get<Values>().changesOf(*Place.Variable).empty());
  }
  const auto *Member = dyn_cast_or_null<MemberExpr>(Place.Origin);
  const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Place.Origin);
  if (Place.Kind != Op::Unknown || !(Member || Element) || !Place.Operands[0] ||
      (Member && (!isa<FieldDecl>(Member->getMemberDecl()) ||
                  cast<FieldDecl>(Member->getMemberDecl())->isMutable())))
    return false;
  // The operand is a chain of the expression's parts, the last one first.
  const Term &Parts = *Place.Operands[0];
  if (Member && !Member->isArrow())
    return isSharedInput(U, F, *Parts.Operands[1], Read, Known);
  const Fact Address = Known.of(Parts);
  return isNeverWritten(U, F, Read) && Address.UniformIn <= Uniformity::Warp &&
         (Address.RestsOn & ~Assumption::CallersInSight) == Assumption::None;
}

/// What Facts cannot tell by itself about \p T, a part of \p Whole.
std::optional<Fact> WarpUniformity::factOf(const Function &F, const Expr &Whole,
                                           const Term &T, Facts &Known) {
  Fact Uniform = Fact::any(T.Type);
  Uniform.UniformIn = Uniformity::Warp;
  const auto If = [&](bool Holds) {
    return Holds ? std::optional(Uniform) : std::nullopt;
  };
  const auto [Left, Right, None] = T.Operands;
  const auto IsRun = [&](const Term *Part) {
    return isAlignedRun(F, *Part, Known);
  };
  const auto Offset = [&](const Term *Bound) {
    return llvm::mod(Known.of(*Bound).exact().value_or(1), WarpSize);
  };
  if (const Function *Helper = T.Kind == Op::Call ? helperOf(U, T) : nullptr;
      Helper && U.get<InactiveCode>().alters(
                    Helper->decl().getBody()->getSourceRange())) {
    Uniform.UniformIn = Uniformity::Unknown;
    return Uniform;
  }
  switch (T.Kind) {
  case Op::ThreadIndex:
    return If(T.Value > 0 &&
              (blocksOf(F).HaveWholeRows || blocksOf(F).AreLinear));
  case Op::BlockSize:
    Uniform = T;
    Uniform.Stride = blocksOf(F).WidthStride;
    return If(T.Value == 0);
  case Op::Divide:
    return If(isWarpStep(Known.of(*Right)) && IsRun(Left));
  case Op::ShiftRight:
    return If(Known.of(*Right).exact() >= llvm::Log2_32(WarpSize) &&
              IsRun(Left));
  case Op::And:
    return If(isWarpStep(Known.of(*Right)) && IsRun(Left));
  case Op::Less:
    // `i < 32`, and `i > 31`
    return If((isWarpStep(Known.of(*Right)) && IsRun(Left)) ||
              (Offset(Left) == WarpSize - 1 && IsRun(Right)));
  case Op::Variable:
    if (nameOf(T.Variable) == "warpSize" &&
        !U.toolkit().isUserCode(T.Variable->getLocation()))
      return Fact::of(WarpSize);
    if (!T.Variable->hasLocalStorage())
      return If(T.Variable->hasAttr<CUDAConstantAttr>());
    return If(!isa<ParmVarDecl>(T.Variable) &&
              !T.Variable->getType()->isReferenceType() &&
              U.get<Values>().ownerOf(*T.Variable) &&
              !U.get<Values>().changesOf(*T.Variable).empty() &&
              changesAlike(*T.Variable));
  case Op::Unknown:
    return If(T.Origin && isSharedInput(U, F, T, T.Origin->getType(), Known));
  default:
    // The lanes that reach a vote in this very condition get one answer.
    const auto *Call = dyn_cast_or_null<CallExpr>(T.Origin);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return If(Callee && !U.toolkit().isUserCode(Callee->getLocation()) &&
              builtinOf(*Callee) == BuiltinRole::MasklessVote &&
              F.encloses(&Whole, Call));
  }
}

bool WarpUniformity::isUniform(const Function &F, const Expr *E) {
  if (!E)
    return true;
  Facts Known(U, Facts::AsCompiled);
  const auto More = [&](const Term &T) {
    return ++Steps > budget::FactSteps * 16 ? std::nullopt
                                            : factOf(F, *E, T, Known);
  };
  Known.InLaunch = More;
  const Fact Value = Known.of(F, {E, {}});
  return Value.UniformIn <= Uniformity::Warp &&
         (Value.RestsOn & ~Assumption::CallersInSight) == Assumption::None;
}

bool WarpUniformity::isUnderUniformBranches(const Function &F, const Stmt &S) {
  for (const Stmt *Inner = &S, *Outer = F.parent(Inner); Outer;
       Inner = Outer, Outer = F.parent(Inner)) {
    const Expr *Condition = nullptr;
    if (const auto *If = dyn_cast<IfStmt>(Outer))
      Condition = If->getCond();
    else if (const auto *For = dyn_cast<ForStmt>(Outer))
      Condition = Inner == For->getInit() ? nullptr : For->getCond();
    else if (const auto *While = dyn_cast<WhileStmt>(Outer))
      Condition = While->getCond();
    else if (const auto *Do = dyn_cast<DoStmt>(Outer))
      Condition = Do->getCond();
    else if (const auto *Select = dyn_cast<ConditionalOperator>(Outer))
      Condition = Select->getCond();
    else if (const auto *Both = dyn_cast<BinaryOperator>(Outer))
      Condition = Both->isLogicalOp() ? Both->getLHS() : nullptr;
    else if (const auto *Switch = dyn_cast<SwitchStmt>(Outer))
      Condition = Switch->getCond();
    else if (isa<CXXForRangeStmt, BinaryConditionalOperator>(Outer))
      return false;
    if ((Condition != Inner || isLoop(Outer)) && !isUniform(F, Condition))
      return false;
  }
  return true;
}

} // namespace cuda_tidy
