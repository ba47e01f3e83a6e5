#include "portability/removed-api/OldDispatches.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/tensors/Tensors.h"

using namespace clang;

namespace cuda_tidy {

/// \p Given is the macro's own reference to its first argument.
static Fix askForScalarType(Unit &U, const Expr &Given) {
  const VarDecl *Reference = variableIn(Given);
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(
      Reference && Reference->getInit() ? plainTensor(*Reference->getInit())
                                        : nullptr);
  Fix Edits;
  if (frameworkCalledBy(Call) == Framework::DeviceOf)
    U.edits().replace(Edits, Call->getExprLoc(), "scalar_type");
  else
    Edits.decline("the type is not asked for here");
  return Edits;
}

std::vector<OldDispatch> oldDispatchesIn(Unit &U) {
  std::vector<OldDispatch> Found;
  if (!U.get<Tensors>().isExtension())
    return Found;
  llvm::DenseSet<SourceLocation> Seen;
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>()) {
      const auto &Call = *cast<CallExpr>(S);
      if (Call.getNumArgs() != 1 ||
          frameworkCalledBy(S) != Framework::Describes ||
          frameworkOf(Call.getArg(0)->getType()) != Framework::Placement)
        continue;
      if (const SourceLocation Loc = U.sources().getFileLoc(S->getBeginLoc());
          Seen.insert(Loc).second)
        Found.push_back({Loc, askForScalarType(U, *Call.getArg(0))});
    }
  return Found;
}

} // namespace cuda_tidy
