#include "analysis/code/UserCode.h"
#include "analysis/preprocessor/Preamble.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

/// Clang makes lambdas and constexpr functions `__host__ __device__` by
/// itself, which says nothing about where they run.
template <class AttrT> static bool isWritten(const FunctionDecl &Decl) {
  return llvm::any_of(Decl.specific_attrs<AttrT>(),
                      [](const AttrT *A) { return !A->isImplicit(); });
}

static bool isDeclaredForDevice(const FunctionDecl &Decl) {
  return Decl.hasAttr<CUDAGlobalAttr>() || isWritten<CUDADeviceAttr>(Decl);
}

bool isLoop(const Stmt *S) {
  return isa_and_nonnull<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

bool Function::isInstantiated() const {
  return Decl->getTemplateInstantiationPattern() ||
         (Enclosing && Enclosing->isInstantiated());
}

bool Function::isTooDeepForCfg() const {
  constexpr unsigned MostDepth = 2000;
  std::vector<unsigned> Depths;
  for (const unsigned Parent : Parents)
    if (Depths.emplace_back(Parent == NoParent ? 0 : Depths[Parent] + 1) >
        MostDepth)
      return true;
  return false;
}

bool Function::runsOnHost() const {
  if (isDeclaredForDevice(*Decl))
    return isWritten<CUDAHostAttr>(*Decl);
  return !Enclosing || Enclosing->runsOnHost();
}

Function::ClassSet Function::classesWhere(bool (*Test)(const Stmt &)) {
  ClassSet Result{};
  for (unsigned Class = 0; Class < Result.size(); ++Class)
    Result[Class] = Test(Stmt(static_cast<Stmt::StmtClass>(Class)));
  return Result;
}

SmallVector<const Stmt *> Function::statementsIn(const ClassSet &Wanted) const {
  SmallVector<const Stmt *> Found;
  for (const uint16_t &Class : Classes)
    if (Wanted[Class])
      Found.push_back(Statements[&Class - Classes.data()]);
  return Found;
}

const Function::Place *Function::placeOf(const Stmt *S) const {
  if (Places.empty()) {
    std::vector<Place> All(Statements.size());
    for (unsigned At = 0; At < All.size(); ++At) {
      const unsigned Parent = Parents[At];
      All[At] = {At, At + 1,
                 isa_and_nonnull<Expr>(at(Parent)) ? All[Parent].StatementAround
                                                   : Parent};
    }
    Places.reserve(All.size());
    for (const Place &Own : llvm::reverse(All)) {
      if (const unsigned Parent = Parents[Own.Self]; Parent != NoParent)
        All[Parent].End = std::max(All[Parent].End, Own.End);
      Places.try_emplace(Statements[Own.Self], Own);
    }
  }
  const auto Found = Places.find(S);
  return Found == Places.end() ? nullptr : &Found->second;
}

const Stmt *Function::parent(const Stmt *S) const {
  const Place *Own = placeOf(S);
  return Own ? at(Parents[Own->Self]) : nullptr;
}

const Stmt *Function::statementAround(const Stmt *S) const {
  const Place *Own = placeOf(S);
  return Own ? at(Own->StatementAround) : nullptr;
}

std::optional<unsigned> Function::position(const Stmt *S) const {
  const Place *Own = placeOf(S);
  return Own ? std::optional(Own->Self) : std::nullopt;
}

bool Function::encloses(const Stmt *Outer, const Stmt *Inner) const {
  const Place *Whole = placeOf(Outer), *Part = placeOf(Inner);
  return Whole && Part && Whole->Self <= Part->Self && Part->Self < Whole->End;
}

/// Leaves what the libraries declare unloaded.
static std::vector<const Decl *> fileScopeDecls(ASTContext &Context) {
  std::vector<const Decl *> All;
  for (const FileID File : preambleFiles()) {
    SmallVector<Decl *> InFile;
    Context.getExternalSource()->FindFileRegionDecls(
        File, 0, Context.getSourceManager().getFileIDSize(File), InFile);
    for (const Decl *D : InFile)
      if (D->getLexicalDeclContext()->isTranslationUnit() &&
          !D->isTemplateParameter() && !D->getDescribedTemplate())
        All.push_back(D);
  }
  llvm::append_range(All, Context.getTranslationUnitDecl()->noload_decls());
  return All;
}

UserCode::UserCode(ASTContext &Context, const ToolkitHeaders &Toolkit)
    : Context(Context), Toolkit(Toolkit) {
  for (const Decl *D : fileScopeDecls(Context)) {
    if (!Toolkit.isUserCode(D->getLocation()))
      continue;
    if (!D->isImplicit())
      TopLevel.push_back(D);
    addDecl(D);
  }
  linkUses();
  spreadDeviceSide();
}

SmallVector<const Function *> UserCode::around(SourceRange Text) const {
  if (!Bodies) {
    Bodies.emplace();
    const SourceManager &SM = Context.getSourceManager();
    for (const Function &F : Functions)
      if (const Stmt *Body = F.decl().getBody())
        Bodies->add(SM.getExpansionRange(Body->getSourceRange()).getAsRange(),
                    &F);
  }
  return Bodies->around(Text);
}

void UserCode::addDecl(const Decl *D, const Function *Enclosing) {
  if (!D || !Toolkit.isUserCode(D->getLocation()) || !Visited.insert(D).second)
    return;
  if (const auto *Partial =
          dyn_cast<ClassTemplatePartialSpecializationDecl>(D)) {
    // Instantiations hang under the primary template, which may be a library's.
    for (const Decl *S : Partial->getSpecializedTemplate()->specializations())
      addDecl(S);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    for (const Decl *S : Class->specializations())
      addDecl(S);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    if (Template->isThisDeclarationADefinition() &&
        Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>())
      KernelTemplates.push_back(Template->getTemplatedDecl());
    for (const Decl *S : Template->specializations())
      addDecl(S, Enclosing);
  } else if (const auto *Plain = dyn_cast<FunctionDecl>(D)) {
    if (Plain->hasAttr<CUDAGlobalAttr>() &&
        Plain->getTemplatedKind() == FunctionDecl::TK_NonTemplate)
      Kernels.push_back(Plain);
    addFunction(*Plain, Enclosing);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    addDecl(Friend->getFriendDecl());
  } else if (const auto *Scope = dyn_cast<DeclContext>(D)) {
    for (const Decl *Member : Scope->decls())
      addDecl(Member);
  }
}

void UserCode::addFunction(const FunctionDecl &Decl,
                           const Function *Enclosing) {
  if (Decl.isDependentContext() || Decl.isImplicit() || find(&Decl))
    return;
  const FunctionDecl *Definition = nullptr;
  if (!Decl.doesThisDeclarationHaveABody() && !Decl.hasBody(Definition)) {
    if (Decl.isInvalidDecl() && Decl.isTemplateInstantiation())
      Failed.push_back(&Decl);
    return;
  }
  Function &F = Functions.emplace_back(Definition ? *Definition : Decl);
  ByDecl[Decl.getCanonicalDecl()] = &F;
  F.Enclosing = Enclosing;
  SmallVector<const Stmt *> Roots;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F.Decl))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      Roots.push_back(Member->getInit());
  Roots.push_back(F.Decl->getBody());
  addStatements(F, Roots);
}

template <class Visitor>
static void forEvaluatedChildren(const Stmt *S, const ASTContext &Context,
                                 Visitor Visit) {
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, PseudoObjectExpr>(S))
    return;
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    llvm::for_each(Lambda->capture_inits(), Visit);
    return;
  }
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    return Visit(Default->getExpr());
  if (const auto *If = dyn_cast<IfStmt>(S); If && If->isConstexpr())
    if (If->getCond() && !If->getCond()->containsErrors())
      if (const auto Kept = If->getNondiscardedCase(Context)) {
        Visit(If->getInit());
        return Visit(*Kept);
      }
  for (const Stmt *Child : S->children())
    Visit(Child);
}

static const FunctionDecl *namedFunction(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return dyn_cast<FunctionDecl>(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return dyn_cast<FunctionDecl>(Member->getMemberDecl());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return Construction->getConstructor();
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return Lambda->getCallOperator();
  return nullptr;
}

static bool hasDoubleType(const Stmt *S, const ASTContext &Context) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E || E->getType().isNull())
    return false;
  const Type *Plain = E->getType().getCanonicalType().getTypePtr();
  return Plain == Context.DoubleTy.getTypePtr() ||
         Plain == Context.LongDoubleTy.getTypePtr();
}

void UserCode::addStatements(Function &F, ArrayRef<const Stmt *> Roots) {
  // No recursion: generated code has expressions many thousand levels deep.
  SmallVector<std::pair<const Stmt *, unsigned>, 64> Pending;
  for (const Stmt *Root : llvm::reverse(Roots))
    Pending.emplace_back(Root, Function::NoParent);
  llvm::SmallDenseSet<const Stmt *, 512> Seen;
  SmallVector<const Stmt *> Declaring;
  while (!Pending.empty()) {
    const auto [S, Parent] = Pending.pop_back_val();
    if (!S || !Seen.insert(S).second)
      continue;
    const unsigned Position = F.Statements.size();
    F.Statements.push_back(S);
    F.Classes.push_back(S->getStmtClass());
    F.Parents.push_back(Parent);
    F.HasDoubles |= hasDoubleType(S, Context);
    if (const FunctionDecl *Named = namedFunction(S))
      Mentions.push_back({Named, {&F, cast<Expr>(S)}});
    if (isa<LambdaExpr, DeclStmt>(S))
      Declaring.push_back(S);

    const size_t Before = Pending.size();
    forEvaluatedChildren(S, Context, [&](const Stmt *Child) {
      Pending.emplace_back(Child, Position);
    });
    std::reverse(Pending.begin() + Before, Pending.end());
  }

  for (const Stmt *S : Declaring) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      if (const Decl *Generic = Lambda->getDependentCallOperator())
        addDecl(Generic, &F);
      else
        addDecl(Lambda->getCallOperator(), &F);
      continue;
    }
    for (const Decl *Local : cast<DeclStmt>(S)->decls())
      if (isa<CXXRecordDecl>(Local))
        addDecl(Local);
  }
}

void UserCode::linkUses() {
  for (const auto &[Named, Place] : std::exchange(Mentions, {}))
    if (Function *Used = ByDecl.lookup(Named->getCanonicalDecl()))
      Used->Uses.push_back(Place);
}

/// Whether the call that \p U belongs to is done while compiling.
static bool isFoldedCall(const Use &U, const ASTContext &Context) {
  const Stmt *S = U.At;
  while (isa_and_nonnull<DeclRefExpr, MemberExpr, ImplicitCastExpr>(S))
    S = U.In->parent(S);
  const auto *Call = dyn_cast_or_null<Expr>(S);
  return isa_and_nonnull<CallExpr, CXXConstructExpr>(Call) &&
         !Call->isValueDependent() && Call->isEvaluatable(Context);
}

void UserCode::spreadDeviceSide() {
  SmallVector<Function *> Undecided;
  for (Function &F : Functions) {
    F.OnDevice = isDeclaredForDevice(*F.Decl);
    if (!F.OnDevice && F.Decl->hasAttr<CUDADeviceAttr>())
      Undecided.push_back(&F);
  }
  const auto IsReached = [this](const Function &F) {
    if (F.Enclosing)
      return F.Enclosing->OnDevice;
    return llvm::any_of(F.Uses, [this](const Use &U) {
      return U.In->OnDevice && !isFoldedCall(U, Context);
    });
  };
  for (bool Changed = true; Changed;) {
    Changed = false;
    // Callees tend to come first, so backwards takes the fewest rounds.
    for (Function *F : llvm::reverse(Undecided))
      if (!F->OnDevice && IsReached(*F))
        Changed = F->OnDevice = true;
  }
}

} // namespace cuda_tidy
