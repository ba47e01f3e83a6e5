#include "manual/CheckPages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

ArrayRef<CheckPage> checkPages() {
  static const CheckPage Pages[] = {
#include "CheckPages.inc"
  };
  return Pages;
}

const CheckPage *pageOf(StringRef Check) {
  const CheckPage *Found = find_if(
      checkPages(), [&](const CheckPage &P) { return P.Check == Check; });
  return Found == checkPages().end() ? nullptr : Found;
}

std::string CheckPage::withoutRelativeLinks() const {
  const Regex Link(R"(\[([^][]+)\]\([^():]+\.(md|def)(#[^()]*)?\))");
  std::string Text = Markdown.str();
  while (Link.match(Text))
    Text = Link.sub("\\1", Text);
  return Text;
}

std::string CheckPage::summary() const {
  const std::string Text = withoutRelativeLinks();
  std::string Paragraph = StringRef(Text)
                              .split("## What it does")
                              .second.ltrim()
                              .split("\n\n")
                              .first.str();
  if (Paragraph.empty() || Paragraph.front() == '|')
    return Check.str();
  llvm::replace(Paragraph, '\n', ' ');
  erase(Paragraph, '`');
  // What follows a colon is a list of cases.
  return StringRef(Paragraph)
             .split(". ")
             .first.split(": ")
             .first.rtrim(".:")
             .str() +
         ".";
}

std::optional<std::string> stockCheckUrl(StringRef Check) {
  if (Check.starts_with("clang-diagnostic-"))
    return "https://clang.llvm.org/docs/DiagnosticsReference.html";
  for (const StringRef Module : {"abseil",
                                 "altera",
                                 "android",
                                 "boost",
                                 "bugprone",
                                 "cert",
                                 "clang-analyzer",
                                 "concurrency",
                                 "cppcoreguidelines",
                                 "darwin",
                                 "fuchsia",
                                 "google",
                                 "hicpp",
                                 "linuxkernel",
                                 "llvm",
                                 "llvmlibc",
                                 "misc",
                                 "modernize",
                                 "mpi",
                                 "objc",
                                 "openmp",
                                 "performance",
                                 "portability",
                                 "readability",
                                 "zircon"})
    if (StringRef Rest = Check;
        Rest.consume_front(Module) && Rest.consume_front("-"))
      return ("https://clang.llvm.org/extra/clang-tidy/checks/" + Module + "/" +
              Rest + ".html")
          .str();
  return std::nullopt;
}

} // namespace cuda_tidy
