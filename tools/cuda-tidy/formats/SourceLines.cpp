#include "formats/SourceLines.h"
#include "formats/Text.h"

using namespace llvm;

namespace cuda_tidy {

const SourceLines::Source &SourceLines::read(const std::string &File) {
  const auto [Entry, IsNew] = Known.try_emplace(File);
  Source &S = Entry->second;
  if (!IsNew)
    return S;
  if (const auto Buffer = Files->getBufferForFile(File))
    S.Text = (*Buffer)->getBuffer();
  StringRef Rest = S.Text;
  Rest.consume_front("\xEF\xBB\xBF");
  for (size_t End = 0; (End = Rest.find_first_of("\r\n")) != StringRef::npos;) {
    End += Rest.substr(End).starts_with("\r\n") ? 2 : 1;
    S.Lines.push_back(Rest.take_front(End));
    Rest = Rest.drop_front(End);
  }
  S.Lines.push_back(Rest);
  return S;
}

ArrayRef<StringRef> SourceLines::linesOf(const std::string &File) {
  return read(File).Lines;
}

std::pair<size_t, StringRef> SourceLines::locate(const std::string &File,
                                                 unsigned Offset) {
  const Source &S = read(File);
  // The file may have shrunk since clang read it.
  const char *At =
      std::max(S.Text.data() + std::min<size_t>(Offset, S.Text.size()),
               S.Lines.front().data());
  const auto Line = std::prev(
      partition_point(S.Lines, [&](StringRef L) { return L.data() <= At; }));
  return {Line - S.Lines.begin(), Line->take_front(At - Line->data())};
}

Position SourceLines::positionOf(const std::string &File, unsigned Offset) {
  const auto [Index, Before] = locate(File, Offset);
  return {static_cast<unsigned>(Index + 1), countCharacters(Before) + 1};
}

} // namespace cuda_tidy
