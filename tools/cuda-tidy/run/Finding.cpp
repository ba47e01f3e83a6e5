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
static auto fields(UsesInFile &U) { return std::tie(U.File, U.Bytes); }
static auto fields(Objection &O) { return std::tie(O.Check, O.Reason); }
static auto fields(Hazard &H) { return std::tie(H.Call, H.Name, H.Spreads); }
static auto fields(FixCondition &C) {
  return std::tie(C.RestsOnTypes, C.Precision, C.UnseenUses, C.JoinedBy,
                  C.SharedNames, C.Hazards, C.Topics, C.Kernels);
}
static auto fields(Premise &P) {
  return std::tie(P.Key, P.Name, P.IsAssumed, P.IsOfCallers, P.FollowsProgram);
}
static auto fields(Clause &C) { return std::tie(C.Key, C.Holds, C.AnyOf); }
static auto fields(Fact &F) {
  return std::tie(F.Range.Lowest, F.Range.Highest, F.Stride, F.RestsOn);
}
static auto fields(ForeignLaunch &L) {
  LaunchFacts &Of = L.Known;
  return std::tie(L.Kernel, Of.Grid, Of.Block, Of.Arguments, Of.BlockWidths,
                  Of.BlockParts, Of.GridFollowsData, Of.IsSizedElsewhere,
                  Of.MayBeCapped, Of.MayChooseOneBlock);
}
static auto fields(FieldStride &F) { return std::tie(F.Field, F.Stride); }
static auto fields(DerivedRow &R) {
  return std::tie(R.Function, R.Does, R.Memory, R.Roles);
}
static auto fields(SharedFacts &S) {
  return std::tie(S.Launches, S.Fields, S.Models);
}
static auto fields(Symbol &S) { return std::tie(S.Key, S.Name); }
static auto fields(KernelTemplate &T) {
  return std::tie(T.Name, T.File, T.Line, T.IsInstantiated);
}
static auto fields(KernelDeclaration &K) {
  return std::tie(K.Name, K.File, K.Line);
}
static auto fields(UnitSummary &U) {
  return std::tie(U.Gives, U.Wants, U.Clauses, U.Templates, U.UsedKernels,
                  U.OtherKernels, U.HasEntryPoint);
}
static auto fields(Reach &R) {
  return std::tie(R.IsLive, R.Kernels, R.IsInHeader);
}
static auto fields(Habit &H) {
  return std::tie(H.Text, H.MostApart, H.IsFixedWhole, H.MostApartInProject,
                  H.IsMinorWithOwnDevice);
}
static auto fields(NoLint &N) {
  return std::tie(N.Where, N.Glob, N.FirstLine, N.LastLine);
}
static auto fields(Finding &F) {
  return std::tie(F.Check, F.Level, F.Main, F.Notes, F.Targets, F.NamesTargets,
                  F.IsTrusted, F.Condition, F.JudgedTypes, F.Unless, F.Cause,
                  F.Usual, F.MayBeJoined, F.RunsIn, F.IsWantedUnlaunched);
}
static auto fields(JobResult &R) {
  return std::tie(R.Findings, R.Read, R.Failure, R.Uses, R.Objections,
                  R.Summaries, R.NoLints, R.Silenced, R.Matters);
}

Category categoryOf(const Finding &F) {
  if (isCompileError(F))
    return Category::Build;
  const Category Usual = categoryOfCheck(F.Check);
  return F.Check == UnusedSuppressionName ||
                 (Usual != Category::Other && any_of(F.Notes, isPedanticNote))
             ? Category::Pedantic
             : Usual;
}

std::vector<Edit> allEdits(const Finding &F) {
  std::vector<Edit> All = F.Main.Edits;
  for (const Message &Note : F.Notes)
    append_range(All, Note.Edits);
  return All;
}

void removeEdits(Finding &F) {
  F.Main.Edits.clear();
  for (Message &Note : F.Notes)
    Note.Edits.clear();
}

void moveFixToNote(Finding &F, const Twine &Why) {
  if (!F.Main.Edits.empty())
    F.Notes.push_back({(NoFixPrefix + Why).str(),
                       F.Main.Where,
                       {},
                       std::exchange(F.Main.Edits, {})});
}

void declineFix(Finding &F, const Twine &Why) {
  removeEdits(F);
  F.Notes.push_back({(NoFixPrefix + Why).str(), F.Main.Where, {}, {}});
}

std::string serialize(const JobResult &Result) { return toBytes(Result); }
std::string serialize(const SharedFacts &Linked) { return toBytes(Linked); }
std::string serialize(const UnitSummary &Unit) { return toBytes(Unit); }
std::string serialize(const Clause &C) { return toBytes(C); }

std::optional<JobResult> deserialize(StringRef Bytes) {
  JobResult Result;
  return fromBytes(Bytes, Result) ? std::optional(std::move(Result))
                                  : std::nullopt;
}

} // namespace cuda_tidy
