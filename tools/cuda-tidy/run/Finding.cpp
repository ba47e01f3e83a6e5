#include "run/Finding.h"
#include "run/Serialize.h"

using namespace llvm;

namespace cuda_tidy {

static auto fields(Span &S) { return std::tie(S.File, S.Offset, S.Length); }
static auto fields(Edit &E) { return std::tie(E.Where, E.Text); }
static auto fields(Target &T) { return std::tie(T.CC, T.Suffix); }
static auto fields(ReadFile &R) { return std::tie(R.File, R.Hash); }
static auto fields(Message &M) {
  return std::tie(M.Text, M.Where, M.Highlights, M.Edits);
}
static auto fields(Finding &F) {
  return std::tie(F.Check, F.Level, F.Main, F.Notes, F.Targets, F.NamesTargets,
                  F.IsTrusted);
}
static auto fields(JobResult &R) {
  return std::tie(R.Findings, R.Read, R.Failure);
}

std::string serialize(const JobResult &Result) { return toBytes(Result); }

std::optional<JobResult> deserialize(StringRef Bytes) {
  JobResult Result;
  return fromBytes(Bytes, Result) ? std::optional(std::move(Result))
                                  : std::nullopt;
}

} // namespace cuda_tidy
