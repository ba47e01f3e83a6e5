#include "fix/Includes.h"
#include "analysis/builds/InactiveCode.h"
#include "fix/InsertionPoint.h"

using namespace clang;

namespace cuda_tidy {
namespace {

struct Include {
  SourceLocation Hash, End;
};

/// The `#include` lines of each file, in any branch.
class WrittenIncludes {
public:
  explicit WrittenIncludes(Unit &U) : U(U) {}

  ArrayRef<Include> of(FileID File) {
    const auto [Entry, IsNew] = Known.try_emplace(File);
    if (!IsNew)
      return Entry->second;
    const SourceManager &SM = U.sources();
    RawTokens Text(SM.getLocForStartOfFile(File), SM,
                   U.context().getLangOpts());
    Text.keepComments();
    bool IsInInclude = false;
    for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next()) {
      IsInInclude &= !Tok.isAtStartOfLine();
      if (IsInInclude) {
        Entry->second.back().End = Tok.getEndLoc();
      } else if (Tok.startsDirective() && Text.next().name() == "include") {
        IsInInclude = true;
        Entry->second.push_back({Tok.getLocation(), Tok.getEndLoc()});
      }
    }
    return Entry->second;
  }

private:
  Unit &U;
  std::map<FileID, std::vector<Include>> Known;
};

} // namespace

static ArrayRef<Include> includesBeside(Unit &U, SourceLocation Loc) {
  return U.get<WrittenIncludes>().of(U.sources().getFileID(Loc));
}

bool hasIncludeAfter(Unit &U, SourceLocation Loc) {
  const ArrayRef<Include> All = includesBeside(U, Loc);
  return !All.empty() && Loc < All.back().Hash;
}

void addInclude(Unit &U, Fix &F, SourceLocation Use, StringRef Header) {
  const SourceManager &SM = U.sources();
  const InactiveCode &Inactive = U.get<InactiveCode>();
  const auto [File, Offset] = SM.getDecomposedLoc(Use);
  const StringRef Text = SM.getBufferData(File);
  const std::string Name = ("<" + Header + ">").str();
  SourceLocation Place;
  for (const auto &[Hash, End] : includesBeside(U, Use)) {
    const bool IsInactive = llvm::any_of(
        U.conditionals().inactiveBranches(),
        [Hash = Hash](auto &B) { return B.Range.fullyContains(Hash); });
    if (Use < Hash || IsInactive || topLevelDeclAt(U, Hash) ||
        !Inactive.conditionsOf(Hash, Use).empty())
      continue;
    const size_t Last = SM.getFileOffset(End);
    if (Text.slice(SM.getFileOffset(Hash), Last).contains(Name))
      return;
    // It joins the others, where just the same builds compile both places.
    if (Inactive.conditionsOf(Use, Hash).empty())
      Place = SM.getComposedLoc(File, Text.find('\n', Last) + 1);
  }
  if (Place.isInvalid())
    Place = fileScopeBefore(U, Use);
  if (Place.isInvalid())
    return F.decline("there is no place for #include " + Name);
  insertLines(U, F, Place, "#include " + Name + "\n");
}

} // namespace cuda_tidy
