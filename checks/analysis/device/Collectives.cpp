#include "analysis/device/Collectives.h"
#include "analysis/code/Names.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

std::string Collective::name() const {
  return ("'" + nameOf(Method->getParent()) + "::" + nameOf(Method) + "'")
      .str();
}

std::optional<Collective> collectiveAt(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(S);
  const CXXMethodDecl *Method = Call ? Call->getMethodDecl() : nullptr;
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Method ? Method->getParent() : nullptr);
  const Framework Is = frameworkOf(Class);
  if (!isCollective(Is))
    return std::nullopt;
  Collective Found{Method, Is == Framework::BlockCollective, 0, false};
  for (const auto [Parameter, Argument] :
       llvm::zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
                 Class->getTemplateArgs().asArray()))
    if (Argument.getKind() == TemplateArgument::Integral &&
        cubParameter(*Parameter) ==
            (Found.IsOfBlock ? Framework::BlockSide : Framework::WarpWidth))
      Found.Threads = std::max<int64_t>(Found.Threads, 1) *
                      Argument.getAsIntegral().getExtValue();
  for (const auto [Parameter, Argument] :
       llvm::zip(Method->parameters(), Call->arguments()))
    if (cubParameter(*Parameter) == Framework::ValidCount) {
      const auto Count =
          Argument->containsErrors()
              ? std::nullopt
              : Argument->getIntegerConstantExpr(Method->getASTContext());
      Found.TakesCount = !Count || *Count != Found.Threads;
    }
  return Found;
}

} // namespace cuda_tidy
