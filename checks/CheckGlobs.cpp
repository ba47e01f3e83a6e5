#include "CheckGlobs.h"
#include "Protocol.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using clang::tidy::GlobList;

namespace cuda_tidy {

static bool enablesCudaCheck(const GlobList &Globs) {
  static constexpr StringRef Names[] = {
#define CUDA_CHECK(Class, Name, Kind) Name,
#include "Checks.def"
  };
  return any_of(Names, [&](StringRef Name) {
    return Name != NotAnalysedCheckName && Globs.contains(Name);
  });
}

/// Whether a glob that starts with \p Prefix turns checks off, after any `-*`.
static bool turnsOff(const GlobList &Globs, StringRef Prefix) {
  for (const auto &Glob : reverse(Globs.getItems())) {
    if (!Glob.IsPositive && Glob.Text.starts_with(Prefix))
      return true;
    if (Glob.Text == "*")
      break;
  }
  return false;
}

bool wantsGapsReported(StringRef Text) {
  const GlobList Globs(Text);
  return Globs.contains(NotAnalysedCheckName) ||
         (enablesCudaCheck(Globs) && !turnsOff(Globs, "cuda-tidy"));
}

std::string withGapsReported(StringRef Globs) {
  return wantsGapsReported(Globs) ? (Globs + "," + NotAnalysedCheckName).str()
                                  : Globs.str();
}

bool dropsCudaChecksUnawares(StringRef Text) {
  const GlobList Globs(Text);
  return !enablesCudaCheck(Globs) && !turnsOff(Globs, "cuda");
}

} // namespace cuda_tidy
