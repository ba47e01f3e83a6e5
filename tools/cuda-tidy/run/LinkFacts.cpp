#include "run/LinkFacts.h"
#include "analysis/link/Link.h"
#include "analysis/link/Reach.h"
#include "run/Merge.h"
#include "run/Spans.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace cuda_tidy {

static std::string usrOf(const NamedDecl &D) {
  SmallString<128> Usr;
  index::generateUSRForDecl(&D, Usr);
  const SourceManager &SM = D.getASTContext().getSourceManager();
  // Two programs in one project may each have a `struct Params`.
  if (const auto File =
          SM.getFileEntryRefForID(SM.getFileID(SM.getFileLoc(D.getLocation())));
      File && isa<FieldDecl>(D))
    return (Usr + SM.getFileManager().getCanonicalName(*File)).str();
  // A USR tells apart neither the lambdas of one macro, nor the `main` of two
  // programs, nor the static functions of two files of one name.
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  if (!Function || (Function->isExternallyVisible() && !Function->isMain() &&
                    !Function->getParentFunctionOrMethod()))
    return std::string(Usr);
  return (Usr + SM.getFileEntryRefForID(SM.getMainFileID())->getName() + ":" +
          Twine(D.getCanonicalDecl()->getLocation().getRawEncoding()))
      .str();
}

void LinkFacts::prepare(Unit &U, const SharedFacts &Linked) {
  U.get<Link>().NameAcrossFiles = usrOf;
  U.get<Link>().Given = Linked;
}

void LinkFacts::read(Unit &U, Frontend &Clang) {
  Own = summarise(U);
  const auto At = [&](const std::string &Check,
                      SourceLocation Loc) -> OfFinding & {
    const Span Place = toSpan(Clang, U.sources(), Loc);
    return ByPlace[{Check, Place.File, Place.Offset}];
  };
  for (const auto &[Check, Loc, Unless] : U.get<Link>().Conditionals)
    At(Check, Loc).Unless.push_back(Unless);
  for (const Link::Warning &W : U.get<Link>().Warnings) {
    OfFinding &Facts = At(W.Check, W.Loc);
    Facts.IsWantedUnlaunched = W.IsWantedUnlaunched;
    Facts.MayBeJoined = W.MayBeJoined;
    Facts.Usual = W.Usual;
    if (W.Cause.isValid())
      Facts.Cause = toSpan(Clang, U.sources(), W.Cause);
    // What does not compile breaks the build whether or not it runs.
    if (categoryOfCheck(W.Check) == Category::Build ||
        W.Check == NotAnalysedCheckName)
      continue;
    const Reach Here = W.Root ? reachOf(U, W.Root)
                              : reachOf(U, U.code().around({W.Loc, W.Loc}));
    joinReach(Facts.RunsIn ? *Facts.RunsIn : Facts.RunsIn.emplace(Here), Here);
  }
}

void LinkFacts::moveInto(JobResult &Result) {
  if (!Own)
    return;
  Result.Summaries.push_back(std::move(*Own));
  for (Finding &F : llvm::concat<Finding>(Result.Findings, Result.Silenced)) {
    const OfFinding &Facts =
        ByPlace[{F.Check, F.Main.Where.File, F.Main.Where.Offset}];
    F.Unless = Facts.Unless;
    F.Cause = Facts.Cause;
    F.Usual = Facts.Usual;
    F.MayBeJoined = Facts.MayBeJoined;
    F.RunsIn = Facts.RunsIn.value_or(Reach());
    F.IsWantedUnlaunched = Facts.IsWantedUnlaunched;
  }
}

} // namespace cuda_tidy
