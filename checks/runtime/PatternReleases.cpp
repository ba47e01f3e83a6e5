#include "runtime/PatternReleases.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/Origins.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

static const Expr *conditionOf(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return If->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
    return Switch->getCond();
  const auto *Choice = dyn_cast<ConditionalOperator>(&S);
  return Choice ? Choice->getCond() : nullptr;
}

/// Holds for `p` and `p != nullptr`.
static bool testsOnly(const Expr *Test, const Expr &Pointer) {
  if (const auto *Unequal = dyn_cast<BinaryOperator>(Test->IgnoreParenCasts());
      Unequal && Unequal->getOpcode() == BO_NE)
    Test = Unequal->getLHS();
  return nameOnePlace(*Test, Pointer);
}

/// A class may have its own `operator new`, as one for managed memory does.
static bool mayHaveOwnAllocator(QualType Type) {
  return Type.isNull() ||
         !(Type->isScalarType() || Type->isTemplateTypeParmType());
}

namespace {

/// What one template does with each of its pointers.
class PointerReader : public ConstDynamicRecursiveASTVisitor {
public:
  struct Pointer {
    const Expr *Allocation = nullptr;
    Allocator By = Allocator::None;
    /// Whether it may hold other memory too.
    bool IsOpen = false;
    /// Whether a branch chooses its allocator or its release.
    bool IsChosen = false;
    bool IsOfDestructor = false;
    SmallVector<PatternRelease, 1> Releases;
  };

  explicit PointerReader(Unit &U) : U(U) {}

  bool TraverseCallExpr(const CallExpr *Call) override;
  bool dataTraverseStmtPre(const Stmt *S) override {
    if (const Expr *Test = conditionOf(*S))
      Tests.push_back(Test);
    // A constructor may take a reference.
    if (isa<ParenListExpr, CXXUnresolvedConstructExpr, CXXConstructExpr>(S))
      for (const Stmt *Argument : S->children())
        of(cast<Expr>(Argument)).IsOpen |= cast<Expr>(Argument)->isGLValue();
    return true;
  }
  bool dataTraverseStmtPost(const Stmt *S) override {
    if (conditionOf(*S))
      Tests.pop_back();
    return true;
  }
  bool VisitCXXDeleteExpr(const CXXDeleteExpr *E) override {
    const Allocator By =
        E->isArrayForm() ? Allocator::NewArray : Allocator::New;
    if (!mayHaveOwnAllocator(E->getArgument()->getType()->getPointeeType()))
      release(E->getArgument(), {E, nullptr, releaseOf(By), By});
    return true;
  }
  bool VisitUnaryOperator(const UnaryOperator *E) override {
    of(E->getSubExpr()).IsOpen |= E->getOpcode() == UO_AddrOf;
    return true;
  }
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    if (E->isAssignmentOp())
      set(of(E->getLHS()), E->getRHS());
    return true;
  }
  bool VisitVarDecl(const VarDecl *D) override {
    Pointers[D].IsOpen |=
        isa<ParmVarDecl>(D) || D->getType()->isReferenceType();
    of(D->getInit()).IsOpen |= D->getType()->isReferenceType();
    set(Pointers[D], D->getInit());
    return true;
  }
  bool VisitFieldDecl(const FieldDecl *D) override {
    set(Pointers[D], D->getInClassInitializer());
    return true;
  }
  bool TraverseConstructorInitializer(const CXXCtorInitializer *I) override {
    set(Pointers[I->getMember()], I->getInit());
    return true;
  }
  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    // A member's body may stand behind its class.
    if (Function && Function->getDefinition())
      D = Function->getDefinition();
    const llvm::SaveAndRestore Inside(In,
                                      Function ? cast<FunctionDecl>(D) : In);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  llvm::MapVector<const Decl *, Pointer> Pointers;

private:
  /// That of a variable, or of a field of `this`.
  Pointer &of(const Expr *Name) {
    Name = Name ? Name->IgnoreParenCasts() : nullptr;
    const auto *Field = dyn_cast_or_null<MemberExpr>(Name);
    return isa_and_nonnull<DeclRefExpr>(Name) || (Field && isOfThis(*Field))
               ? Pointers[Name->getReferencedDeclOfCallee()]
               : Other;
  }
  void release(const Expr *Name, const PatternRelease &How) {
    const bool IsChosen = llvm::any_of(
        Tests, [&](const Expr *Test) { return !testsOnly(Test, *Name); });
    Pointer &P = of(Name);
    // On the device, `free` and `cudaFree` are one function.
    P.IsChosen |= IsChosen || !In || In->hasAttr<CUDADeviceAttr>() ||
                  In->hasAttr<CUDAGlobalAttr>();
    P.IsOfDestructor = isa_and_nonnull<CXXDestructorDecl>(In);
    P.Releases.push_back(How);
  }
  StringRef libraryNameOf(const Expr *E) const;
  void set(Pointer &P, const Expr *Value);
  static void allocate(Pointer &P, const Expr *At, Allocator By) {
    P.IsChosen |= P.Allocation && releaseOf(P.By) != releaseOf(By);
    P.Allocation = At;
    P.By = By;
  }

  Unit &U;
  Pointer Other;
  const FunctionDecl *In = nullptr;
  /// The conditions around the statement that is being read.
  SmallVector<const Expr *> Tests;
};

} // namespace

/// The function that \p E calls, unless the user declares one of that name.
StringRef PointerReader::libraryNameOf(const Expr *E) const {
  const auto *Call = dyn_cast<CallExpr>(E);
  if (!Call)
    return "";
  SmallVector<const NamedDecl *> All;
  if (const auto *Open = dyn_cast<UnresolvedLookupExpr>(Call->getCallee()))
    llvm::append_range(All, Open->decls());
  else if (Call->getDirectCallee())
    All.push_back(Call->getDirectCallee());
  const auto IsUsers = [&](const NamedDecl *D) {
    return U.toolkit().isUserCode(D->getLocation());
  };
  return All.empty() || llvm::any_of(All, IsUsers) ? "" : nameOf(All.front());
}

void PointerReader::set(Pointer &P, const Expr *Value) {
  if (isa_and_nonnull<ParenListExpr, InitListExpr>(Value))
    Value =
        Value->children().empty() ? nullptr : cast<Expr>(*Value->child_begin());
  if (!Value)
    return;
  Value = Value->IgnoreParenCasts();
  if (const auto *New = dyn_cast<CXXNewExpr>(Value);
      New && New->getNumPlacementArgs() == 0 &&
      !mayHaveOwnAllocator(New->getAllocatedType()))
    allocate(P, New, New->isArray() ? Allocator::NewArray : Allocator::New);
  else if (llvm::is_contained({"malloc", "calloc"}, libraryNameOf(Value)))
    allocate(P, Value, Allocator::Malloc);
  else
    P.IsOpen |=
        Value->isValueDependent() || !isNullPointer(*Value, U.context());
}

bool PointerReader::TraverseCallExpr(const CallExpr *Call) {
  const StringRef Name = libraryNameOf(Call);
  const ApiFunction *Api = findApi(Name);
  const Expr *First = Call->getNumArgs() > 0 ? Call->getArg(0) : nullptr;
  if (First && Api && Api->Does == Action::Allocates &&
      Api->find(Role::Result) == 0) {
    allocate(of(addressedBy(*First)), Call, Api->Memory);
    return true;
  }
  if (First && (Name == "free" || (Api && Api->Does == Action::Frees)))
    release(First,
            {Call, nullptr, Name, Api ? Api->Memory : Allocator::Malloc});
  else if (!Api)
    // It may take a reference, as `swap` does.
    for (const Expr *Argument : Call->arguments())
      of(Argument).IsOpen |= Argument->isGLValue();
  return ConstDynamicRecursiveASTVisitor::TraverseCallExpr(Call);
}

/// The first instantiation of the field \p Pattern, which knows what helpers
/// have put in it; or null.
static const Region *originOf(Unit &U, const ClassTemplateDecl &Class,
                              const FieldDecl &Pattern) {
  for (const CXXRecordDecl *Made : Class.specializations())
    if (const auto *Field =
            Made->lookup(Pattern.getDeclName()).find_first<FieldDecl>())
      return U.get<Origins>().ofHolder(*Field);
  return nullptr;
}

static void addOf(Unit &U, const Decl &D, std::vector<PatternRelease> &Found) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D).noload_decls())
      addOf(U, *Inner, Found);
    return;
  }
  const auto *Class = dyn_cast<ClassTemplateDecl>(&D);
  if (!Class && !isa<FunctionTemplateDecl>(D))
    return;
  PointerReader Reader(U);
  Reader.TraverseDecl(cast<TemplateDecl>(D).getTemplatedDecl());
  for (auto &[Holder, P] : Reader.Pointers) {
    const auto *Field = dyn_cast_or_null<FieldDecl>(Holder);
    const auto *Local = dyn_cast_or_null<VarDecl>(Holder);
    if (P.Releases.empty() || P.IsChosen ||
        !(Field ? Class != nullptr : Local && Local->isLocalVarDecl()))
      continue;
    if (const Region *Origin =
            Field && P.IsOfDestructor ? originOf(U, *Class, *Field) : nullptr;
        Origin && Origin->What == Region::Allocation)
      std::tie(P.Allocation, P.By, P.IsOpen) =
          std::tuple(Origin->original().Site, Origin->By, false);
    if (!P.Allocation || P.IsOpen ||
        llvm::any_of(P.Releases, [By = P.By](const PatternRelease &R) {
          return releaseOf(R.By) == releaseOf(By);
        }))
      continue;
    for (const PatternRelease &R : P.Releases)
      if ((isCudas(R.By) || isCudas(P.By)) &&
          U.code()
              .around(U.sources()
                          .getExpansionRange(R.At->getSourceRange())
                          .getAsRange())
              .empty())
        Found.push_back({R.At, P.Allocation, R.Releaser, P.By});
  }
}

std::vector<PatternRelease> wrongReleasesInPatterns(Unit &U) {
  std::vector<PatternRelease> Found;
  for (const Decl *D : U.code().topLevel())
    addOf(U, *D, Found);
  return Found;
}

} // namespace cuda_tidy
