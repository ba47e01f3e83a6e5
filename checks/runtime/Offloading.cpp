#include "runtime/Offloading.h"
#include "analysis/preprocessor/RawTokens.h"

namespace cuda_tidy {

bool offloads(Unit &U, const Function &F) {
  RawTokens Text(U.sources()
                     .getExpansionRange(F.decl().getBody()->getSourceRange())
                     .getAsRange(),
                 U.sources(), U.context().getLangOpts());
  for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next()) {
    const StringRef Model = Tok.name() == "pragma" ? Text.next().name() : "";
    if (Model == "acc" || (Model == "omp" && Text.next().name() == "target"))
      return true;
  }
  return false;
}

} // namespace cuda_tidy
