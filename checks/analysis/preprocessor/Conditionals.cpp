#include "analysis/preprocessor/Conditionals.h"
#include "analysis/preprocessor/Preamble.h"
#include "analysis/preprocessor/RawTokens.h"
#include "clang/Lex/MacroArgs.h"

using namespace clang;

namespace cuda_tidy {

constexpr StringRef TargetMacros[] = {"__CUDA_ARCH__", "__CUDA_ARCH_SPECIFIC__",
                                      "__CUDA_ARCH_FAMILY_SPECIFIC__"};
/// The toolkit's own conditionals are not followed, so the macros that it
/// derives from the target for its users are named here.
constexpr StringRef ToolkitMacros[] = {"__CUDA_ARCH_HAS_FEATURE__",
                                       "__CUDA_MINIMUM_ARCH__",
                                       "NV_IF_TARGET",
                                       "NV_IF_ELSE_TARGET",
                                       "NV_DISPATCH_TARGET",
                                       "NV_TARGET_MINIMUM_SM_INTEGER",
                                       "CUB_PTX_ARCH",
                                       "_CCCL_PTX_ARCH",
                                       "_CCCL_DEVICE_COMPILATION",
                                       "_CCCL_HOST_COMPILATION"};
constexpr StringRef FeatureMacroPrefix = "__CUDA_ARCH_FEAT_";

constexpr StringRef PlatformMacros[] = {
    "_MSC_VER", "_MSC_FULL_VER", "_WIN32",      "_WIN64", "WIN32",
    "WIN64",    "__MINGW32__",   "__MINGW64__", "_UCRT",  "__linux__",
    "__linux",  "__unix__",      "__APPLE__"};

constexpr StringRef CompilerMacros[] = {"__CUDACC_VER_MAJOR__",
                                        "__CUDACC_VER__", "__NVCC__"};

Conditionals::Conditionals(Preprocessor &PP, const ToolkitHeaders &Toolkit)
    : PP(PP), SM(PP.getSourceManager()), Toolkit(Toolkit),
      CudaArch(PP.getIdentifierInfo("__CUDA_ARCH__")) {
  for (const StringRef Name : TargetMacros)
    VaryingMacros[PP.getIdentifierInfo(Name)] = Varies::ByPass;
  for (const StringRef Name : ToolkitMacros) {
    VaryingMacros[PP.getIdentifierInfo(Name)] = Varies::ByPass;
    LibraryMacros.insert(PP.getIdentifierInfo(Name));
  }
  for (const StringRef Name : PlatformMacros)
    VaryingMacros[PP.getIdentifierInfo(Name)] = Varies::ByPlatform;
  for (const StringRef Name : CompilerMacros)
    VaryingMacros[PP.getIdentifierInfo(Name)] = Varies::ByCompiler;
}

/// Nearly all of the C library depends on the platform.
static Varies relevantAt(SourceLocation Loc, const SourceManager &SM) {
  return SM.isInSystemHeader(Loc) ? Varies::ByPass : ~Varies::Never;
}

Varies Conditionals::openBranches() const {
  return Open.empty() ? Varies::Never
                      : Open.back().Outer | Open.back().Current.Condition;
}

void Conditionals::addVaryingText(SourceRange Range, Varies Reason,
                                  bool IsSkipped) {
  VaryingTexts[SM.getFileID(Range.getBegin())][Reason].add(Range);
  if (!any(Reason & Varies::ByPass))
    return;
  ++PassDependentTexts;
  if (IsSkipped)
    Skipped.push_back(Range);
  if (SM.isInSystemHeader(Range.getBegin()))
    LibraryTests.push_back({Range, nullptr, Reason, IsSkipped});
  else
    ++(any(Reason & Varies::ByTarget) ? Asked.OfTarget : Asked.OfSide);
}

void Conditionals::markMacro(IdentifierInfo *Name, SourceLocation Loc,
                             Varies Reason) {
  VaryingMacros[Name] |= Reason;
  if (!any(Reason & Varies::ByPass) || !SM.isInSystemHeader(Loc))
    return;
  LibraryMacros.insert(Name);
  LibraryTests.push_back({Loc, Name, Reason});
}

void Conditionals::restore(const LibraryTest &Test) {
  if (Test.Macro)
    markMacro(Test.Macro, Test.Text.getBegin(), Test.Reason);
  else
    addVaryingText(Test.Text, Test.Reason, Test.IsSkipped);
}

Varies Conditionals::touching(SourceRange Range) const {
  Varies Result = Varies::Never;
  if (Range.isInvalid())
    return Result;
  SourceLocation Begin = SM.getExpansionLoc(Range.getBegin());
  SourceLocation End = SM.getExpansionLoc(Range.getEnd());
  const Varies Relevant = relevantAt(Begin, SM);
  while (Begin.isValid()) {
    const FileID File = SM.getFileID(Begin);
    if (const auto Texts = VaryingTexts.find(File); Texts != VaryingTexts.end())
      for (const auto &[Reason, Ranges] : Texts->second)
        if (Ranges.overlaps({Begin, End}))
          Result |= Reason;
    Begin = End = outOfPreamble(SM.getIncludeLoc(File), SM);
  }
  return Result & Relevant;
}

SmallVector<Conditionals::Branch>
Conditionals::branchesAround(SourceLocation Loc) const {
  const auto InFile = TakenBranches.find(SM.getFileID(Loc));
  if (InFile == TakenBranches.end())
    return {};
  return InFile->second.around(Loc);
}

Varies Conditionals::ofName(const IdentifierInfo *Name, bool OnlyIfDefined,
                            NameSet &Seen, bool &UsesLibrary) const {
  if (Name == CudaArch && OnlyIfDefined)
    return Varies::BySide;
  if (Name->getName().starts_with(FeatureMacroPrefix))
    return Varies::ByPass;
  Varies Result = VaryingMacros.lookup(Name);
  UsesLibrary |= LibraryMacros.contains(Name);
  const MacroInfo *Macro = PP.getMacroInfo(Name);
  if (OnlyIfDefined || !Macro || !Seen.insert(Name).second)
    return Result;
  for (const Token &Tok : Macro->tokens())
    if (Tok.is(tok::identifier))
      Result |= ofName(Tok.getIdentifierInfo(), false, Seen, UsesLibrary);
  return Result;
}

Varies Conditionals::ofDirective(SourceLocation Loc) {
  RawTokens Tokens(Loc, SM, PP.getLangOpts());
  bool OnlyIfDefined = Tokens.next().name().ends_with("def");
  Varies Result = Varies::Never;
  NameSet Seen;
  bool UsesLibrary = false;
  for (RawToken Tok = Tokens.next(); !Tok.isAtStartOfLine() && !Tok.isEnd();
       Tok = Tokens.next()) {
    if (Tok.name().empty())
      continue;
    Result |= ofName(PP.getIdentifierInfo(Tok.name()), OnlyIfDefined, Seen,
                     UsesLibrary);
    OnlyIfDefined = Tok.name() == "defined";
  }
  Asked.UsesLibraryMacro |= UsesLibrary && !SM.isInSystemHeader(Loc);
  return Result & relevantAt(Loc, SM);
}

void Conditionals::openChain(SourceLocation Loc, bool IsTaken) {
  OpenChain Chain;
  Chain.Current.ChainBegin = Loc;
  Chain.IsIgnored = Toolkit.contains(Loc);
  Chain.Outer = openBranches();
  Open.push_back(Chain);
  startBranch(Loc, IsTaken);
}

void Conditionals::nextBranch(SourceLocation Loc, bool IsTaken) {
  if (Open.empty())
    return;
  endBranch(Loc);
  startBranch(Loc, IsTaken);
}

void Conditionals::startBranch(SourceLocation Loc, bool IsTaken) {
  OpenChain &Chain = Open.back();
  if (Chain.IsIgnored)
    return;
  // Reaching a branch depends on the conditions before it as well.
  if (!Chain.AnyTaken || any(Chain.Current.Condition))
    Chain.Current.Condition |= ofDirective(Loc);
  Chain.Current.Range.setBegin(Loc);
  Chain.Current.IsTaken = IsTaken && !Chain.AnyTaken;
  Chain.AnyTaken |= IsTaken;
}

void Conditionals::endBranch(SourceLocation Loc) {
  if (Open.back().IsIgnored)
    return;
  Branch &Ended = Open.back().Current;
  Ended.Range.setEnd(Loc);
  const FileID File = SM.getFileID(Loc);
  if (Ended.IsTaken)
    TakenBranches[File].add(Ended.Range, Ended);
  else if (!SM.isInSystemHeader(Loc))
    Inactive.push_back(Ended);
  if (!any(Ended.Condition))
    return;
  addVaryingText(Ended.Range, Ended.Condition, !Ended.IsTaken);
  if (!Ended.IsTaken)
    markMacrosDefinedIn(Ended.Range, Ended.Condition);
}

void Conditionals::markMacrosDefinedIn(SourceRange Range, Varies Reason) {
  RawTokens Tokens(Range, SM, PP.getLangOpts());
  for (RawToken Tok = Tokens.next(); !Tok.isEnd(); Tok = Tokens.next()) {
    if (!Tok.startsDirective())
      continue;
    const StringRef Directive = Tokens.next().name();
    if (Directive != "define" && Directive != "undef")
      continue;
    // Unread conditions nested in the skipped text may test the target too.
    if (any(Reason & Varies::ByPass))
      Reason |= Varies::ByPass;
    markMacro(PP.getIdentifierInfo(Tokens.next().name()), Range.getBegin(),
              Reason);
  }
}

void Conditionals::inheritOpenChains(const Token &MacroName) {
  const SourceLocation Loc = MacroName.getLocation();
  if (!any(openBranches()) || Toolkit.contains(Loc))
    return;
  if (const Varies Reason = openBranches() & relevantAt(Loc, SM); any(Reason))
    markMacro(MacroName.getIdentifierInfo(), Loc, Reason);
}

void Conditionals::If(SourceLocation Loc, SourceRange,
                      ConditionValueKind Value) {
  openChain(Loc, Value == CVK_True);
}

void Conditionals::Ifdef(SourceLocation Loc, const Token &,
                         const MacroDefinition &Macro) {
  openChain(Loc, static_cast<bool>(Macro));
}

void Conditionals::Ifndef(SourceLocation Loc, const Token &,
                          const MacroDefinition &Macro) {
  openChain(Loc, !Macro);
}

void Conditionals::Elif(SourceLocation Loc, SourceRange,
                        ConditionValueKind Value, SourceLocation) {
  nextBranch(Loc, Value == CVK_True);
}

void Conditionals::Elifdef(SourceLocation Loc, const Token &,
                           const MacroDefinition &Macro) {
  nextBranch(Loc, static_cast<bool>(Macro));
}

void Conditionals::Elifdef(SourceLocation Loc, SourceRange, SourceLocation) {
  nextBranch(Loc, false);
}

void Conditionals::Elifndef(SourceLocation Loc, const Token &,
                            const MacroDefinition &Macro) {
  nextBranch(Loc, !Macro);
}

void Conditionals::Elifndef(SourceLocation Loc, SourceRange, SourceLocation) {
  nextBranch(Loc, false);
}

void Conditionals::Else(SourceLocation Loc, SourceLocation) {
  nextBranch(Loc, true);
}

void Conditionals::Endif(SourceLocation Loc, SourceLocation) {
  // An editor's precompiled preamble can hold the matching #if.
  if (Open.empty())
    return;
  endBranch(Loc);
  Open.pop_back();
}

void Conditionals::MacroDefined(const Token &Name, const MacroDirective *) {
  inheritOpenChains(Name);
}

void Conditionals::MacroUndefined(const Token &Name, const MacroDefinition &,
                                  const MacroDirective *) {
  inheritOpenChains(Name);
}

void Conditionals::noteDroppedArguments(const MacroInfo &Macro,
                                        const MacroArgs &Arguments,
                                        SourceLocation Use) {
  for (const auto [Index, Parameter] : llvm::enumerate(Macro.params())) {
    if (Index >= Arguments.getNumMacroArguments() ||
        llvm::any_of(Macro.tokens(), [Parameter = Parameter](const Token &Tok) {
          return Tok.getIdentifierInfo() == Parameter;
        }))
      continue;
    const Token *First = Arguments.getUnexpArgument(Index);
    const unsigned Length = MacroArgs::getArgLength(First);
    if (Length == 0)
      continue;
    const SourceLocation Begin = SM.getFileLoc(First->getLocation());
    const SourceLocation Last = SM.getFileLoc(First[Length - 1].getLocation());
    if (Begin <= Last && SM.isWrittenInSameFile(Begin, Last))
      Dropped.push_back(
          {SM.getExpansionLoc(Use), {Begin, Last.getLocWithOffset(1)}});
  }
}

void Conditionals::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                                SourceRange Range, const MacroArgs *Arguments) {
  if (Arguments && Toolkit.isUserCode(Range.getBegin()))
    noteDroppedArguments(*Macro.getMacroInfo(), *Arguments, Range.getBegin());
  const Varies Reason = VaryingMacros.lookup(Name.getIdentifierInfo());
  if (!any(Reason) || PP.isParsingIfOrElifDirective() ||
      Toolkit.contains(Range.getBegin()))
    return;
  Asked.UsesLibraryMacro |= LibraryMacros.contains(Name.getIdentifierInfo()) &&
                            !SM.isInSystemHeader(Range.getBegin());
  // The arguments count too: the macro may drop them on another target.
  addVaryingText(SM.getExpansionRange(Range).getAsRange(), Reason);
}

} // namespace cuda_tidy
