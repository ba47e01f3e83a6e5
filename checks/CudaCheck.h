// What all checks share: the targets, the analyses and the form of a finding.

#ifndef CUDA_TIDY_CUDACHECK_H
#define CUDA_TIDY_CUDACHECK_H

#include "analysis/preprocessor/Pass.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "models/Api.h"

namespace cuda_tidy {

struct Clause;
struct Habit;

class Gaps;

class CudaCheck : public clang::tidy::ClangTidyCheck {
public:
  CudaCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

  bool isLanguageVersionSupported(
      const clang::LangOptions &Language) const override {
    return Language.CUDA;
  }
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Map) override;
  void registerPPCallbacks(const clang::SourceManager &,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *) final;
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) final;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &Result) final;
  void onEndOfTranslationUnit() final;

protected:
  /// A boolean option, false by default. GCC and Clang mangle Options.get<bool>
  /// and store<bool> differently, so a plugin that calls them runs only in a
  /// clang-tidy built by the same compiler.
  bool flag(llvm::StringRef Name) const;
  void storeFlag(clang::tidy::ClangTidyOptions::OptionMap &Map,
                 llvm::StringRef Name, bool Value) const;

  /// Whether the user asks for the findings that are true but pedantic.
  bool isStrict() const { return Strict; }

  /// Whether a finding in a kernel that nothing launches needs Strict.
  virtual bool needsLaunch() const { return false; }

  /// Called before preprocessing, for a check of what never reaches the AST.
  virtual void watch(clang::Preprocessor &) {}

  /// Called once, when the translation unit has been parsed.
  virtual void checkUnit(Unit &U, const Pass &P) = 0;

  /// Warns where \p Loc is written or its macro is used, with the fix or with
  /// a note that says why there is none.
  void report(clang::SourceLocation Loc, const llvm::Twine &Message,
              const Fix &F = {});
  void note(clang::SourceLocation Loc, const llvm::Twine &Message);

  /// Has the link step drop the warning at \p Loc if \p Unless holds.
  void takeBackIf(clang::SourceLocation Loc, const Clause &Unless);

  /// Ranks the latest warning as pedantic.
  void notePedantic(const llvm::Twine &Why);

  /// Whether the findings of a habit may be made one.
  bool joinsHabits() const { return !Strict && !ReportEach; }
  /// Counts the latest warning as one more place of the habit \p Of.
  void countAs(const Habit &Of);

  /// Names the token that causes the latest warning. If a macro of the user's
  /// spells it, the driver makes one finding of all that macro's uses.
  void blame(clang::SourceLocation Cause);
  /// The same for any place in a file, such as a declaration.
  void blameSpelling(clang::SourceLocation Spelled);

  /// Says that the latest warning holds only where \p Root runs the code.
  void limitTo(const Function &Root);

  /// Offers a fix that only the user can judge. `-fix-notes` applies it.
  void suggest(clang::SourceLocation Loc, const llvm::Twine &Message,
               const Fix &F);

  /// Asks the driver to hold back this check's fixes in every file.
  void objectToFixes(const llvm::Twine &Why);

  /// Points at what instantiated \p F, if it comes from a template.
  void noteInstantiation(const clang::FunctionDecl &F);

  /// Called when every check has run.
  virtual void reportGaps(Gaps &Record);

  llvm::StringRef name() const;

private:
  bool parseFlag(llvm::StringRef Name, llvm::StringRef Text) const;
  void tellCondition(const Fix &F);

  /// Stock clang-tidy, unlike our programs, does not turn on the check that
  /// reports gaps together with the others.
  bool WarnsOfGaps;
  bool Strict, ReportEach;
  /// The place of the latest warning.
  clang::SourceLocation Reported;
  std::optional<llvm::StringRef> Architectures, Models;
  std::vector<ApiFunction> Rows;
  TargetSpec Spec;
  std::optional<Coverage> Known;
  std::shared_ptr<Unit> Shared;
};

#define CUDA_CHECK(Class, Name, Kind)                                          \
  std::unique_ptr<clang::tidy::ClangTidyCheck> create##Class##Check(           \
      llvm::StringRef CheckName, clang::tidy::ClangTidyContext *Context);
#include "Checks.def"

} // namespace cuda_tidy

#endif
