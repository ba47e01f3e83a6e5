// Records which text the preprocessor kept or skipped because of the target.

#ifndef CUDA_TIDY_ANALYSIS_PREPROCESSOR_CONDITIONALS_H
#define CUDA_TIDY_ANALYSIS_PREPROCESSOR_CONDITIONALS_H

#include "analysis/code/SourceRanges.h"
#include "analysis/code/ToolkitHeaders.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/BitmaskEnum.h"
#include <vector>

namespace cuda_tidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What could make a piece of code differ from what this pass sees.
enum class Varies : uint8_t {
  Never = 0,
  /// Between the host and the device: `#ifdef __CUDA_ARCH__`.
  BySide = 1,
  /// Between two targets: `#if __CUDA_ARCH__ >= 700`.
  ByTarget = 2,
  /// Between Windows and other hosts: `#ifdef _MSC_VER`.
  ByPlatform = 4,
  /// Between releases of nvcc: `#if __CUDACC_VER_MAJOR__ < 8`.
  ByCompiler = 8,
  ByPass = BySide | ByTarget,
  LLVM_MARK_AS_BITMASK_ENUM(ByCompiler)
};

inline bool any(Varies V) { return V != Varies::Never; }

/// Conditions are never evaluated here. A branch only learns what its
/// condition mentions, directly or through macros, and a macro inherits what
/// the branch that defines it depends on.
class Conditionals : public clang::PPCallbacks {
public:
  struct Branch {
    /// From the `#if` that opens the chain.
    clang::SourceLocation ChainBegin;
    clang::SourceRange Range;
    Varies Condition = Varies::Never;
    bool IsTaken = false;
  };

  Conditionals(clang::Preprocessor &PP, const ToolkitHeaders &Toolkit);

  /// What the branches and macro uses around or inside \p Range depend on.
  Varies touching(clang::SourceRange Range) const;

  /// The branches of \p Loc's own file that hold it, innermost first.
  llvm::SmallVector<Branch> branchesAround(clang::SourceLocation Loc) const;

  /// Whether any text outside the toolkit depends on the side or the target.
  bool dependsOnPass() const { return PassDependentTexts > 0; }

  /// What the user's own text has asked so far.
  struct Questions {
    /// How many branches and macro uses depend on the side, and on the target.
    unsigned OfSide = 0, OfTarget = 0;
    /// Whether any of them goes through a macro of the toolkit or a library.
    bool UsesLibraryMacro = false;
  };
  const Questions &ofUser() const { return Asked; }

  /// A text or a macro of a library that depends on the side or the target.
  struct LibraryTest {
    clang::SourceRange Text;
    clang::IdentifierInfo *Macro;
    Varies Reason;
    bool IsSkipped = false;
  };
  llvm::ArrayRef<LibraryTest> libraryTests() const { return LibraryTests; }

  /// Takes in one from a precompiled header.
  void restore(const LibraryTest &Test);

  /// What the branches that the preprocessor is now inside depend on.
  Varies openBranches() const;

  /// Every branch of the user's files that this pass skipped.
  llvm::ArrayRef<Branch> inactiveBranches() const { return Inactive; }

  /// The user's arguments that a macro dropped, as `assert` does under NDEBUG.
  llvm::ArrayRef<Branch> droppedArguments() const { return Dropped; }

  /// Text that this pass skipped and another pass may compile.
  llvm::ArrayRef<clang::SourceRange> skippedForOtherPasses() const {
    return Skipped;
  }

  void If(clang::SourceLocation Loc, clang::SourceRange,
          ConditionValueKind Value) override;
  void Ifdef(clang::SourceLocation Loc, const clang::Token &,
             const clang::MacroDefinition &Macro) override;
  void Ifndef(clang::SourceLocation Loc, const clang::Token &,
              const clang::MacroDefinition &Macro) override;
  void Elif(clang::SourceLocation Loc, clang::SourceRange,
            ConditionValueKind Value, clang::SourceLocation) override;
  void Elifdef(clang::SourceLocation Loc, const clang::Token &,
               const clang::MacroDefinition &Macro) override;
  void Elifdef(clang::SourceLocation Loc, clang::SourceRange,
               clang::SourceLocation) override;
  void Elifndef(clang::SourceLocation Loc, const clang::Token &,
                const clang::MacroDefinition &Macro) override;
  void Elifndef(clang::SourceLocation Loc, clang::SourceRange,
                clang::SourceLocation) override;
  void Else(clang::SourceLocation Loc, clang::SourceLocation) override;
  void Endif(clang::SourceLocation Loc, clang::SourceLocation) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &,
                    clang::SourceRange Range,
                    const clang::MacroArgs *) override;

private:
  struct OpenChain {
    Branch Current;
    /// What the enclosing chains depend on, across includes.
    Varies Outer = Varies::Never;
    bool AnyTaken = false;
    bool IsIgnored = false;
  };
  using NameSet = llvm::SmallPtrSet<const clang::IdentifierInfo *, 16>;

  void openChain(clang::SourceLocation Loc, bool IsTaken);
  void nextBranch(clang::SourceLocation Loc, bool IsTaken);
  void startBranch(clang::SourceLocation Loc, bool IsTaken);
  void endBranch(clang::SourceLocation Loc);
  void addVaryingText(clang::SourceRange Range, Varies Reason,
                      bool IsSkipped = false);
  void markMacro(clang::IdentifierInfo *Name, clang::SourceLocation Loc,
                 Varies Reason);
  void noteDroppedArguments(const clang::MacroInfo &Macro,
                            const clang::MacroArgs &Arguments,
                            clang::SourceLocation Use);
  void inheritOpenChains(const clang::Token &MacroName);
  void markMacrosDefinedIn(clang::SourceRange Range, Varies Reason);
  Varies ofDirective(clang::SourceLocation Loc);
  Varies ofName(const clang::IdentifierInfo *Name, bool OnlyIfDefined,
                NameSet &Seen, bool &UsesLibrary) const;

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  const ToolkitHeaders &Toolkit;
  const clang::IdentifierInfo *CudaArch;
  std::vector<OpenChain> Open;
  std::vector<Branch> Inactive, Dropped;
  std::vector<clang::SourceRange> Skipped;
  llvm::DenseMap<const clang::IdentifierInfo *, Varies> VaryingMacros;
  llvm::DenseMap<clang::FileID, RangeMap<Branch>> TakenBranches;
  llvm::DenseMap<clang::FileID, std::map<Varies, RangeSet>> VaryingTexts;
  unsigned PassDependentTexts = 0;
  Questions Asked;
  std::vector<LibraryTest> LibraryTests;
  NameSet LibraryMacros;
};

} // namespace cuda_tidy

#endif
