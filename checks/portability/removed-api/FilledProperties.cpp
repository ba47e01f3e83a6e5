#include "portability/removed-api/FilledProperties.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Launches.h"
#include "portability/removed-api/ParsedNames.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cuda_tidy {

/// The variable, field or function whose struct \p E is or points to; or null.
static const Decl *holderOf(const Expr *E) {
  while (E) {
    E = E->IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      E = Unary->getSubExpr();
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      E = Element->getBase();
    else if (Operator && Operator->getOperator() == OO_Subscript)
      E = Operator->getArg(0);
    else
      break;
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(E);
  const Decl *Holder = Call ? Call->getDirectCallee()
                       : isa_and_nonnull<DeclRefExpr, MemberExpr>(E)
                           ? E->getReferencedDeclOfCallee()
                           : nullptr;
  return Holder ? Holder->getCanonicalDecl() : nullptr;
}

void FilledProperties::addFlow(const Decl *To, const Expr *From) {
  if (const Decl *Source =
          From && isDeviceProp(From->getType()) ? holderOf(From) : nullptr;
      Source && To)
    Flows[Source].push_back(To->getCanonicalDecl());
}

FilledProperties::FilledProperties(Unit &U) {
  for (const Function &F : U.code().functions())
    for (const Stmt *S :
         F.statementsOf<CallExpr, DeclStmt, ReturnStmt, BinaryOperator>()) {
      const auto *Call = dyn_cast<CallExpr>(S);
      const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
      if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
        addFlow(&F.decl(), Return->getRetValue());
      } else if (const auto *Declared = dyn_cast<DeclStmt>(S)) {
        for (const Decl *D : Declared->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D))
            addFlow(Variable, Variable->getInit());
      } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
        if (Binary->getOpcode() == BO_Assign)
          addFlow(holderOf(Binary->getLHS()), Binary->getRHS());
      } else if (Operator && Operator->getOperator() == OO_Equal) {
        addFlow(holderOf(Operator->getArg(0)), Operator->getArg(1));
      } else if (apiName(*Call, U.toolkit()) == "cudaGetDeviceProperties") {
        Filled.insert(holderOf(Call->getArg(0)));
      } else if (const Function *Callee =
                     U.code().find(Call->getDirectCallee())) {
        for (const auto [Parameter, Argument] :
             llvm::zip(Callee->decl().parameters(), explicitArguments(*Call)))
          addFlow(Parameter, Argument);
      } else {
        // `MPI_Recv(&p, ...)` may bring another machine's.
        for (const Expr *Argument : Call->arguments())
          if (const Expr *Plain = Argument->IgnoreParenCasts();
              Argument->getType()->isVoidPointerType() &&
              !Argument->getType()->getPointeeType().isConstQualified() &&
              isDeviceProp(Plain->getType()) &&
              !(Call->getDirectCallee() &&
                Call->getDirectCallee()->getMemoryFunctionKind() ==
                    Builtin::BImemset))
            Foreign.insert(holderOf(Plain));
      }
    }
  Filled.erase(nullptr);
  const auto Spread = [&](const llvm::DenseSet<const Decl *> &From) {
    llvm::DenseSet<const Decl *> Reached;
    for (auto Pending = llvm::to_vector(From); !Pending.empty();)
      for (const Decl *Next : Flows.lookup(Pending.pop_back_val()))
        if (Reached.insert(Next).second)
          Pending.push_back(Next);
    return Reached;
  };
  Copies = Spread(Filled);
  Foreign.insert_range(Spread(Foreign));
}

bool FilledProperties::comesFromElsewhere(const Expr &Struct) const {
  const Decl *Holder = holderOf(&Struct);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Holder);
  return !Foreign.contains(Holder) &&
         (Copies.contains(Holder) ||
          (Filled.contains(Holder) &&
           !(Variable && Variable->hasLocalStorage() &&
             !Variable->getType()->isArrayType())));
}

} // namespace cuda_tidy
