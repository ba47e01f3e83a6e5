// SARIF 2.1.0. Clang's SarifDocumentWriter has no fixes, help text, base
// folders or invocations.

#include "Options.h"
#include "formats/Report.h"
#include "formats/Text.h"
#include "manual/CheckPages.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cuda_tidy {

using json::Array;
using json::Object;

constexpr StringLiteral RootId = "%SRCROOT%";

static std::string uriPath(StringRef Path) {
  return percentEncoded(Path, [](char C) {
    return !isAlnum(C) && !StringRef("/-._~").contains(C);
  });
}

static Object artifact(StringRef Path) {
  if (Path.starts_with("/"))
    return Object{{"uri", "file://" + uriPath(Path)}};
  return Object{{"uri", uriPath(Path)}, {"uriBaseId", RootId}};
}

static Object region(const TextRegion &Where) {
  Object Result{{"startLine", Where.Begin.Line},
                {"startColumn", Where.Begin.Column}};
  if (Where.End) {
    Result["endLine"] = Where.End->Line;
    Result["endColumn"] = Where.End->Column;
  }
  return Result;
}

static Object location(const TextRegion &Where) {
  if (Where.Path.empty())
    return {};
  return Object{
      {"physicalLocation", Object{{"artifactLocation", artifact(Where.Path)},
                                  {"region", region(Where)}}}};
}

/// Messages quote source text, which must not become a placeholder, a link or
/// markup.
static Object message(StringRef Text) {
  std::string Plain, Markdown;
  for (const char C : Text) {
    if (C == '{' || C == '}') {
      Plain.append(2, C);
      Markdown.append(2, C);
      continue;
    }
    // Even plain text has links, in the form [text](target).
    if (C == '(' && StringRef(Plain).ends_with("]"))
      Plain += ' ';
    Plain += C;
    if (isPunct(C))
      Markdown += '\\';
    Markdown += isSpace(C) ? ' ' : C;
  }
  return Object{{"text", Plain}, {"markdown", Markdown}};
}

static Object fix(const Report::Remark &R, StringRef Description) {
  MapVector<StringRef, Array> ByFile;
  for (const auto &[Where, Text] : R.Fix)
    ByFile[Where.Path].push_back(
        Object{{"deletedRegion", region(Where)},
               {"insertedContent", Object{{"text", Text}}}});
  Array Changes;
  for (auto &[Path, Replacements] : ByFile)
    Changes.push_back(Object{{"artifactLocation", artifact(Path)},
                             {"replacements", std::move(Replacements)}});
  return Object{{"description", message(Description)},
                {"artifactChanges", std::move(Changes)}};
}

static StringRef sarifLevel(const Report::Item &I) {
  constexpr StringRef ByCategory[] = {"error", "error", "warning", "note",
                                      "note"};
  return I.isError() || I.Kind == Category::Other
             ? I.levelName()
             : ByCategory[unsigned(I.Kind)];
}

static Object result(const Report::Item &I, size_t RuleIndex) {
  Array Related, Fixes;
  if (!I.Main.Fix.empty())
    Fixes.push_back(fix(I.Main, "automatic fix"));
  for (const Report::Remark &Note : I.Notes) {
    Object Place = location(Note.Where);
    Place["id"] = Related.size() + 1;
    Place["message"] = message(Note.Text);
    Related.push_back(std::move(Place));
    if (Note.Fix.empty())
      continue;
    if (json::Value Suggested = fix(Note, "suggestion: " + Note.Text);
        !is_contained(Fixes, Suggested))
      Fixes.push_back(std::move(Suggested));
  }
  Object Result{
      {"ruleId", I.Check},
      {"ruleIndex", RuleIndex},
      {"level", sarifLevel(I)},
      {"properties", Object{{"category", namesOf(I.Kind).Id}}},
      {"message", message(I.Main.Text)},
      {"locations", Array{location(I.Main.Where)}},
      {"partialFingerprints", Object{{"cudaTidy/v1", I.Fingerprint}}}};
  if (!Related.empty())
    Result["relatedLocations"] = std::move(Related);
  if (!Fixes.empty())
    Result["fixes"] = std::move(Fixes);
  return Result;
}

static Object rule(StringRef Check) {
  Object Rule{{"id", Check}};
  const auto Describe = [&](const std::string &Summary,
                            const std::string &Help) {
    Rule["shortDescription"] = Object{{"text", Check}};
    Rule["fullDescription"] = Object{{"text", Summary}};
    Rule["help"] = Object{{"text", Help}, {"markdown", Help}};
  };
  if (const CheckPage *Page = pageOf(Check)) {
    Describe(Page->summary(), Page->withoutRelativeLinks());
  } else if (const std::optional<std::string> Url = stockCheckUrl(Check)) {
    Describe("A check of LLVM's.", "See " + *Url);
    Rule["helpUri"] = *Url;
  }
  return Rule;
}

static Object notification(const Report::Item &I) {
  Object Result{{"level", I.levelName()}, {"message", message(I.Main.Text)}};
  if (!I.Main.Where.Path.empty())
    Result["locations"] = Array{location(I.Main.Where)};
  return Result;
}

/// Results are written one by one, as a tree of them all is very large.
static void writeRun(const Report &R, json::OStream &J) {
  const auto Items = concat<const Report::Item>(R.Failures, R.Findings);
  Array Rules, Notifications;
  StringMap<size_t> RuleIndices;
  for (const Report::Item &I : Items) {
    // GitHub refuses a result without a place. A failure is a result as well,
    // since few viewers show notifications.
    if (I.Main.Where.Path.empty() || I.Check == NotAnalysedCheckName)
      Notifications.push_back(notification(I));
    if (!I.Main.Where.Path.empty() &&
        RuleIndices.try_emplace(I.Check, Rules.size()).second)
      Rules.push_back(rule(I.Check));
  }
  const std::string Root =
      "file://" + uriPath(StringRef(absolutePath(".")).rtrim('/')) + "/";
  J.attribute("tool", Object{{"driver", Object{{"name", "cuda-tidy"},
                                               {"version", programVersion()},
                                               {"rules", std::move(Rules)}}}});
  J.attribute("originalUriBaseIds",
              Object{{RootId.data(), Object{{"uri", Root}}}});
  J.attribute("columnKind", "unicodeCodePoints");
  J.attribute("newlineSequences", Array{"\r\n", "\n", "\r"});
  J.attribute(
      "invocations",
      Array{Object{{"executionSuccessful", R.Failures.empty()},
                   {"toolExecutionNotifications", std::move(Notifications)}}});
  J.attributeArray("results", [&] {
    for (const Report::Item &I : Items)
      if (!I.Main.Where.Path.empty())
        J.value(result(I, RuleIndices.lookup(I.Check)));
  });
}

void writeSarif(const Report &R, raw_ostream &Out) {
  json::OStream J(Out, 2);
  J.object([&] {
    J.attribute("$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                "schemas/sarif-schema-2.1.0.json");
    J.attribute("version", "2.1.0");
    J.attributeArray("runs", [&] { J.object([&] { writeRun(R, J); }); });
  });
  Out << "\n";
}

} // namespace cuda_tidy
