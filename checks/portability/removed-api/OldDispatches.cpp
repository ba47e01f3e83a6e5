#include "portability/removed-api/OldDispatches.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {

/// \p Given is the macro's own reference to its first argument.
static const Expr *callOfTypeBehind(const Expr &Given) {
  const VarDecl *Reference = variableIn(Given);
  const Expr *Call = Reference && Reference->getInit()
                         ? plainTensor(*Reference->getInit())
                         : nullptr;
  return frameworkCalledBy(Call) == Framework::DeviceOf ? Call : nullptr;
}

llvm::MapVector<SourceLocation, Fix> oldDispatchesIn(Unit &U) {
  llvm::MapVector<SourceLocation, Fix> Found;
  if (!U.get<Tensors>().isExtension())
    return Found;
  const SourceManager &SM = U.sources();
  // A macro of the user's may hold several, or repeat one.
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Repaired;
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>()) {
      const auto &Call = *cast<CallExpr>(S);
      if (Call.getNumArgs() != 1 ||
          frameworkCalledBy(S) != Framework::Describes ||
          frameworkOf(Call.getArg(0)->getType()) != Framework::Placement)
        continue;
      const SourceLocation Loc = SM.getFileLoc(S->getBeginLoc());
      Fix &Edits = Found[Loc];
      const Expr *Type = callOfTypeBehind(*Call.getArg(0));
      if (!Type)
        Edits.decline("the type is not asked for here");
      else if (Repaired.insert({Loc, SM.getSpellingLoc(Type->getExprLoc())})
                   .second)
        U.edits().replace(Edits, Type->getExprLoc(), "scalar_type");
    }
  return Found;
}

} // namespace cuda_tidy
