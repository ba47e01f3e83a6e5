#include "analysis/link/Question.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuda_tidy {

Question::Question(Unit &U, StringRef Topic)
    : U(U), Others(U.get<Link>()), Topic(Topic),
      Known(/*Assumes=*/!Others.exists()) {}

std::string Question::keyOf(const FunctionDecl &Decl, unsigned Variant,
                            StringRef File) const {
  const uint64_t Key = llvm::xxh3_64bits(
      (Topic + Twine(Variant) + Others.symbolOf(Decl) + File).str());
  return llvm::utohexstr(Key >> 4);
}

Premise Question::about(const FunctionDecl &Decl, unsigned Variant) {
  const Function *F = U.code().find(&Decl);
  const StringRef File = F && isOfOneDefinition(*F)
                             ? U.sources().getFilename(U.sources().getFileLoc(
                                   F->decl().getLocation()))
                             : "";
  // Recursion is to change nothing, as it does for a statement about callers.
  Premise P{keyOf(Decl, Variant, File), "", isAssumed(Decl, Variant),
            /*IsOfCallers=*/true};
  if (!F || isCalledByDeclaration(*F))
    P.Name = nameOf(&Decl);
  if (F && Defined.insert(P.Key).second)
    Pending.emplace_back(F, Variant, P);
  return P;
}

void Question::add(Clause C, const Premise &Of) {
  C.Key = Of.Key;
  Known.add(Others.Clauses.emplace_back(std::move(C)));
}

void Question::definePending() {
  while (!Pending.empty()) {
    const auto [F, Variant, Of] = std::move(Pending.back());
    Pending.pop_back();
    std::vector<Clause> Own = clausesOf(*F, Variant);
    // The files that only declare it speak of any function of that name.
    if (isOfOneDefinition(*F)) {
      Premise Declared = Of;
      Declared.Key = keyOf(F->decl(), Variant, "");
      Declared.IsAssumed |= !Own.empty();
      Others.Clauses.push_back({Of.Key, false, {std::move(Declared)}});
    }
    for (Clause &C : Own)
      add(std::move(C), Of);
  }
}

bool Question::holds(const Clause &C) {
  definePending();
  return Known.holds(C);
}

bool CallerQuestion::isOfOneDefinition(const Function &F) const {
  return isCalledByDeclaration(F);
}

/// Reads `m.def("knn", &f)` and `m.impl("ops::knn.out", &f)`, also with a
/// lambda.
static std::optional<PythonClaim>
callsOfBinding(ArrayRef<const Expr *> Arguments, const Expr &Bound) {
  const auto *Lambda = dyn_cast<LambdaExpr>(&Bound);
  const auto *Function =
      Lambda
          ? Lambda->getCallOperator()
          : dyn_cast_or_null<FunctionDecl>(Bound.getReferencedDeclOfCallee());
  const auto *Text = Arguments.size() < 2
                         ? nullptr
                         : dyn_cast<StringLiteral>(
                               Arguments[0]->IgnoreUnlessSpelledInSource());
  if (!Function || !Text || !Text->isOrdinary())
    return std::nullopt;
  StringRef Name = Text->getString().take_until(
      [](char C) { return StringRef("(. ").contains(C); });
  PythonClaim Calls{Name.substr(Name.rfind(':') + 1), 0,
                    Function->getNumParams()};
  // The binding may give the later ones defaults.
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (frameworkOf(Parameter->getType()) == Framework::TensorClass)
      Calls.Fewest = Parameter->getFunctionScopeIndex() + 1;
  return Calls;
}

/// The same for `static auto r = torch::RegisterOperators("ops::knn", &f);`.
static std::optional<PythonClaim> callsOfRegistered(Unit &U,
                                                    const FunctionDecl &Bound) {
  std::optional<PythonClaim> Found;
  for (const Decl *D : U.code().topLevel())
    if (const auto *Registry = dyn_cast<VarDecl>(D))
      walk(Registry->getInit(), [&](const Stmt &S) {
        const auto *Call = dyn_cast<CallExpr>(&S);
        const auto *Made = dyn_cast<CXXConstructExpr>(&S);
        const ArrayRef<const Expr *> Arguments =
            Call   ? explicitArguments(*Call)
            : Made ? ArrayRef(Made->getArgs(), Made->getNumArgs())
                   : ArrayRef<const Expr *>();
        if (Arguments.size() > 1 &&
            declaresSameEntity(
                Arguments[1]->IgnoreImplicit()->getReferencedDeclOfCallee(),
                &Bound))
          Found = callsOfBinding(Arguments, *Arguments[1]->IgnoreImplicit());
        return !Found;
      });
  return Found;
}

Clause CallerQuestion::atUse(const Use &Place, unsigned Variant) {
  if (const CallExpr *Call = callAt(Place))
    return atCall(*Place.In, *Call, Variant);
  const CallExpr *Taker = callTaking(Place);
  const FunctionDecl *Binder = Taker ? Taker->getDirectCallee() : nullptr;
  const bool IsBound = Binder && outermostNamespace(*Binder) != "std" &&
                       !U.toolkit().isUserCode(Binder->getLocation());
  return IsBound
             ? atBinding(callsOfBinding(explicitArguments(*Taker), *Place.At),
                         Variant)
             : Clause{"", holdsThroughPointer()};
}

std::vector<Clause> CallerQuestion::clausesOf(const Function &F,
                                              unsigned Variant) {
  std::vector<Clause> All;
  for (const Use &Place : F.uses())
    All.push_back(atUse(Place, Variant));
  // A registration at file scope, or in a template's argument, is in no
  // function.
  if (All.empty() && F.decl().isUsed() && handlesTensors(F.decl()) &&
      !isa<CXXMethodDecl>(F.decl()))
    All.push_back(atBinding(callsOfRegistered(U, F.decl()), Variant));
  return All;
}

void CallerQuestion::tellOtherFiles() {
  if (!Others.exists() || std::exchange(HasTold, true))
    return;
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr>()) {
      const auto *Named = dyn_cast_or_null<FunctionDecl>(
          cast<Expr>(S)->getReferencedDeclOfCallee());
      if (Named && F.runsOnHost() && !Named->isImplicit() &&
          U.toolkit().isUserCode(Named->getLocation()) && !Named->isDefined())
        for (const unsigned Variant : variantsOf(*Named))
          add(atUse({&F, cast<Expr>(S)}, Variant), about(*Named, Variant));
    }
  definePending();
}

bool mayServeOtherFiles(Unit &U, const FunctionDecl &Decl) {
  const FunctionDecl *Pattern = Decl.getTemplateInstantiationPattern(false);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Decl);
  return (Method && (Method->isVirtual() || isa<CXXConstructorDecl>(Method))) ||
         !U.sources().isInMainFile(
             (Pattern ? Pattern : &Decl)->getFirstDecl()->getLocation());
}

} // namespace cuda_tidy
