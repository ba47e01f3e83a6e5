// The counts of a run by check, and what it did not judge.

#include "Log.h"
#include "formats/Report.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_tidy {

static void writeCounts(const Report &R, raw_ostream &Out) {
  struct Row {
    Category Kind;
    StringRef Check;
    int Count = 0, Fixable = 0;
  };
  std::map<std::pair<Category, StringRef>, Row> ByCheck;
  for (const Report::Item &I : R.Findings) {
    if (I.Check == NotAnalysedCheckName)
      continue;
    Row &Own = ByCheck.try_emplace({I.Kind, I.Check}, Row{I.Kind, I.Check})
                   .first->second;
    ++Own.Count;
    Own.Fixable += !I.Main.Fix.empty();
  }
  SmallVector<Row> Rows(make_second_range(ByCheck));
  sort(Rows, [](const Row &A, const Row &B) {
    return std::tuple(A.Kind, -A.Count, A.Check) <
           std::tuple(B.Kind, -B.Count, B.Check);
  });
  constexpr const char *Form = "{0,8}  {1,7}  {2,-24}  {3}\n";
  Out << formatv(Form, "findings", "fixable", "category", "check");
  for (const Row &Each : Rows)
    Out << formatv(Form, Each.Count, Each.Fixable, namesOf(Each.Kind).Title,
                   Each.Check);
}

void writeStatistics(const Report &R, raw_ostream &Out) {
  writeCounts(R, Out);
  if (R.Unlaunched > 0)
    Out << "\nleft out: " << counted(R.Unlaunched, "finding")
        << " in kernels that nothing launches; --strict shows them\n";
  Strings Lines;
  for (const Report::Item &I :
       concat<const Report::Item>(R.Failures, R.Findings))
    if (I.Check == NotAnalysedCheckName)
      Lines.push_back(I.Main.Where.prefix() + I.Main.Text);
  for (const KernelTemplate &T : R.Uninstantiated)
    Lines.push_back(
        formatv("{0}:{1}: no analysed file instantiates the kernel '{2}'",
                T.File, T.Line, T.Name));
  Out << "\nnot judged: "
      << (Lines.empty() ? "nothing" : std::to_string(Lines.size())) << "\n";
  for (const std::string &Line : Lines)
    Out << "  " << asLogText(Line) << "\n";
}

} // namespace cuda_tidy
