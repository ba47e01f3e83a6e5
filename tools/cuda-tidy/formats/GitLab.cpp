// GitLab's Code Quality report.

#include "formats/Report.h"
#include "formats/Text.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cuda_tidy {

static StringRef severityName(const Report::Item &I) {
  constexpr StringRef ByCategory[] = {"blocker", "critical", "major", "minor",
                                      "info"};
  if (I.isError())
    return ByCategory[unsigned(std::min(I.Kind, Category::UnnoticedFailure))];
  if (I.Kind != Category::Other)
    return ByCategory[unsigned(I.Kind)];
  return I.Level == Finding::Severity::Remark ? "info" : "minor";
}

void writeGitLab(const Report &R, raw_ostream &Out) {
  json::OStream J(Out, 2);
  J.arrayBegin();
  for (const Report::Item &I :
       concat<const Report::Item>(R.Failures, R.Findings)) {
    const TextRegion &Where = I.Main.Where;
    J.value(json::Object{
        {"description", I.Main.Text},
        {"check_name", I.Check},
        {"fingerprint", I.Fingerprint},
        {"severity", severityName(I)},
        // GitLab demands a place.
        {"location",
         json::Object{{"path", Where.Path.empty() ? "." : asUtf8(Where.Path)},
                      {"lines", json::Object{{"begin", Where.Begin.Line}}}}}});
  }
  J.arrayEnd();
  Out << "\n";
}

} // namespace cuda_tidy
