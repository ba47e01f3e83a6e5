#include "analysis/UserCode.h"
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

bool Function::isInstantiated() const {
  return Decl->getTemplateInstantiationPattern() ||
         (Enclosing && Enclosing->isInstantiated());
}

bool Function::runsOnHost() const {
  if (isDeclaredForDevice(*Decl))
    return isWritten<CUDAHostAttr>(*Decl);
  return !Enclosing || Enclosing->runsOnHost();
}

UserCode::UserCode(ASTContext &Context, const ToolkitHeaders &Toolkit)
    : Context(Context), Toolkit(Toolkit) {
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls()) {
    if (!Toolkit.isUserCode(D->getLocation()))
      continue;
    if (!D->isImplicit())
      TopLevel.push_back(D);
    addDecl(D);
  }
  linkUses();
  spreadDeviceSide();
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
    for (const Decl *S : Template->specializations())
      addDecl(S, Enclosing);
  } else if (const auto *Plain = dyn_cast<FunctionDecl>(D)) {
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
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F.Decl))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      addStatements(F, Member->getInit());
  addStatements(F, F.Decl->getBody());
}

static SmallVector<const Stmt *> evaluatedChildren(const Stmt *S,
                                                   const ASTContext &Context) {
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, PseudoObjectExpr>(S))
    return {};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return SmallVector<const Stmt *>(Lambda->capture_inits());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    return {Default->getExpr()};
  if (const auto *If = dyn_cast<IfStmt>(S); If && If->isConstexpr())
    if (If->getCond() && !If->getCond()->containsErrors())
      if (const auto Kept = If->getNondiscardedCase(Context))
        return {If->getInit(), *Kept};
  return SmallVector<const Stmt *>(S->children());
}

void UserCode::addStatements(Function &F, const Stmt *Root) {
  // No recursion: generated code has expressions many thousand levels deep.
  SmallVector<std::pair<const Stmt *, const Stmt *>> Pending{{Root, nullptr}};
  while (!Pending.empty()) {
    const auto [S, Parent] = Pending.pop_back_val();
    if (!S || !F.Parents.try_emplace(S, Parent).second)
      continue;
    F.Statements.push_back(S);
    const SmallVector<const Stmt *> Children = evaluatedChildren(S, Context);
    for (const Stmt *Child : llvm::reverse(Children))
      Pending.emplace_back(Child, S);

    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      if (const Decl *Generic = Lambda->getDependentCallOperator())
        addDecl(Generic, &F);
      else
        addDecl(Lambda->getCallOperator(), &F);
    } else if (const auto *Locals = dyn_cast<DeclStmt>(S)) {
      for (const Decl *Local : Locals->decls())
        if (isa<CXXRecordDecl>(Local))
          addDecl(Local);
    }
  }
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

void UserCode::linkUses() {
  for (const Function &F : Functions)
    for (const Stmt *S : F.Statements)
      if (const FunctionDecl *Named = namedFunction(S))
        if (Function *Used = ByDecl.lookup(Named->getCanonicalDecl()))
          Used->Uses.push_back({&F, cast<Expr>(S)});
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
