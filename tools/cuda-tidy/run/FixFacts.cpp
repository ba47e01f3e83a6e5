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
  for (const auto &[Check, Loc, Condition] : Said.Findings) {
    const Span At = toSpan(Clang, U.sources(), Loc);
    Conditions.try_emplace({Check, At.File, At.Offset}, Told{Condition, {}})
        .first->second.Inclusions.push_back(U.sources().getFileID(Loc));
  }
  readUses(U, Clang);
  if (HasStockChecks)
    ForStockChecks.emplace(U, Clang);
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
    if (Edits.empty())
      continue;
    const auto Found =
        Conditions.find({F.Check, F.Main.Where.File, F.Main.Where.Offset});
    const bool IsStock = Found == Conditions.end();
    const Told &Said = IsStock ? OfStockCheck : Found->second;
    if (IsStock && ForStockChecks)
      if (const StringRef Name = ForStockChecks->concerning(F); !Name.empty())
        moveFixToNote(F, "inactive code names '" + Name + "' too");
    F.Condition = Said.Condition;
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
