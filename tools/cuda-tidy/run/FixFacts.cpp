#include "run/FixFacts.h"
#include "analysis/builds/FixConditions.h"
#include "analysis/builds/TypedUses.h"
#include "run/Spans.h"
#include "run/TextUses.h"

using namespace clang;

namespace cuda_tidy {

void FixFacts::readUses(Unit &U, Frontend &Clang) {
  const SourceManager &SM = U.sources();
  std::map<FileID, std::set<TextUse>> ByFile;
  forEachTypedUse(U, [&](const TypedUse &Use) {
    const SourceLocation First = Use.Text.getBegin(), Last = Use.Text.getEnd();
    if (Use.Text.isInvalid() || !SM.isWrittenInSameFile(First, Last) ||
        Last < First)
      return;
    const StringRef File = SM.getFilename(First);
    const auto Original = [&](SourceLocation Loc) {
      return Clang.patches().originalOffset(File, SM.getFileOffset(Loc));
    };
    ByFile[SM.getFileID(First)].insert(
        {Original(First),
         Original(Last),
         Use.Types,
         {Use.NamesOfDouble.begin(), Use.NamesOfDouble.end()},
         {Use.NamesOfOthers.begin(), Use.NamesOfOthers.end()}});
  });
  for (const auto &[File, InFile] : ByFile)
    Uses[File] =
        packUses(toSpan(Clang, SM, SM.getLocForStartOfFile(File)).File, InFile);
}

void FixFacts::read(Unit &U, Frontend &Clang, bool HasStockChecks) {
  const FixConditions &Said = U.get<FixConditions>();
  for (const auto &[Check, Why] : Said.Objections)
    Objections.push_back({Check, Why});
  for (const auto &[Check, Loc, Condition, Lines] : Said.Findings) {
    const Span At = toSpan(Clang, U.sources(), Loc);
    Conditions
        .try_emplace({Check, At.File, At.Offset}, Told{Condition, {}, Lines})
        .first->second.Inclusions.push_back(U.sources().getFileID(Loc));
  }
  readUses(U, Clang);
  if (HasStockChecks)
    ForStockChecks.emplace(U, Clang);
}

/// Clang makes one edit of two that touch. But other fixes may bring the same
/// \p Lines, and must be able to share them.
static void separateLines(std::vector<Edit> &Edits,
                          ArrayRef<std::string> Lines) {
  for (size_t I = 0, Count = Edits.size(); I < Count; ++I)
    for (const std::string &Each : Lines)
      if (Edit &E = Edits[I];
          E.Text != Each && StringRef(E.Text).starts_with(Each)) {
        E.Text.erase(0, Each.size());
        Edit Own{{E.Where.File, E.Where.Offset, 0}, Each};
        Edits.push_back(std::move(Own));
      }
}

void FixFacts::moveInto(JobResult &Result) {
  std::map<FileID, UseIndex> Own;
  // A stock check does not say what its fix rests on.
  Told OfStockCheck{{true, "", ""}, {}};
  for (const auto &[File, InFile] : Uses) {
    Own[File].add(InFile, "");
    OfStockCheck.Inclusions.push_back(File);
    Result.Uses.push_back(InFile);
  }
  Result.Objections = std::move(Objections);
  for (Finding &F : Result.Findings) {
    const std::vector<Edit> Edits = allEdits(F);
    const auto Found =
        Conditions.find({F.Check, F.Main.Where.File, F.Main.Where.Offset});
    const bool IsStock = Found == Conditions.end();
    if (IsStock && Edits.empty())
      continue;
    const Told &Said = IsStock ? OfStockCheck : Found->second;
    if (IsStock && ForStockChecks)
      if (const StringRef Name = ForStockChecks->concerning(F); !Name.empty())
        moveFixToNote(F, "inactive code names '" + Name + "' too");
    F.Condition = Said.Condition;
    separateLines(F.Main.Edits, Said.Lines);
    if (!F.Condition.RestsOnTypes)
      continue;
    std::set<uint64_t> Types;
    for (const FileID File : Said.Inclusions)
      for (const Edit &E : Edits)
        for (const UseIndex::Entry *Each : Own[File].around(E))
          Types.insert(Each->Use.Types);
    F.JudgedTypes.assign(Types.begin(), Types.end());
  }
}

} // namespace cuda_tidy
