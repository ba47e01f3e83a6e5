#include "baseline/Match.h"
#include "formats/Fingerprint.h"
#include "formats/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cuda_tidy {

bool isAboutCode(const Finding &F) {
  return !isCompileError(F) && !F.isConfigurationProblem();
}

/// Of the first lines that are not blank.
template <class Range> static std::string hashOfNearest(const Range &Lines) {
  constexpr size_t LineCount = 2, Digits = 6;
  SmallVector<StringRef> Nearest;
  for (auto Next = Lines.begin();
       Next != Lines.end() && Nearest.size() < LineCount; ++Next)
    if (!Next->trim().empty())
      Nearest.push_back(*Next);
  return hashOfCode(Nearest).substr(0, Digits);
}

static std::string excerpt(StringRef Line) {
  constexpr size_t MostBytes = 160;
  SmallVector<StringRef> Parts;
  SplitString(Line, Parts);
  const std::string Text = asUtf8(join(Parts, " "));
  size_t End = std::min(Text.size(), MostBytes);
  while (!json::isUTF8(StringRef(Text).take_front(End)))
    --End;
  return Text.substr(0, End) + (End < Text.size() ? "..." : "");
}

static Baseline::Entry entryFor(const Finding &F, const Fingerprint &Print,
                                const std::string &Folder,
                                SourceLines &Sources) {
  Baseline::Entry E;
  E.Check = checkOf(F);
  E.Message = asUtf8(F.Main.Text);
  E.Hash = Print.Hash;
  E.Copy = Print.Copy;
  const Span &At = F.Main.Where;
  if (At.File.empty())
    return E;
  const ArrayRef<StringRef> Lines = Sources.linesOf(At.File);
  const size_t Index = Sources.locate(At.File, At.Offset).first;
  E.File = relativePath(At.File, Folder);
  E.Code = excerpt(Lines[Index]);
  E.Above = hashOfNearest(reverse(Lines.take_front(Index)));
  E.Below = hashOfNearest(Lines.drop_front(Index + 1));
  return E;
}

static std::vector<Baseline::Entry> entriesFor(ArrayRef<Finding> Findings,
                                               ArrayRef<Fingerprint> Prints,
                                               const std::string &Folder,
                                               SourceLines &Sources) {
  std::vector<Baseline::Entry> Entries;
  for (const auto &[F, Print] : zip_equal(Findings, Prints))
    if (isAboutCode(F) && Print.Variant == 1)
      Entries.push_back(entryFor(F, Print, Folder, Sources));
  return Entries;
}

std::vector<Baseline::Entry> entriesFor(ArrayRef<Finding> Findings,
                                        const std::string &Folder,
                                        SourceLines &Sources) {
  return entriesFor(Findings, fingerprintsOf(Findings, Folder, Sources), Folder,
                    Sources);
}

BaselineMatch findBaselined(ArrayRef<Finding> Findings, const Baseline &Known,
                            SourceLines &Sources) {
  using Entry = Baseline::Entry;
  const std::vector<Fingerprint> Prints =
      fingerprintsOf(Findings, Known.Folder, Sources);
  const std::vector<Entry> Current =
      entriesFor(Findings, Prints, Known.Folder, Sources);

  // Of equal lines, the old one is the one whose neighbours are as they were.
  std::set<std::pair<StringRef, unsigned>> Matched;
  BitVector IsUsed(Known.Entries.size());
  for (const auto &Compared :
       {std::pair(true, true), std::pair(true, false), std::pair(false, true),
        std::pair(false, false)}) {
    const auto KeyOf = [&](const Entry &E) {
      return E.Hash + ":" + (Compared.first ? E.Above : "") +
             (Compared.second ? E.Below : "");
    };
    StringMap<SmallVector<size_t>> Unused;
    for (size_t I = 0; I < Known.Entries.size(); ++I)
      if (!IsUsed[I])
        Unused[KeyOf(Known.Entries[I])].push_back(I);
    for (const Entry &E : Current)
      if (auto &Candidates = Unused[KeyOf(E)];
          !Candidates.empty() && Matched.emplace(E.Hash, E.Copy).second)
        IsUsed.set(Candidates.pop_back_val());
  }

  BitVector IsOld(Findings.size());
  for (size_t I = 0; I < Findings.size(); ++I)
    IsOld[I] = isAboutCode(Findings[I]) &&
               Matched.count({Prints[I].Hash, Prints[I].Copy}) > 0;
  return {IsOld, IsUsed};
}

} // namespace cuda_tidy
