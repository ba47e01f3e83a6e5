// What the checks of host code share.

#ifndef CUDA_TIDY_RUNTIME_RUNTIMECHECK_H
#define CUDA_TIDY_RUNTIME_RUNTIMECHECK_H

#include "CudaCheck.h"
#include "analysis/host/Origins.h"
#include "analysis/link/Link.h"

namespace cuda_tidy {

class RuntimeCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

  bool isLanguageVersionSupported(const clang::LangOptions &) const override {
    return true;
  }

protected:
  void checkUnit(Unit &U, const Pass &P) override;
  /// For a check that reports before checkUnit, or without it.
  void usePass(Unit &U, const Pass &P) {
    Current = &U;
    CurrentPass = &P;
  }
  const Pass &pass() const { return *CurrentPass; }

  /// Called for each host function. It passes the events on to checkEvent.
  virtual void checkFunction(Unit &U, const Function &F, const EventGraph &Own);
  virtual void checkEvent(Unit &, const EventGraph &, const Event &) {}

  /// Whether \p E has a fault that its helper, if any, does not have by itself.
  static bool isOwnFault(const Event &E, EventGraph::Test IsFaulty) {
    return IsFaulty(E) && !(E.Inner && IsFaulty(*E.Inner));
  }

  /// Reports at \p At, unless it never runs or another instantiation was
  /// reported there. Notes may follow only if it returns true.
  bool reportOnce(const Function &F, const clang::Expr &At,
                  const llvm::Twine &Message, const Fix &Edits = {});

  /// The same, with a note inside the helper that hides \p E.
  bool reportOnce(const Event &E, const llvm::Twine &Message,
                  const Fix &Edits = {});

  /// Has the link step drop the finding at \p At if \p Unless holds, and the
  /// same of each other instantiation.
  void takeBackIf(const Function &F, const clang::Expr &At,
                  const Clause &Unless);

  /// EventGraph::following, with a gap on record if it gives up.
  llvm::SmallVector<const Event *> following(const EventGraph &Own,
                                             const Event &From,
                                             EventGraph::Test IsWanted,
                                             EventGraph::Test IsBarrier);

  /// Points at where the memory of \p Use comes from.
  void noteOrigin(Unit &U, const MemoryUse &Use);

private:
  Unit *Current = nullptr;
  const Pass *CurrentPass = nullptr;
  llvm::DenseSet<clang::SourceLocation> Reported;
};

/// A check whose fix uses the project's checking macro.
class MacroUsingCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override;

protected:
  llvm::SmallVector<llvm::StringRef> namedMacros() const;

private:
  const llvm::StringRef CheckMacro = Options.getLocalOrGlobal("CheckMacro", "");
};

/// "'cudaMemcpy'", "the launch of 'scale'" or "'free'".
std::string describe(const Event &E);

llvm::StringRef spaceName(Space S);

} // namespace cuda_tidy

#endif
