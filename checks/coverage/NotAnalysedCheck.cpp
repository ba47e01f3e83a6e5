// cuda-tidy-not-analysed: a function that another check did not finish.

#include "CudaCheck.h"
#include "analysis/Gaps.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class NotAnalysedCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  /// It has to wait for the others.
  void checkUnit(Unit &, const Pass &) override {}

  void reportGaps(Gaps &Record) override {
    for (const auto &[Loc, Text] : Record.take())
      report(Loc, Text);
  }
};

} // namespace

std::unique_ptr<tidy::ClangTidyCheck>
createNotAnalysedCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<NotAnalysedCheck>(Name, Context);
}

} // namespace cuda_tidy
