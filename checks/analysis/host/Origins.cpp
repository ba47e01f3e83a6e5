#include "analysis/host/Origins.h"
#include "analysis/code/Reads.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/Interpreter.h"
#include "runtime/ByteCounts.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

Origins::Origins(Unit &U) : U(U) {
  const auto Host = U.get<EventGraphs>().onHost();
  for (const EventGraph *Own : llvm::make_second_range(Host)) {
    for (const auto &[Decl, Value] : Own->Stored)
      Holders[Decl].Stored.push_back(Value);
    Recorded.insert(Own->StoredAt.begin(), Own->StoredAt.end());
  }
  for (const EventGraph *Own : llvm::make_second_range(Host))
    for (const Event &E : Own->events()) {
      if (!E.does(Action::Registers))
        continue;
      const Address &Pointer = E.Uses.front().Where;
      const Region *Origin = of(Pointer);
      if (Origin)
        Registered.insert(&Origin->original());
      // Other functions know this memory by other names.
      RegistersAnything |= Origin != Pointer.Base || !Origin ||
                           Origin->What == Region::Elements ||
                           Pointer.Is == Address::OneOfSeveral;
    }
}

static bool isAllNull(const Expr *Initial, ASTContext &Context) {
  if (!Initial || isa<ImplicitValueInitExpr, CXXDefaultInitExpr>(Initial))
    return true;
  if (const auto *List = dyn_cast<InitListExpr>(Initial))
    return llvm::all_of(List->inits(), [&](const Expr *Part) {
      return isAllNull(Part, Context);
    });
  return isNullPointer(*Initial, Context);
}

void Origins::findOtherWrites() {
  KnowsOtherWrites = true;
  const auto Open = [&](const ValueDecl *Decl) {
    if (const auto Found = Holders.find(Decl); Found != Holders.end())
      Found->second.IsOpen = true;
  };
  for (const Function &F : U.code().functions())
    for (const Stmt *S :
         F.statementsOf<DeclRefExpr, MemberExpr, InitListExpr>()) {
      const auto &E = *cast<Expr>(S);
      const ValueDecl *Named = holderNamedBy(&E);
      // The body of a lambda that captures it is searched by itself.
      if (Named && Holders.count(Named) && !Recorded.contains(&E) &&
          !isOnlyRead(F, E) && !isa_and_nonnull<LambdaExpr>(F.parent(S)))
        Open(Named);
      const RecordDecl *Record = isa<InitListExpr>(E) && !E.getType().isNull()
                                     ? E.getType()->getAsRecordDecl()
                                     : nullptr;
      if (Record && !isAllNull(&E, U.context()))
        llvm::for_each(Record->fields(), Open);
    }
}

static bool isDefinedHere(const CXXMethodDecl *Method) {
  const FunctionDecl *Pattern = Method->getTemplateInstantiationPattern();
  return Method->isImplicit() || Method->isDefined() ||
         (Pattern && Pattern->isDefined());
}

/// Whether an object of \p Class can come from, or go to, code in another file.
static bool crossesFiles(const RecordDecl &Class, Unit &U) {
  const QualType Own = Class.getASTContext().getCanonicalTagType(&Class);
  const auto Carries = [&](QualType Type) {
    while (!Type->getPointeeType().isNull())
      Type = Type->getPointeeType();
    return isMadeOf(Type, Own, U.context());
  };
  const auto Passes = [&](const FunctionDecl &Decl) {
    return Carries(Decl.getReturnType()) ||
           llvm::any_of(Decl.parameters(), [&](const ParmVarDecl *P) {
             return Carries(P->getType());
           });
  };
  for (const Function *F :
       llvm::make_first_range(U.get<EventGraphs>().onHost())) {
    if (F->uses().empty() && F->decl().isExternallyVisible() &&
        Passes(F->decl()))
      return true;
    for (const Stmt *S : F->statementsOf<CallExpr>())
      if (const FunctionDecl *Callee = cast<CallExpr>(S)->getDirectCallee();
          Callee && !Callee->isDefined() && !Callee->isImplicit() &&
          Passes(*Callee))
        return true;
  }
  return false;
}

/// Whether no other file can set \p Decl, and it starts as null or unset.
static bool isOnlySetHere(const ValueDecl &Decl, Unit &U) {
  ASTContext &Context = Decl.getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  const bool IsInMainFile = SM.isInMainFile(Decl.getLocation());
  if (const auto *Variable = dyn_cast<VarDecl>(&Decl)) {
    if (Variable->hasLocalStorage() && !Variable->getType()->isArrayType())
      return true;
    return isAllNull(Variable->getAnyInitializer(), Context) &&
           (!Variable->isExternallyVisible() ||
            (IsInMainFile && !Variable->hasExternalStorage()));
  }
  const auto &Field = cast<FieldDecl>(Decl);
  if (Field.getParent()->isUnion() ||
      !isAllNull(Field.getInClassInitializer(), Context))
    return false;
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (Class && !llvm::all_of(Class->methods(), isDefinedHere))
    return false;
  // A class with a destructor owns even its public pointers.
  if (Class && !Class->hasFriends() &&
      (Field.getAccess() == AS_private || Class->hasUserDeclaredDestructor()))
    return true;
  return IsInMainFile && !crossesFiles(*Field.getParent(), U);
}

const Region *Origins::ofHolder(const ValueDecl &Decl) {
  constexpr unsigned MostDepth = 256;
  const auto Found = Holders.find(&Decl);
  if (Found == Holders.end() || Depth == MostDepth)
    return nullptr;
  Holder &Own = Found->second;
  if (Own.Origin)
    return *Own.Origin;
  // This also answers for holders that are filled from each other.
  Own.Origin = nullptr;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Region *First = nullptr;
  for (const Address &Value : Own.Stored) {
    if (Value.isNull() ||
        (Value.Base && !Value.Base->isOrigin() && Value.Base->Decl == &Decl))
      continue;
    const Region *Origin = of(Value);
    if (!Origin || (First && !First->isMadeLike(*Origin)))
      return nullptr;
    First = First ? First : Origin;
  }
  if (!First || !isOnlySetHere(Decl, U))
    return nullptr;
  if (!KnowsOtherWrites)
    findOtherWrites();
  return *(Own.Origin = Own.IsOpen ? nullptr : First);
}

const Region *Origins::of(const Address &Pointer) {
  const Region *Base = Pointer.Base;
  if (!Base || Base->isOrigin())
    return Base;
  return Base->Decl ? ofHolder(*Base->Decl) : nullptr;
}

Space Origins::spaceOf(const Address &Pointer) {
  const Region *Origin = of(Pointer);
  if (!Origin || Origin->Memory != Space::Pageable)
    return Origin ? Origin->Memory : Space::Unknown;
  if (Registered.contains(&Origin->original()))
    return Space::Pinned;
  return RegistersAnything ? Space::Unknown : Space::Pageable;
}

} // namespace cuda_tidy
