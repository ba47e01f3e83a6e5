#include "report/FixPlan.h"
#include "Protocol.h"
#include "run/Merge.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;
using clang::tooling::Replacement;
using clang::tooling::Replacements;

namespace cuda_tidy {

static const Message *fixingMessage(const Finding &F, FixPolicy Policy) {
  const bool IsSound =
      F.IsTrusted && F.Level != Finding::Severity::CompileError;
  if (!IsSound && !Policy.DespiteErrors)
    return nullptr;
  if (!F.Main.Edits.empty())
    return &F.Main;
  for (const Message &Note : F.Notes)
    if (Policy.UseNotes && !Note.Edits.empty())
      return &Note;
  return nullptr;
}

ArrayRef<Edit> editsOf(const Finding &F, FixPolicy Policy) {
  const Message *Fixing = fixingMessage(F, Policy);
  return Fixing ? ArrayRef(Fixing->Edits) : ArrayRef<Edit>();
}

namespace {

/// The edits accepted so far, by file and offset.
class EditSet {
public:
  bool conflictsWith(const Edit &E) const {
    const auto InFile = Edits.find(identityOf(E.Where.File));
    if (InFile == Edits.end())
      return false;
    // Accepted edits do not overlap, so only the nearest can reach this one.
    const auto &ByOffset = InFile->second;
    auto From = ByOffset.lower_bound(E.Where.Offset);
    if (From != ByOffset.begin())
      From = ByOffset.lower_bound(std::prev(From)->first);
    return std::any_of(
        From, ByOffset.upper_bound(E.Where.Offset + E.Where.Length),
        [&](const auto &Other) { return areInConflict(E, Other.second); });
  }

  bool contains(const Edit &E) const {
    const auto InFile = Edits.find(identityOf(E.Where.File));
    return InFile != Edits.end() &&
           any_of(
               make_range(InFile->second.equal_range(E.Where.Offset)),
               [&](const auto &Other) { return isSameEdit(E, Other.second); });
  }

  /// Two fixes share a replacement or a helper, but each closes its own
  /// parenthesis, unless they are the same fix altogether.
  void add(ArrayRef<Edit> Fix) {
    if (all_of(Fix, [&](const Edit &E) { return contains(E); }))
      return;
    for (const Edit &E : Fix)
      if ((E.Where.Length == 0 && !insertsLines(E)) || !contains(E))
        Edits[identityOf(E.Where.File)].emplace(E.Where.Offset, E);
  }

  std::map<std::string, std::multimap<unsigned, Edit>> Edits;
};

} // namespace

void dropOverlappingFixes(std::vector<Finding> &Findings, FixPolicy Policy) {
  EditSet Accepted;
  for (Finding &F : Findings) {
    const ArrayRef<Edit> Fix = editsOf(F, Policy);
    if (none_of(Fix,
                [&](const Edit &E) { return Accepted.conflictsWith(E); })) {
      Accepted.add(Fix);
      continue;
    }
    F.Main.Edits.clear();
    for (Message &Note : F.Notes)
      Note.Edits.clear();
    F.Notes.push_back({(NoFixPrefix + "it overlaps another; run again").str(),
                       F.Main.Where,
                       {},
                       {}});
  }
}

/// The text of \p Path, if it may be changed.
static Expected<std::string> readForFixing(const std::string &Path,
                                           ArrayRef<uint64_t> Hashes) {
  const auto Refuse = [&](const Twine &Why) {
    return createStringError("'" + Path + "' was not fixed: " + Why);
  };
  if (Hashes.empty())
    return Refuse("it is a system or toolkit header");
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    return Refuse(Contents.getError().message());
  const StringRef Text = (*Contents)->getBuffer();
  if (!all_equal(Hashes) || Hashes[0] != xxh3_64bits(Text))
    return Refuse("it has changed since it was read");
  // The mode as well, since root may write anything.
  const ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Path);
  if (!sys::fs::can_write(Path) || (Mode && !(*Mode & sys::fs::all_write)))
    return Refuse("it is read-only");
  if (!sys::fs::can_write(sys::path::parent_path(Path)))
    return Refuse("its folder is read-only");
  return Text.str();
}

static std::string withLineEnds(StringRef Text, StringRef LineEnd) {
  SmallVector<StringRef> Lines;
  for (const StringRef Line : split(Text, '\n'))
    Lines.push_back(Line.rtrim('\r'));
  return join(Lines, LineEnd);
}

/// Joins the insertions at each place, and leaves out repeated paragraphs: two
/// findings may each bring a helper that the other brings along with more.
static Replacements toReplacements(const FileChange &File,
                                   const std::multimap<unsigned, Edit> &Edits) {
  const StringRef LineEnd = StringRef(File.Original).detectEOL();
  const std::string Break = (LineEnd + LineEnd).str();
  Replacements Result;
  for (auto Next = Edits.begin(); Next != Edits.end();) {
    const unsigned Offset = Next->first;
    std::string Lines, Inserted, Replaced;
    unsigned Length = 0;
    for (; Next != Edits.end() && Next->first == Offset; ++Next) {
      const Edit &E = Next->second;
      const std::string Text = withLineEnds(E.Text, LineEnd);
      Length += E.Where.Length;
      if (!insertsLines(E)) {
        (E.Where.Length > 0 ? Replaced : Inserted) += Text;
        continue;
      }
      const std::string Earlier = Lines;
      for (StringRef Rest = Text; !Rest.empty();) {
        const size_t End =
            std::min(Rest.find(Break), Rest.size()) + Break.size();
        if (!StringRef(Earlier).contains(Rest.take_front(End)))
          Lines += Rest.take_front(End);
        Rest = Rest.substr(End);
      }
    }
    cantFail(Result.add(
        Replacement(File.Path, Offset, Length, Lines + Inserted + Replaced)));
  }
  return Result;
}

static Error tidyUp(FileChange &File, StringRef StyleName) {
  namespace format = clang::format;
  Expected<format::FormatStyle> Style =
      format::getStyle(StyleName, File.Path, "none");
  if (!Style)
    return Style.takeError();
  if (Error Failure =
          format::cleanupAroundReplacements(File.Original, File.Edits, *Style)
              .moveInto(File.Edits))
    return Failure;
  return format::formatReplacements(File.Original, File.Edits, *Style)
      .moveInto(File.Edits);
}

FixPlan planFixes(ArrayRef<Finding> Findings, ArrayRef<ReadFile> Read,
                  FixPolicy Policy,
                  function_ref<std::string(StringRef)> StyleOf) {
  StringMap<SmallVector<uint64_t>> Hashes;
  for (const ReadFile &R : Read)
    Hashes[identityOf(R.File)].push_back(R.Hash);

  FixPlan Plan;
  StringMap<std::optional<std::string>> Texts;
  const auto IsWritable = [&](const Edit &E) {
    const std::string &Path = identityOf(E.Where.File);
    const auto [Entry, IsNew] = Texts.try_emplace(Path);
    if (IsNew)
      if (Error Failure =
              readForFixing(Path, Hashes[Path]).moveInto(Entry->second))
        Plan.Refusals.push_back(toString(std::move(Failure)));
    return Entry->second.has_value();
  };
  EditSet Accepted;
  for (const Finding &F : Findings) {
    const ArrayRef<Edit> Fix = editsOf(F, Policy);
    if (Fix.empty() || !all_of(Fix, IsWritable))
      continue;
    Accepted.add(Fix);
    ++Plan.FixCount;
  }

  for (const auto &[Path, Edits] : Accepted.Edits) {
    FileChange File{Path, Texts[Path].value_or(""), {}};
    File.Edits = toReplacements(File, Edits);
    if (Error Failure = tidyUp(File, StyleOf(Path)))
      Plan.Refusals.push_back(
          "the fixes in '" + Path +
          "' were not formatted: " + toString(std::move(Failure)));
    Plan.Changes.push_back(std::move(File));
  }
  return Plan;
}

} // namespace cuda_tidy
