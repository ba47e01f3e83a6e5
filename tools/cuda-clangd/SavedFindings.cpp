#include "SavedFindings.h"
#include "Files.h"
#include "Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace cuda_tidy {

namespace {

/// Turns the places of a JSON report into the editor's.
class Places {
public:
  Places(StringRef Folder, StringRef Encoding)
      : Folder(Folder), Encoding(Encoding) {}

  std::string fileOf(const json::Object &Place) const {
    return realPath(absolutePath(Place.getString("file").value_or(""), Folder));
  }

  json::Object rangeOf(const json::Object &Place) {
    const bool HasEnd = Place.get("endLine");
    return json::Object{{"start", position(Place, "line", "column")},
                        {"end", position(Place, HasEnd ? "endLine" : "line",
                                         HasEnd ? "endColumn" : "column")}};
  }

private:
  json::Object position(const json::Object &Place, StringRef LineKey,
                        StringRef ColumnKey) {
    const auto [Entry, IsNew] = Lines.try_emplace(fileOf(Place));
    if (IsNew)
      if (const auto Text = MemoryBuffer::getFile(Entry->first())) {
        StringRef Whole = (*Text)->getBuffer();
        Whole.consume_front("\xEF\xBB\xBF");
        for (const StringRef Each : split(Whole, '\n'))
          Entry->second.push_back(Each.str());
      }
    const size_t Line = Place.getInteger(LineKey).value_or(1) - 1;
    StringRef Rest =
        Line < Entry->second.size() ? StringRef(Entry->second[Line]) : "";
    int64_t Units = 0;
    for (int64_t Left = Place.getInteger(ColumnKey).value_or(1);
         Left > 1 && !Rest.empty(); --Left) {
      const unsigned Bytes = std::max(
          getUTF8SequenceSize(Rest.bytes_begin(), Rest.bytes_end()), 1U);
      Units += Encoding == "utf-8" ? Bytes
                                   : 1 + (Encoding == "utf-16" && Bytes == 4);
      Rest = Rest.drop_front(Bytes);
    }
    return json::Object{{"line", int64_t(Line)}, {"character", Units}};
  }

  StringRef Folder, Encoding;
  StringMap<std::vector<std::string>> Lines;
};

} // namespace

static int64_t lineOf(const json::Object &Ranged, StringRef End = "start") {
  return *Ranged.getObject("range")->getObject(End)->getInteger("line");
}

static bool isSameFinding(const json::Object &A, const json::Object &B) {
  return A.getString("code") == B.getString("code") && lineOf(A) == lineOf(B);
}

SavedFindings::SavedFindings(const RunResult &Run, StringRef File,
                             const Dialogue &Terms)
    : CanRefute(Run.IsWholeProject) {
  Places Text(Run.Folder, Terms.Encoding);
  const std::string Own = realPath(File);
  for (const json::Value &Each : Run.Findings) {
    const json::Object &F = *Each.getAsObject();
    if (Text.fileOf(F) != Own)
      continue;
    const bool IsError = F.getString("level") == "error";
    CanRefute &= F.getString("check") != NotAnalysedCheckName;
    std::string Message = F.getString("message")->str();
    Message[0] = toUpper(Message[0]);
    json::Array Related;
    for (const json::Value &Item : *F.getArray("notes")) {
      const json::Object &Note = *Item.getAsObject();
      const auto Uri =
          expectedToOptional(lsp::URIForFile::fromFile(Text.fileOf(Note)));
      if (Terms.HasRelatedInformation && Uri)
        Related.push_back(json::Object{
            {"message", Note.getString("message")->str()},
            {"location", json::Object{{"uri", Uri->uri().str()},
                                      {"range", Text.rangeOf(Note)}}}});
      else
        Message += formatv("\n\n{0}:{1}: note: {2}", Note.getString("file"),
                           Note.getInteger("line"), *Note.getString("message"));
    }
    Found &New = Findings.emplace_back(
        Found{json::Object{{"range", Text.rangeOf(F)},
                           {"severity", IsError ? 1 : 2},
                           {"source", "cuda-tidy"},
                           {"code", F.getString("check")->str()},
                           {"message", std::move(Message)}}});
    if (Terms.HasRelatedInformation)
      New.Diagnostic["relatedInformation"] = std::move(Related);
    const json::Array &Fix = *F.getArray("fix");
    if (all_of(Fix, [&](auto &Edit) {
          return Text.fileOf(*Edit.getAsObject()) == Own;
        }))
      for (const json::Value &Edit : Fix)
        New.Edits.push_back(json::Object{
            {"range", Text.rangeOf(*Edit.getAsObject())},
            {"newText", Edit.getAsObject()->getString("text")->str()}});
  }
}

static bool restsOnAssumption(const json::Object &Diagnostic) {
  if (const json::Array *Notes = Diagnostic.getArray("relatedInformation"))
    return any_of(*Notes, [](const json::Value &Note) {
      return Note.getAsObject()->getString("message")->starts_with_insensitive(
          "assuming ");
    });
  return Diagnostic.getString("message")->contains("note: assuming ");
}

json::Array SavedFindings::mergedWith(const json::Array &Live) {
  const auto Holds = [](ArrayRef<Found> List, const json::Object &Diagnostic) {
    return any_of(
        List, [&](auto &F) { return isSameFinding(F.Diagnostic, Diagnostic); });
  };
  json::Array All;
  bool HasError = false;
  for (const json::Value &Each : Live) {
    const json::Object &Diagnostic = *Each.getAsObject();
    HasError |= Diagnostic.getString("source") == "clang" &&
                Diagnostic.getInteger("severity") == 1;
    if (Holds(Refuted, Diagnostic))
      continue;
    if (CanRefute && restsOnAssumption(Diagnostic) &&
        !Holds(Findings, Diagnostic))
      Refuted.push_back({Diagnostic});
    else
      All.push_back(Each);
  }
  for (const Found &F : Findings) {
    // Clangd shows its own errors and warnings under other codes.
    const StringRef Check = *F.Diagnostic.getString("code");
    if (!(HasError &&
          (!Check.starts_with("cuda-") || Check == NotAnalysedCheckName)) &&
        none_of(Live, [&](auto &Each) {
          return isSameFinding(*Each.getAsObject(), F.Diagnostic);
        }))
      All.push_back(json::Object(F.Diagnostic));
  }
  return All;
}

void SavedFindings::follow(const lsp::TextDocumentContentChangeEvent &Change) {
  if (!Change.range) {
    *this = {};
    return;
  }
  CanRefute = false;
  const int64_t First = Change.range->start.line, Last = Change.range->end.line;
  const int64_t Shift = count(Change.text, '\n') - (Last - First);
  for (std::vector<Found> *List : {&Findings, &Refuted}) {
    erase_if(*List, [&](const Found &F) {
      return lineOf(F.Diagnostic) <= Last &&
             lineOf(F.Diagnostic, "end") >= First;
    });
    for (Found &F : *List) {
      // A fix was judged for the saved text alone.
      F.Edits.clear();
      if (lineOf(F.Diagnostic) > Last)
        for (const StringRef End : {"start", "end"})
          (*F.Diagnostic.getObject("range")->getObject(End))["line"] =
              lineOf(F.Diagnostic, End) + Shift;
    }
  }
}

json::Array SavedFindings::fixesFor(const json::Array &Diagnostics,
                                    StringRef Uri) const {
  json::Array Actions;
  for (const json::Value &Each : Diagnostics)
    for (const Found &F : Findings)
      if (const json::Object *Asked = Each.getAsObject();
          Asked && Asked->get("range") && !F.Edits.empty() &&
          Asked->getString("source") == "cuda-tidy" &&
          Asked->getString("code") == F.Diagnostic.getString("code") &&
          *Asked->get("range") == *F.Diagnostic.get("range"))
        Actions.push_back(json::Object{
            {"title", "Apply the fix of " + Asked->getString("code")->str()},
            {"kind", "quickfix"},
            {"diagnostics", json::Array{Each}},
            {"edit",
             json::Object{{"changes",
                           json::Object{{Uri.str(), json::Array(F.Edits)}}}}}});
  return Actions;
}

} // namespace cuda_tidy
