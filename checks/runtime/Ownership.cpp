#include "runtime/Ownership.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/LastError.h"
#include "runtime/TestedResults.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Where the unit names each pointer.
struct PointerUses {
  explicit PointerUses(Unit &U) {
    for (const Function &F : U.code().functions())
      for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr>())
        if (const auto *E = cast<Expr>(S); E->getType()->isPointerType())
          Of[E->getReferencedDeclOfCallee()].push_back({&F, E});
  }
  llvm::DenseMap<const Decl *, SmallVector<Use, 4>> Of;
};

/// Proves that a variable or a field holds the only pointer to its memory.
class SoleOwner {
public:
  SoleOwner(Unit &U, const Event &Release) : U(U), Release(Release) {}

  bool holds(const ValueDecl &Pointer);

private:
  bool keepsToItself(const Function &F, const Expr &Name);
  bool isOnlyBorrowed(const Function &F, const CallExpr &Call,
                      const Stmt &Argument);

  Unit &U;
  const Event &Release;
  llvm::SmallPtrSet<const ValueDecl *, 4> Seen;
};

/// Looks through all that is put in a pointer, on any path, for memory that a
/// release cannot free.
class ForeignMemory {
public:
  ForeignMemory(Unit &U, const Event &Release) : U(U), Release(Release) {}

  bool isIn(const Expr *Value);

private:
  bool isPutIn(const ValueDecl &Pointer);
  bool isPutInBy(const Use &At);
  bool isPassedFor(const ParmVarDecl &Parameter);
  bool isPutInByOtherBuild(const ValueDecl &Pointer);

  Unit &U;
  const Event &Release;
  llvm::SmallPtrSet<const ValueDecl *, 4> Seen;
};

} // namespace

static const ValueDecl *holderOf(const MemoryUse &Use) {
  const Expr *Name = Use.Written->IgnoreParenCasts();
  return isa<DeclRefExpr, MemberExpr>(Name)
             ? dyn_cast_or_null<ValueDecl>(Name->getReferencedDeclOfCallee())
             : nullptr;
}

/// Whether \p Value is null, or memory that nothing else points to yet.
static bool isFresh(const Expr *Value, ASTContext &Context) {
  if (!Value || isNullPointer(*Value, Context))
    return true;
  const Expr *Plain = Value->IgnoreParenCasts();
  if (const auto *List = dyn_cast<InitListExpr>(Plain))
    return List->getNumInits() == 0 || isFresh(List->getInit(0), Context);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Plain))
    return isFresh(Default->getExpr(), Context);
  const auto *Call = dyn_cast<CallExpr>(Plain);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return isa<CXXNewExpr>(Plain) || (Callee && Callee->hasAttr<RestrictAttr>());
}

bool SoleOwner::isOnlyBorrowed(const Function &F, const CallExpr &Call,
                               const Stmt &Argument) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (&Call == Release.At)
    return true;
  if (const ApiFunction *Api = apiOf(Call, U.toolkit()))
    return Api->Does == Action::Copies || Api->Does == Action::Fills;
  if (const Function *Helper = U.code().find(Callee)) {
    const ArrayRef<const Expr *> Given = explicitArguments(Call);
    const size_t Index = llvm::find(Given, &Argument) - Given.begin();
    return Index < Helper->decl().getNumParams() &&
           !isa<CXXMethodDecl>(Callee) &&
           !U.get<InactiveCode>().alters(Helper->decl().getSourceRange()) &&
           holds(*Helper->decl().getParamDecl(Index));
  }
  // The C library's functions keep no pointer, but some hand it back: `memcpy`
  // as its result, and `strtol` through a `char **`.
  return Callee && Callee->getBuiltinID() &&
         llvm::none_of(Callee->parameters(),
                       [](const ParmVarDecl *P) {
                         const QualType Pointee =
                             P->getType()->getPointeeType();
                         return !Pointee.isNull() && Pointee->isPointerType();
                       }) &&
         !llvm::is_contained<StringRef>({"free", "realloc", "strtok"},
                                        nameOf(Callee)) &&
         (!Call.getType()->isPointerType() || isDropped(F, Call));
}

/// Whether this use of a pointer leaves no copy of it, and frees nothing.
bool SoleOwner::keepsToItself(const Function &F, const Expr &Name) {
  const Expr *Value = &Name;
  // Whether Value is the variable itself, and not what it holds.
  bool IsVariable = true;
  for (const Stmt *User; (User = F.parent(Value)); Value = cast<Expr>(User)) {
    const auto *Unary = dyn_cast<UnaryOperator>(User);
    const auto *Binary = dyn_cast<BinaryOperator>(User);
    if (const auto *Cast = dyn_cast<CastExpr>(User)) {
      if (Cast->getType()->isBooleanType() || Cast->getType()->isVoidType())
        return true;
      // What is loaded from the memory is not the pointer.
      if (Cast->getCastKind() == CK_LValueToRValue &&
          !std::exchange(IsVariable, false))
        return true;
    } else if (const auto *Call = dyn_cast<CallExpr>(User)) {
      const ApiFunction *Api = apiOf(*Call, U.toolkit());
      const auto *Operator =
          dyn_cast_or_null<CXXMethodDecl>(Call->getCalleeDecl());
      if (IsVariable)
        return Api && Api->Does == Action::Allocates;
      // An element is assigned, or given to a library to copy.
      if (Value->isGLValue())
        return (Operator && Operator->isTrivial()) ||
               (Value->getType().isConstQualified() && Call->getCalleeDecl() &&
                !U.toolkit().isUserCode(Call->getCalleeDecl()->getLocation()));
      return isOnlyBorrowed(F, *Call, *Value);
    } else if (Binary && Binary->isAssignmentOp()) {
      return Binary->getLHS() == Value &&
             (!IsVariable || (Binary->getOpcode() == BO_Assign &&
                              isFresh(Binary->getRHS(), U.context()) &&
                              isDropped(F, *Binary)));
    } else if (Unary && Unary->isIncrementDecrementOp()) {
      return !IsVariable;
    } else if (testOf(F, *Value)) {
      return true;
    } else if (!isa<ParenExpr, ArraySubscriptExpr, MemberExpr>(User) &&
               !Unary && !(Binary && Binary->isAdditiveOp())) {
      return false;
    }
  }
  return false;
}

bool SoleOwner::holds(const ValueDecl &Pointer) {
  if (!Pointer.getType()->isPointerType())
    return false;
  return !Seen.insert(&Pointer).second ||
         llvm::all_of(
             U.get<PointerUses>().Of.lookup(&Pointer), [&](const Use &At) {
               return !At.In->enclosing() && keepsToItself(*At.In, *At.At);
             });
}

/// Whether \p Loop can run another iteration with the same \p Pointer.
static bool comesRound(Unit &U, const Stmt &Loop, const ValueDecl &Pointer) {
  if (const auto *Do = dyn_cast<DoStmt>(&Loop))
    if (const auto Again = Do->getCond()->getIntegerConstantExpr(U.context());
        Again && Again->isZero())
      return false;
  const auto *For = dyn_cast<ForStmt>(&Loop);
  return isa<FieldDecl>(Pointer) ||
         U.sources().isBeforeInTranslationUnit(Pointer.getLocation(),
                                               For ? For->getRParenLoc()
                                                   : Loop.getBeginLoc());
}

/// Whether its function may name \p Pointer after \p Release, other than to
/// null it.
static bool isNamedAfter(Unit &U, const Event &Release,
                         const ValueDecl &Pointer) {
  const Function &F = *Release.In;
  for (const Stmt *Loop = Release.At; Loop; Loop = F.statementAround(Loop))
    if (isLoop(Loop) && comesRound(U, *Loop, Pointer))
      return true;
  return !F.statementsOf<LabelStmt>().empty() ||
         llvm::any_of(
             U.get<PointerUses>().Of.lookup(&Pointer), [&](const Use &At) {
               const auto *Reset =
                   dyn_cast_or_null<BinaryOperator>(At.In->parent(At.At));
               return At.In == &F && !F.encloses(Release.At, At.At) &&
                      F.position(At.At) > F.position(Release.At) &&
                      !(Reset && Reset->getOpcode() == BO_Assign &&
                        isNullPointer(*Reset->getRHS(), U.context()));
             });
}

/// Whether \p Release is in the destructor of the only object that holds the
/// pointer in \p Field.
static bool endsOnlyHolder(Unit &U, const Event &Release,
                           const FieldDecl &Field) {
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Release.In->decl());
  const auto *Name =
      cast<MemberExpr>(Release.Uses.front().Written->IgnoreParenCasts());
  if (!Destructor || Destructor->getParent() != Field.getParent() ||
      !isOfThis(*Name))
    return false;
  const CXXRecordDecl &Class = *Destructor->getParent();
  // Other files may copy the object, and each copy would free the memory.
  if (U.headers().isShared(Field.getLocation()) &&
      (Field.getAccess() != AS_private || Class.hasSimpleCopyConstructor() ||
       Class.hasSimpleCopyAssignment()))
    return false;
  for (const CXXMethodDecl *Method : Class.methods()) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    if (!Method->isUserProvided() && !Method->isDeleted() &&
        (Method->isUsed() || U.headers().isShared(Field.getLocation())) &&
        (Constructor ? Constructor->isCopyOrMoveConstructor()
                     : Method->getOverloadedOperator() == OO_Equal))
      return false;
    if (const Function *Body = U.code().find(Constructor))
      for (const CXXCtorInitializer *Member :
           cast<CXXConstructorDecl>(Body->decl()).inits())
        if (Member->getMember() == &Field &&
            !isFresh(Member->getInit(), U.context()))
          return false;
  }
  // A method that is called later may read it.
  const Function &F = *Release.In;
  return llvm::none_of(F.statementsOf<CXXThisExpr>(), [&](const Stmt *This) {
    const auto *Member =
        dyn_cast_or_null<MemberExpr>(userOf(F, *cast<Expr>(This)));
    return F.position(This) > F.position(Release.At) &&
           !(Member && isa<FieldDecl>(Member->getMemberDecl()));
  });
}

/// Whether a macro that another build defines spells \p Name.
static bool isNamedByInactiveMacro(Unit &U, StringRef Name) {
  return llvm::any_of(U.get<InactiveCode>().mentionsOf(Name), [](auto &M) {
    int Start = 0;
    while (!M.near(Start).isAtStartOfLine() && !M.near(Start).isEnd())
      --Start;
    return M.near(Start).startsDirective();
  });
}

bool isLastUse(Unit &U, const Event &Release, const Region &Origin) {
  const ValueDecl *Pointer = holderOf(Release.Uses.front());
  if (!Pointer || Origin.Original || isNamedByInactiveMacro(U, nameOf(Pointer)))
    return false;
  const Function &F = *Release.In;
  if (const auto *Field = dyn_cast<FieldDecl>(Pointer)) {
    if (!endsOnlyHolder(U, Release, *Field))
      return false;
  } else if (const auto *Local = dyn_cast<VarDecl>(Pointer);
             !Local || !Local->isLocalVarDecl() || !Local->hasLocalStorage() ||
             !isFresh(Local->getInit(), U.context()) ||
             isNamedInOtherBuilds(U, F, Local->getLocation(),
                                  Local->getName())) {
    return false;
  }
  // A graph keeps the pointers of the work that it has captured.
  return llvm::none_of(
             U.get<EventGraphs>().of(F)->events(),
             [](const Event &E) { return E.Has.Capture == Effects::Begins; }) &&
         !isNamedAfter(U, Release, *Pointer) &&
         SoleOwner(U, Release).holds(*Pointer);
}

/// Whether a constant chooses \p Site, as in `if (PINNED)`.
static bool isChosenByConstant(Unit &U, const Function &F, const Expr &Site,
                               const Expr &Use) {
  for (const Stmt *Inner = &Site, *Outer; (Outer = F.parent(Inner));
       Inner = Outer) {
    const auto *Select = dyn_cast<ConditionalOperator>(Outer);
    const std::optional<Guard> G = guardOfBranch(*Outer, *Inner);
    const Expr *Condition = G        ? G->Condition
                            : Select ? Select->getCond()
                                     : nullptr;
    if (Condition && !F.encloses(Inner, &Use) &&
        U.get<Values>().integer(F, {Condition, {}}))
      return true;
  }
  return false;
}

/// Whether another build may have something else in place of \p Site.
static bool isReplaced(Unit &U, const Expr &Site, SourceLocation Use) {
  InactiveCode &Inactive = U.get<InactiveCode>();
  const SourceLocation Start = Site.getBeginLoc();
  const StringRef Written = U.edits().text(U.sources().getFileLoc(Start));
  const MacroInfo *Macro = macroAt(U, Written, Start);
  if (!Inactive.conditionsOf(Start, Use).empty() ||
      (Macro && Inactive.isSetByCommand(Written, *Macro)) ||
      (!U.edits().isSpelledInPlace(Start) &&
       Inactive.alters(U.sources().getFileLoc(Start))))
    return true;
  const auto *Call = dyn_cast<CallExpr>(&Site);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (const Function *Helper = U.code().find(Callee))
    return !Inactive.branchesIn(Helper->decl().getSourceRange()).empty() ||
           !Inactive.conditionsOf(Helper->decl().getLocation(), Use).empty();
  // A port may rename the API as a whole, which keeps its calls in pairs.
  return Callee && !apiOf(*Call, U.toolkit()) && Inactive.alters(Start) &&
         !Inactive.definitionsOf(nameOf(Callee)).empty();
}

bool mayHaveOtherAllocator(Unit &U, const Function &F, const MemoryUse &Use,
                           const Region &Origin) {
  for (const Region *R = &Origin; R && R->Site;
       R = R->Original ? R->Parent : nullptr)
    if (isReplaced(U, *R->Site, Use.Written->getBeginLoc()) ||
        isChosenByConstant(U, R->In && !R->Original ? *R->In : F, *R->Site,
                           *Use.Written))
      return true;
  const InactiveCode &Inactive = U.get<InactiveCode>();
  const auto MayBeSetElsewhere = [&](const ValueDecl *Holder) {
    if (const auto *Local = dyn_cast_or_null<VarDecl>(Holder);
        Local && Local->hasLocalStorage())
      return Inactive.mentions(nameOf(Local), F.decl().getSourceRange());
    return Holder && (!Inactive.mentionsOf(nameOf(Holder)).empty() ||
                      (isa<FieldDecl>(Holder) && Use.Where.Base != &Origin &&
                       Holder->getAccess() != AS_private &&
                       U.headers().isShared(Holder->getLocation())));
  };
  return MayBeSetElsewhere(holderOf(Use)) ||
         MayBeSetElsewhere(Use.Where.Base->Decl) ||
         llvm::any_of(U.get<EventGraphs>().of(F)->Stored,
                      [&](const auto &Store) {
                        return Store.second.Base == Use.Where.Base &&
                               MayBeSetElsewhere(Store.first);
                      });
}

bool ForeignMemory::isIn(const Expr *Value) {
  if (!Value || isNullPointer(*Value, U.context()))
    return false;
  Value = Value->IgnoreParenCasts();
  if (const auto *Select = dyn_cast<ConditionalOperator>(Value))
    return isIn(Select->getTrueExpr()) || isIn(Select->getFalseExpr());
  if (!isa<DeclRefExpr, MemberExpr>(Value))
    return isa<CXXNewExpr, CallExpr>(Value) && isFresh(Value, U.context());
  const auto *Pointer =
      dyn_cast_or_null<ValueDecl>(Value->getReferencedDeclOfCallee());
  constexpr size_t MostCopies = 64;
  return Pointer && Seen.size() < MostCopies && Seen.insert(Pointer).second &&
         isPutIn(*Pointer);
}

bool ForeignMemory::isPutIn(const ValueDecl &Pointer) {
  const auto *Variable = dyn_cast<VarDecl>(&Pointer);
  const auto *Parameter = dyn_cast<ParmVarDecl>(&Pointer);
  return (Parameter ? isPassedFor(*Parameter)
                    : Variable && isIn(Variable->getInit())) ||
         isPutInByOtherBuild(Pointer) ||
         llvm::any_of(U.get<PointerUses>().Of.lookup(&Pointer),
                      [&](const Use &At) { return isPutInBy(At); });
}

bool ForeignMemory::isPutInBy(const Use &At) {
  const Stmt *User = At.In->parent(At.At);
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(User))
    return Set->getOpcode() == BO_Assign && Set->getLHS() == At.At &&
           isIn(Set->getRHS());
  if (!isa_and_nonnull<UnaryOperator>(User))
    return false;
  while (isa_and_nonnull<UnaryOperator, CastExpr, ParenExpr>(User))
    User = At.In->parent(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const ApiFunction *Api = Call ? apiOf(*Call, U.toolkit()) : nullptr;
  return Api && Api->Does == Action::Allocates &&
         releaseOf(Api->Memory) != releaseOf(Release.Releases);
}

bool ForeignMemory::isPassedFor(const ParmVarDecl &Parameter) {
  const Function *F =
      U.code().find(dyn_cast<FunctionDecl>(Parameter.getDeclContext()));
  const unsigned Index = Parameter.getFunctionScopeIndex();
  return F && llvm::any_of(F->uses(), [&](const Use &By) {
           const CallExpr *Call = callAt(By);
           return Call && Index < explicitArguments(*Call).size() &&
                  isIn(explicitArguments(*Call)[Index]);
         });
}

bool ForeignMemory::isPutInByOtherBuild(const ValueDecl &Pointer) {
  const InactiveCode &Inactive = U.get<InactiveCode>();
  const auto *Owner = dyn_cast<FunctionDecl>(Pointer.getDeclContext());
  return llvm::any_of(Inactive.mentionsOf(nameOf(&Pointer)), [&](auto &M) {
    return (!Owner || Owner->getSourceRange().fullyContains(M.In->Range)) &&
           (M.near(1).is(tok::equal) || M.near(-1).is(tok::amp));
  });
}

bool mayFreeOtherKind(Unit &U, const Event &Release) {
  const Function &F = *Release.In;
  // The right release may be chosen beside this one, at run time or by `#if`.
  const auto HasRival = [&] {
    const Stmt *Choice = F.statementAround(Release.At);
    while (Choice && !isa<IfStmt, SwitchStmt>(Choice))
      Choice = F.statementAround(Choice);
    const auto *If = dyn_cast_or_null<IfStmt>(Choice);
    return (If ? If->getElse() : Choice) ||
           !U.get<InactiveCode>()
                .conditionsOf(Release.At->getBeginLoc(), F.decl().getLocation())
                .empty();
  };
  return ForeignMemory(U, Release).isIn(Release.Uses.front().Written) &&
         !HasRival();
}

} // namespace cuda_tidy
