#include "fix/Patch.h"
#include "Files.h"
#include "Log.h"
#include <filesystem>

using namespace llvm;

namespace cuda_tidy {

namespace {

/// Whole lines of the old text, and what replaces them.
struct Block {
  size_t FirstLine, EndLine;
  std::string Text;
};

} // namespace

/// The lines of \p Text, each with its line end.
static SmallVector<StringRef> linesOf(StringRef Text) {
  SmallVector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return Lines;
}

static std::vector<Block> changedBlocks(const FileChange &Change,
                                        ArrayRef<StringRef> Lines) {
  const StringRef Old = Change.Original;
  const auto StartOf = [&](size_t Line) -> size_t {
    return Line < Lines.size() ? Lines[Line].data() - Old.data() : Old.size();
  };
  const auto LineAt = [&](size_t Offset) -> size_t {
    return partition_point(Lines,
                           [&](StringRef L) {
                             return L.end() <= Old.data() + Offset &&
                                    L.ends_with("\n");
                           }) -
           Lines.begin();
  };
  std::vector<Block> Blocks;
  size_t Copied = 0;
  const auto FinishBlock = [&] {
    if (!Blocks.empty())
      Blocks.back().Text += Old.slice(Copied, StartOf(Blocks.back().EndLine));
  };
  for (const clang::tooling::Replacement &R : Change.Edits) {
    const size_t First = LineAt(R.getOffset());
    if (Blocks.empty() || First > Blocks.back().EndLine) {
      FinishBlock();
      Blocks.push_back({First, First, ""});
      Copied = StartOf(First);
    }
    Blocks.back().Text += Old.slice(Copied, R.getOffset());
    Blocks.back().Text += R.getReplacementText();
    Copied = R.getOffset() + R.getLength();
    Blocks.back().EndLine = std::min(LineAt(Copied) + 1, Lines.size());
  }
  FinishBlock();
  return Blocks;
}

static size_t printLines(char Mark, ArrayRef<StringRef> Lines,
                         raw_ostream &Out) {
  for (const StringRef Line : Lines)
    Out << Mark << Line
        << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  return Lines.size();
}

/// Git's form for a name: quoted if it holds anything that could end it.
static std::string patchName(StringRef Prefix, StringRef Name) {
  if (Name.find_first_of("\t\n\r\"\\") == StringRef::npos)
    return (Prefix + Name + (Name.contains(' ') ? "\t" : "")).str();
  std::string Quoted;
  raw_string_ostream(Quoted).write_escaped((Prefix + Name).str());
  return '"' + Quoted + '"';
}

static void printFilePatch(const FileChange &Change, StringRef Name,
                           raw_ostream &Out) {
  constexpr size_t Context = 3;
  Out << "--- " << patchName("a/", Name) << "\n+++ " << patchName("b/", Name)
      << "\n";
  const SmallVector<StringRef> Storage = linesOf(Change.Original);
  const ArrayRef<StringRef> Lines = Storage;
  const std::vector<Block> Blocks = changedBlocks(Change, Lines);
  std::ptrdiff_t Growth = 0;
  for (auto Next = Blocks.begin(); Next != Blocks.end();) {
    const size_t Begin = Next->FirstLine - std::min(Next->FirstLine, Context);
    size_t At = Begin, NewCount = 0;
    std::string Hunk;
    raw_string_ostream Body(Hunk);
    do {
      NewCount += printLines(' ', Lines.slice(At, Next->FirstLine - At), Body);
      printLines('-',
                 Lines.slice(Next->FirstLine, Next->EndLine - Next->FirstLine),
                 Body);
      NewCount += printLines('+', linesOf(Next->Text), Body);
      At = Next->EndLine;
      ++Next;
    } while (Next != Blocks.end() && Next->FirstLine <= At + 2 * Context);
    const size_t After =
        printLines(' ', Lines.drop_front(At).take_front(Context), Body);
    const size_t OldCount = At + After - Begin;
    NewCount += After;
    Out << "@@ -" << Begin + 1 << "," << OldCount << " +" << Begin + 1 + Growth
        << "," << NewCount << " @@\n"
        << Hunk;
    Growth += static_cast<std::ptrdiff_t>(NewCount - OldCount);
  }
}

void printPatch(ArrayRef<FileChange> Changes, raw_ostream &Out) {
  const std::filesystem::path Here = identityOf(absolutePath("."));
  std::filesystem::path Base = Here;
  const auto NameOf = [&](const FileChange &Change) {
    return std::filesystem::path(Change.Path).lexically_proximate(Base);
  };
  for (const FileChange &Change : Changes)
    while (*NameOf(Change).begin() == "..")
      Base = Base.parent_path();
  if (Base != Here)
    printWarning("apply this patch in '" + Base.string() + "'");
  for (const FileChange &Change : Changes)
    if (Change.newText() != Change.Original)
      printFilePatch(Change, NameOf(Change).generic_string(), Out);
}

} // namespace cuda_tidy
