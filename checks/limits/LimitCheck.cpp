#include "limits/LimitCheck.h"
#include "Protocol.h"
#include "analysis/value/Launches.h"
#include <map>

using namespace clang;

namespace cuda_tidy {

bool LimitCheck::reportExcess(const Pass &P, SourceLocation Loc,
                              const Twine &Subject, uint64_t Value,
                              ArrayRef<Target> Targets, LimitOf Limit) {
  return reportExcess(Loc, Subject, Value, Targets, [&](Target T) {
    return Limit(limitsOf(T, P.toolkit()));
  });
}

bool LimitCheck::reportExcess(SourceLocation Loc, const Twine &Subject,
                              uint64_t Value, ArrayRef<Target> Targets,
                              llvm::function_ref<uint64_t(Target)> Limit) {
  std::map<uint64_t, TargetList> ByLimit;
  for (const Target T : Targets)
    if (const uint64_t Most = Limit(T); Most != 0 && Value > Most)
      ByLimit[Most].push_back(T);
  for (const auto &[Most, Refusing] : ByLimit)
    report(Loc, Subject + ", over the limit of " + Twine(Most) +
                    onTargets(Refusing));
  return !ByLimit.empty();
}

TargetList targetsOfCall(Unit &U, const Pass &P, const Function &F,
                         const Stmt &Call) {
  if (!F.runsOnHost())
    return P.targetsAt(F, Call);
  return P.isOnHost(F, Call) || !any(U.dependence().of(F, Call))
             ? P.allTargets()
             : TargetList();
}

static bool readsDeviceLimits(Unit &U, const Function &F) {
  return llvm::any_of(
      F.statementsOf<CallExpr, MemberExpr>(), [&](const Stmt *S) {
        if (const auto *Call = dyn_cast<CallExpr>(S))
          return llvm::is_contained(
              {"cudaDeviceGetAttribute", "cuDeviceGetAttribute"},
              apiName(*Call, U.toolkit()));
        const auto *Member = dyn_cast<MemberExpr>(S);
        const auto *Field =
            Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
        return Field && Field->getParent()->getName() == "cudaDeviceProp" &&
               (Field->getName() == "major" ||
                Field->getName().starts_with("max") ||
                Field->getName().starts_with("sharedMem"));
      });
}

bool asksTheDevice(Unit &U, const Function &F) {
  struct Answers {
    explicit Answers(Unit &) {}
    llvm::DenseMap<const Function *, bool> Known;
  };
  const auto [Entry, IsNew] = U.get<Answers>().Known.try_emplace(&F);
  if (IsNew)
    Entry->second = readsDeviceLimits(U, F);
  return Entry->second;
}

} // namespace cuda_tidy
