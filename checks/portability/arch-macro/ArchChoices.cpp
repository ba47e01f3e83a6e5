#include "portability/arch-macro/ArchChoices.h"
#include "analysis/preprocessor/Condition.h"
#include "portability/arch-macro/DeclarationText.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cuda_tidy {

/// The first build; one for every GPU follows.
constexpr unsigned Host = 0;
constexpr StringRef ArchMacro = "__CUDA_ARCH__";

static TargetList everyTarget(ArrayRef<Target> Project) {
  TargetList All(Project);
  addTargets(All, targetsOfAllGpus());
  return All;
}

static std::vector<Build> archBuilds(ArrayRef<Target> All) {
  std::vector<Build> Builds(All.size() + 1);
  for (const auto [Index, T] : llvm::enumerate(All)) {
    Build &B = Builds[Index + 1];
    B["CUB_PTX_ARCH"] = T.archMacro();
    for (const auto &[Name, Value] : macrosOf(T, newestToolkit()))
      B[Name] = Value;
    for (const StringRef Name : B.keys())
      Builds[Host].try_emplace(Name);
  }
  for (Build &B : llvm::drop_begin(Builds))
    for (const StringRef Name : Builds[Host].keys())
      B.try_emplace(Name);
  return Builds;
}

ArchChoices::ArchChoices(Unit &U, ArrayRef<Target> Targets)
    : U(U), Text(U, archBuilds(everyTarget(Targets))) {
  const TargetList All = everyTarget(Targets);
  for (const Target T : Targets)
    Project.push_back(llvm::find(All, T) - All.begin() + 1);
  for (const Chain &C : Text.chains())
    if (C.varies() && C.Reached.any())
      Varying.push_back(&C);
  if (Varying.empty())
    return;

  struct Collector : ConstDynamicRecursiveASTVisitor {
    std::vector<const FunctionDecl *> Found;
    bool VisitFunctionDecl(const FunctionDecl *F) override {
      Found.push_back(F);
      return true;
    }
    bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
      return VisitFunctionDecl(Lambda->getCallOperator());
    }
  } Visitor;
  for (const Decl *D : U.code().topLevel())
    Visitor.TraverseDecl(D);
  Functions = std::move(Visitor.Found);
  for (const FunctionDecl *F : Functions) {
    const SourceRange Code(F->getLocation(), F->getEndLoc());
    if (F->doesThisDeclarationHaveABody() && F->getBody())
      Definitions.add(U.sources().getExpansionRange(Code).getAsRange(), F);
  }
  for (const Chain *C : Varying)
    if (C->Branches.size() > 1)
      Alternatives.add(C->Range, C);
  findDeviceHeads();
}

std::vector<std::pair<SourceLocation, Comparison>>
ArchChoices::comparisons() const {
  std::vector<std::pair<SourceLocation, Comparison>> All;
  llvm::DenseSet<SourceLocation> Written;
  const auto Binds = [](const TextToken &W) {
    return llvm::is_contained({"+", "-", "*", "/", "%", "<<", ">>", "##"},
                              W.Text);
  };
  const auto AddAt = [&](ArrayRef<TextToken> Line, size_t At) {
    if (!isComparison(Line[At]) || (At > 1 && Binds(Line[At - 2])) ||
        (At + 2 < Line.size() && Binds(Line[At + 2])))
      return;
    for (const auto &[Macro, Number] :
         {std::pair(At - 1, At + 1), std::pair(At + 1, At - 1)})
      if (Line[Macro].is(ArchMacro) && integerOf(Line[Number])) {
        All.push_back({Line[At].Loc, {Line[Macro], Line[At], Line[Number]}});
        Written.insert(Line[At].Loc);
      }
  };
  for (size_t At = 1; At + 1 < Text.code().size(); ++At)
    if ((Text.code()[At - 1].is(ArchMacro) ||
         Text.code()[At + 1].is(ArchMacro)) &&
        Text.isReached(At))
      AddAt(Text.code(), At);
  for (const auto &Name : Text.macros())
    for (const Variants::Directive &Macro : Name.second)
      for (size_t At = 1; At + 1 < Macro.Body.size(); ++At)
        if (Macro.Reached.any())
          AddAt(Macro.Body, At);
  for (const Chain &C : Text.chains())
    for (const Chain::Branch &B : C.Branches)
      for (const Comparison &Each : B.Comparisons)
        if (C.Reached.any() && !Written.contains(Each.Operator.Loc))
          All.emplace_back(B.Loc, Each);
  return All;
}

void ArchChoices::findDeviceHeads() {
  llvm::StringSet<> Marks{"__device__", "__global__"};
  const auto IsMark = [&](const TextToken &W) {
    return Marks.contains(W.Text);
  };
  for (size_t Known = 0; std::exchange(Known, Marks.size()) != Marks.size();)
    for (const auto &Name : Text.macros())
      for (const Variants::Directive &Macro : Name.second)
        if (llvm::any_of(Macro.Body, IsMark))
          Marks.insert(Name.first());
  SourceLocation Begin;
  for (const TextToken &W : Text.code()) {
    if (Begin.isInvalid() && IsMark(W))
      Begin = W.Loc;
    if (Begin.isInvalid() || (!W.is("{") && !W.is(";")))
      continue;
    // A head that begins in a header may end at an earlier location.
    if (Begin <= W.Loc)
      DeviceHeads.add({Begin, W.Loc});
    Begin = {};
  }
}

bool ArchChoices::isHostOnly(const FunctionDecl &F) const {
  const SourceManager &SM = U.sources();
  for (const FunctionDecl *Each : F.redecls()) {
    // A lambda's specifiers follow its location.
    const SourceLocation Name = SM.getExpansionLoc(
        isLambdaCallOperator(&F) && F.getBody() ? F.getBody()->getBeginLoc()
                                                : Each->getLocation());
    if (DeviceHeads.overlaps(Name))
      return false;
  }
  if (F.hasAttr<CUDAGlobalAttr>() || F.isInvalidDecl())
    return false;
  if (!isLambdaCallOperator(&F))
    return !F.hasAttr<CUDADeviceAttr>();
  const auto *Around =
      dyn_cast_or_null<FunctionDecl>(F.getParentFunctionOrMethod());
  return Around && isHostOnly(*Around) &&
         llvm::all_of(F.specific_attrs<CUDADeviceAttr>(),
                      [](const Attr *A) { return A->isImplicit(); });
}

bool ArchChoices::isInHostCode(SourceRange Range) const {
  const SmallVector<const FunctionDecl *> Around = Definitions.around(Range);
  // Inner functions come later.
  return !Around.empty() && isHostOnly(*Around.back());
}

/// Whether \p Code is a stub that replaces host code in the device pass, such
/// as `(void)x; return 0;`.
static bool isStub(ArrayRef<TextToken> Code) {
  return llvm::all_of(splitAt(Code, ";"), [](ArrayRef<TextToken> Statement) {
    return (Statement.size() > 2 && Statement[1].is("void")) ||
           llvm::all_of(Statement, [](const TextToken &W) {
             return llvm::is_contained(
                 {"return", "0", "false", "nullptr", "NULL", "{", "}"}, W.Text);
           });
  });
}

bool ArchChoices::picksHostCode(const Chain &C) const {
  const Chain::Branch *Own = C.choice(Host);
  const bool HasOwnCode = Own && !Text.code(*Own).empty();
  if (HasOwnCode && C.ComparesUndefined[Host] && !Own->Chosen.all())
    return true;
  const bool HidesHostCode = HasOwnCode && Own->Chosen.count() == 1;
  // `return NOT_SUPPORTED;` stands in for a body, but is a choice beside
  // `return OK;`.
  const auto ReplacesBody = [&](ArrayRef<TextToken> Code) {
    return Code.size() == 3 && Code[0].is("return") &&
           llvm::count_if(Text.code(*Own),
                          [](const TextToken &W) { return W.is(";"); }) > 1;
  };
  return llvm::any_of(C.Branches, [&](const Chain::Branch &B) {
    return &B != Own && B.Chosen.any() && !Text.code(B).empty() &&
           !(HidesHostCode &&
             (isStub(Text.code(B)) || ReplacesBody(Text.code(B))));
  });
}

std::vector<const Chain *> ArchChoices::hostBranches() const {
  std::vector<const Chain *> Found;
  for (const Chain *C : Varying)
    if (C->Reached[Host] && picksHostCode(*C) && isInHostCode(C->Range))
      Found.push_back(C);
  return Found;
}

/// Whether the host falls into a branch that was written for some GPUs.
bool ArchChoices::treatsHostAsGpu(const Chain &C) const {
  const Chain::Branch *Own = C.choice(Host);
  if (!Own || Own->Chosen.count() == 1)
    return false;
  // `!defined(__CUDA_ARCH__) || ...` gives the host its value on purpose.
  return C.ComparesUndefined[Host] || Own != C.Branches.begin();
}

/// The chain that gives \p W to just one of the host and build \p B.
const Chain *ArchChoices::causeOf(const TextToken &W, unsigned B) const {
  for (const Chain *Start : {W.In, W.UsedIn})
    for (const Chain *C = Start; C; C = C->Outer)
      if (C->Reached[Host] && C->Reached[B] && C->choice(Host) != C->choice(B))
        return C;
  return nullptr;
}

ArchChoices::Causes ArchChoices::disagreements(const NamedDecl &D,
                                               bool OfLayout) const {
  Causes Found;
  if (!U.toolkit().isUserCode(D.getLocation()))
    return Found;
  SourceRange Range = D.getSourceRange();
  if (const auto *F = dyn_cast<FunctionDecl>(&D))
    Range = {F->getLocation(), F->getFunctionTypeLoc()
                                   ? F->getFunctionTypeLoc().getRParenLoc()
                                   : F->getLocation()};
  else if (const auto *Tag = dyn_cast<TagDecl>(&D))
    if (const Decl *Alias = Tag->getTypedefNameForAnonDecl())
      Range = Alias->getSourceRange();
  Range = U.sources().getExpansionRange(Range).getAsRange();
  // Other builds may have the declaration, or its ends, in another branch.
  for (const Chain *C : Alternatives.overlapping(Range))
    Range = {std::min(Range.getBegin(), C->Range.getBegin()),
             std::max(Range.getEnd(), C->Range.getEnd())};

  const std::optional<Parts> OnHost = partsOf(D, Text.read(Host, Range));
  for (const unsigned B : OnHost ? ArrayRef(Project) : ArrayRef<unsigned>()) {
    const std::optional<Parts> OnGpu = partsOf(D, Text.read(B, Range));
    if (!OnGpu || (OfLayout ? !differInLayout(*OnHost, *OnGpu)
                            : haveSameTypes(*OnHost, *OnGpu)))
      continue;
    for (const Part &P : llvm::concat<const Part>(*OnHost, *OnGpu))
      for (const TextToken &W : P.Text)
        if (const Chain *Cause = causeOf(W, B))
          Found.insert(Cause);
  }
  return Found;
}

void ArchChoices::addMacroValues(std::vector<HostValue> &Values) const {
  const auto IsValue = [](const TextToken &W) {
    return !W.isName() || W.is("true") || W.is("false");
  };
  for (const TextToken &Name : Text.code()) {
    const auto Macro = Text.macros().find(Name.Text);
    if (Macro == Text.macros().end() || Macro->second[0].Parameters ||
        !isInHostCode(Name.Loc))
      continue;
    const Words OnHost = Text.read(Host, Name.Loc);
    if (OnHost.empty() || !llvm::all_of(OnHost, IsValue))
      continue;
    for (const unsigned B : Project) {
      const Words OnGpu = Text.read(B, Name.Loc);
      // A header that this pass did not read may define it.
      if (OnGpu.empty() || OnGpu.front().is(Name.Text) ||
          llvm::equal(OnHost, OnGpu,
                      [](auto &X, auto &Y) { return X.is(Y.Text); }))
        continue;
      for (const TextToken &W : OnHost)
        if (const Chain *C = causeOf(W, B); C && treatsHostAsGpu(*C))
          Values.push_back({C, Name.Loc, Name.Text});
    }
  }
}

std::vector<ArchChoices::HostValue> ArchChoices::hostValues() const {
  std::vector<HostValue> Values;
  if (Varying.empty())
    return Values;
  addMacroValues(Values);
  llvm::DenseSet<const Decl *> Seen;
  for (const Function &F : U.code().functions()) {
    if (F.runsOnDevice() || !isHostOnly(F.decl()))
      continue;
    for (const Stmt *S : F.statementsOf<DeclRefExpr>()) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      const auto *Constant =
          Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (!Constant || !Constant->isFileVarDecl() ||
          !Constant->getType().isConstQualified() ||
          !Seen.insert(Constant).second)
        continue;
      for (const Chain *C : disagreements(*Constant, false))
        if (treatsHostAsGpu(*C))
          Values.push_back({C, Name->getLocation(), Constant->getName()});
    }
  }
  return Values;
}

struct ArchChoices::Walk {
  const NamedDecl *Crossing = nullptr;
  llvm::DenseSet<std::pair<const Decl *, unsigned>> Seen;
  std::vector<Mismatch> Found;

  bool isNew(const Decl *D, bool OfLayout) {
    return Seen.insert({D, OfLayout}).second;
  }
  void add(const Causes &All, const NamedDecl &Subject) {
    for (const Chain *C : All)
      Found.push_back({C, &Subject, Crossing});
  }
};

/// Looks at all that makes up \p Type, which is a part of \p Subject.
void ArchChoices::follow(QualType Type, const NamedDecl &Subject,
                         Walk &W) const {
  bool IsBehindPointer = false;
  while (!Type.isNull()) {
    if (const auto *Alias = Type->getAs<TypedefType>()) {
      // A pointer's size does not depend on what it points to.
      const bool OfLayout = !isa<FunctionDecl>(Subject);
      if (!(OfLayout && IsBehindPointer) && W.isNew(Alias->getDecl(), OfLayout))
        W.add(disagreements(*Alias->getDecl(), OfLayout), Subject);
      Type = Alias->desugar();
    } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
      Type = Array->getElementType();
    } else if (Type->isPointerType() || Type->isReferenceType()) {
      IsBehindPointer = true;
      Type = Type->getPointeeType();
    } else {
      break;
    }
  }
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  Class = Class ? Class->getDefinition() : nullptr;
  if (!Class || !W.isNew(Class, true))
    return;
  const CXXRecordDecl *Pattern = Class->getTemplateInstantiationPattern();
  const CXXRecordDecl &Written = Pattern ? *Pattern : *Class;
  if (!Pattern || W.isNew(Pattern, true))
    W.add(disagreements(Written, true), Written);
  for (const CXXBaseSpecifier &Base : Class->bases())
    follow(Base.getType(), Written, W);
  for (const FieldDecl *Field : Class->fields()) {
    follow(Field->getType(), Written, W);
    if (!Field->getTypeSourceInfo())
      continue;
    for (auto Array =
             Field->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
         Array; Array = Array.getElementLoc().getAs<ArrayTypeLoc>())
      if (const Expr *Extent = Array.getSizeExpr())
        if (const auto *Name =
                dyn_cast<DeclRefExpr>(Extent->IgnoreParenImpCasts()))
          W.add(disagreements(*Name->getDecl(), false), Written);
  }
}

std::vector<ArchChoices::Mismatch> ArchChoices::mismatches() const {
  Walk W;
  if (Varying.empty())
    return W.Found;
  const auto FollowParameters = [&](const FunctionDecl &Kernel) {
    W.Crossing = &Kernel;
    for (const ParmVarDecl *Parameter : Kernel.parameters())
      follow(Parameter->getType(), Kernel, W);
  };
  const auto IsHostsKernel = [&](const FunctionDecl &F) {
    const Function *Defined = U.code().find(&F);
    return F.hasAttr<CUDAGlobalAttr>() &&
           (!Defined || Defined->uses().empty() ||
            llvm::any_of(Defined->uses(),
                         [](const Use &At) { return At.In->runsOnHost(); }));
  };
  for (const FunctionDecl *F : Functions) {
    if (!IsHostsKernel(*F))
      continue;
    FollowParameters(*F);
    W.add(disagreements(*F, false), *F);
  }
  for (const Function &F : U.code().functions()) {
    if (F.isInstantiated() && IsHostsKernel(F.decl()))
      FollowParameters(F.decl());
    if (F.runsOnDevice())
      continue;
    for (const Stmt *S : F.statementsOf<DeclRefExpr>()) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      const auto *Symbol = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (!Symbol || Symbol->isConstexpr() ||
          !(Symbol->hasAttr<CUDADeviceAttr>() ||
            Symbol->hasAttr<CUDAConstantAttr>()))
        continue;
      W.Crossing = Symbol;
      follow(Symbol->getType(), *Symbol, W);
    }
  }
  return W.Found;
}

} // namespace cuda_tidy
