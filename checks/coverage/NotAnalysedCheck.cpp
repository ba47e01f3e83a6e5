// cuda-tidy-not-analysed: a function that another check did not finish.

#include "CudaCheck.h"
#include "analysis/code/Gaps.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class NotAnalysedCheck : public CudaCheck {
public:
  NotAnalysedCheck(StringRef Name, tidy::ClangTidyContext *Context)
      : CudaCheck(Name, Context),
        Filters(Context->getGlobalOptions().LineFilter) {}

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  /// It has to wait for the others.
  void checkUnit(Unit &U, const Pass &) override { Sources = &U.sources(); }

  void reportGaps(Gaps &Record) override {
    for (const auto &[Loc, Text, Whole] : Record.take()) {
      report(Loc, Text);
      noteFilteredLine(Whole);
    }
  }

  void noteFilteredLine(SourceRange Whole);

  ArrayRef<tidy::FileFilter> Filters;
  const SourceManager *Sources = nullptr;
};

} // namespace

/// A run over changed lines keeps a warning that has a note on one of them.
void NotAnalysedCheck::noteFilteredLine(SourceRange Whole) {
  const unsigned Begin = Sources->getSpellingLineNumber(Whole.getBegin()),
                 End = Sources->getSpellingLineNumber(Whole.getEnd());
  for (const tidy::FileFilter &Filter : Filters)
    for (const auto &[First, Last] : Filter.LineRanges)
      if (Sources->getFilename(Whole.getBegin()).ends_with(Filter.Name) &&
          First <= End && Last >= Begin)
        return note(
            Sources->translateLineCol(Sources->getFileID(Whole.getBegin()),
                                      std::max(First, Begin), 1),
            "this line is part of it");
}

std::unique_ptr<tidy::ClangTidyCheck>
createNotAnalysedCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<NotAnalysedCheck>(Name, Context);
}

} // namespace cuda_tidy
