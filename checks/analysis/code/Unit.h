// The analyses of one translation unit, computed once for all checks.

#ifndef CUDA_TIDY_ANALYSIS_CODE_UNIT_H
#define CUDA_TIDY_ANALYSIS_CODE_UNIT_H

#include "analysis/builds/Headers.h"
#include "analysis/preprocessor/Dependence.h"
#include "fix/SourceEdits.h"
#include <memory>

namespace cuda_tidy {

class Unit {
public:
  /// The first check to ask creates the unit, before preprocessing starts.
  static std::shared_ptr<Unit> of(clang::Preprocessor &PP);

  /// Called when parsing is done. Everything below needs it.
  void setContext(clang::ASTContext &Parsed) { Context = &Parsed; }

  clang::ASTContext &context() const { return *Context; }
  const clang::SourceManager &sources() const { return PP.getSourceManager(); }
  clang::Preprocessor &preprocessor() const { return PP; }
  const ToolkitHeaders &toolkit() const { return Toolkit; }
  const Conditionals &conditionals() const { return Text; }
  Conditionals &conditionals() { return Text; }
  const SourceEdits &edits() const { return Edits; }
  const Headers &headers() const { return Includes; }
  Dependence &dependence() { return OnPass; }
  const UserCode &code();

  /// Whether code under \p Guard may be meant for an old nvcc, and is seen
  /// only because clang defines no version of nvcc.
  bool isOnlyForClang(Varies Guard) const {
    return any(Guard & Varies::ByCompiler) &&
           !PP.isMacroDefined("__CUDACC_VER_MAJOR__");
  }

  /// An analysis that is built from the unit on first use.
  template <class Analysis> Analysis &get() {
    static char Key;
    if (!Others.contains(&Key)) {
      auto Built = std::make_shared<Analysis>(*this);
      Others[&Key] = std::move(Built);
    }
    return *static_cast<Analysis *>(Others[&Key].get());
  }

private:
  explicit Unit(clang::Preprocessor &PP);

  clang::Preprocessor &PP;
  clang::ASTContext *Context = nullptr;
  ToolkitHeaders Toolkit;
  // The preprocessor owns its callbacks.
  Conditionals &Text;
  const SourceEdits &Edits;
  const Headers &Includes;
  Dependence OnPass;
  std::optional<UserCode> Code;
  llvm::DenseMap<const void *, std::shared_ptr<void>> Others;
};

} // namespace cuda_tidy

#endif
