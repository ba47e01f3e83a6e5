#include "fix/FixPlan.h"
#include "run/Merge.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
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
  const bool IsSound = F.IsTrusted && !isCompileError(F);
  if (!IsSound && !Policy.DespiteErrors)
    return nullptr;
  if (!F.Main.Edits.empty())
    return &F.Main;
  // Several notes with fixes are alternatives, for the user to choose from.
  const auto HasFix = [](const Message &Note) { return !Note.Edits.empty(); };
  return Policy.UseNotes && count_if(F.Notes, HasFix) == 1
             ? &*find_if(F.Notes, HasFix)
             : nullptr;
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

void dropUnusableFixes(std::vector<Finding> &Findings, ArrayRef<ReadFile> Read,
                       FixPolicy Policy) {
  StringSet<> OwnFiles;
  for (const ReadFile &R : Read)
    OwnFiles.insert(identityOf(R.File));
  const auto IsForeign = [&](const Edit &E) {
    return !OwnFiles.contains(identityOf(E.Where.File));
  };
  EditSet Accepted;
  const auto Overlaps = [&](const Edit &E) {
    return Accepted.conflictsWith(E);
  };
  for (Finding &F : Findings) {
    const ArrayRef<Edit> Fix = editsOf(F, Policy);
    const StringRef Obstacle =
        any_of(Fix, IsForeign)  ? "it would change the header of a library"
        : any_of(Fix, Overlaps) ? "it overlaps another; run again"
                                : "";
    if (Obstacle.empty())
      Accepted.add(Fix);
    else
      declineFix(F, Obstacle);
  }
}

/// The text of \p Path, if it may be changed.
static Expected<std::string> readForFixing(const std::string &Path,
                                           ArrayRef<uint64_t> Hashes,
                                           vfs::FileSystem &Files) {
  const auto Refuse = [&](const Twine &Why) {
    return createStringError("'" + Path + "' was not fixed: " + Why);
  };
  const auto Contents = Files.getBufferForFile(Path);
  if (!Contents)
    return Refuse(Contents.getError().message());
  const StringRef Text = (*Contents)->getBuffer();
  if (Hashes.empty() || !all_equal(Hashes) || Hashes[0] != xxh3_64bits(Text))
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

/// The end of the line at \p Offset, or of the one before a last line without.
static StringRef lineEndAt(StringRef Text, size_t Offset) {
  const size_t End = std::min(Text.find('\n', Offset), Text.rfind('\n'));
  if (End == StringRef::npos)
    return Text.detectEOL();
  return Text.take_front(End).ends_with("\r") ? "\r\n" : "\n";
}

/// Whether \p Text leaves the preprocessor branch that it starts in.
static bool leavesBranch(StringRef Text) {
  int Depth = 0;
  for (StringRef Line : split(Text, '\n')) {
    if (Line = Line.ltrim(); !Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    if (Depth == 0 && (Line.starts_with("el") || Line.starts_with("endif")))
      return true;
    Depth += Line.starts_with("if") - Line.starts_with("endif");
  }
  return false;
}

/// Joins the insertions at each place, and leaves out repeated paragraphs: two
/// findings may each bring a helper that the other brings along with more.
/// Files that instantiate different templates may want it at different places.
static Replacements toReplacements(const FileChange &File,
                                   const std::multimap<unsigned, Edit> &Edits) {
  Replacements Result;
  StringMap<unsigned> GuardedAt;
  const auto IsInReach = [&](StringRef Paragraph, unsigned Offset) {
    if (!Paragraph.ltrim().starts_with("#if"))
      return false;
    const auto [Last, IsNew] = GuardedAt.try_emplace(Paragraph.trim(), Offset);
    if (!IsNew &&
        !leavesBranch(StringRef(File.Original).slice(Last->second, Offset)))
      return true;
    Last->second = Offset;
    return false;
  };
  for (auto Next = Edits.begin(); Next != Edits.end();) {
    const unsigned Offset = Next->first;
    const StringRef LineEnd = lineEndAt(File.Original, Offset);
    const std::string Break = (LineEnd + LineEnd).str();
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
        const StringRef Paragraph = Rest.take_front(End);
        if (!StringRef(Earlier).contains(Paragraph) &&
            !IsInReach(Paragraph, Offset))
          Lines += Paragraph;
        Rest = Rest.substr(End);
      }
    }
    Lines.append(Inserted).append(Replaced);
    if (Length > 0 || !Lines.empty())
      cantFail(Result.add(Replacement(File.Path, Offset, Length, Lines)));
  }
  return Result;
}

std::vector<Finding> withDistinctEdits(std::vector<Finding> Findings,
                                       FixPolicy Policy) {
  EditSet All;
  for (const Finding &F : Findings)
    All.add(editsOf(F, Policy));
  std::map<std::pair<std::string, unsigned>, Replacement> Unclaimed;
  for (const auto &[Path, Edits] : All.Edits) {
    const auto Text = MemoryBuffer::getFile(Path);
    for (const Replacement &R : toReplacements(
             {Path, Text ? (*Text)->getBuffer().str() : "", {}}, Edits))
      Unclaimed[{Path, R.getOffset()}] = R;
  }
  for (Finding &F : Findings) {
    const std::vector<Edit> Fix = editsOf(F, Policy);
    removeEdits(F);
    DistinctEdits Own;
    for (const Edit &E : Fix) {
      const auto &[File, Offset, Length] = E.Where;
      const auto R = Unclaimed.find({identityOf(File), Offset});
      if (R == Unclaimed.end())
        continue;
      const Edit Joined{{File, Offset, R->second.getLength()},
                        R->second.getReplacementText().str()};
      if (Own.add(Joined))
        F.Main.Edits.push_back(Joined);
      // An IDE applies one finding alone, so each keeps the helper it calls.
      if (!insertsLines(Joined) || !StringRef(Joined.Text).contains("#define"))
        Unclaimed.erase(R);
    }
  }
  return Findings;
}

static Error tidyUp(FileChange &File, StringRef StyleName) {
  namespace format = clang::format;
  Expected<format::FormatStyle> Style =
      format::getStyle(StyleName, File.Path, "none");
  if (!Style)
    return Style.takeError();
  // Only a removal leaves a stray comma; others may be a macro's empty
  // argument.
  std::vector<clang::tooling::Range> Removals;
  for (const Replacement &R : File.Edits)
    if (R.getReplacementText().trim().empty())
      Removals.emplace_back(File.Edits.getShiftedCodePosition(R.getOffset()),
                            R.getReplacementText().size());
  if (!Removals.empty())
    File.Edits = File.Edits.merge(
        format::cleanup(*Style, File.newText(), Removals, File.Path));
  return format::formatReplacements(File.Original, File.Edits, *Style)
      .moveInto(File.Edits);
}

FixPlan planFixes(ArrayRef<Finding> Findings, ArrayRef<ReadFile> Read,
                  FixPolicy Policy, vfs::FileSystem &Files,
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
              readForFixing(Path, Hashes[Path], Files).moveInto(Entry->second))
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
