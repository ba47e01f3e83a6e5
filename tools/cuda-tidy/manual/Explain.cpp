#include "manual/Explain.h"
#include "Configuration.h"
#include "manual/CheckPages.h"

using namespace llvm;

namespace cuda_tidy {

static std::string nearestName(StringRef Name, const Strings &Known) {
  // A part of a name, such as "atomic", beats a likeness; our checks come
  // first.
  const auto Distance = [&](StringRef Candidate) {
    const bool IsPart = Candidate.contains_insensitive(Name);
    return std::tuple(
        !IsPart, IsPart && !pageOf(Candidate),
        std::min(Candidate.edit_distance_insensitive(Name),
                 Candidate.split('-').second.edit_distance_insensitive(Name)));
  };
  return *min_element(Known, [&](StringRef A, StringRef B) {
    return Distance(A) < Distance(B);
  });
}

Error explainCheck(StringRef Check, raw_ostream &Out) {
  if (Check.empty())
    return createStringError(
        "--explain needs a check; --list-checks names them");
  if (const CheckPage *Page = pageOf(Check)) {
    Out << Page->Markdown;
    return Error::success();
  }
  TidySettings Everything;
  Everything.Options = clang::tidy::ClangTidyOptions::getDefaults();
  Everything.Options.Checks = "*";
  const Strings Known = enabledChecks(Everything);
  if (!is_contained(Known, Check) && !Check.starts_with("clang-diagnostic-"))
    return createStringError("there is no check '" + Check +
                             "'; the nearest is '" + nearestName(Check, Known) +
                             "'");
  if (const std::optional<std::string> Url = stockCheckUrl(Check))
    Out << Check << " is part of LLVM, which documents it at\n" << *Url << "\n";
  else
    Out << Check << " comes from a plugin, and has no page here\n";
  return Error::success();
}

} // namespace cuda_tidy
