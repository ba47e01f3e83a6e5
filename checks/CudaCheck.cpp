#include "CudaCheck.h"
#include "Category.h"
#include "CheckGlobs.h"
#include "Protocol.h"
#include "analysis/builds/FixConditions.h"
#include "analysis/code/Gaps.h"
#include "analysis/host/Wrappers.h"
#include "analysis/link/Link.h"
#include "models/Rows.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;

namespace cuda_tidy {

constexpr StringRef ReportEachOption = "ReportEach";

static std::optional<Coverage>
coverageFromDriver(const tidy::ClangTidyOptions::OptionMap &Options) {
  const auto Covered = Options.find(CoveredTargetsOption);
  if (Covered == Options.end())
    return std::nullopt;
  const std::optional<TargetSpec> Spec =
      llvm::expectedToOptional(TargetSpec::parse(Covered->second.Value));
  if (!Spec)
    return std::nullopt;
  return Coverage{Options.contains(CoversHostOption), Spec->resolve({})};
}

CudaCheck::CudaCheck(StringRef Name, tidy::ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context),
      WarnsOfGaps(!Context->isCheckEnabled(NotAnalysedCheckName) &&
                  wantsGapsReported(Context->getOptions().Checks.value_or(""))),
      Strict(parseFlag(StrictOption,
                       Options.getLocalOrGlobal(StrictOption, "false"))),
      ReportEach(parseFlag(ReportEachOption, Options.getLocalOrGlobal(
                                                 ReportEachOption, "false"))),
      Architectures(Options.getLocalOrGlobal(ArchitecturesOption)),
      Models(Options.getLocalOrGlobal(ModelsOption)),
      Known(coverageFromDriver(Context->getOptions().CheckOptions)) {
  if (llvm::Error Failure =
          TargetSpec::parse(Architectures.value_or("")).moveInto(Spec))
    configurationDiag("invalid configuration value for option '%0': %1")
        << ArchitecturesOption << toString(std::move(Failure));
  if (llvm::Error Failure = parseRows(Models.value_or("")).moveInto(Rows))
    configurationDiag("invalid configuration value for option '%0': %1")
        << ModelsOption << toString(std::move(Failure));
}

void CudaCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Map) {
  storeFlag(Map, StrictOption, Strict);
  if (ReportEach)
    storeFlag(Map, ReportEachOption, true);
  if (Architectures)
    Options.store(Map, ArchitecturesOption, *Architectures);
  if (Models)
    Options.store(Map, ModelsOption, *Models);
}

bool CudaCheck::flag(StringRef Name) const {
  return parseFlag(Name, Options.get(Name, "false"));
}

bool CudaCheck::parseFlag(StringRef Name, StringRef Text) const {
  if (const std::optional<bool> Value = llvm::yaml::parseBool(Text))
    return *Value;
  if (long long Number = 0; !Text.getAsInteger(10, Number))
    return Number != 0;
  configurationDiag("invalid configuration value '%0' for option '%1.%2'; "
                    "expected a bool")
      << Text << name() << Name;
  return false;
}

void CudaCheck::storeFlag(tidy::ClangTidyOptions::OptionMap &Map,
                          StringRef Name, bool Value) const {
  Options.store(Map, Name, StringRef(Value ? "true" : "false"));
}

void CudaCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                    Preprocessor *) {
  Shared = Unit::of(*PP);
  if (!Rows.empty())
    Shared->get<Wrappers>().OfUser = Rows;
  watch(*PP);
}

void CudaCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void CudaCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  Shared->setContext(*Result.Context);
  const Pass P(*Shared, Spec, Known);
  // Clang-tidy prints the equal messages of several checks and files once.
  for (const std::string &Remark : Spec.empty() ? remarksOnNewer(P.allTargets())
                                                : Spec.remarks(P.toolkit()))
    configurationDiag("%0") << Remark;
  Shared->get<Gaps>().startCheck(name(), P);
  checkUnit(*Shared, P);
}

void CudaCheck::onEndOfTranslationUnit() { reportGaps(Shared->get<Gaps>()); }

void CudaCheck::reportGaps(Gaps &Record) {
  if (WarnsOfGaps)
    for (const Gaps::Warning &Gap : Record.take())
      configurationDiag("%0: %1")
          << Gap.Loc.printToString(Shared->sources()) << Gap.Text;
}

void CudaCheck::report(SourceLocation Loc, const Twine &Message, const Fix &F) {
  Reported = Shared->sources().getFileLoc(Loc);
  Shared->get<Link>().Warnings.push_back(
      {name().str(), Reported, Strict || !needsLaunch(), joinsHabits()});
  const StringRef Doubt = F.condition().UnseenUses;
  if (!F.edits().empty() && !Doubt.empty() &&
      !Shared->get<FixConditions>().AreReadByDriver) {
    diag(Reported, "%0") << Message.str();
    return suggest(Loc, NoFixPrefix + Doubt, F);
  }
  diag(Reported, "%0") << Message.str() << F.edits();
  tellCondition(F);
  if (F.isDeclined())
    note(Loc, NoFixPrefix + F.reason());
}

StringRef CudaCheck::name() const {
  return static_cast<const MatchCallback *>(this)->getID();
}

void CudaCheck::tellCondition(const Fix &F) {
  if (F.edits().empty() && F.condition().JoinedBy.empty())
    return;
  std::vector<std::string> Lines;
  for (const FixItHint &Edit : F.edits())
    if (Edit.BeforePreviousInsertions)
      Lines.push_back(Edit.CodeToInsert);
  Shared->get<FixConditions>().Findings.push_back(
      {name().str(), Reported, F.condition(), std::move(Lines)});
}

void CudaCheck::objectToFixes(const Twine &Why) {
  Shared->get<FixConditions>().Objections.emplace(name(), Why.str());
}

void CudaCheck::note(SourceLocation Loc, const Twine &Message) {
  suggest(Loc, Message, {});
}

void CudaCheck::notePedantic(const Twine &Why) {
  note(Reported, PedanticPrefix + Why);
}

void CudaCheck::takeBackIf(SourceLocation Loc, const Clause &Unless) {
  Shared->get<Link>().Conditionals.push_back(
      {name().str(), Shared->sources().getFileLoc(Loc), Unless});
}

void CudaCheck::countAs(const Habit &Of) {
  Shared->get<Link>().Warnings.back().Usual = Of;
}

void CudaCheck::blame(SourceLocation Cause) {
  const SourceManager &SM = Shared->sources();
  // The argument of a macro is written where the macro is used.
  if (SM.getSpellingLoc(Cause) != SM.getFileLoc(Cause))
    blameSpelling(SM.getSpellingLoc(Cause));
}

void CudaCheck::blameSpelling(SourceLocation Spelled) {
  if (Spelled != Reported && !Shared->sources().getFilename(Spelled).empty() &&
      Shared->toolkit().isUserCode(Spelled))
    Shared->get<Link>().Warnings.back().Cause = Spelled;
}

void CudaCheck::limitTo(const Function &Root) {
  Shared->get<Link>().Warnings.back().Root = &Root;
}

void CudaCheck::suggest(SourceLocation Loc, const Twine &Message,
                        const Fix &F) {
  diag(Shared->sources().getFileLoc(Loc), "%0", DiagnosticIDs::Note)
      << Message.str() << F.edits();
  tellCondition(F);
}

void CudaCheck::noteInstantiation(const FunctionDecl &F) {
  const FunctionDecl *Named = &F;
  while (Named && isLambdaCallOperator(Named))
    Named = dyn_cast_or_null<FunctionDecl>(Named->getParentFunctionOrMethod());
  if (!Named || !Shared->toolkit().isUserCode(Named->getPointOfInstantiation()))
    return;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Named->getNameForDiagnostic(Out, Shared->context().getPrintingPolicy(), true);
  note(Named->getPointOfInstantiation(),
       "in the instantiation '" + Name + "', requested here");
}

} // namespace cuda_tidy
