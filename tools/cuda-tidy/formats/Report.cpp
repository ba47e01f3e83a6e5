#include "formats/Report.h"
#include "formats/Text.h"
#include "report/Print.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

std::string TextRegion::prefix() const {
  return Path.empty() ? ""
                      : asUtf8(Path) + ":" + utostr(Begin.Line) + ":" +
                            utostr(Begin.Column) + ": ";
}

StringRef Report::Item::levelName() const {
  return isError()                            ? "error"
         : Level == Finding::Severity::Remark ? "note"
                                              : "warning";
}

std::string reportedPath(const std::string &File, const std::string &Here) {
  const std::string Relative = relativePath(File, Here);
  return StringRef(Relative).starts_with("../") ? File : Relative;
}

Finding notAnalysed(const std::string &File, StringRef Reason) {
  Finding F;
  F.Check = NotAnalysedCheckName;
  F.Level = Finding::Severity::CompileError;
  F.Main = {("this file was not analysed: " + Reason).str(), {File}, {}, {}};
  return F;
}

namespace {

struct Converter {
  TextRegion startOf(const Span &S) const {
    if (S.File.empty())
      return {};
    return {reportedPath(S.File, Here), Sources.positionOf(S.File, S.Offset),
            std::nullopt};
  }

  Position endOf(const Span &S) const {
    return Sources.positionOf(S.File, S.Offset + S.Length);
  }

  unsigned tokenLength(const Span &At) const {
    if (At.File.empty())
      return 0;
    const auto [Index, Before] = Sources.locate(At.File, At.Offset);
    const std::string Rest =
        Sources.linesOf(At.File)[Index].substr(Before.size()).rtrim().str();
    clang::LangOptions Language;
    Language.CPlusPlus = Language.LineComment = true;
    clang::Lexer Raw({}, Language, Rest.data(), Rest.data(),
                     Rest.data() + Rest.size());
    clang::Token First;
    Raw.LexFromRawLexer(First);
    return Raw.getCurrentBufferOffset();
  }

  /// The edits of \p M as --fix would make them, were they the only ones.
  std::vector<Report::Replacement> fixOf(const Finding &F,
                                         const Message &M) const {
    if (M.Edits.empty())
      return {};
    Finding Alone = F;
    Alone.Main = M;
    Alone.Notes.clear();
    std::vector<Edit> Edits =
        withDistinctEdits({Alone}, Policy).front().Main.Edits;
    sort(Edits, [](const Edit &A, const Edit &B) {
      return std::tie(A.Where.File, A.Where.Offset) <
             std::tie(B.Where.File, B.Where.Offset);
    });
    std::vector<Report::Replacement> Fix;
    for (const Edit &E : Edits) {
      Fix.push_back({startOf(E.Where), asUtf8(E.Text)});
      Fix.back().Where.End = endOf(E.Where);
    }
    return Fix;
  }

  Report::Remark remarkOf(const Finding &F, const Message &M) const {
    Report::Remark Result{asUtf8(M.Text), startOf(M.Where), fixOf(F, M)};
    const auto Covering = find_if(M.Highlights, [&](const Span &S) {
      return S.File == M.Where.File && S.Offset <= M.Where.Offset &&
             M.Where.Offset < S.Offset + S.Length;
    });
    if (Covering != M.Highlights.end())
      Result.Where.End = endOf(*Covering);
    else if (const unsigned Length = tokenLength(M.Where))
      Result.Where.End = endOf({M.Where.File, M.Where.Offset, Length});
    return Result;
  }

  FixPolicy Policy;
  SourceLines &Sources;
  const std::string Here = absolutePath(".");
};

} // namespace

std::vector<Report::Item> toItems(ArrayRef<Finding> Findings,
                                  ArrayRef<Fingerprint> Fingerprints,
                                  FixPolicy Policy, SourceLines &Sources) {
  const Converter Convert{Policy, Sources};
  std::vector<Report::Item> Items;
  for (const auto &[F, Print] : zip_equal(Findings, Fingerprints)) {
    Report::Item &I = Items.emplace_back();
    I.Check = checkOf(F);
    I.Level = F.Level;
    I.Kind = categoryOf(F);
    I.Main = Convert.remarkOf(F, F.Main);
    I.Main.Text += targetSuffix(F);
    for (const Message &Note : F.Notes)
      I.Notes.push_back(Convert.remarkOf(F, Note));
    for (const Target T : F.Targets)
      I.Targets.push_back(T.name());
    I.Fingerprint = Print.text();
  }
  return Items;
}

} // namespace cuda_tidy
