// The control flow graph of each function, built once for all analyses.

#ifndef CUDA_TIDY_ANALYSIS_CODE_CFGS_H
#define CUDA_TIDY_ANALYSIS_CODE_CFGS_H

#include "analysis/code/Unit.h"
#include "clang/Analysis/AnalysisDeclContext.h"

namespace cuda_tidy {

/// A graph has an element for nearly every expression, operands first, and for
/// each member's initialiser and each local's destructor.
class Cfgs {
public:
  explicit Cfgs(Unit &U) : Manager(U.context()) {
    clang::CFG::BuildOptions Options;
    Options.setAllAlwaysAdd();
    Options.AddInitializers = Options.AddImplicitDtors = true;
    Options.AddCXXDefaultInitExprInCtors = true;
    Manager.getCFGBuildOptions() = Options;
  }

  /// Null if \p F is nested too deeply, or clang cannot build it.
  clang::CFG *of(const Function &F) {
    // Clang crashes on the destructor of a class with a field of an incomplete
    // type.
    const auto *End = llvm::dyn_cast<clang::CXXDestructorDecl>(&F.decl());
    return F.isTooDeepForCfg() || (End && End->getParent()->isInvalidDecl())
               ? nullptr
               : analysesOf(F).getCFG();
  }

  /// For clang's own analyses of that graph.
  clang::AnalysisDeclContext &analysesOf(const Function &F) {
    return *Manager.getContext(&F.decl());
  }

private:
  clang::AnalysisDeclContextManager Manager;
};

} // namespace cuda_tidy

#endif
