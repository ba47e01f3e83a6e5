#include "analysis/link/Reach.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_tidy {

bool isKernelUsed(const FunctionDecl &Kernel) {
  return Kernel.isReferenced() || Kernel.isExternC() ||
         Kernel.getTemplatedKind() != FunctionDecl::TK_NonTemplate;
}

/// Whether a library's template, a table or another unit may call \p F.
static bool hasCallerOutOfSight(Unit &U, const Function &F) {
  if (F.enclosing())
    return false;
  const FunctionDecl &Decl = F.decl();
  return isa<CXXMethodDecl>(Decl) || !Decl.getIdentifier() || F.runsOnHost() ||
         (Decl.isExternallyVisible() && !Decl.isInlined() &&
          U.preprocessor().isMacroDefined("__CUDACC_RDC__")) ||
         !U.get<InactiveCode>().mentionsOf(nameOf(&Decl)).empty() ||
         isNamedOutsideBodies(U, F) ||
         (F.uses().empty() && (Decl.isReferenced() || F.isInstantiated())) ||
         llvm::any_of(F.uses(), [](const Use &By) { return !callAt(By); });
}

Reach reachOf(Unit &U, ArrayRef<const Function *> Functions) {
  Reach Found{/*IsLive=*/Functions.empty()};
  llvm::SmallSetVector<const Function *, 8> All(Functions.begin(),
                                                Functions.end());
  for (size_t I = 0; I < All.size(); ++I) {
    const Function &F = *All[I];
    const bool IsKernel = F.decl().hasAttr<CUDAGlobalAttr>();
    if (IsKernel ? isKernelUsed(F.decl()) : hasCallerOutOfSight(U, F))
      return {};
    Found.IsInHeader |=
        !U.sources().isInMainFile(F.decl().getFirstDecl()->getLocation());
    if (IsKernel)
      Found.Kernels.push_back(nameOf(&F.decl()).str());
    else if (F.enclosing())
      All.insert(F.enclosing());
    else
      for (const Use &By : F.uses())
        All.insert(By.In);
  }
  // A function that no kernel calls may be there for a library's users.
  Found.IsLive |= Found.Kernels.empty();
  return Found;
}

} // namespace cuda_tidy
