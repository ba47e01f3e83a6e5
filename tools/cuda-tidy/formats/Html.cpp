// One page that needs no other file. The script in page/ draws it from the JSON
// report and the source lines, which are part of the page.

#include "formats/Report.h"
#include "formats/Text.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;

namespace cuda_tidy {

static void writeSourceLines(const Report &R, SourceLines &Sources,
                             json::OStream &J) {
  constexpr unsigned Context = 3;
  std::map<StringRef, std::set<unsigned>> Wanted;
  const auto Add = [&](StringRef Path, unsigned First, unsigned Last) {
    if (!Path.empty())
      for (unsigned Line = std::max(First, Context + 1) - Context;
           Line <= Last + Context; ++Line)
        Wanted[Path].insert(Line);
  };
  const auto AddRemark = [&](const Report::Remark &Each) {
    Add(Each.Where.Path, Each.Where.Begin.Line, Each.Where.Begin.Line);
    for (const Report::Replacement &Change : Each.Fix)
      Add(Change.Where.Path, Change.Where.Begin.Line, Change.Where.End->Line);
  };
  for (const Report::Item &I : R.Findings) {
    AddRemark(I.Main);
    for_each(I.Notes, AddRemark);
  }
  for (const auto &[Path, Numbers] : Wanted) {
    ArrayRef<StringRef> Lines = Sources.linesOf(absolutePath(Path));
    // What follows the last line end is no line.
    if (!Lines.empty() && Lines.back().empty())
      Lines = Lines.drop_back();
    J.attributeBegin(asUtf8(Path));
    J.objectBegin();
    for (const unsigned Number : Numbers)
      if (Number <= Lines.size())
        J.attribute(std::to_string(Number),
                    asUtf8(Lines[Number - 1].rtrim("\r\n")));
    J.objectEnd();
    J.attributeEnd();
  }
}

static void writePageData(const Report &R, SourceLines &Sources,
                          json::OStream &J) {
  writeJsonFields(R, J);
  J.attributeArray("categories", [&] {
    for (const auto &[Id, Title] : AllCategories)
      J.value(json::Object{{"id", Id}, {"title", Title}});
  });
  J.attributeArray("targets", [&] {
    for (const Target T : R.Targets)
      J.value(T.name());
  });
  J.attributeObject("sources", [&] { writeSourceLines(R, Sources, J); });
}

void writeHtml(const Report &R, SourceLines &Sources, raw_ostream &Out) {
  std::string Data;
  {
    raw_string_ostream Stream(Data);
    json::OStream J(Stream);
    J.object([&] { writePageData(R, Sources, J); });
  }
  constexpr StringLiteral Page =
#include "Page.inc"
      ;
  const auto [Before, After] = Page.split("\"@DATA@\"");
  Out << Before;
  // Only a `<` could end the script element that holds the data.
  for (const char C : Data)
    Out << (C == '<' ? "\\u003c" : StringRef(&C, 1));
  Out << After;
}

} // namespace cuda_tidy
