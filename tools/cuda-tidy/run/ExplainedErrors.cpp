#include "run/ExplainedErrors.h"
#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

constexpr StringRef AtomicCheck = "cuda-atomic-arch-support",
                    IntrinsicCheck = "cuda-intrinsic-arch-support",
                    RemovedApiCheck = "cuda-removed-api";

std::string checksThatExplainErrors(StringRef Enabled) {
  const clang::tidy::GlobList Globs(Enabled);
  std::string Checks = "-*";
  for (const StringRef Check : {AtomicCheck, IntrinsicCheck, RemovedApiCheck})
    if (Globs.contains(Check))
      Checks += "," + Check.str();
  return Checks;
}

/// \p F is on the line of \p Error.
static bool explains(const Finding &F, const Finding &Error) {
  // The finding starts at the qualifier of `::atomicAdd`, the error after it.
  constexpr unsigned QualifierLength = 2;
  const Span &At = F.Main.Where, &ErrorAt = Error.Main.Where;
  if (F.Check == AtomicCheck)
    return ErrorAt.Offset - At.Offset <= QualifierLength &&
           StringRef(Error.Main.Text).contains("'atomic");
  // A missing type or namespace makes clang stumble further along the line.
  return F.Check == RemovedApiCheck ||
         (F.Check == IntrinsicCheck && !Error.Targets.empty() &&
          is_contained(F.Targets, Error.Targets.front()));
}

bool isDeviceCallOnHost(const Finding &F) {
  const auto SaysSo = [](const Message &M) {
    return StringRef(M.Text).ends_with(
        "__device__ function from __host__ function");
  };
  return isCompileError(F) && any_of(F.Notes, SaysSo);
}

void dropExplainedErrors(std::vector<Finding> &Findings,
                         vfs::FileSystem &Files) {
  StringMap<std::unique_ptr<MemoryBuffer>> Texts;
  const auto LineOf = [&](const Finding &F) {
    const Span &At = F.Main.Where;
    const auto [Entry, IsNew] = Texts.try_emplace(At.File);
    if (IsNew)
      if (auto Text = Files.getBufferForFile(At.File))
        Entry->second = std::move(*Text);
    return std::pair(Entry->first(),
                     Entry->second
                         ? Entry->second->getBuffer().rfind('\n', At.Offset)
                         : At.Offset);
  };
  if (none_of(Findings, isCompileError))
    return;
  std::map<std::pair<StringRef, size_t>, std::vector<Finding>> Checked;
  for (const Finding &F : Findings)
    if (!isCompileError(F))
      Checked[LineOf(F)].push_back(F);
  erase_if(Findings, [&](const Finding &Error) {
    return isCompileError(Error) &&
           any_of(Checked[LineOf(Error)],
                  [&](const Finding &F) { return explains(F, Error); });
  });
}

} // namespace cuda_tidy
