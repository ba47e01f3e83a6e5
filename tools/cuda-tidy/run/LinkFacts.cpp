#include "run/LinkFacts.h"
#include "analysis/link/Link.h"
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
  for (const auto &[Check, Loc, Unless] : U.get<Link>().Conditionals) {
    const Span At = toSpan(Clang, U.sources(), Loc);
    Conditions[{Check, At.File, At.Offset}].push_back(Unless);
  }
}

void LinkFacts::moveInto(JobResult &Result) {
  if (!Own)
    return;
  Result.Summaries.push_back(std::move(*Own));
  for (Finding &F : Result.Findings)
    F.Unless = Conditions[{F.Check, F.Main.Where.File, F.Main.Where.Offset}];
}

} // namespace cuda_tidy
