// Our own format for scripts. docs/ci.md describes it; fields may be added, but
// any other change needs a new version.

#include "llvm/Support/JSON.h"
#include "formats/Report.h"
#include "formats/Text.h"

using namespace llvm;

namespace cuda_tidy {

constexpr int FormatVersion = 1;

static void writeRegion(const TextRegion &Where, json::OStream &J) {
  if (Where.Path.empty())
    return;
  J.attribute("file", asUtf8(Where.Path));
  J.attribute("line", Where.Begin.Line);
  J.attribute("column", Where.Begin.Column);
  if (Where.End) {
    J.attribute("endLine", Where.End->Line);
    J.attribute("endColumn", Where.End->Column);
  }
}

static void writeRemark(const Report::Remark &R, json::OStream &J) {
  J.attribute("message", R.Text);
  writeRegion(R.Where, J);
  J.attributeArray("fix", [&] {
    for (const Report::Replacement &Change : R.Fix)
      J.object([&] {
        writeRegion(Change.Where, J);
        J.attribute("text", Change.Text);
      });
  });
}

static void writeFinding(const Report::Item &I, json::OStream &J) {
  J.attribute("check", I.Check);
  J.attribute("level", I.levelName());
  J.attribute("category", namesOf(I.Kind).Id);
  writeRemark(I.Main, J);
  J.attribute("targets", I.Targets);
  J.attribute("fingerprint", I.Fingerprint);
  J.attributeArray("notes", [&] {
    for (const Report::Remark &Note : I.Notes)
      J.object([&] { writeRemark(Note, J); });
  });
}

void writeJsonFields(const Report &R, json::OStream &J) {
  J.attribute("version", FormatVersion);
  J.attribute("analysed", R.Analysed);
  J.attribute("baselined", R.Baselined);
  J.attributeArray("notAnalysed", [&] {
    for (const Report::Item &I : R.Failures)
      J.object([&] {
        J.attribute("file", asUtf8(I.Main.Where.Path));
        J.attribute("message", I.Main.Text);
      });
  });
  J.attribute("unlaunched", R.Unlaunched);
  J.attributeArray("uninstantiated", [&] {
    for (const KernelTemplate &T : R.Uninstantiated)
      J.value(json::Object{{"name", asUtf8(T.Name)},
                           {"file", asUtf8(T.File)},
                           {"line", T.Line}});
  });
  J.attributeArray("findings", [&] {
    for (const Report::Item &I :
         concat<const Report::Item>(R.Failures, R.Findings))
      J.object([&] { writeFinding(I, J); });
  });
}

void writeJson(const Report &R, raw_ostream &Out) {
  json::OStream J(Out, 2);
  J.object([&] { writeJsonFields(R, J); });
  Out << "\n";
}

} // namespace cuda_tidy
