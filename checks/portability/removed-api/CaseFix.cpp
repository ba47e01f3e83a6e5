#include "portability/removed-api/CaseFix.h"
#include "fix/InsertionPoint.h"

using namespace clang;

namespace cuda_tidy {

/// The test for the toolkits that have \p Api; empty if no macro tells them.
static std::string versionTestFor(Unit &U, const RemovedApi &Api) {
  Preprocessor &PP = U.preprocessor();
  if (Api.Name.starts_with("CUFFT_") && !Api.Release.getMinor())
    return "CUFFT_VER_MAJOR < " + std::to_string(Api.Release.getMajor() - 1);
  const StringRef Macro =
      Api.Name.starts_with("CU_") ? "CUDA_VERSION" : "CUDART_VERSION";
  return PP.isMacroDefined(Macro)
             ? (Macro + " < " + Twine(versionNumber(Api.Release))).str()
             : "";
}

static bool leaves(const TextToken &First) {
  return First.is("return") || First.is("break");
}

/// Whether nothing falls into the label that starts at \p Case.
static bool isEnteredOnlyByLabel(TokenInText Case) {
  if (!Case.near(-1).is(";"))
    return Case.near(-1).is("{");
  TokenInText First = Case.moved(-1);
  while (First.At > 0 &&
         !llvm::is_contained({";", ":", "{", "}"}, First.near(-1).Text))
    --First.At;
  return leaves(First.near(0));
}

Fix fenceCase(Unit &U, const RemovedUse &Use) {
  Fix F;
  const TokenInText Case = Use.Name.moved(-1);
  TokenInText Last = Use.Name.moved(1);
  const std::string Test = versionTestFor(U, *Use.Api);
  if (Test.empty() || !Last.near(0).is(":"))
    return F;
  // Its `return` goes with it, or compilers would call that unreachable.
  if (leaves(Last.near(1)) && isEnteredOnlyByLabel(Case))
    Last = Last.moved(splitAt(Last.Text.drop_front(Last.At), ";")[0].size());
  if (Case->Loc != Case->Use || Last.near(0).Loc != Last.near(0).Use)
    F.decline("a macro writes the case");
  else
    fenceLines(U, F, {Case->Loc, Last->Loc}, Test);
  return F;
}

} // namespace cuda_tidy
